//! Where on the device each group lives. An arena is one buffer.
//!
//! Each arena takes an equal share of every step, in the order of remainders. So all fill alike,
//! and a group's children lie in its own arena or in the ones beside it.

use crate::engine::dense::{
    plan::{GroupId, Plan},
    window::Window,
};
use range_alloc::RangeAllocator;
use std::ops::Range;

#[derive(Clone)]
pub struct Home {
    pub arena: u32,
    pub words: Range<u32>,
}

pub struct Arenas {
    spaces: Vec<RangeAllocator<u32>>,
    /// How many there were at first.
    planned: usize,
    homes: Window<Home>,
    /// By the last step that reads them.
    expiring: Vec<Vec<Home>>,
}

/// The number of arenas, and the words in each, that hold `peak` words of groups.
pub fn layout(peak: u64, largest_group: u64, binding_words: u64) -> (u64, u64) {
    // Free space comes in pieces, and a group needs it whole.
    let wanted = peak + peak / 16 + largest_group;
    let count = wanted.div_ceil(binding_words - largest_group.min(binding_words / 2));
    (count, (wanted.div_ceil(count) + largest_group).min(binding_words))
}

impl Arenas {
    pub fn new(plan: &Plan, (count, words): (u64, u64)) -> Self {
        let spaces = (0..count).map(|_| RangeAllocator::new(0..words as u32)).collect();
        Self {
            spaces,
            planned: count as usize,
            homes: Window::new(plan),
            expiring: vec![Vec::new(); plan.steps() + plan.links.depth()],
        }
    }

    /// The words in each arena.
    pub fn sizes(&self) -> impl ExactSizeIterator<Item = u64> {
        self.spaces.iter().map(|space| space.initial_range().end.into())
    }

    pub fn find(&self, id: GroupId) -> Option<&Home> {
        self.homes.get(id)
    }

    pub fn home(&self, id: GroupId) -> &Home {
        self.find(id).expect("a group is placed before it is used")
    }

    /// Finds room for some groups, each until an age. Adds an arena if free space is too scattered.
    pub fn place(&mut self, plan: &Plan, groups: impl Iterator<Item = (GroupId, usize)> + Clone) {
        let total: u64 = groups.clone().map(|(id, _)| plan.words(id)).sum();
        let mut before = 0;
        for (id, last_age) in groups {
            let words = plan.words(id);
            let share = ((before + words / 2) * self.planned as u64 / total) as usize;
            before += words;
            let mut nearest = (0..self.spaces.len())
                .flat_map(|away| [share + away, share.wrapping_sub(away + 1)]);
            let home = nearest.find_map(|arena| self.allocate(arena, words as u32));
            let home = home.unwrap_or_else(|| {
                let size = (self.spaces[0].initial_range().end / 4).max(words as u32);
                self.spaces.push(RangeAllocator::new(0..size));
                self.allocate(self.spaces.len() - 1, words as u32)
                    .expect("the new arena is large enough")
            });
            self.expiring[id.step as usize + last_age].push(home.clone());
            self.homes.insert(id, home);
        }
    }

    fn allocate(&mut self, arena: usize, words: u32) -> Option<Home> {
        let words = self.spaces.get_mut(arena)?.allocate_range(words).ok()?;
        Some(Home { arena: arena as u32, words })
    }

    pub fn retire(&mut self, plan: &Plan, step: usize) {
        for Home { arena, words } in std::mem::take(&mut self.expiring[step]) {
            self.spaces[arena as usize].free_range(words);
        }
        drop(self.homes.expire(plan, step));
    }

    pub fn clear(&mut self, plan: &Plan) {
        self.spaces.iter_mut().for_each(RangeAllocator::reset);
        self.expiring.iter_mut().for_each(Vec::clear);
        self.homes = Window::new(plan);
    }
}
