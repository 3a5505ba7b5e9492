//! The dense engine on CPU threads, which share out the groups of a step.

pub mod cells;
mod held;
mod lanes;
mod pages;
pub mod pairing;
mod rows;
mod shares;
mod simd;
mod summaries;

pub use held::footprint;

use super::{
    labeller::{Export, Import, Labeller},
    plan::{GroupId, Plan, Window, program::Programs, shapes::Shape},
};
use crate::{error::Result, game::fingerprint::Tally};
use held::{Builder, Held, Reader};
use pages::{Pages, Writer};
use pairing::{CHUNK, Pairer, Pairing, ones};
use rayon::prelude::*;
use shares::Shares;
use simd::{Isa, Kernel, Simd};
use smallvec::SmallVec;
use std::{
    mem,
    sync::{Mutex, PoisonError},
};

pub struct CpuLabeller<'a> {
    plan: &'a Plan,
    pairer: Pairer<'a>,
    programs: Option<Programs>,
    isa: Isa,
    pages: Pages,
    held: Window<Held>,
    workers: Vec<Mutex<Worker>>,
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
    let pairing = u64::from(slabs) * pairing::SCRATCH_PER_SLAB;
    if Programs::suit(plan) {
        (pairing + largest * lanes::SCRATCH_PER_WORD, largest * Programs::bytes_per_word(plan))
    } else {
        (pairing + largest * 4, 0)
    }
}

/// What a kernel needs to label one group.
struct Task<'a, 'b> {
    plan: &'a Plan,
    shape: Shape<'a>,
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
    tally: Tally,
}

/// Labels one group.
struct Job<'a> {
    labeller: &'a CpuLabeller<'a>,
    id: GroupId,
    worker: &'a mut Worker,
}

impl Kernel for Job<'_> {
    #[inline(always)]
    fn run(self, simd: impl Simd) {
        let CpuLabeller { plan, pairer, programs, pages, held, .. } = self.labeller;
        let (id, Worker { pairing, scratch, writer, built, tally }) = (self.id, self.worker);
        pairer.pair(simd, id, pairing);
        let mut readers = SmallVec::<[Reader<'_>; CHUNK]>::new();
        for index in ones(pairing.links) {
            if let Some(child) = plan.child(id, plan.links.hops[plan.links.outer[index].hop]) {
                let stored = held.get(child).expect("children are held before their parents");
                readers.push(Reader::new(simd, plan, pages, index, child, stored));
            }
        }
        let task = Task { plan, shape: plan.shape(id), pairing, readers: &mut readers };
        let mut builder =
            Builder::new(plan, pages, writer, id.into(), &pairing.entries, usize::MAX);
        *tally = *tally
            + match programs {
                Some(programs) => lanes::label(simd, task, programs, scratch, &mut builder),
                None => rows::label(task, &mut builder),
            };
        built.push((id, builder.finish()));
    }
}

/// Stores one part that was labelled elsewhere.
struct ImportJob<'a> {
    labeller: &'a CpuLabeller<'a>,
    import: &'a Import<'a>,
    worker: &'a mut Worker,
}

impl Kernel for ImportJob<'_> {
    #[inline(always)]
    fn run(self, simd: impl Simd) {
        let CpuLabeller { plan, pairer, pages, .. } = self.labeller;
        let (
            &Import { part, labels, mut entries, last_age },
            Worker { pairing, writer, built, .. },
        ) = (self.import, self.worker);
        if entries.is_empty() {
            pairer.pair(simd, part.group, pairing);
            entries = &pairing.entries;
        }
        let mut builder = Builder::new(plan, pages, writer, part, entries, last_age);
        builder.push(labels);
        built.push((part.group, builder.finish()));
    }
}

/// The time for a group, in words. A slab and a group each need some bookkeeping.
fn cost(plan: &Plan, id: GroupId) -> u64 {
    plan.words(id) + 16 * u64::from(plan.group(id).slabs) + 256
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
            tally: Tally::default(),
        }
    }

    /// Every kernel that can run here, whether or not it is the one that would be chosen.
    #[cfg(test)]
    pub fn every_kernel(plan: &'a Plan) -> [Self; 3] {
        let new = || Self::new(plan, 0);
        [new(), Self { isa: Isa::Portable, ..new() }, Self { programs: None, ..new() }]
    }

    /// Shares out items that each store a group, and then makes those readable.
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
            worker.built.drain(..).for_each(|(id, stored)| self.held.insert(id, stored));
            self.tally = self.tally + mem::take(&mut worker.tally);
        }
    }
}

impl Labeller for CpuLabeller<'_> {
    fn label(&mut self, groups: &[GroupId]) -> Result<()> {
        let plan = self.plan;
        self.build(
            groups,
            |&id| cost(plan, id),
            |labeller, &id, worker| labeller.isa.run(Job { labeller, id, worker }),
        );
        Ok(())
    }

    fn take_tally(&mut self) -> Result<Tally> {
        Ok(mem::take(&mut self.tally))
    }

    fn export_into(&mut self, exports: Vec<Export<'_>>) -> Result<()> {
        exports.into_par_iter().for_each(|export| {
            let stored = self.held.get(export.part.group).expect("only what is held is exported");
            stored.export(self.plan, &self.pages, export);
        });
        Ok(())
    }

    fn import(&mut self, imports: &[Import<'_>]) -> Result<()> {
        let plan = self.plan;
        self.build(
            imports,
            |import| cost(plan, import.part.group),
            |labeller, import, worker| labeller.isa.run(ImportJob { labeller, import, worker }),
        );
        Ok(())
    }

    fn clear(&mut self) {
        self.pages.clear();
        self.held = Window::new(self.plan);
    }

    fn retire(&mut self, step: usize) {
        self.pages.expire(step);
        drop(self.held.expire(self.plan, step));
    }
}
