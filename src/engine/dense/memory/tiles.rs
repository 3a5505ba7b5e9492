//! Cuts a sweep whose window does not fit into tiles that do.
//!
//! A *pass* is a run of steps, cut into tiles by remainder. Each tile goes through all the steps of
//! its pass before the next tile starts. Its bounds slide back towards the earlier tiles, just
//! fast enough that it never reads what a later tile will label. Only what crosses a tile's edge
//! goes to the spill store, where an untiled sweep would read the whole window back at every step.

use super::sizes::{Keeper, Timeline};
use crate::engine::dense::plan::{GroupId, Part, Plan, links::Hop};
use itertools::Itertools;
use rayon::prelude::*;
use std::{cmp, iter::successors, ops::Range};

/// The direction in which tiles follow each other, and how fast their bounds slide back.
#[derive(Clone, Copy, Debug)]
struct Slant {
    /// 1 for rising remainders, and -1 for falling ones. A remainder times this is a *place*.
    sign: i64,
    /// So many places in so many steps.
    places: i64,
    steps: i64,
}

impl Slant {
    /// The gentler of the two.
    fn new(plan: &Plan) -> Self {
        let by_slope = |a: &Self, b: &Self| (a.places * b.steps).cmp(&(b.places * a.steps));
        let steepest = |sign| {
            let hops = plan.links.hops.iter();
            let slants =
                hops.map(|hop| Self { sign, places: sign * hop.remainder, steps: hop.age as i64 });
            slants.fold(Self { sign, places: 0, steps: 1 }, |a, b| cmp::max_by(a, b, by_slope))
        };
        cmp::min_by(steepest(1), steepest(-1), by_slope)
    }

    fn slide(self, steps: i64) -> i64 {
        (self.places * steps).div_euclid(self.steps)
    }

    /// The groups of a step at these places.
    fn groups(
        self,
        plan: &Plan,
        step: usize,
        places: Range<i64>,
    ) -> impl Iterator<Item = GroupId> + use<> {
        plan.groups_within(
            step,
            if self.sign > 0 { places } else { 1 - places.end..1 - places.start },
        )
    }
}

#[derive(Clone, Debug)]
pub struct Tile {
    pub steps: Range<usize>,
    /// At the first step.
    places: Range<i64>,
    slant: Slant,
}

impl Tile {
    fn places_at(&self, step: usize) -> Range<i64> {
        let slid = self.slant.slide(step as i64 - self.steps.start as i64);
        self.places.start - slid..self.places.end - slid
    }

    fn contains(&self, step: usize, remainder: i64) -> bool {
        self.steps.contains(&step) && self.places_at(step).contains(&(self.slant.sign * remainder))
    }

    pub fn groups(&self, plan: &Plan, step: usize) -> impl Iterator<Item = GroupId> + use<> {
        self.slant.groups(plan, step, self.places_at(step))
    }

    /// The least age at which a group is read from a step and remainder that pass the test.
    fn first_read(plan: &Plan, id: GroupId, test: impl Fn(usize, i64) -> bool) -> Option<usize> {
        let step = id.step as usize;
        let remainder = i64::from(plan.group(id).remainder);
        let is_read = |hop: &&Hop| test(step + hop.age, remainder - hop.remainder);
        plan.links.hops.iter().filter(is_read).map(|hop| hop.age).min()
    }

    /// What comes from the spill store, each part with the step that first reads it.
    pub fn imports(&self, plan: &Plan) -> impl Iterator<Item = (usize, Part)> {
        let hops = &plan.links.hops;
        let margin = hops
            .iter()
            .map(|hop| self.slant.slide(hop.age as i64) + 1 + hop.remainder.abs())
            .max()
            .unwrap_or(0);

        let near = (self.steps.start.saturating_sub(plan.links.depth())..self.steps.end).flat_map(
            move |step| {
                let own = self.places_at(step);
                let end = if step < self.steps.start { own.end } else { own.start };
                self.slant.groups(plan, step, own.start - margin..end)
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
                || (step >= self.steps.start
                    && self.slant.sign * remainder >= self.places_at(step).end)
        };
        Self::first_read(plan, id, later).is_some()
    }

    fn peak(&self, plan: &Plan, place: Keeper) -> u64 {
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

/// How a sweep is cut. Each pass is worked out when its turn comes, which keeps an estimate quick.
#[derive(Clone, Copy)]
pub struct Tiling {
    place: Keeper,
    /// The most bytes that a tile may hold.
    capacity: u64,
    height: usize,
    /// The most bytes in the spill store at once.
    pub stored: u64,
}

impl Tiling {
    /// `None` if some group needs more than `capacity` bytes, even in a tile of its own.
    pub fn new(plan: &Plan, place: Keeper, capacity: u64) -> Option<Self> {
        if least_capacity(plan, place, capacity) > capacity {
            return None;
        }

        let windows = Timeline::whole(plan, place).by_step().take(plan.steps()).collect_vec();
        let heaviest = windows.iter().position_max()?;
        let depth = plan.links.depth().max(1);

        // Tall passes read less, until their slanted edges crowd out the tile itself.
        let mut best: Option<(u64, Self, Vec<Tile>)> = None;
        for height in [4 * depth, depth, depth.div_ceil(3), 1] {
            let tiling = Self { place, capacity, height, stored: 0 };
            let Some(pass) = tiling.try_pass(plan, heaviest.saturating_sub(height / 2)) else {
                continue;
            };
            let imports = pass.iter().flat_map(|tile| tile.imports(plan));
            let read = imports.map(|(_, part)| 4 * plan.words(part)).sum::<u64>()
                / pass[0].steps.len() as u64;
            best = best.into_iter().chain([(read, tiling, pass)]).min_by_key(|&(read, ..)| read);
            if read <= windows[heaviest] / 4 {
                break;
            }
        }
        // The other passes store less, or hardly more.
        best.map(|(_, tiling, pass)| Self { stored: stored(plan, &pass) / 8 * 9, ..tiling })
    }

    /// The tiles of the pass that starts at this step.
    pub fn pass(self, plan: &Plan, first: usize) -> Vec<Tile> {
        let heights = successors(Some(self.height), |&height| (height > 1).then_some(height / 2));
        let pass =
            heights.filter_map(|height| Self { height, ..self }.try_pass(plan, first)).next();
        pass.expect("every group fits a tile of its own")
    }

    fn try_pass(self, plan: &Plan, first: usize) -> Option<Vec<Tile>> {
        let slant = Slant::new(plan);
        let steps = first..plan.steps().min(first + self.height);
        let n = plan.rules.n as i64;
        let lowest = (slant.sign * n).min(0);
        let beyond = n + 1 + slant.slide((self.height + plan.links.depth()) as i64);
        let end = lowest + beyond;

        // Starting below the lowest place takes in the readers that a move would have, if they existed.
        let mut pass = Vec::new();
        let mut from = lowest - beyond;
        while from < end {
            let tile = |to| Tile { steps: steps.clone(), places: from..to, slant };
            let fits = |to| tile(to).peak(plan, self.place) <= self.capacity;
            let to = widest(from.max(lowest), end, fits)
                .or((self.height == 1).then_some(from.max(lowest) + 1))?;
            pass.push(tile(to));
            from = to;
        }
        Some(pass)
    }
}

/// The most bytes in the spill store during a pass.
fn stored(plan: &Plan, pass: &[Tile]) -> u64 {
    let mut store = plan.window(pass[0].steps.start).collect_vec();
    let mut most = 0;
    for tile in pass {
        let own = tile.steps.clone().flat_map(|step| tile.groups(plan, step));
        store.extend(own.filter_map(|id| tile.export(plan, id)));
        most = store.iter().map(|&part| 4 * plan.words(part)).sum::<u64>().max(most);
        store.retain(|part| tile.is_outlived_by(plan, part.group));
    }
    most
}

/// The most bytes that one group takes with its children, or `enough` if that is more.
pub fn least_capacity(plan: &Plan, place: Keeper, enough: u64) -> u64 {
    let whole = |step| plan.groups(step).map(|id| place.bytes(plan, id.into())).collect_vec();
    let sizes: Vec<_> = (0..plan.steps()).into_par_iter().map(whole).collect();
    let size = |id: GroupId| sizes[id.step as usize][id.index as usize];
    let most = |most: u64, id: GroupId| {
        // Whole groups are quick to add up, and seldom come near the most.
        let children = plan.links.hops.iter().filter_map(|&hop| plan.child(id, hop));
        let bound = size(id) + children.map(size).sum::<u64>();
        let is_small = place.together(plan, [(0, bound)].into_iter()) <= most;
        if is_small { most } else { most.max(place.bytes_to_label(plan, id)) }
    };

    let in_steps = (0..plan.steps())
        .into_par_iter()
        .fold(|| enough, |all, step| plan.groups(step).fold(all, most));
    in_steps.max().unwrap_or(enough)
}

/// The greatest bound above `from`, up to `end`, that fits, within a sixteenth of the width.
fn widest(from: i64, end: i64, fits: impl Fn(i64) -> bool) -> Option<i64> {
    let mut good = from;
    let mut bad = from + 1;
    while good < end && fits(bad) {
        good = bad;
        bad = end.min(from + 4 * (bad - from));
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
