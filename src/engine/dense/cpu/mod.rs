//! The dense engine on CPU threads.

pub mod cells;
mod census;
mod children;
mod cuts;
mod footprint;
mod gather;
mod lanes;
mod page;
mod pairing;
mod pool;
mod program;
mod rays;
mod rows;
mod settle;
mod simd;
mod store;
mod strip;
mod summaries;
mod task;
mod wavefront;
mod worker;

pub use footprint::footprint;
#[cfg(test)]
pub use {pool::Pool, wavefront::greatest_height};

use super::{
    labeller::{Export, Import, Labeller, Passes},
    plan::{GroupId, Plan, links::Hop},
};
use crate::{error::Result, game::fingerprint::Tally};
use async_trait::async_trait;
use itertools::Itertools;
use pairing::{Pairer, Pairing};
use program::Programs;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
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
/// Less work than this is not worth waking another thread for.
const WORTH_THREADS: u64 = if cfg!(test) { 1 } else { 1 << 15 };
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
/// so those must be few. A ray is read just once, and gains nothing.
pub fn pass_height(plan: &Plan) -> Option<usize> {
    let height = wavefront::greatest_height(plan);
    let gains = plan.slabs >= WORTH_PASSES && plan.rays.is_none();
    (gains && height > 1 && wavefront::lag(plan) <= 2).then_some(height)
}

/// The most working memory that one thread needs, and that all share.
pub fn scratch_bytes(plan: &Plan) -> (u64, u64) {
    let width = lanes::width(plan);
    let longest = plan.all_groups().map(|id| plan.slab_words(id)).max().unwrap_or(0) as u64;
    let slabs = plan.all_groups().map(|id| plan.group(id).slabs).max().unwrap_or(0);
    // A link lists each child, and up to two blocks of children for each of parents.
    let children = plan.links.outer.len() * (size_of::<u32>() + 2 * size_of::<&[u32]>() / width);
    let each = u64::from(slabs) * (Pairing::bytes_per_slab(width) + children as u64)
        + plan.gauges.len() as u64 * census::BYTES;
    if width > 1 {
        let (regions, program) = Programs::bytes_per_word(plan);
        (each + longest * regions, longest * program)
    } else {
        let rays = if plan.rays.is_some() { plan.rules.moves.len() as u64 } else { 0 };
        (each + longest * rays * 4, 0)
    }
}

impl<'a> CpuLabeller<'a> {
    /// `window` is about the most bytes of labels that it will hold.
    pub fn new(plan: &'a Plan, window: u64) -> Self {
        Self::with(plan, window, Isa::detect(), lanes::width(plan))
    }

    fn with(plan: &'a Plan, window: u64, isa: Isa, width: usize) -> Self {
        let shop = Workshop {
            plan,
            pairer: Pairer::new(plan),
            programs: (width > 1).then(|| Programs::new(plan)),
            isa,
            distant: 0,
            store: Store::new(plan, window),
            counts: (0..plan.slots()).map(|_| AtomicU64::new(0)).collect(),
        };
        let uncached = if window > CACHED { u32::MAX } else { 0 };
        let workers = (0..rayon::current_num_threads()).map(|_| Mutex::default()).collect();
        Self { shop, uncached, workers }
    }

    /// Every kernel that can run here, whether or not it is the one that would be chosen.
    #[cfg(test)]
    pub fn every_kernel(plan: &'a Plan) -> impl Iterator<Item = Self> {
        let fast = Isa::all().filter(|_| plan.shapes.third <= crate::game::slabs::SHORT_ROWS);
        let fast = fast.map(move |isa| Self::with(plan, 0, isa, simd::LANES));
        fast.chain([Self::with(plan, 0, Isa::detect(), 1)])
    }

    #[cfg(test)]
    pub fn bytes_held(&mut self) -> usize {
        self.shop.store.bytes()
    }

    /// That of the calling thread.
    fn worker(&self) -> MutexGuard<'_, Worker> {
        let thread = rayon::current_thread_index().unwrap_or(0);
        self.workers[thread].lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn each_worker(&self) -> impl Iterator<Item = MutexGuard<'_, Worker>> {
        self.workers.iter().map(|worker| worker.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// Cuts groups of one step into strips, and shares those among the threads.
    fn for_each_strip(
        &self,
        groups: &[GroupId],
        work: impl Fn(&mut Worker, &[GroupId]) -> Result<()> + Sync,
    ) -> Result<()> {
        let (plan, width) = (self.shop.plan, self.shop.width());
        let total = cuts::work(plan, groups);
        let strips =
            cuts::strips(plan, groups, width, cuts::enough_work(total, self.workers.len()));
        let together = if total < WORTH_THREADS { strips.len() } else { 1 };
        let strips = strips.par_iter().with_min_len(together).with_max_len(together);
        strips.try_for_each(|strip| work(&mut self.worker(), strip))
    }
}

impl Passes for CpuLabeller<'_> {
    fn label_pass(&mut self, steps: Range<usize>) -> Result<()> {
        let plan = self.shop.plan;
        self.shop.store.expect(steps.clone());

        // What a thread has just labelled is still in its cache.
        let is_far = |&link: &usize| plan.links.hop(link) != Hop { age: 1, remainder: 0 };
        let far: u32 = (0..plan.links.outer.len()).filter(is_far).map(|link| 1 << link).sum();
        self.shop.distant = self.uncached & far;

        let wavefront = Wavefront::new(plan, steps, self.workers.len());
        let join = |_| {
            let worker = &mut *self.worker();
            wavefront.join(|step, remainders| {
                let groups = plan.groups_within(step, remainders).collect_vec();
                let strips = cuts::strips(plan, &groups, self.shop.width(), u64::MAX);
                strips.iter().try_for_each(|strip| worker.label(&self.shop, strip))
            })
        };
        (0..wavefront.width()).into_par_iter().try_for_each(join)
    }
}

#[async_trait(?Send)]
impl Labeller for CpuLabeller<'_> {
    async fn label(&mut self, groups: &[GroupId]) -> Result<()> {
        let Some(step) = groups.first().map(|id| id.step as usize) else { return Ok(()) };
        self.shop.store.expect(step..step + 1);
        self.shop.distant = self.uncached;

        self.for_each_strip(groups, |worker, strip| worker.label(&self.shop, strip))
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
        exports.into_par_iter().for_each(|export| self.shop.export(export));
        Ok(())
    }

    async fn import(&mut self, imports: &[Import<'_>]) -> Result<()> {
        let ages = |import: &Import<'_>| (import.part.group.step, import.last_age);
        for alike in imports.chunk_by(|a, b| ages(a) == ages(b)) {
            let step = alike[0].part.group.step as usize;
            self.shop.store.expect(step..step + 1);

            let groups = alike.iter().map(|import| import.part.group).collect_vec();
            let by_group: FxHashMap<_, _> = groups.iter().zip(alike).collect();
            self.for_each_strip(&groups, |worker, strip| {
                worker.import(&self.shop, &strip.iter().map(|id| by_group[id]).collect_vec())
            })?;
        }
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
