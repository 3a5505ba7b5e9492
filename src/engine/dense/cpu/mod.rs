//! The dense engine on CPU threads, which share out the groups of a step.

pub mod cells;
mod census;
mod held;
mod lanes;
mod pages;
pub mod pairing;
mod rows;
mod settle;
mod shares;
mod simd;
mod summaries;

pub use held::footprint;

use super::{
    labeller::{Export, Import, Labeller},
    plan::{GroupId, Plan, Window, program::Programs},
};
use crate::{error::Result, game::fingerprint::Tally};
use async_trait::async_trait;
use census::{Counters, Totals};
use held::{Builder, Held, Reader};
use pages::{Pages, Writer};
use pairing::{CHUNK, Pairer, Pairing, ones};
use rayon::prelude::*;
use settle::TwoPlayers;
use shares::Shares;
use simd::{Isa, Kernel, Simd};
use smallvec::SmallVec;
use std::{
    mem,
    panic::{self, AssertUnwindSafe},
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

pub struct CpuLabeller<'a> {
    plan: &'a Plan,
    pairer: Pairer<'a>,
    programs: Option<Programs>,
    isa: Isa,
    pages: Pages,
    held: Window<Held>,
    workers: Vec<Mutex<Worker>>,
    /// By the gauges' slots.
    counts: Vec<AtomicU64>,
    tally: Tally,
}

/// The name of the vector instructions that this machine will use.
pub fn instructions() -> &'static str {
    Isa::detect().name()
}

/// The most working memory that one thread needs, and that all share.
pub fn scratch_bytes(plan: &Plan) -> (u64, u64) {
    let largest = plan.all_groups().map(|id| plan.shape(id).words()).max().unwrap_or(0) as u64;
    let slabs = plan.all_groups().map(|id| plan.group(id).slabs).max().unwrap_or(0);
    let each =
        u64::from(slabs) * pairing::SCRATCH_PER_SLAB + plan.gauges.len() as u64 * census::BYTES;
    let planes = plan.planes.count as u64;
    if Programs::suit(plan) {
        (
            each + largest * planes * lanes::SCRATCH_PER_WORD,
            largest * Programs::bytes_per_word(plan),
        )
    } else {
        (each + largest * planes * 4, 0)
    }
}

/// What a kernel needs to label one group.
struct Task<'a, 'b> {
    plan: &'a Plan,
    id: GroupId,
    pairing: &'b Pairing,
    /// One for each link that leads anywhere from this group.
    readers: &'b mut [Reader<'a>],
}

/// What each thread keeps to itself, on cache lines of its own.
#[derive(Default)]
#[repr(align(128))]
struct Worker {
    pairing: Pairing,
    scratch: lanes::Scratch,
    writer: Writer,
    built: Vec<(GroupId, Held)>,
    /// For each gauge.
    counters: [Counters; 2],
    tally: Tally,
}

/// Labels one group.
struct Labelling<'a> {
    labeller: &'a CpuLabeller<'a>,
    id: GroupId,
    worker: &'a mut Worker,
}

impl Kernel for Labelling<'_> {
    #[inline(always)]
    fn run(self, simd: impl Simd) {
        let CpuLabeller { plan, pairer, programs, pages, held, .. } = self.labeller;
        let id = self.id;
        let Worker { pairing, scratch, writer, built, tally, .. } = self.worker;
        pairer.pair(simd, id, pairing);

        let mut readers = SmallVec::<[Reader<'_>; CHUNK]>::new();
        for index in ones(pairing.links) {
            if let Some(child) = plan.child(id, plan.links.hops[plan.links.outer[index].hop]) {
                let stored = held.get(child).expect("children are held before their parents");
                readers.push(Reader::new(simd, plan, pages, index, child, stored));
            }
        }

        let task = Task { plan, id, pairing, readers: &mut readers };
        let mut builder =
            Builder::new(plan, pages, writer, id.into(), &pairing.entries, usize::MAX);
        *tally = *tally
            + match programs.as_ref().filter(|_| !plan.has_special_end(id)) {
                None => rows::label(task, &mut builder),
                Some(programs) if plan.planes.are_two_players() => {
                    lanes::label(simd, TwoPlayers, task, programs, scratch, &mut builder)
                }
                Some(programs) => {
                    lanes::label(simd, &plan.planes, task, programs, scratch, &mut builder)
                }
            };
        built.push((id, builder.finish()));
    }
}

/// Counts the losing positions of one group that has just been labelled.
struct Counting<'a>(Labelling<'a>);

impl Kernel for Counting<'_> {
    #[inline(always)]
    fn run(self, _: impl Simd) {
        let Labelling { labeller, id, worker } = self.0;
        let plan = labeller.plan;
        let held = labeller.held.get(id).expect("the group was stored");
        for (totals, counters) in labeller.totals().zip(&mut worker.counters) {
            counters.count(plan, id, held.slabs(&labeller.pages, plan.slab_words(id)), totals);
        }
    }
}

/// Stores one part that was labelled elsewhere.
struct Importing<'a> {
    labeller: &'a CpuLabeller<'a>,
    import: &'a Import<'a>,
    worker: &'a mut Worker,
}

impl Kernel for Importing<'_> {
    #[inline(always)]
    fn run(self, simd: impl Simd) {
        let CpuLabeller { plan, pairer, pages, .. } = self.labeller;
        let &Import { part, labels, mut entries, last_age } = self.import;
        let Worker { pairing, writer, built, .. } = self.worker;
        if entries.is_empty() {
            pairer.pair(simd, part.group, pairing);
            entries = &pairing.entries;
        }
        let mut builder = Builder::new(plan, pages, writer, part, entries, last_age);
        builder.push(labels);
        built.push((part.group, builder.finish()));
    }
}

impl<'a> CpuLabeller<'a> {
    /// `window` is about the most bytes of labels that it will hold.
    pub fn new(plan: &'a Plan, window: u64) -> Self {
        Self {
            plan,
            pairer: Pairer::new(plan),
            programs: Programs::suit(plan).then(|| Programs::new(plan)),
            isa: Isa::detect(),
            pages: Pages::new(window, plan.steps()),
            held: Window::new(plan),
            workers: (0..rayon::current_num_threads()).map(|_| Mutex::default()).collect(),
            counts: (0..plan.slots()).map(|_| AtomicU64::new(0)).collect(),
            tally: Tally::default(),
        }
    }

    /// Every kernel that can run here, whether or not it is the one that would be chosen.
    #[cfg(test)]
    pub fn every_kernel(plan: &'a Plan) -> impl Iterator<Item = Self> {
        let new = || Self::new(plan, 0);
        Isa::all().map(move |isa| Self { isa, ..new() }).chain([Self { programs: None, ..new() }])
    }

    fn totals(&self) -> impl Iterator<Item = Totals<'_>> {
        let reversed = self.plan.rules.is_reversed();
        let counts = &self.counts[..];
        self.plan.gauges.iter().map(move |gauge| Totals { gauge, reversed, counts })
    }

    /// Shares out items among the threads, and then makes the groups that they stored readable.
    fn build<T: Sync>(
        &mut self,
        items: &[T],
        cost: impl Fn(&T) -> u64,
        work: impl Fn(&Self, &T, &mut Worker) + Sync,
    ) {
        if items.is_empty() {
            return;
        }

        let shares = Shares::new(items.iter().map(cost), self.workers.len());
        (0..self.workers.len()).into_par_iter().for_each(|_| {
            let thread = rayon::current_thread_index().unwrap_or(0);
            let worker = &mut *self.workers[thread].lock().unwrap_or_else(PoisonError::into_inner);
            while let Some(index) = shares.take(thread) {
                work(self, &items[index], worker);
            }
        });
        for worker in &mut self.workers {
            let worker = worker.get_mut().unwrap_or_else(PoisonError::into_inner);
            self.pages.close(&mut worker.writer);
            for (id, stored) in worker.built.drain(..) {
                self.held.insert(id, stored);
            }
            self.tally = self.tally + mem::take(&mut worker.tally);
        }
    }
}

#[async_trait(?Send)]
impl Labeller for CpuLabeller<'_> {
    async fn label(&mut self, groups: &[GroupId]) -> Result<()> {
        let plan = self.plan;
        let labelled = panic::catch_unwind(AssertUnwindSafe(|| {
            self.build(
                groups,
                |&id| plan.work(id).time,
                |labeller, &id, worker| labeller.isa.run(Labelling { labeller, id, worker }),
            )
        }));

        if let Err(panic) = labelled {
            // A flipped bit among a group's entries can send a reader past the end of that group.
            self.pages.audit()?;
            panic::resume_unwind(panic);
        }

        if !plan.gauges.is_empty() {
            self.build(
                groups,
                |&id| plan.work(id).time,
                |labeller, &id, worker| {
                    labeller.isa.run(Counting(Labelling { labeller, id, worker }))
                },
            );
        }
        Ok(())
    }

    async fn census(&mut self) -> Result<Vec<u64>> {
        for worker in &self.workers {
            let counters = &mut worker.lock().unwrap_or_else(PoisonError::into_inner).counters;
            for (totals, counters) in self.totals().zip(counters) {
                counters.flush(totals);
            }
        }
        Ok(self.counts.iter().map(|count| count.load(Relaxed)).collect())
    }

    async fn take_tally(&mut self) -> Result<Tally> {
        Ok(mem::take(&mut self.tally))
    }

    async fn export_into(&mut self, exports: Vec<Export<'_>>) -> Result<()> {
        exports.into_par_iter().for_each(|export| {
            let stored = self.held.get(export.part.group).expect("only what is held is exported");
            stored.export(self.plan, &self.pages, export);
        });
        Ok(())
    }

    async fn import(&mut self, imports: &[Import<'_>]) -> Result<()> {
        let plan = self.plan;
        self.build(
            imports,
            |import| plan.work(import.part.group).time,
            |labeller, import, worker| labeller.isa.run(Importing { labeller, import, worker }),
        );
        Ok(())
    }

    async fn audit(&mut self) -> Result<()> {
        self.pages.audit()
    }

    #[cfg(test)]
    async fn flip(&mut self, place: u64) {
        self.pages.flip(place);
    }

    fn clear(&mut self) -> Result<()> {
        self.held = Window::new(self.plan);
        self.pages.clear()
    }

    fn retire(&mut self, step: usize) -> Result<()> {
        drop(self.held.expire(self.plan, step));
        self.pages.expire(step)
    }
}
