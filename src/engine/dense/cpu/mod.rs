//! The dense engine on CPU threads, which share out the groups of a step.

mod block;
mod lanes;
mod program;
mod rows;
mod simd;

pub use block::footprint;

use super::{
    plan::{GroupId, Part, Plan},
    shapes::Shape,
    survey::{CHUNK, Survey, Surveyor, ones},
    window::{Labeller, Window},
};
use crate::{error::Result, game::fingerprint::Tally};
use block::{Block, Builder, Reader};
use program::Programs;
use rayon::prelude::*;
use simd::{Isa, Kernel, Simd};
use smallvec::SmallVec;
use std::{cell::RefCell, mem};

pub struct CpuLabeller<'a> {
    plan: &'a Plan,
    surveyor: Surveyor,
    programs: Option<Programs>,
    isa: Isa,
    blocks: Window<Block>,
    tally: Tally,
}

/// The name of the vector instructions that this machine will use.
pub fn instructions() -> &'static str {
    Isa::detect().name()
}

/// The most working memory that one thread needs, and that all share.
pub fn scratch_bytes(plan: &Plan) -> (u64, u64) {
    let largest = plan.all_groups().map(|id| plan.shape(id).words()).max().unwrap_or(0) as u64;
    // The surveyor's lists, and the records of a step.
    let shared = plan.bytes() / 5;
    if Programs::suit(plan) {
        (largest * lanes::SCRATCH_PER_WORD, shared + largest * Programs::bytes_per_word(plan))
    } else {
        (largest * 4, shared)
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

thread_local! {
    static SCRATCH: RefCell<(Survey, lanes::Scratch)> = RefCell::default();
}

/// Labels one group.
struct Job<'a> {
    labeller: &'a CpuLabeller<'a>,
    id: GroupId,
    scratch: &'a mut (Survey, lanes::Scratch),
}

impl Kernel for Job<'_> {
    type Output = (Block, Tally);

    #[inline(always)]
    fn run(self, simd: impl Simd) -> Self::Output {
        let Self {
            labeller: CpuLabeller { plan, surveyor, programs, blocks, .. },
            id,
            scratch: (survey, scratch),
        } = self;
        let entries = surveyor.survey(plan, id, survey);
        let mut readers = SmallVec::<[Reader<'_>; CHUNK]>::new();
        for index in ones(survey.links) {
            let link = &plan.links.outer[index];
            if let Some(child) = plan.child(id, plan.links.hops[link.hop]) {
                let block = blocks.get(child).expect("children are held before their parents");
                readers.push(Reader::new(index, link, block, plan.shape(child)));
            }
        }
        let task = Task { plan, shape: plan.shape(id), survey, readers: &mut readers };
        let mut builder = Builder::new(plan, id.into());
        let tally = match programs {
            Some(programs) => lanes::label(simd, task, programs, scratch, &mut builder),
            None => rows::label(task, &mut builder),
        };
        (builder.finish(entries), tally)
    }
}

impl<'a> CpuLabeller<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        Self {
            plan,
            surveyor: Surveyor::new(plan),
            programs: Programs::suit(plan).then(|| Programs::new(plan)),
            isa: Isa::detect(),
            blocks: Window::new(plan),
            tally: Tally::default(),
        }
    }

    /// Every kernel that can run here, whether or not it is the one that would be chosen.
    #[cfg(test)]
    pub fn every_kernel(plan: &'a Plan) -> [Self; 3] {
        let new = || Self::new(plan);
        [new(), Self { isa: Isa::Portable, ..new() }, Self { programs: None, ..new() }]
    }
}

impl Labeller for CpuLabeller<'_> {
    fn label(&mut self, groups: &[GroupId]) -> Result<()> {
        // Groups differ widely in size, so none is tied to its neighbours.
        let labelled: Vec<_> = (groups.par_iter().with_max_len(2))
            .map(|&id| {
                SCRATCH.with_borrow_mut(|scratch| self.isa.run(Job { labeller: self, id, scratch }))
            })
            .collect();
        for (&id, (block, tally)) in groups.iter().zip(labelled) {
            self.blocks.insert(id, block);
            self.tally = self.tally + tally;
        }
        Ok(())
    }

    fn take_tally(&mut self) -> Result<Tally> {
        Ok(mem::take(&mut self.tally))
    }

    fn export(&mut self, parts: &[Part]) -> Result<Vec<Vec<u32>>> {
        let export = |&part: &Part| {
            self.blocks
                .get(part.group)
                .expect("only what is held is exported")
                .export(self.plan, part)
        };
        Ok(parts.par_iter().map(export).collect())
    }

    fn import(&mut self, parts: &[(Part, Vec<u32>)]) -> Result<()> {
        let import = |(part, words): &(Part, Vec<u32>)| {
            let mut builder = Builder::new(self.plan, *part);
            builder.push(words);
            let entries = SCRATCH
                .with_borrow_mut(|(survey, _)| self.surveyor.survey(self.plan, part.group, survey));
            (part.group, builder.finish(entries))
        };
        for (id, block) in parts.par_iter().map(import).collect::<Vec<_>>() {
            self.blocks.insert(id, block);
        }
        Ok(())
    }

    fn release(&mut self, groups: &[GroupId]) {
        groups.iter().for_each(|&id| drop(self.blocks.remove(id)));
    }

    fn retire(&mut self, step: usize) {
        let oldest = step.saturating_sub(self.plan.links.depth());
        let recent = self.blocks.steps_mut()[oldest..=step].par_iter_mut().rev();
        recent
            .enumerate()
            .for_each(|(age, slots)| slots.iter_mut().for_each(|slot| Block::trim(slot, age)));
        drop(self.blocks.expire(self.plan, step));
    }
}
