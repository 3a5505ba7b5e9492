//! Where on the device each group lives.
//!
//! Blocks that are read for the last time by the same step share pages, which then return to the
//! pool whole. That trims the window, and free space never scatters.

use super::{
    blocks::{Blocks, UNIT_BYTES},
    layout::{Layout, Pages},
    records::{Address, Extent},
};
use crate::{
    engine::dense::plan::{GroupId, Part, Plan, Window},
    error::{Result, bail},
};
use itertools::Itertools;
use smallvec::SmallVec;
use std::{cell::Cell, collections::VecDeque, ops::Range};

pub struct Home {
    /// By falling first slab. The last ones may have expired.
    pub extents: SmallVec<[Extent; 8]>,
    /// The last submission that listed the group, and its index there.
    pub listed: Cell<Option<(u64, u32)>>,
}

/// The pages that expire at one step.
#[derive(Clone, Default)]
struct Cohort {
    pages: Vec<Address>,
    /// What is left of the last.
    next: Address,
    room: u64,
}

pub struct Pool<'a> {
    plan: &'a Plan,
    blocks: Blocks,
    pages: Pages,
    /// Taken in turn, so that even a short run goes through every arena.
    free: VecDeque<Address>,
    cohorts: Vec<Cohort>,
    homes: Window<Home>,
}

impl<'a> Pool<'a> {
    pub fn new(plan: &'a Plan, &Layout { blocks, pages, .. }: &Layout) -> Self {
        let free = (0..pages.count).map(|page| pages.address(page)).collect();
        let cohorts = vec![Cohort::default(); plan.steps() + plan.links.depth()];
        Self { plan, blocks, pages, free, cohorts, homes: Window::new(plan) }
    }

    pub fn home(&self, id: GroupId) -> Option<&Home> {
        self.homes.get(id)
    }

    /// Finds room for a part, until the age `last_age` at the latest.
    pub fn place(&mut self, part: Part, last_age: usize) -> Result<()> {
        let (size, mut extents) = (self.blocks.size(self.plan, part.group), SmallVec::new());
        let runs = self.blocks.runs(self.plan, part).map(|(run, age)| (run, age.min(last_age)));
        let runs = runs.coalesce(|later, earlier| match later.1 == earlier.1 {
            true => Ok((earlier.0.start..later.0.end, later.1)),
            false => Err((later, earlier)),
        });
        for (mut run, age) in runs {
            let cohort = &mut self.cohorts[part.group.step as usize + age];
            while !run.is_empty() {
                if cohort.room < size {
                    let Some(page) = self.free.pop_front() else {
                        bail!(Check, "the labels outgrew the GPU memory that was planned for them");
                    };
                    cohort.pages.push(page);
                    (cohort.next, cohort.room) = (page, self.pages.size);
                }
                let count = (cohort.room / size).min(run.len() as u64);
                run.end -= count as u32;
                extents
                    .push(Extent { first_slab: run.end * self.blocks.width, address: cohort.next });
                cohort.next = cohort.next.wrapping_add((count * size) as Address);
                cohort.room -= count * size;
            }
        }
        self.homes.insert(part.group, Home { extents, listed: Cell::new(None) });
        Ok(())
    }

    /// The arenas and bytes of the blocks that cover a part, in the order of the blocks.
    pub fn slices(&self, part: Part) -> Vec<(usize, Range<u64>)> {
        let home = self.home(part.group).expect("only what is held is moved");
        let bytes = self.blocks.size(self.plan, part.group) * UNIT_BYTES;
        let (mut rest, mut slices) = (self.blocks.covering(self.plan, part), Vec::new());
        for extent in &home.extents {
            let (first, (arena, start)) =
                (extent.first_slab / self.blocks.width, self.pages.locate(extent.address));
            let byte = |block: u32| start + u64::from(block - first) * bytes;
            if !rest.is_empty() {
                slices.push((arena, byte(first.max(rest.start))..byte(rest.end)));
                rest.end = first;
            }
        }
        assert!(rest.is_empty(), "only what is held is moved");
        slices.reverse();
        slices
    }

    pub fn retire(&mut self, step: usize) {
        self.free.extend(std::mem::take(&mut self.cohorts[step]).pages);
        drop(self.homes.expire(self.plan, step));
    }

    pub fn clear(&mut self) {
        self.free.extend(self.cohorts.iter_mut().flat_map(|cohort| std::mem::take(cohort).pages));
        self.homes = Window::new(self.plan);
    }
}
