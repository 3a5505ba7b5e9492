//! The dense engine on CPU threads, which share out the groups of a step.

mod block;
mod lanes;
mod pages;
mod rows;
mod shares;

pub use block::footprint;

use super::{
    plan::{GroupId, Plan},
    program::Programs,
    shapes::Shape,
    simd::{Isa, Kernel, Simd},
    survey::{self, CHUNK, Survey, Surveyor, ones},
    window::{Export, Import, Labeller, Window},
};
use crate::{error::Result, game::fingerprint::Tally};
use block::{Block, Builder, Reader};
use pages::{Pages, Writer};
use rayon::prelude::*;
use shares::Shares;
use smallvec::SmallVec;
use std::{
    mem,
    sync::{Mutex, PoisonError},
};

pub struct CpuLabeller<'a> {
    plan: &'a Plan,
    surveyor: Surveyor<'a>,
    programs: Option<Programs>,
    isa: Isa,
    pages: Pages,
    blocks: Window<Block>,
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
    let survey = u64::from(slabs) * survey::SCRATCH_PER_SLAB;
    if Programs::suit(plan) {
        (survey + largest * lanes::SCRATCH_PER_WORD, largest * Programs::bytes_per_word(plan))
    } else {
        (survey + largest * 4, 0)
    }
}

/// What a kernel needs to label one group.
struct Task<'a, 'b> {
    plan: &'a Plan,
    shape: Shape<'a>,
    survey: &'b Survey,
    /// One for each link that leads anywhere from this group.
    readers: &'b mut [Reader<'a>],
}

/// What each thread keeps to itself, on cache lines of its own.
#[derive(Default)]
#[repr(align(128))]
struct Worker {
    survey: Survey,
    scratch: lanes::Scratch,
    writer: Writer,
    built: Vec<(GroupId, Block)>,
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
        let CpuLabeller { plan, surveyor, programs, pages, blocks, .. } = self.labeller;
        let (id, Worker { survey, scratch, writer, built, tally }) = (self.id, self.worker);
        surveyor.survey(simd, id, survey);
        let mut readers = SmallVec::<[Reader<'_>; CHUNK]>::new();
        for index in ones(survey.links) {
            if let Some(child) = plan.child(id, plan.links.hops[plan.links.outer[index].hop]) {
                let block = blocks.get(child).expect("children are held before their parents");
                readers.push(Reader::new(simd, plan, pages, index, child, block));
            }
        }
        let task = Task { plan, shape: plan.shape(id), survey, readers: &mut readers };
        let mut builder = Builder::new(plan, pages, writer, id.into(), &survey.entries, usize::MAX);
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
        let CpuLabeller { plan, surveyor, pages, .. } = self.labeller;
        let (&Import { part, labels, mut entries, last_age }, Worker { survey, writer, built, .. }) =
            (self.import, self.worker);
        if entries.is_empty() {
            surveyor.survey(simd, part.group, survey);
            entries = &survey.entries;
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
            surveyor: Surveyor::new(plan),
            programs: Programs::suit(plan).then(|| Programs::new(plan)),
            isa: Isa::detect(),
            pages: Pages::new(window, plan.steps()),
            blocks: Window::new(plan),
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

    /// Shares out items that each build a block, and then makes the blocks readable.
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
            worker.built.drain(..).for_each(|(id, block)| self.blocks.insert(id, block));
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
            let block = self.blocks.get(export.part.group).expect("only what is held is exported");
            block.export(self.plan, &self.pages, export);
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
        self.blocks = Window::new(self.plan);
    }

    fn retire(&mut self, step: usize) {
        self.pages.expire(step);
        drop(self.blocks.expire(self.plan, step));
    }
}
