//! Where on the device each group lives.
//!
//! A level is one buffer, and the window is a ring of them. A link always reaches back the same number
//! of steps, so a dispatch binds each age at a fixed place, and no load has to choose its buffer. A
//! level's groups lie one after another, in the order in which they came.

use super::{
    blocks::{Blocks, UNIT_BYTES},
    records::HEAD_BYTES,
};
use crate::{
    engine::dense::plan::{GroupId, Part, Plan},
    error::{Result, bail},
};
use std::{mem, ops::Range};

/// One for the level being labelled, and one for each that it may read.
pub fn buffers_in_ring(plan: &Plan) -> usize {
    plan.links.depth() + 1
}

/// The first so many units of a buffer.
#[derive(Clone, Copy)]
pub struct Filled {
    pub buffer: usize,
    pub units: u32,
}

#[derive(Clone)]
struct Level {
    step: u32,
    units: u32,
    /// By the index of a group.
    homes: Vec<Option<Home>>,
}

#[derive(Clone, Copy)]
struct Home {
    /// Those before it are not held.
    first_block: u32,
    start: u32,
}

pub struct Ring<'a> {
    plan: &'a Plan,
    blocks: Blocks,
    /// The bytes in each buffer.
    capacity: u64,
    levels: Vec<Option<Level>>,
    /// Levels that have left, and must be audited before anything is written over them.
    evicted: Vec<Filled>,
}

impl<'a> Ring<'a> {
    pub fn new(plan: &'a Plan, blocks: Blocks, capacity: u64) -> Self {
        let levels = vec![None; buffers_in_ring(plan)];
        Self { plan, blocks, capacity, levels, evicted: Vec::new() }
    }

    /// That of the level so many steps before this one.
    pub fn buffer(&self, step: u32, age: usize) -> usize {
        (step as usize + self.levels.len() - age) % self.levels.len()
    }

    /// Finds room for a part. Another step's level gives way, since nothing reads that far back.
    pub fn place(&mut self, part: Part) -> Result<()> {
        let GroupId { step, index } = part.group;
        let buffer = self.buffer(step, 0);
        if let Some(old) = self.levels[buffer].take_if(|level| level.step != step) {
            self.evicted.push(Filled { buffer, units: old.units });
        }
        let groups = self.plan.groups(step as usize).len();
        let empty =
            || Level { step, units: (HEAD_BYTES / UNIT_BYTES) as u32, homes: vec![None; groups] };
        let level = self.levels[buffer].get_or_insert_with(empty);

        let end = u64::from(level.units) + self.blocks.units_covering(self.plan, part) as u64;
        if end * UNIT_BYTES > self.capacity {
            bail!(Check, "the labels outgrew the GPU memory that was planned for them");
        }
        let first_block = self.blocks.covering(self.plan, part).start;
        level.homes[index as usize] = Some(Home { first_block, start: level.units });
        level.units = end as u32;
        Ok(())
    }

    fn home(&self, id: GroupId) -> Option<Home> {
        let level = self.levels[self.buffer(id.step, 0)].as_ref();
        level.filter(|level| level.step == id.step)?.homes[id.index as usize]
    }

    /// `records::Group::base`, if any of the group is held.
    pub fn base(&self, id: GroupId) -> Option<u32> {
        let Home { first_block, start } = self.home(id)?;
        let absent = u64::from(first_block) * self.blocks.size(self.plan, id);
        Some(start.wrapping_sub(absent as u32))
    }

    /// The buffer and the bytes of the blocks that cover a part.
    pub fn slice(&self, part: Part) -> (usize, Range<u64>) {
        let blocks = self.blocks.covering(self.plan, part);
        let home = self.home(part.group).filter(|home| home.first_block <= blocks.start);
        let Home { first_block, start } = home.expect("only what is held is moved");

        let size = self.blocks.size(self.plan, part.group);
        let byte = |block| (u64::from(start) + u64::from(block - first_block) * size) * UNIT_BYTES;
        (self.buffer(part.group.step, 0), byte(blocks.start)..byte(blocks.end))
    }

    pub fn held(&self) -> Vec<Filled> {
        let levels = self.levels.iter().enumerate();
        let filled = |(buffer, level): (usize, &Option<Level>)| {
            level.as_ref().map(|level| Filled { buffer, units: level.units })
        };
        levels.filter_map(filled).collect()
    }

    pub fn take_evicted(&mut self) -> Vec<Filled> {
        mem::take(&mut self.evicted)
    }

    pub fn clear(&mut self) {
        self.evicted.extend(self.held());
        self.levels.fill(None);
    }
}
