//! How much memory a job may use, and what `auto` does when a GPU has too little.

#[cfg(test)]
mod tests;

use super::{
    Solver,
    dense::{
        fit::{Budget, GpuBudget},
        gpu::Cuts,
        plan::Plan,
        sizes,
    },
    frontier::{self, Resources},
    peers::Peers,
    route::Route,
};
use crate::{
    bytes::Bytes,
    error::{Error, Result},
    game::{Problem, Rules},
    gpu::Gpu,
    store::shelf,
};
use itertools::Itertools;
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;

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

impl Solver {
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
        let doubted = gpu.filter(|_| asked.is_none() || !self.insists_on_gpu());
        // A tenth is left to the driver.
        let with_margin = wanted + wanted.div_ceil(9);
        Ok(match granted(&*self.peers, doubted, with_margin)? {
            short if short < with_margin => short / 10 * 9,
            _ if most == u64::MAX => wanted,
            _ => most,
        })
    }

    /// If `auto` chose a GPU that does not answer, the route turns to the CPU.
    pub(crate) fn budget(&self, rules: &Rules, route: &mut Route) -> Result<Budget> {
        // A window is a dozen levels, each a few times the average at the peak.
        let gpu = match self.gpu_bytes(route.gpu.as_deref(), 128.0 * sizes::floor(rules)) {
            Ok(bytes) => route.gpu.as_deref().map(|gpu| GpuBudget {
                bytes,
                cuts: Cuts::new(gpu, bytes),
                shared: gpu.adapter.shares_memory(),
            }),
            Err(error) if self.insists_on_gpu() => return Err(error),
            Err(error) => {
                route.turn_to_cpu(error);
                None
            }
        };
        Ok(Budget {
            host: self.memory,
            gpu,
            disk: self.options.scratch.as_deref().map(shelf::free_space).transpose()?,
            threads: self.pool.current_num_threads(),
            ranks: self.peers.ranks(),
        })
    }

    /// If `auto` chose a GPU that cannot hold the plan, the route turns to the CPU.
    pub(crate) fn settle_device(&self, plan: &Plan, budget: Budget, route: &mut Route) -> Budget {
        match (&route.gpu, budget.gpu) {
            (Some(gpu), Some(own)) if !self.insists_on_gpu() && budget.fit(plan, 0).is_err() => {
                let (adapter, n, bytes) = (&gpu.adapter, plan.rules.n, Bytes(own.bytes));
                route
                    .turn_to_cpu(format!("{adapter} cannot hold n = {n} in its budget of {bytes}"));
                Budget { gpu: None, ..budget }
            }
            _ => budget,
        }
    }

    /// Refuses what plainly cannot fit, before it spends time on a plan.
    pub(crate) fn plan(&self, problem: &Problem, route: &mut Route) -> Result<(Plan, Budget)> {
        let budget = self.budget(&problem.rules, route)?;
        budget.screen(&problem.rules)?;
        let plan = Plan::new(&problem.rules)?;
        let budget = self.settle_device(&plan, budget, route);
        Ok((plan, budget))
    }

    /// Announces a dense run. If `auto` chose a GPU that breaks down in its self-test, the route
    /// turns to the CPU. One that gives a wrong answer there is an error.
    pub(crate) fn begin(
        &self,
        problem: &Problem,
        budget: Budget,
        route: &mut Route,
    ) -> Result<Budget> {
        match self.announce(problem, route) {
            Err(fault @ Error::Gpu(_)) if !self.insists_on_gpu() => {
                route.turn_to_cpu(fault);
                self.announce(problem, route).map(|()| Budget { gpu: None, ..budget })
            }
            outcome => outcome.map(|()| budget),
        }
    }

    pub(crate) fn resources<'a>(&'a self, route: &'a Route) -> Result<Resources<'a>> {
        let device = |gpu: &'a Gpu| {
            self.gpu_bytes(Some(gpu), 2e9).map(|bytes| frontier::gpu::Device { gpu, bytes })
        };
        Ok(Resources {
            memory: self.memory,
            gpu: route.gpu.as_deref().map(device).transpose()?,
            observer: &*self.observer,
        })
    }
}
