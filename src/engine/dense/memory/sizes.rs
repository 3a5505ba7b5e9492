//! How much memory labels take over the course of a sweep.

use crate::{
    engine::dense::{
        cpu,
        gpu::{Blocks, buffers_in_ring},
        plan::{GroupId, Part, Plan, links::Hop, prefixes::FIRST},
    },
    game::{Rules, count},
};
use itertools::Itertools;

/// Where labels are held. A CPU frees each band after its last use. A GPU has a ring of buffers, each
/// as large as its largest level.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Keeper {
    Cpu,
    Gpu(Blocks),
}

impl Keeper {
    pub fn bytes(self, plan: &Plan, part: Part) -> u64 {
        match self {
            Self::Cpu => cpu::footprint(plan, part, true).map(|(bytes, _)| bytes).sum(),
            Self::Gpu(blocks) => blocks.bytes(plan, part),
        }
    }

    /// The memory that holds so many bytes at each of these ages at once.
    pub fn together(self, plan: &Plan, sizes: impl Iterator<Item = (usize, u64)>) -> u64 {
        if self == Self::Cpu {
            return sizes.map(|(_, bytes)| bytes).sum();
        }
        let levels = sizes.sorted_unstable().coalesce(|a, b| match a.0 == b.0 {
            true => Ok((a.0, a.1 + b.1)),
            false => Err((a, b)),
        });
        buffers_in_ring(plan) as u64 * levels.map(|(_, bytes)| bytes).max().unwrap_or(0)
    }

    /// That for a group and all that it reads.
    pub fn bytes_to_label(self, plan: &Plan, id: GroupId) -> u64 {
        let read = |hop: &Hop| Some((hop.age, plan.part(plan.child(id, *hop)?, hop.age)?));
        let parts = plan.links.hops.iter().filter_map(read).chain([(0, id.into())]);
        self.together(plan, parts.map(|(age, part)| (age, self.bytes(plan, part))))
    }
}

/// The bytes in use at each step. On a GPU, those of a ring that could hold the step's level.
pub struct Timeline {
    changes: Vec<i64>,
}

impl Timeline {
    pub fn new(plan: &Plan) -> Self {
        Self { changes: vec![0; plan.steps() + plan.links.depth() + 2] }
    }

    pub fn add(&mut self, bytes: u64, first_step: usize, last_step: usize) {
        self.changes[first_step] += bytes as i64;
        self.changes[last_step.max(first_step) + 1] -= bytes as i64;
    }

    /// Holds `part` from the age `arrives`, until the age `leaves` at the latest.
    pub fn hold(&mut self, plan: &Plan, place: Keeper, part: Part, arrives: usize, leaves: usize) {
        let step = part.group.step as usize;
        if let Keeper::Gpu(blocks) = place {
            return self.add(buffers_in_ring(plan) as u64 * blocks.bytes(plan, part), step, step);
        }
        for (bytes, lifetime) in cpu::footprint(plan, part, arrives > 0) {
            self.add(bytes, step + arrives, step + lifetime.min(leaves));
        }
    }

    /// That of a sweep which holds every group.
    pub fn whole(plan: &Plan, place: Keeper) -> Self {
        let mut timeline = Self::new(plan);
        for id in plan.all_groups() {
            timeline.hold(plan, place, id.into(), 0, usize::MAX);
        }
        timeline
    }

    pub fn merge(&mut self, other: &Self) {
        for (own, more) in self.changes.iter_mut().zip(&other.changes) {
            *own += more;
        }
    }

    pub fn by_step(&self) -> impl Iterator<Item = u64> {
        self.changes.iter().scan(0, |held, change| {
            *held += change;
            Some(*held as u64)
        })
    }

    pub fn peak(&self) -> u64 {
        self.by_step().max().unwrap_or(0)
    }
}

/// A lower bound on any window that needs no plan: the bytes of an average level.
pub fn floor(rules: &Rules) -> f64 {
    let steepest = rules
        .weights(FIRST)
        .into_iter()
        .zip(&rules.terms)
        .map(|(weight, &term)| weight as f64 / term as f64);
    count::positions_at_least(rules) / 8.0 / (1.0 + steepest.fold(0.0, f64::max) * rules.n as f64)
}

/// The memory for a sweep with cells of this size.
pub fn cell_bytes(plan: &Plan, cell: usize) -> u64 {
    let mut timeline = Timeline::new(plan);
    for id in plan.all_groups() {
        let bytes = plan.positions(id) * cell as u64 + 4 * u64::from(plan.group(id).slabs) + 256;
        timeline.add(bytes, id.step as usize, id.step as usize + plan.links.depth());
    }
    plan.bytes() + timeline.peak() / 10 * 11
}
