//! Cuts a sweep whose window does not fit into tiles that do.
//!
//! A *pass* is a run of steps, cut into tiles by remainder. Each tile goes through all the steps of
//! its pass before the next tile starts. Its bounds slide to lower remainders at every step, just
//! fast enough that it never reads what a later tile will label. Only what crosses a tile's edge
//! goes to the spill store, where an untiled sweep would read the whole window back at every step.

use super::sizes::{Place, Timeline};
use crate::engine::dense::plan::{GroupId, Part, Plan};
use std::ops::Range;

#[derive(Clone, Debug)]
pub struct Tile {
    pub steps: Range<usize>,
    /// The remainders at the first step.
    remainders: Range<i64>,
    skew: i64,
}

impl Tile {
    fn remainders_at(&self, step: usize) -> Range<i64> {
        let slid = self.skew * (step as i64 - self.steps.start as i64);
        self.remainders.start - slid..self.remainders.end - slid
    }

    fn contains(&self, step: usize, remainder: i64) -> bool {
        self.steps.contains(&step) && self.remainders_at(step).contains(&remainder)
    }

    pub fn groups(&self, plan: &Plan, step: usize) -> impl Iterator<Item = GroupId> + use<> {
        plan.groups_within(step, self.remainders_at(step))
    }

    /// The least age at which a group is read from a step and remainder that pass the test.
    fn first_read(plan: &Plan, id: GroupId, test: impl Fn(usize, i64) -> bool) -> Option<usize> {
        let (step, remainder) = (id.step as usize, i64::from(plan.group(id).remainder));
        plan.links
            .hops
            .iter()
            .filter(|hop| test(step + hop.age, remainder - hop.remainder))
            .map(|hop| hop.age)
            .min()
    }

    /// What comes from the spill store, each part with the step that first reads it.
    pub fn imports(&self, plan: &Plan) -> impl Iterator<Item = (usize, Part)> {
        let hops = &plan.links.hops;
        let margin = hops
            .iter()
            .map(|hop| self.skew * hop.age as i64 + hop.remainder.abs())
            .max()
            .unwrap_or(0);
        let near = (self.steps.start.saturating_sub(plan.links.depth())..self.steps.end).flat_map(
            move |step| {
                let own = self.remainders_at(step);
                let end = if step < self.steps.start { own.end } else { own.start };
                plan.groups_within(step, own.start - margin..end)
            },
        );
        near.filter_map(|id| {
            let age = Self::first_read(plan, id, |step, remainder| self.contains(step, remainder))?;
            Some((id.step as usize + age, plan.part(id, age)?))
        })
    }

    /// What of one of its groups goes to the spill store.
    pub fn export(&self, plan: &Plan, id: GroupId) -> Option<Part> {
        plan.part(
            id,
            Self::first_read(plan, id, |step, remainder| !self.contains(step, remainder))?,
        )
    }

    /// Whether a later tile may read a group.
    pub fn is_outlived_by(&self, plan: &Plan, id: GroupId) -> bool {
        let later = |step, remainder| {
            step >= self.steps.end
                || (step >= self.steps.start && remainder >= self.remainders_at(step).end)
        };
        Self::first_read(plan, id, later).is_some()
    }

    fn peak(&self, plan: &Plan, place: Place) -> u64 {
        let mut timeline = Timeline::new(plan);
        let own = self
            .steps
            .clone()
            .flat_map(|step| self.groups(plan, step).map(move |id| (step, id.into())));
        for (arrives, part) in own.chain(self.imports(plan)) {
            timeline.hold(plan, place, part, arrives - part.group.step as usize, usize::MAX);
        }
        timeline.peak()
    }
}

#[derive(Clone)]
pub struct Tiling {
    pub passes: Vec<Vec<Tile>>,
    /// The most bytes in the spill store at once.
    pub stored: u64,
    read_back: u64,
}

impl Tiling {
    /// Tiles the steps from `first` on, so that no tile holds more than `capacity` bytes.
    pub fn new(plan: &Plan, place: Place, capacity: u64, first: usize) -> Option<Self> {
        // Tall passes read less, until their slanted edges crowd out the tile itself.
        let (depth, good) = (plan.links.depth().max(1), untiled_bytes(plan) / 4);
        let mut best: Option<Self> = None;
        for height in [4 * depth, depth, depth.div_ceil(3), 1] {
            let tiling = Self::with_height(plan, place, capacity, first, height);
            best = best.into_iter().chain(tiling).min_by_key(|tiling| tiling.read_back);
            if best.as_ref().is_some_and(|best| best.read_back <= good) {
                break;
            }
        }
        best
    }

    fn with_height(
        plan: &Plan,
        place: Place,
        capacity: u64,
        first: usize,
        height: usize,
    ) -> Option<Self> {
        let slopes = plan
            .links
            .hops
            .iter()
            .map(|hop| (hop.remainder.max(0) as u64).div_ceil(hop.age as u64));
        let skew = slopes.max().unwrap_or(0) as i64;
        let mut tiling = Self { passes: Vec::new(), stored: 0, read_back: 0 };
        let mut store: Vec<Part> = plan.window(first).collect();
        for start in (first..plan.steps()).step_by(height) {
            let steps = start..plan.steps().min(start + height);
            let end = plan.rules.n as i64 + 1 + skew * (height + plan.links.depth()) as i64;
            // Starting below zero takes in the readers that a move would have, if they existed.
            let (mut pass, mut from) = (Vec::new(), -end);
            while from < end {
                let tile = |to| Tile { steps: steps.clone(), remainders: from..to, skew };
                let tile =
                    tile(widest(from.max(0), end, |to| tile(to).peak(plan, place) <= capacity)?);
                tiling.read_back +=
                    tile.imports(plan).map(|(_, part)| 4 * plan.words(part)).sum::<u64>();
                let own = steps.clone().flat_map(|step| tile.groups(plan, step));
                store.extend(own.filter_map(|id| tile.export(plan, id)));
                tiling.stored =
                    tiling.stored.max(store.iter().map(|&part| 4 * plan.words(part)).sum());
                store.retain(|part| tile.is_outlived_by(plan, part.group));
                from = tile.remainders.end;
                pass.push(tile);
            }
            tiling.passes.push(pass);
        }
        Some(tiling)
    }
}

/// The greatest bound above `from`, up to `end`, that fits, within a sixteenth of the width.
fn widest(from: i64, end: i64, fits: impl Fn(i64) -> bool) -> Option<i64> {
    let (mut good, mut bad) = (from, from + 1);
    while good < end && fits(bad) {
        (good, bad) = (bad, end.min(from + 4 * (bad - from)));
    }
    while bad - good > 1 + (good - from) / 16 {
        let middle = good.midpoint(bad);
        *(if fits(middle) { &mut good } else { &mut bad }) = middle;
    }
    (good > from).then_some(good)
}

/// The bytes that a sweep without tiles would read back: at every step, the trimmed window.
pub fn untiled_bytes(plan: &Plan) -> u64 {
    let reads = |id: GroupId| {
        let ages_left = plan.steps() - 1 - id.step as usize;
        let slabs: usize =
            plan.bands(id).map(|(slabs, lifetime)| slabs.len() * lifetime.min(ages_left)).sum();
        4 * (slabs * plan.slab_words(id)) as u64
    };
    plan.all_groups().map(reads).sum()
}
