//! Fits a plan into its budget, and finds other devices for one that does not fit.

use super::{Route, weighing::Placement};
use crate::{bytes::Bytes, engine::dense::memory::fit::Budget, error::Result};
use itertools::Itertools;
use std::cmp::Reverse;

/// [`Route::weigh`] or [`Route::keep_weights`].
type Placer = fn(&Route, &Budget) -> Result<Placement>;

impl Route {
    /// Sets the plan and the fit for the budget as it now is. The route turns to the CPU if `auto` chose a
    /// GPU that cannot hold the plan, and to one card if only tiles will do.
    pub(super) fn place(&mut self, placer: Placer) -> Result<()> {
        let n = self.problem.n();
        self.take(placer(self, &self.budget)?);
        if self.fit.is_ok() || self.plan.is_none() {
            return Ok(());
        }

        if let [only] = self.budget.gpus[..] {
            let adapter =
                self.gpus.first().map_or("that card".into(), |gpu| gpu.adapter.to_string());
            let bytes = Bytes(only.bytes);
            if self
                .fall_back_on_cpu(format!("{adapter} cannot hold n = {n} in its budget of {bytes}"))
            {
                // The other ranks have agreed on the weights already.
                let placer = if self.budget.ranks > 1 { Self::keep_weights } else { placer };
                self.take(placer(self, &self.budget)?);
            }
        } else if let Some(largest) =
            self.budget.gpus.iter().position_min_by_key(|gpu| Reverse(gpu.bytes))
        {
            let alone = Budget { gpus: vec![self.budget.gpus[largest]], ..self.budget.clone() };
            if let placement @ Placement { fit: Ok(_), .. } = placer(self, &alone)? {
                self.keep_one_gpu(largest, format!("the GPUs cannot hold n = {n} between them"));
                self.take(placement);
            }
        }
        Ok(())
    }

    fn take(&mut self, Placement { plan, fit }: Placement) {
        self.plan = plan;
        self.fit = fit;
    }
}
