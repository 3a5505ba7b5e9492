//! How much memory a job may use.

use super::{Route, Router, holding::Holding};
use crate::{
    bytes::Bytes,
    engine::dense::{gpu::Cuts, memory::fit::GpuBudget},
    error::Result,
    gpu::Gpu,
    runtime::peers::Peers,
    store::spill,
};
use itertools::Itertools;
use rustc_hash::FxBuildHasher;
use std::{hash::BuildHasher, path::Path, sync::Arc};

/// A window is a dozen levels, each a few times the average at its peak.
const LEVELS_IN_A_WINDOW: f64 = 128.0;
/// The frontier engine has no use for more of a GPU than this.
const FRONTIER_BYTES: f64 = 2e9;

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

impl Router {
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

impl Route {
    /// Adds the GPUs and the disk to the host's budget.
    pub(super) fn complete_budget(&mut self) -> Result<()> {
        let rules = &self.problem.rules;
        let enough = match self.holding {
            Holding::Positions(_) => FRONTIER_BYTES,
            window @ Holding::Window(_) => LEVELS_IN_A_WINDOW * window.floor(rules),
            _ => LEVELS_IN_A_WINDOW * Holding::WINNER.floor(rules),
        };

        match self.router.gpu_budgets(&self.gpus, enough) {
            Ok(budgets) => self.budget.gpus.extend(budgets),
            Err(error) if self.fall_back_on_cpu(&error) => {}
            Err(error) => return Err(error),
        }

        let scratch = self.router.options.scratch.as_deref().filter(|_| self.holding.has_window());
        self.budget.disk = scratch.map(|folder| self.router.disk_bytes(folder)).transpose()?;
        Ok(())
    }
}
