//! Picks a job's devices, and finds how much of their memory it may use.

use super::{Device, Holding, Router};
use crate::{
    bytes::Bytes,
    engine::dense::{
        gpu::Cuts,
        memory::fit::{Budget, GpuBudget},
    },
    error::{Error, Result, bail},
    game::Problem,
    gpu::Gpu,
    runtime::peers::Peers,
    store::spill,
};
use itertools::Itertools;
use rustc_hash::FxBuildHasher;
use std::{fmt::Display, hash::BuildHasher, path::Path, sync::Arc};

/// With fewer positions the CPU is done by the time that a GPU is set up and busy. A page has only one thread.
pub const WORTH_A_GPU: f64 = if cfg!(target_family = "wasm") { 1e8 } else { 1e10 };
/// With a larger S3, as from c = 4 on, the slabs are too few to fill a GPU.
const LARGEST_THIRD_TERM: u64 = 16;
/// A window is a dozen levels, each a few times the average at its peak.
const LEVELS_IN_A_WINDOW: f64 = 128.0;
/// The frontier engine has no use for more of a GPU than this.
const FRONTIER_BYTES: f64 = 2e9;

#[derive(Clone)]
pub struct Devices {
    /// None for the CPU. Only the dense engine takes several.
    pub gpus: Vec<Arc<Gpu>>,
    pub budget: Budget,
    /// Why these are not the GPUs that the options would have given.
    pub notes: Vec<String>,
}

impl Devices {
    pub fn without_gpus(mut self, reason: impl Display) -> Self {
        self.gpus.clear();
        self.budget.gpus.clear();
        self.notes.push(format!("using the CPU: {reason}"));
        self
    }

    pub fn with_one_gpu(mut self, index: usize, reason: impl Display) -> Self {
        self.gpus = vec![self.gpus[index].clone()];
        self.budget.gpus = Vec::from_iter(self.budget.gpus.get(index).copied());
        self.notes.push(format!("using only {}: {reason}", self.gpus[0].adapter));
        self
    }
}

impl Router {
    pub(super) fn devices(&self, problem: &Problem, holding: Holding) -> Result<Devices> {
        let mut devices = self.take_gpus(problem, holding)?;

        let rules = &problem.rules;
        let enough = match holding {
            Holding::Positions(_) => FRONTIER_BYTES,
            window @ Holding::Window(_) => LEVELS_IN_A_WINDOW * window.floor(rules),
            _ => LEVELS_IN_A_WINDOW * Holding::WINNER.floor(rules),
        };
        match self.gpu_budgets(&devices.gpus, enough) {
            Ok(budgets) => devices.budget.gpus.extend(budgets),
            Err(error) if self.options.insists_on_gpu() => return Err(error),
            Err(error) => devices = devices.without_gpus(error),
        }

        let scratch = self.options.scratch.as_deref().filter(|_| holding.has_window());
        devices.budget.disk = scratch.map(|folder| self.disk_bytes(folder)).transpose()?;
        Ok(devices)
    }

    /// Their budgets are yet to be found, unless the card is only assumed.
    fn take_gpus(&self, problem: &Problem, holding: Holding) -> Result<Devices> {
        let ranks = self.peers.ranks();
        let budget = Budget { ranks, ..Budget::on_host(self.memory, self.threads()) };
        let mut devices = Devices { gpus: Vec::new(), budget, notes: Vec::new() };

        let insists = self.options.insists_on_gpu();
        let is_free = self.options.device == Device::Auto;
        if !(insists || is_free && self.is_worth_a_gpu(problem, holding)) {
            return Ok(devices);
        }
        if let Some(bytes) = self.assumed_card {
            devices.budget.gpus = vec![GpuBudget::of_card(bytes.0)];
            devices.notes.push(format!(
                "assuming a graphics card with a budget of {bytes}; name an `adapter` to ask about one that is here"
            ));
            return Ok(devices);
        }

        let opened = if insists { self.open_gpus() } else { self.gpus.open_if_real(&self.monitor) };
        devices.gpus = match opened {
            Ok(gpus) => gpus,
            Err(error) if insists || matches!(error, Error::Interrupted) => return Err(error),
            Err(error) => return Ok(devices.without_gpus(error)),
        };
        if self.options.adapter.is_none() {
            self.gpus.tell_of_hidden_card(&self.monitor);
        }

        if devices.gpus.len() > 1 && ranks > 1 {
            bail!(
                Input,
                "a rank takes one GPU; without `adapter`, a node's ranks take them in turn"
            );
        }
        if devices.gpus.len() > 1 && !holding.is_dense() {
            return Ok(devices.with_one_gpu(0, "only the dense engine shares a job among GPUs"));
        }
        Ok(devices)
    }

    fn is_worth_a_gpu(&self, problem: &Problem, holding: Holding) -> bool {
        let bits = match holding {
            Holding::Window(purpose) => purpose.contest.bits(),
            Holding::Labels | Holding::LISTS => 1,
            Holding::Positions(_)
            | Holding::Cells(_)
            | Holding::AllCells(_)
            | Holding::LabelsAndCells(_) => return false,
        };
        let third_term = problem.rules.terms.get(2);
        third_term.is_some_and(|&third| third <= LARGEST_THIRD_TERM)
            && problem.positions_at_least() * f64::from(bits) >= self.worth_a_gpu
    }

    /// `enough` is more than the job can use, which saves probing a large card for a small job.
    fn gpu_bytes(&self, gpu: Option<&Gpu>, enough: f64) -> Result<u64> {
        let asked = self.options.gpu_memory.map(|Bytes(bytes)| bytes);
        let most = match asked {
            Some(bytes) => bytes,
            None if gpu.is_some_and(|gpu| gpu.adapter.shares_memory()) => self.memory / 4 * 3,
            None => u64::MAX,
        };

        let wanted = most.min((enough as u64).clamp(256 << 20, 1 << 40));
        // The user who names both the device and its budget is taken at their word.
        let doubted = gpu.filter(|_| asked.is_none() || !self.options.insists_on_gpu());
        // A tenth is left to the driver.
        let with_margin = wanted + wanted.div_ceil(9);
        Ok(match granted(&*self.peers, doubted, with_margin)? {
            short if short < with_margin => short / 10 * 9,
            _ if most == u64::MAX => wanted,
            _ => most,
        })
    }

    fn disk_bytes(&self, scratch: &Path) -> Result<u64> {
        let given = self.options.disk.map(|Bytes(bytes)| bytes);
        match (self.is_describing, given) {
            (true, Some(bytes)) => Ok(bytes),
            (true, None) => spill::free_space_for(scratch),
            (false, _) => Ok(spill::free_space(scratch)?.min(given.unwrap_or(u64::MAX))),
        }
    }

    fn gpu_budgets(&self, gpus: &[Arc<Gpu>], enough: f64) -> Result<Vec<GpuBudget>> {
        if gpus.is_empty() {
            // Other ranks may have GPUs, and wait to hear of this one's.
            self.gpu_bytes(None, enough)?;
        }
        let budget = |gpu: &Arc<Gpu>| {
            let bytes = self.gpu_bytes(Some(gpu), enough)?;
            Ok(GpuBudget {
                bytes,
                cuts: Cuts::new(gpu, bytes),
                shared: gpu.adapter.shares_memory(),
            })
        };
        gpus.iter().map(budget).collect()
    }
}

/// How much of `wanted` a GPU grants to each of the ranks that use it. Every rank must call this,
/// with or without a GPU. One of them probes each card, or they would take memory from each other.
pub fn granted(peers: &dyn Peers, gpu: Option<&Gpu>, wanted: u64) -> Result<u64> {
    let gather = |own: u64| {
        let mut all = vec![0; peers.ranks()];
        all[peers.rank()] = own;
        peers.sum(&mut all);
        all
    };

    // A software adapter takes host memory, which the ranks have shared out already.
    let card = gpu.filter(|gpu| !gpu.adapter.is_software());
    let name =
        card.map_or(0, |gpu| FxBuildHasher.hash_one((peers.node(), gpu.adapter.identity())) | 1);
    let users = gather(name).into_iter().positions(|other| other == name).collect_vec();

    let probe = |gpu: &Gpu| gpu.probe(wanted.saturating_mul(users.len() as u64));
    let probed = card.filter(|_| users[0] == peers.rank()).map_or(Ok(0), probe);
    let share = gather(*probed.as_ref().unwrap_or(&0))[users[0]] / users.len() as u64;
    probed.map(|_| if card.is_some() { share } else { wanted })
}
