//! Picks a second way to answer a question, so that the two answers can be compared.

use super::{Device, Engine, Options, Question, Router};
use crate::{
    engine::method::{Method, Methods},
    error::{Result, bail},
    game::Problem,
};
use itertools::iproduct;

/// Up to here the frontier engine is quicker than a software adapter, and more independent.
const FRONTIER_REACH: f64 = 3e7;

/// In what a second run differs from the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum CrossCheck {
    /// A real GPU against the CPU, or else the other engine, or else a software adapter
    Auto,
    /// The GPU against the CPU
    Device,
    /// The dense engine against the frontier engine, or that against the reference solver
    Engine,
}

impl CrossCheck {
    /// Whether all that computed a second run differs in this way from all that computed the first.
    pub(crate) fn tells_apart(self, first: &Methods, second: &Methods) -> bool {
        iproduct!(&first.0, &second.0).all(|(first, second)| match self {
            Self::Auto => first != second,
            Self::Device => first.on_gpu != second.on_gpu,
            Self::Engine => first.engine != second.engine,
        })
    }
}

impl Router {
    /// A router on the same machine that would answer in another way than `first`.
    pub fn witness(
        &self,
        problem: &Problem,
        question: &Question,
        first: Method,
        how: CrossCheck,
    ) -> Result<Self> {
        let on = |engine, device| {
            let gpu_memory = self.options.gpu_memory.filter(|_| device == Device::Gpu);
            let scratch = self.options.scratch.clone().filter(|_| engine != Engine::Frontier);
            let options = Options {
                engine,
                device,
                adapter: None,
                gpu_memory,
                scratch,
                ..self.options.clone()
            };
            Self { options, ..self.clone() }
        };
        let other_device = || match first.on_gpu {
            true => on(first.engine, Device::Cpu),
            false => on(Engine::Auto, Device::Gpu),
        };
        // The reference solver is too slow to be tried where the frontier engine does not fit.
        let engines: &[Engine] = match first.engine {
            Engine::Frontier => &[Engine::Dense, Engine::Reference],
            _ => &[Engine::Frontier],
        };
        let able = engines.iter().map(|&engine| on(engine, Device::Cpu));
        let able: Vec<_> = able.filter(|other| other.engine(problem, question).is_ok()).collect();
        let fitting = || able.iter().find(|other| other.assign(problem, question).is_ok());
        let other_engine = match how {
            CrossCheck::Device => return Ok(other_device()),
            CrossCheck::Auto if first.engine != Engine::Reference => {
                let has_card = || self.gpus.has_real(&self.monitor);
                let is_quicker = |other: &&Self| {
                    other.options.engine != Engine::Frontier
                        || problem.positions_at_least() <= FRONTIER_REACH
                        || self.open_gpus().is_err()
                };
                let by_engine = (!first.on_gpu && !has_card()).then(fitting).flatten();
                return Ok(by_engine.filter(is_quicker).cloned().unwrap_or_else(other_device));
            }
            // If none fits, the first will say why.
            _ => fitting().or(able.first()),
        };
        match other_engine {
            Some(other) => Ok(other.clone()),
            None => bail!(Input, "no second engine can do this job; use `cross_check = device`"),
        }
    }
}
