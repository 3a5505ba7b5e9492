//! The dense engine on CPU threads.

mod aligned;
mod batch;
mod builder;
pub mod cells;
mod census;
mod held;
mod lanes;
mod lookahead;
mod pages;
pub mod pairing;
mod rays;
mod reader;
mod rows;
mod settle;
mod sheets;
mod simd;
mod store;
mod summaries;
mod task;
mod wavefront;
mod worker;

pub use held::footprint;
pub use pages::spare_bytes;
#[cfg(test)]
pub use wavefront::greatest_height;

use super::{
    labeller::{Export, Import, Labeller, Passes},
    plan::{
        GroupId, Plan,
        links::{Hop, Link},
        program::Programs,
    },
};
use crate::{error::Result, game::fingerprint::Tally};
use async_trait::async_trait;
use itertools::Itertools;
use pairing::Pairer;
use rayon::prelude::*;
use simd::Isa;
use std::{
    mem,
    ops::Range,
    sync::{
        Mutex, MutexGuard, PoisonError,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};
use store::Store;
use wavefront::Wavefront;
use worker::{Worker, Workshop};

/// A window of fewer bytes stays in the cache, whatever the order of work.
const CACHED: u64 = 16 << 20;
/// With fewer slabs, the order gains nothing.
const WORTH_PASSES: u64 = 10_000_000;

pub struct CpuLabeller<'a> {
    shop: Workshop<'a>,
    /// The links whose children do not stay in the cache from step to step.
    uncached: u32,
    /// One for each thread of the pool.
    workers: Vec<Mutex<Worker>>,
}

/// The name of the vector instructions that this machine will use.
pub fn instructions() -> &'static str {
    Isa::detect().name()
}

/// How many steps it would label in one pass, if more than one. Groups that later columns have yet to read are freed late,
/// so those must be few.
pub fn pass_height(plan: &Plan) -> Option<usize> {
    let height = wavefront::greatest_height(plan);
    let slabs = || plan.all_groups().map(|id| u64::from(plan.group(id).slabs)).sum::<u64>();
    (height > 1 && wavefront::lag(plan) <= 2 && slabs() >= WORTH_PASSES).then_some(height)
}

/// The most working memory that one thread needs, and that all share.
pub fn scratch_bytes(plan: &Plan) -> (u64, u64) {
    let largest = plan.all_groups().map(|id| plan.shape(id).words()).max().unwrap_or(0) as u64;
    let slabs = plan.all_groups().map(|id| plan.group(id).slabs).max().unwrap_or(0);
    let each =
        u64::from(slabs) * pairing::SCRATCH_PER_SLAB + plan.gauges.len() as u64 * census::BYTES;
    let planes = plan.planes.count as u64;
    let rays = if plan.rays.is_some() { plan.rules.moves.len() as u64 } else { 0 };
    if lanes::suits(plan) {
        (
            each + largest * planes * lanes::scratch_per_word(plan),
            largest * Programs::bytes_per_word(plan),
        )
    } else {
        (each + largest * (planes + rays) * 4, 0)
    }
}

impl<'a> CpuLabeller<'a> {
    /// `window` is about the most bytes of labels that it will hold.
    pub fn new(plan: &'a Plan, window: u64) -> Self {
        Self::with(plan, window, Isa::detect(), lanes::suits(plan))
    }

    fn with(plan: &'a Plan, window: u64, isa: Isa, has_programs: bool) -> Self {
        let most = |_| plan.all_groups().map(|id| plan.stored(id)).max();
        let most_stored = plan.rays.as_ref().and_then(most).unwrap_or(0);
        let shop = Workshop {
            plan,
            pairer: Pairer::new(plan),
            programs: has_programs.then(|| Programs::new(plan)),
            isa,
            distant: 0,
            every_slab: vec![u32::MAX; (most_stored as usize).div_ceil(pairing::CHUNK)],
            store: Store::new(plan, isa, window),
            counts: (0..plan.slots()).map(|_| AtomicU64::new(0)).collect(),
        };
        let uncached = if window > CACHED { u32::MAX } else { 0 };
        Self {
            shop,
            uncached,
            workers: (0..rayon::current_num_threads()).map(|_| Mutex::default()).collect(),
        }
    }

    /// Every kernel that can run here, whether or not it is the one that would be chosen.
    #[cfg(test)]
    pub fn every_kernel(plan: &'a Plan) -> impl Iterator<Item = Self> {
        let chosen = Isa::all().map(move |isa| Self::with(plan, 0, isa, Programs::suit(plan)));
        chosen.chain([Self::with(plan, 0, Isa::detect(), false)])
    }

    /// That of the calling thread.
    fn worker(&self) -> MutexGuard<'_, Worker> {
        let thread = rayon::current_thread_index().unwrap_or(0);
        self.workers[thread].lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn each_worker(&self) -> impl Iterator<Item = MutexGuard<'_, Worker>> {
        self.workers.iter().map(|worker| worker.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// Has all threads take the columns of a wavefront.
    fn follow(
        &mut self,
        wavefront: &Wavefront,
        work: impl Fn(&Workshop<'_>, &mut Worker, usize, Range<i64>) -> Result<()> + Sync,
    ) -> Result<()> {
        let join = |_| {
            let worker = &mut *self.worker();
            wavefront.join(rayon::current_thread_index().unwrap_or(0), |step, remainders| {
                work(&self.shop, worker, step, remainders)
            })
        };
        (0..wavefront.width()).into_par_iter().try_for_each(join)
    }
}

impl Passes for CpuLabeller<'_> {
    fn label_pass(&mut self, steps: Range<usize>) -> Result<()> {
        let plan = self.shop.plan;
        for id in steps.clone().flat_map(|step| plan.groups(step)) {
            self.shop.store.reserve(id);
        }

        // What a thread has just labelled is still in its cache.
        let is_far = |link: &Link| plan.links.hops[link.hop] != Hop { age: 1, remainder: 0 };
        let far: u32 = plan.links.outer.iter().positions(is_far).map(|link| 1 << link).sum();
        self.shop.distant = self.uncached & far;

        let sample = plan.groups(steps.start.midpoint(steps.end - 1)).collect_vec();
        let wavefront = Wavefront::new(plan, steps.clone(), &sample, self.workers.len());
        // Later columns have yet to read the steps from here on.
        let settled = steps.start.saturating_sub(wavefront::lag(plan));
        let lifetimes = plan.links.hops.iter().map(|hop| hop.age).unique().collect_vec();

        self.follow(&wavefront, |shop, worker, step, remainders| {
            let within = |step| plan.groups_within(step, remainders.clone());
            if step > steps.start {
                let old = lifetimes.iter().filter_map(|&lifetime| (step - 1).checked_sub(lifetime));
                shop.store.trim(old.filter(|&old| old < settled).flat_map(within), step - 1)?;
            }
            worker.label(shop, within(step))?;
            // No step reads the labels that go with rays.
            shop.store.trim(within(step).filter(|_| plan.rays.is_some()), step)
        })
    }
}

#[async_trait(?Send)]
impl Labeller for CpuLabeller<'_> {
    async fn label(&mut self, groups: &[GroupId]) -> Result<()> {
        let plan = self.shop.plan;
        let Some(step) = groups.first().map(|id| id.step as usize) else { return Ok(()) };
        for &id in groups {
            self.shop.store.reserve(id);
        }

        self.shop.distant = self.uncached;
        let wavefront = Wavefront::new(plan, step..step + 1, groups, self.workers.len());
        self.follow(&wavefront, |shop, worker, _, remainders| {
            let below = |r| groups.partition_point(|&id| i64::from(plan.group(id).remainder) < r);
            worker
                .label(shop, groups[below(remainders.start)..below(remainders.end)].iter().copied())
        })
    }

    async fn census(&mut self) -> Result<Vec<u64>> {
        for mut worker in self.each_worker() {
            worker.flush(&self.shop);
        }
        Ok(self.shop.counts.iter().map(|count| count.load(Relaxed)).collect())
    }

    async fn take_tally(&mut self) -> Result<Tally> {
        Ok(self.each_worker().map(|mut worker| mem::take(&mut worker.tally)).sum())
    }

    async fn export_into(&mut self, exports: Vec<Export<'_>>) -> Result<()> {
        let store = &self.shop.store;
        exports.into_par_iter().for_each(|export| store.get(export.part.group).export(export));
        Ok(())
    }

    async fn import(&mut self, imports: &[Import<'_>]) -> Result<()> {
        for import in imports {
            self.shop.store.reserve(import.part.group);
        }
        imports.par_iter().for_each(|import| self.worker().import(&self.shop, import));
        Ok(())
    }

    async fn audit(&mut self) -> Result<()> {
        self.shop.store.audit()
    }

    #[cfg(test)]
    async fn flip(&mut self, place: u64) {
        self.shop.store.flip(place);
    }

    fn clear(&mut self) -> Result<()> {
        self.shop.store.retire(usize::MAX)
    }

    fn retire(&mut self, step: usize) -> Result<()> {
        self.shop.store.retire(step)
    }

    fn passes(&mut self) -> Option<&mut dyn Passes> {
        Some(self)
    }
}
