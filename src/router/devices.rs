//! Picks the devices.

use super::{Device, Engine, Holding, Route};
use crate::{
    engine::dense::memory::fit::GpuBudget,
    error::{Error, Result, bail},
};

/// With fewer positions the CPU is done by the time that a GPU is set up and busy. A page has only one thread.
pub const WORTH_A_GPU: f64 = if cfg!(target_family = "wasm") { 1e8 } else { 1e10 };
/// With a larger S3, as from c = 4 on, the slabs are too few to fill a GPU.
const LARGEST_THIRD_TERM: u64 = 16;

impl Route {
    pub(super) fn take_gpus(&mut self) -> Result<()> {
        let router = &self.router;
        let insists = router.options.insists_on_gpu();
        if !(insists || router.options.device == Device::Auto && self.is_worth_a_gpu()) {
            return Ok(());
        }
        if let Some(bytes) = router.assumed_card {
            self.budget.gpus = vec![GpuBudget::of_card(bytes.0)];
            self.notes.push(format!(
                "assuming a graphics card with a budget of {bytes}; name an `adapter` to ask about one that is here"
            ));
            return Ok(());
        }

        let opened =
            if insists { router.open_gpus() } else { router.gpus.open_if_real(&router.monitor) };
        if opened.is_ok() && router.options.adapter.is_none() {
            router.gpus.tell_of_hidden_card(&router.monitor);
        }
        match opened {
            Ok(gpus) => self.gpus = gpus,
            Err(Error::Interrupted) => return Err(Error::Interrupted),
            Err(error) if self.fall_back_on_cpu(&error) => {}
            Err(error) => return Err(error),
        }

        if self.gpus.len() > 1 && self.budget.ranks > 1 {
            bail!(
                Input,
                "a rank takes one GPU; without `adapter`, a node's ranks take them in turn"
            );
        }
        if self.gpus.len() > 1 && self.engine() != Engine::Dense {
            self.keep_one_gpu(0, "only the dense engine shares a job among GPUs");
        }
        Ok(())
    }

    fn is_worth_a_gpu(&self) -> bool {
        let bits = match self.holding {
            Holding::Window(purpose) => purpose.contest.bits(),
            Holding::Labels | Holding::LISTS => 1,
            Holding::Positions(_)
            | Holding::Cells(_)
            | Holding::AllCells(_)
            | Holding::LabelsAndCells(_) => return false,
        };
        let third_term = self.problem.rules.terms.get(2);
        third_term.is_some_and(|&third| third <= LARGEST_THIRD_TERM)
            && self.problem.positions_at_least() * f64::from(bits) >= self.router.worth_a_gpu
    }
}
