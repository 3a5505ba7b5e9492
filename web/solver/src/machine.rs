//! The solver for a device and a budget, and the CPU's taking over from a GPU that fails.

use crate::news;
use serde::Deserialize;
use std::cell::Cell;
use zeckgame::{Bytes, Device, Error, Options, Result, Solver};

/// WebAssembly has 4 GiB of addresses, of which one allocation can take half.
const MOST_MEMORY: Bytes = Bytes(2 << 30);

#[derive(Clone, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Machine {
    device: Wish,
    memory: String,
    gpu_memory: String,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Wish {
    Auto,
    Gpu,
    Cpu,
}

// A solver keeps its GPU open, and its kernels compiled.
thread_local!(static LATEST: Cell<Option<(Machine, Solver)>> = const { Cell::new(None) });

impl Machine {
    fn solver(&self) -> Result<Solver> {
        let memory: Bytes = self.memory.parse()?;
        if memory.0 > MOST_MEMORY.0 {
            return Err(Error::Input(format!("a page can have up to {MOST_MEMORY} of memory")));
        }

        let mut options = Options::default();
        options.threads = Some(1);
        options.memory = Some(memory);
        options.device = match self.device {
            Wish::Auto => Device::Auto,
            Wish::Gpu => Device::Gpu,
            Wish::Cpu => Device::Cpu,
        };
        if self.device != Wish::Cpu {
            options.gpu_memory = Some(self.gpu_memory.parse()?);
        }
        Ok(Solver::new(options)?.with_callback(news::pass_on))
    }

    pub fn run<T>(&self, work: impl Fn(&Solver) -> Result<T>) -> Result<T> {
        let kept = LATEST.take().filter(|(machine, _)| machine == self);
        let solver = kept.map_or_else(|| self.solver(), |(_, solver)| Ok(solver))?;
        let outcome = work(&solver);
        if !outcome.as_ref().is_err_and(may_be_the_gpus) {
            LATEST.set(Some((self.clone(), solver)));
        }
        outcome
    }

    pub fn run_or_fall_back<T>(&self, work: impl Fn(&Solver) -> Result<T>) -> Result<T> {
        match self.run(&work) {
            Err(fault) if self.device != Wish::Cpu && may_be_the_gpus(&fault) => {
                let fault = fault.to_string().replace("; use `device = cpu`", "");
                news::warn(&format!("the CPU has taken over, since {fault}"));
                news::begin_again();
                Self { device: Wish::Cpu, ..self.clone() }.run(work)
            }
            outcome => outcome,
        }
    }
}

fn may_be_the_gpus(fault: &Error) -> bool {
    matches!(fault, Error::Gpu(_) | Error::NoAdapter(_) | Error::Check(_) | Error::Corrupted(_))
}
