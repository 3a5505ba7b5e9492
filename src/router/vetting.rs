//! No GPU gets a job before it has passed a trial of the job's own kernels. A form that fails gives
//! way to the next, and under `auto` the last one to the CPU.

use super::{
    Engine, Route,
    trial::{Trial, Verdict},
};
use crate::error::{Error, Result};

struct Failure {
    /// Among the route's GPUs.
    card: usize,
    trial: Trial,
    /// Which GPU failed, and how.
    account: String,
    /// As opposed to giving a wrong answer.
    broke_down: bool,
}

impl Route {
    /// Changes the route, the budget and the fit until all that they would run has passed.
    pub fn vet(&mut self) -> Result<()> {
        while let Some(failure) = self.first_failure()? {
            if failure.broke_down {
                self.router.gpus.close();
            }
            match self.take_next_form(&failure) {
                Ok(true) => {}
                Err(Error::Interrupted) => return Err(Error::Interrupted),
                Ok(false) | Err(_) => self.give_up(failure)?,
            }
        }
        Ok(())
    }

    /// One for each GPU that has something to do.
    fn trials(&self) -> Vec<Trial> {
        let layouts = self.fit.iter().flat_map(|fit| &fit.layouts);
        match self.engine() {
            Engine::Dense => layouts.map(|layout| Trial::Dense(layout.kernels())).collect(),
            Engine::Frontier => vec![Trial::Frontier],
            Engine::Ordered => vec![Trial::Ordered],
            Engine::Auto | Engine::Reference => Vec::new(),
        }
    }

    fn first_failure(&self) -> Result<Option<Failure>> {
        for (card, (gpu, trial)) in self.gpus.iter().zip(self.trials()).enumerate() {
            let (how, broke_down) = match self.router.gpus.verdicts.judge(gpu, trial) {
                Ok(Verdict::Right) => continue,
                Ok(Verdict::Wrong { case }) => {
                    (format!("disagrees with the CPU on {case:?}"), false)
                }
                Err(Error::Gpu(fault)) => (format!("broke down: {fault}"), true),
                Err(error) => return Err(error),
            };
            let account = format!("{} failed its self-test: {trial} it {how}", gpu.adapter);
            return Ok(Some(Failure { card, trial, account, broke_down }));
        }
        Ok(None)
    }

    /// False if there is none, and an error if it cannot take the job.
    fn take_next_form(&mut self, failure: &Failure) -> Result<bool> {
        let Trial::Dense(kernels) = failure.trial else { return Ok(false) };
        let cuts = &mut self.budget.gpus[failure.card].cuts;
        let Some(next) = cuts.without(kernels.form) else { return Ok(false) };
        *cuts = next;
        self.router.monitor.note(&format!("{}; trying another way to bind them", failure.account));

        if failure.broke_down {
            let reopened = self.router.open_gpus()?;
            for gpu in &mut self.gpus {
                let same =
                    reopened.iter().find(|new| new.adapter.identity() == gpu.adapter.identity());
                *gpu = same.expect("the same adapters are opened again").clone();
            }
        }
        self.fit_again().map(|()| true)
    }

    fn give_up(&mut self, Failure { account, broke_down, .. }: Failure) -> Result<()> {
        if self.fall_back_on_cpu(&account) {
            return self.fit_again();
        }
        // A breakdown is worth another try, and a wrong answer is not.
        Err(match broke_down {
            true => Error::Gpu(account),
            false => Error::Check(format!("{account}; use `device = cpu`")),
        })
    }

    /// The budget is not worked out anew, because that takes every rank.
    fn fit_again(&mut self) -> Result<()> {
        if self.plan.is_some() {
            self.place(Self::keep_weights)?;
        }
        self.check()
    }
}
