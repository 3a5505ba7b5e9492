//! Fits a plan into its budget, and finds other devices for one that does not fit.

use super::{Route, route::Refusal};
use crate::{
    bytes::Bytes,
    engine::dense::{
        memory::fit::{Budget, Fit},
        plan::Plan,
    },
    error::{Error, Result},
};
use itertools::Itertools;
use std::cmp::Reverse;

impl Route {
    /// Sets the fit for the budget as it now is. The route turns to the CPU if `auto` chose a GPU that
    /// cannot hold the plan, and to one card if only tiles will do.
    pub(super) fn place(&mut self) -> Result<()> {
        let Some(plan) = &self.plan.clone() else { return Ok(()) };
        let n = plan.rules.n;
        self.fit = self.fit_into(plan, &self.budget)?;
        if self.fit.is_ok() {
            return Ok(());
        }

        if let [only] = self.budget.gpus[..] {
            let adapter = &self.gpus[0].adapter;
            let bytes = Bytes(only.bytes);
            if self
                .fall_back_on_cpu(format!("{adapter} cannot hold n = {n} in its budget of {bytes}"))
            {
                self.fit = self.fit_into(plan, &self.budget)?;
            }
        } else if let Some(largest) =
            self.budget.gpus.iter().position_min_by_key(|gpu| Reverse(gpu.usable()))
        {
            let alone = Budget { gpus: vec![self.budget.gpus[largest]], ..self.budget.clone() };
            if let Ok(fit) = self.fit_into(plan, &alone)? {
                self.keep_one_gpu(largest, format!("the GPUs cannot hold n = {n} between them"));
                self.fit = Ok(fit);
            }
        }
        Ok(())
    }

    fn fit_into(&self, plan: &Plan, budget: &Budget) -> Result<Result<Fit, Refusal>> {
        let Some(fit) = self.holding.fit(plan, budget) else {
            return Ok(Err(Refusal::Needs(self.holding.bytes(plan, budget) as f64)));
        };
        match fit.layouts.iter().try_for_each(|layout| layout.check(plan)) {
            Ok(()) => Ok(Ok(fit)),
            Err(Error::TooLarge(why)) => Ok(Err(Refusal::PastLimit(why))),
            Err(error) => Err(error),
        }
    }
}
