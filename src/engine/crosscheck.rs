//! Picks a second way to run a job, so that the two results can be compared.

use super::{
    Solver, frontier,
    options::{Device, Engine, Options},
    route::{Work, not_dense},
};
use crate::{
    error::{Result, bail},
    game::{Problem, count},
};

/// Up to here the frontier engine is quicker than a software adapter, and more independent.
const FRONTIER_REACH: f64 = 3e7;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Other {
    /// A real GPU against the CPU, or else the other engine, or else a software adapter
    Auto,
    /// The GPU against the CPU
    Device,
    /// The dense engine against the frontier engine, or that against the reference solver
    Engine,
}

impl Solver {
    /// A solver that differs from this one in how it would run `problem`.
    pub(crate) fn second_opinion(
        &self,
        problem: &Problem,
        work: Work,
        other: Other,
    ) -> Result<Self> {
        let first = self.choose(problem, work)?;
        let engine = match first.engine {
            Engine::Frontier if not_dense(problem).is_none() => Some(Engine::Dense),
            Engine::Frontier => (work == Work::Labels).then_some(Engine::Reference),
            _ => Some(Engine::Frontier),
        };
        let engine_suits = match engine {
            Some(Engine::Frontier) => {
                frontier::screen(problem, self.memory, false).is_ok()
                    && (count::positions_at_least(&problem.rules) <= FRONTIER_REACH
                        || self.gpu().is_err())
            }
            other => other.is_some(),
        };
        let by_engine = match other {
            Other::Auto => {
                first.engine == Engine::Reference
                    || first.gpu.is_none()
                        && engine_suits
                        && !matches!(self.real_gpu(), Ok(Some(_)))
            }
            other => other == Other::Engine,
        };
        let (engine, device) = match (by_engine, engine) {
            (true, None) => {
                bail!(Input, "no second engine can do this job; use --cross-check=device")
            }
            (true, Some(engine)) => (engine, Device::Cpu),
            (false, _) if first.gpu.is_some() => (first.engine, Device::Cpu),
            (false, _) => (Engine::Auto, Device::Gpu),
        };
        let scratch = self.options.scratch.clone().filter(|_| !by_engine);
        let gpu_memory = self.options.gpu_memory.filter(|_| device == Device::Gpu);
        let options =
            Options { engine, device, adapter: None, scratch, gpu_memory, ..self.options.clone() };
        Self::among(options, self.observer.clone(), self.peers.clone())
    }
}
