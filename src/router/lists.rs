//! How the ordered engine uses a budget.

use super::{Engine, Route, route::Refusal};
use crate::{
    bytes::Bytes,
    engine::ordered::{Fit, Run},
};

impl Route {
    pub(super) fn fit_of_lists(&self) -> Fit {
        let card = self.budget.gpus.first().map(|gpu| gpu.bytes);
        Fit::new(&self.problem.rules, self.budget.threads, self.budget.host, card)
    }

    /// Refuses a job that does not fit. The CPU takes over if `auto` chose a GPU that is too small.
    pub(super) fn place_lists(&mut self) {
        let fit = self.fit_of_lists();
        if self.budget.gpus.iter().any(|gpu| fit.device > gpu.bytes) {
            let why = format!("the ordered engine needs {} on a GPU", Bytes(fit.device));
            match self.fall_back_on_cpu(&why) {
                true => self.place_lists(),
                false => self.fit = Err(Refusal::PastLimit(format!("{why}; raise `gpu_memory`"))),
            }
        } else if fit.host > self.budget.host {
            self.fit = Err(Refusal::Needs(fit.host as f64));
        }
    }

    /// The run, if the engine is the ordered one.
    pub fn ordered(&self) -> Option<Run<'_>> {
        (self.engine() == Engine::Ordered).then(|| Run {
            problem: &self.problem,
            resources: self.resources(),
            step: self.fit_of_lists().step,
        })
    }
}
