//! No GPU gets a job before it has passed a trial of the job's own kernels. Under `auto`, one that
//! fails leaves the job to the CPU.

use super::{
    Engine, Route,
    trial::{Trial, Verdict},
};
use crate::error::{Error, Result};

impl Route {
    pub fn vet(&mut self) -> Result<()> {
        for (gpu, trial) in self.gpus.iter().zip(self.trials()) {
            let failed = |how: &str| format!("{} failed its self-test: it {how}", gpu.adapter);
            // A breakdown is worth another try, and a wrong answer is not.
            let (account, fault) = match self.router.gpus.verdicts.judge(gpu, trial) {
                Ok(Verdict::Right) => continue,
                Ok(Verdict::Wrong { case }) => {
                    let account = failed(&format!("disagrees with the CPU on {case:?}"));
                    (account.clone(), Error::Check(format!("{account}; use `device = cpu`")))
                }
                Err(Error::Gpu(fault)) => {
                    self.router.gpus.close();
                    let account = failed(&format!("broke down: {fault}"));
                    (account.clone(), Error::Gpu(account))
                }
                Err(error) => return Err(error),
            };
            return if self.fall_back_on_cpu(account) { self.fit_again() } else { Err(fault) };
        }
        Ok(())
    }

    /// One for each GPU that has something to do.
    fn trials(&self) -> Vec<Trial<'_>> {
        let layouts = self.fit.iter().flat_map(|fit| &fit.layouts);
        match self.engine() {
            Engine::Dense => {
                let plans = self.plan.as_deref().into_iter().cycle();
                plans.zip(layouts).map(|(plan, layout)| Trial::Dense { plan, layout }).collect()
            }
            Engine::Frontier => vec![Trial::Frontier],
            Engine::Ordered => vec![Trial::Ordered],
            Engine::Auto | Engine::Reference => Vec::new(),
        }
    }

    /// The budget is not worked out anew, because that takes every rank. So do new weights.
    fn fit_again(&mut self) -> Result<()> {
        if self.plan.is_some() {
            let is_bound = self.is_resumed || self.budget.ranks > 1;
            self.place(if is_bound { Self::keep_weights } else { Self::weigh })?;
        }
        self.check()
    }
}
