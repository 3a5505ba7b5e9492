//! Where on the device each group lives.
//!
//! Blocks that are read for the last time by the same step share pages, which then return to the
//! pool whole. That trims the window, and free space never scatters. They return only when no others
//! are left, so that many can be audited at once.

use super::{
    blocks::{Blocks, UNIT_BYTES},
    layout::{Layout, Pages},
    records::{Address, Extent, Page},
};
use crate::{
    engine::dense::plan::{GroupId, Part, Plan, Window},
    error::{Result, bail},
};
use itertools::Itertools;
use smallvec::SmallVec;
use std::{cell::Cell, collections::VecDeque, mem, ops::Range};

pub struct Home {
    /// By falling first slab. The last ones may have expired.
    pub extents: SmallVec<[Extent; 8]>,
    pub listed: Cell<Option<Listing>>,
}

/// Where a `Submission` last listed a group.
#[derive(Clone, Copy)]
pub struct Listing {
    pub edition: u64,
    pub index: u32,
}

pub struct Pool<'a> {
    plan: &'a Plan,
    blocks: Blocks,
    pages: Pages,
    /// Taken in turn, so that even a short run goes through every arena.
    free: VecDeque<Address>,
    /// By the step at which they expire. The last of each is being filled.
    cohorts: Vec<Vec<Page>>,
    expired: Vec<Page>,
    /// Those that have been freed, and must be audited before anything is written to them.
    unaudited: Vec<Page>,
    homes: Window<Home>,
}

impl<'a> Pool<'a> {
    pub fn new(plan: &'a Plan, &Layout { blocks, pages, .. }: &Layout) -> Self {
        let free = (0..pages.count).map(|page| pages.address(page)).collect();
        let cohorts = vec![Vec::new(); plan.steps() + plan.links.depth()];
        let homes = Window::new(plan);
        Self { plan, blocks, pages, free, cohorts, expired: vec![], unaudited: vec![], homes }
    }

    pub fn home(&self, id: GroupId) -> Option<&Home> {
        self.homes.get(id)
    }

    /// Finds room for a part, until the age `last_age` at the latest.
    pub fn place(&mut self, part: Part, last_age: usize) -> Result<()> {
        let size = self.blocks.size(self.plan, part.group);
        let mut extents = SmallVec::new();
        let runs = self.blocks.runs(self.plan, part).map(|(run, age)| (run, age.min(last_age)));
        let runs = runs.coalesce(|later, earlier| match later.1 == earlier.1 {
            true => Ok((earlier.0.start..later.0.end, later.1)),
            false => Err((later, earlier)),
        });

        for (mut run, age) in runs {
            while !run.is_empty() {
                let capacity = self.pages.size;
                let page = self.page_with_room(part.group.step as usize + age, size)?;
                let count = ((capacity - u64::from(page.units)) / size).min(run.len() as u64);
                run.end -= count as u32;

                let address = page.address + page.units;
                page.units += (count * size) as u32;
                extents.push(Extent { first_slab: run.end * self.blocks.width, address });
            }
        }
        self.homes.insert(self.plan, part.group, Home { extents, listed: Cell::new(None) });
        Ok(())
    }

    fn page_with_room(&mut self, expiry: usize, units: u64) -> Result<&mut Page> {
        let last = self.cohorts[expiry].last();
        if last.is_none_or(|page| u64::from(page.units) + units > self.pages.size) {
            if self.free.is_empty() {
                self.free_expired();
            }
            let Some(address) = self.free.pop_front() else {
                bail!(Check, "the labels outgrew the GPU memory that was planned for them");
            };
            self.cohorts[expiry].push(Page { address, units: 0 });
        }
        Ok(self.cohorts[expiry].last_mut().expect("there is one now"))
    }

    pub fn free_expired(&mut self) {
        self.free.extend(self.expired.iter().map(|page| page.address));
        self.unaudited.append(&mut self.expired);
    }

    pub fn take_unaudited(&mut self) -> Vec<Page> {
        mem::take(&mut self.unaudited)
    }

    pub fn in_use(&self) -> Vec<Page> {
        self.cohorts.concat()
    }

    /// The arenas and bytes of the blocks that cover a part, in the order of the blocks.
    pub fn slices(&self, part: Part) -> Vec<(usize, Range<u64>)> {
        let home = self.home(part.group).expect("only what is held is moved");
        let bytes = self.blocks.size(self.plan, part.group) * UNIT_BYTES;
        let mut rest = self.blocks.covering(self.plan, part);
        let mut slices = Vec::new();
        for extent in &home.extents {
            let first = extent.first_slab / self.blocks.width;
            let (arena, start) = self.pages.locate(extent.address);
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
        self.expired.append(&mut self.cohorts[step]);
        drop(self.homes.expire(self.plan, step));
    }

    pub fn clear(&mut self) {
        self.expired.extend(self.cohorts.iter_mut().flat_map(mem::take));
        self.homes = Window::new(self.plan);
    }
}
