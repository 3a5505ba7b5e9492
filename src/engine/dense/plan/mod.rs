//! What there is to label, and in which order. Pure: it needs no device and holds no label.

pub mod census;
pub mod links;
pub mod planes;
pub mod positions;
pub mod prefixes;
pub mod program;
mod rays;
pub mod shapes;
mod steps;
pub mod table_order;
mod window;

pub use steps::Group;
pub use window::Window;

use crate::{
    error::{Result, bail},
    game::{Rules, Variant, Weights, contest::Contest, count},
    runtime::Work,
};
use census::{Counting, Gauge};
use itertools::Either;
use links::{Hop, Link, Links, MAX_OUTER_MOVES};
use planes::Planes;
use prefixes::{Diagram, FIRST, Prefixes};
use rays::Rays;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use shapes::{RowShape, Shape, Shapes};
use std::{hash::BuildHasher, ops::Range, sync::Arc};
use steps::Step;

/// Keeps remainders within an `i32`, and counts of edges within a `u64`.
const MAX_N: u64 = 2_000_000_000;
const MAX_POSITIONS: f64 = 1e17;
/// Lets the links fit a 32-bit mask. More terms would mean more than `MAX_POSITIONS`.
pub const MAX_TERMS: usize = FIRST + 16;

/// The slabs with one level and one remainder. Step 0 is the level where every game ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct GroupId {
    pub step: u32,
    /// Among the step's groups, which are sorted by remainder.
    pub index: u32,
}

/// The [stored](Plan::stored) slabs of a group from `first` on. What a later step can still read has this form.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Part {
    pub group: GroupId,
    pub first: u32,
}

impl From<GroupId> for Part {
    fn from(group: GroupId) -> Self {
        Self { group, first: 0 }
    }
}

/// What a sweep finds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Purpose {
    pub contest: Contest,
    /// For two players only.
    pub counting: Option<Counting>,
}

impl Purpose {
    pub const WINNER: Self = Self { contest: Contest::TWO_PLAYERS, counting: None };
}

#[cfg(test)]
thread_local!(pub static PLANS_MADE: std::cell::Cell<usize> = const { std::cell::Cell::new(0) });

#[derive(Clone)]
pub struct Plan {
    pub rules: Rules,
    pub weights: Weights,
    pub prefixes: Arc<Prefixes>,
    pub shapes: Shapes,
    /// In all groups.
    pub slabs: u64,
    pub links: Links,
    /// Only the accelerated game has them.
    pub rays: Option<Rays>,
    pub purpose: Purpose,
    pub planes: Planes,
    /// By which numbers the losing positions are counted.
    pub gauges: Vec<Gauge>,
    /// See [`Plan::has_special_end`].
    special_ends: FxHashSet<GroupId>,
    steps: Vec<Step>,
}

impl Plan {
    /// Refuses at once what is plainly past the limits.
    pub fn check_limits(rules: &Rules) -> Result<()> {
        if rules.n > MAX_N
            || rules.terms.len() > MAX_TERMS
            || count::positions_at_least(rules) > MAX_POSITIONS
        {
            bail!(
                TooLarge,
                "n = {} passes the dense engine's limits (10^17 positions, n up to {MAX_N})",
                rules.n
            );
        }
        if !Self::has_few_moves(rules) {
            bail!(
                TooLarge,
                "n = {} passes the dense engine's limit of {MAX_OUTER_MOVES} moves on terms past the third",
                rules.n
            );
        }
        Ok(())
    }

    pub fn has_few_moves(rules: &Rules) -> bool {
        rules.moves.iter().filter(|one| one.top() >= FIRST).count() <= MAX_OUTER_MOVES
    }

    pub fn new(rules: &Rules, weights: Weights, purpose: Purpose) -> Result<Self> {
        Self::from_diagram(rules, purpose, &Self::diagram(rules, weights)?)
    }

    /// For who wins, in the order of a table.
    pub fn plain(rules: &Rules) -> Result<Self> {
        Self::new(rules, Weights::least(rules), Purpose::WINNER)
    }

    pub fn diagram(rules: &Rules, weights: Weights) -> Result<Diagram> {
        Self::check_limits(rules)?;
        Diagram::new(rules, weights)
    }

    pub fn from_diagram(rules: &Rules, purpose: Purpose, diagram: &Diagram) -> Result<Self> {
        let weights = diagram.weights.within(rules);
        assert!(diagram.serves(rules, &weights));
        #[cfg(test)]
        PLANS_MADE.set(PLANS_MADE.get() + 1);

        let n = rules.n as u32;
        let shapes = Shapes::new(rules, diagram.sets(n).map(|set| n - set.value))?;
        let mut steps = Step::by_level(n, diagram.sets(n), &shapes);
        if !rules.is_reversed() {
            steps.reverse();
        }

        let mut plan = Self {
            rules: rules.clone(),
            links: Links::new(rules, &weights),
            weights,
            prefixes: diagram.prefixes.clone(),
            shapes,
            slabs: diagram.sets(n).map(|set| u64::from(set.size)).sum(),
            steps,
            rays: None,
            purpose,
            planes: Planes::new(purpose.contest, rules.is_reversed()),
            gauges: Vec::new(),
            special_ends: FxHashSet::default(),
        };
        plan.rays = (rules.variant == Variant::Accelerated).then(|| Rays::new(&plan));
        plan.turn_to(purpose);
        Ok(plan)
    }

    /// Has the same groups, in the same order, find something else.
    pub fn turn_to(&mut self, purpose: Purpose) {
        let rules = &self.rules;
        assert!(self.rays.is_none() || purpose.contest == Contest::TWO_PLAYERS);
        self.purpose = purpose;
        self.planes = Planes::new(purpose.contest.of(&rules.game), rules.is_reversed());
        self.gauges = purpose.counting.map_or(Vec::new(), |counting| Gauge::all(rules, counting));

        self.special_ends.clear();
        if self.planes.wins_at_the_end() != 0 {
            let terms = rules.terms.len();
            self.find_ends(&mut vec![0; terms.max(FIRST)], terms, rules.n);
        }
    }

    /// Notes the groups that have a position with no move, among those with these counts from the
    /// term `chosen` up, which leave so much of n.
    fn find_ends(&mut self, counts: &mut [u64], chosen: usize, left: u64) {
        if chosen <= FIRST {
            let id = self.group_of(counts, left);
            if self.shape(id).rows(false).any(|row| self.end_of_row(counts, &row).is_some()) {
                self.special_ends.insert(id);
            }
            return;
        }

        let term = chosen - 1;
        let worth = self.rules.terms[chosen - 1];
        while counts[term] * worth <= left && self.rules.degree(counts) == 0 {
            self.find_ends(counts, term, left - counts[term] * worth);
            counts[term] += 1;
        }
        counts[term] = 0;
    }

    /// The t of the position in a slab's row that has no move, if one has none. Combine 1 leads on
    /// from all the others.
    pub fn end_of_row(&self, prefix: &[u64], row: &RowShape) -> Option<u64> {
        let t = if self.rules.is_reversed() { 0 } else { row.positions.len() as u64 - 1 };
        let low = [u64::from(row.q) - t * u64::from(self.shapes.second), t, row.third.into()];
        (self.rules.degree(&[&low, &prefix[FIRST..]].concat()) == 0).then_some(t)
    }

    /// Whether a group has a position with no move, and that is not simply labelled as one whose
    /// children have no bit set. Only the CPU knows of those.
    pub fn has_special_end(&self, id: GroupId) -> bool {
        self.special_ends.contains(&id)
    }

    /// Those of a group that has a special end, and else none.
    pub fn prefixes_with_ends(&self, id: GroupId) -> Vec<[u64; MAX_TERMS]> {
        let mut prefixes = Vec::new();
        if self.has_special_end(id) {
            self.for_each_prefix(id, |prefix| prefixes.push(prefix));
        }
        prefixes
    }

    /// The group of the slab with these counts and this remainder.
    pub fn group_of(&self, counts: &[u64], remainder: u64) -> GroupId {
        let level = Rules::level(&self.weights, counts) as usize;
        self.find(self.step_of(level), remainder as i64).expect("every position of n has a group")
    }

    /// How many counts the gauges have together.
    pub fn slots(&self) -> usize {
        self.gauges.last().map_or(0, |gauge| gauge.slots.end)
    }

    pub fn steps(&self) -> usize {
        self.steps.len()
    }

    pub fn group(&self, id: GroupId) -> Group {
        self.steps[id.step as usize].groups[id.index as usize]
    }

    pub fn groups(&self, step: usize) -> impl ExactSizeIterator<Item = GroupId> + use<> {
        self.groups_within(step, i64::MIN..i64::MAX)
    }

    pub fn groups_within(
        &self,
        step: usize,
        remainders: Range<i64>,
    ) -> impl ExactSizeIterator<Item = GroupId> + use<> {
        let below = |remainder| self.steps[step].count_below(remainder);
        (below(remainders.start)..below(remainders.end))
            .map(move |index| GroupId { step: step as u32, index })
    }

    pub fn all_groups(&self) -> impl Iterator<Item = GroupId> {
        (0..self.steps()).flat_map(|step| self.groups(step))
    }

    #[inline(always)]
    pub fn find(&self, step: usize, remainder: i64) -> Option<GroupId> {
        let index = self.steps.get(step)?.find(u32::try_from(remainder).ok()?)?;
        Some(GroupId { step: step as u32, index })
    }

    #[inline(always)]
    pub fn child(&self, id: GroupId, hop: Hop) -> Option<GroupId> {
        let step = (id.step as usize).checked_sub(hop.age)?;
        self.find(step, i64::from(self.group(id).remainder) + hop.remainder)
    }

    #[inline(always)]
    pub fn child_by(&self, id: GroupId, link: usize) -> Option<GroupId> {
        self.child(id, self.links.hop(link))
    }

    /// The step that labels a level, and equally the level that a step labels.
    pub fn step_of(&self, level: usize) -> usize {
        if self.rules.is_reversed() { level } else { self.steps() - 1 - level }
    }

    /// The group of the start. Play reaches every slab from there, so it is alone in the last step.
    pub fn start(&self) -> GroupId {
        GroupId { step: self.steps() as u32 - 1, index: 0 }
    }

    pub fn shape(&self, id: GroupId) -> Shape<'_> {
        let group = self.group(id);
        self.shapes.get(group.shape, group.remainder)
    }

    /// In all planes.
    #[inline(always)]
    pub fn slab_words(&self, id: GroupId) -> usize {
        self.shape(id).words() * self.planes.count
    }

    /// How many slabs a group stores: its labels, and then any rays.
    #[inline]
    pub fn stored(&self, id: GroupId) -> u32 {
        self.rays.as_ref().map_or_else(|| self.group(id).slabs, |rays| rays.stored(id))
    }

    pub fn words(&self, part: impl Into<Part>) -> u64 {
        let Part { group, first } = part.into();
        u64::from(self.stored(group) - first) * self.slab_words(group) as u64
    }

    pub fn label_words(&self, id: GroupId) -> u64 {
        u64::from(self.group(id).slabs) * self.slab_words(id) as u64
    }

    pub fn positions(&self, id: GroupId) -> u64 {
        u64::from(self.group(id).slabs) * self.shape(id).positions()
    }

    /// Its time is counted in words. A slab and a group each need some bookkeeping.
    pub fn work(&self, id: GroupId) -> Work {
        Work {
            positions: self.positions(id),
            time: self.label_words(id) + 28 * u64::from(self.group(id).slabs) + 256,
        }
    }

    /// Runs of a group's stored slabs, last first, each with the last age that can read it. Without rays they go
    /// by highest term.
    pub fn bands(&self, id: GroupId) -> impl Iterator<Item = (Range<u32>, usize)> {
        if let Some(rays) = &self.rays {
            return Either::Left(rays.bands(self, id));
        }
        let group = self.group(id);
        Either::Right(self.prefixes.highest_terms(group.root).scan(
            group.slabs,
            |end, (term, first)| {
                Some((first..std::mem::replace(end, first), self.links.lifetime(term)))
            },
        ))
    }

    /// What is still read of a group, `age` steps after its own or later.
    pub fn part(&self, group: GroupId, age: usize) -> Option<Part> {
        let (slabs, _) = self.bands(group).take_while(|&(_, lifetime)| lifetime >= age).last()?;
        Some(Part { group, first: slabs.start })
    }

    /// Everything labelled before `step` that it or a later step can read, oldest first.
    pub fn window(&self, step: usize) -> impl Iterator<Item = Part> {
        (step.saturating_sub(self.links.depth())..step)
            .flat_map(|earlier| self.groups(earlier))
            .filter_map(move |group| self.part(group, step - group.step as usize))
    }

    /// The size of [`Plan::window`], which is what a checkpoint at `step` holds.
    pub fn window_words(&self, step: usize) -> u64 {
        self.window(step).map(|part| self.words(part)).sum()
    }

    /// The counts of each slab's prefix, in order, with the three low counts left at zero.
    pub fn for_each_prefix(&self, id: GroupId, mut visit: impl FnMut([u64; MAX_TERMS])) {
        let take = |counts: &mut [u64; MAX_TERMS], term: usize, copies| counts[term] += copies;
        self.prefixes.walk(self.group(id).root, [0; MAX_TERMS], &take, &mut visit);
    }

    /// Those of every label, which a table holds.
    pub fn all_words(&self) -> u64 {
        self.all_groups().map(|id| self.label_words(id)).sum()
    }

    pub fn states(&self) -> u64 {
        self.all_groups().map(|id| self.positions(id)).sum()
    }

    /// The number of legal moves. Setting aside what a move takes pairs the positions that allow
    /// it with the positions of a smaller sum, and those are counted.
    pub fn edges(&self) -> u64 {
        if self.rays.is_some() {
            return count::turns(&self.rules).try_into().expect("no sweep of so many ever ends");
        }
        let mut slabs = FxHashMap::<u32, u64>::default();
        for group in self.steps.iter().flat_map(|step| &step.groups) {
            *slabs.entry(group.remainder).or_default() += u64::from(group.slabs);
        }

        let second = u64::from(self.shapes.second);
        let third = self.shapes.third as usize;
        let positions = |r: u64| (0..=r).rev().step_by(third).map(|q| q / second + 1).sum::<u64>();
        let mut known = FxHashMap::default();
        let mut edges = 0;
        for one in &self.rules.moves {
            let taken: u64 = one.takes.iter().map(|p| p.count * self.rules.terms[p.term]).sum();
            for (&remainder, &count) in &slabs {
                if let Some(r) = u64::from(remainder).checked_sub(taken) {
                    edges += count * *known.entry(r).or_insert_with(|| positions(r));
                }
            }
        }
        edges
    }

    /// The bytes of labels that are written for a group, read from its children, and read once more against
    /// flipped bits.
    pub fn bytes_moved(&self, id: GroupId) -> u64 {
        let read = |link: &Link| {
            let without = self.without(id, &link.takes)?;
            let child = self.child(id, self.links.hops[link.hop])?;
            let words = self.slab_words(id).min(self.slab_words(child));
            Some(u64::from(self.group(without).slabs) * words as u64)
        };
        4 * (2 * self.words(id) + self.links.outer.iter().filter_map(read).sum::<u64>())
    }

    /// Of its large tables, so that a bit that flips in them is noticed.
    pub fn digest(&self) -> u64 {
        FxBuildHasher.hash_one((
            &self.prefixes,
            &self.steps,
            &self.rays,
            &self.shapes.words,
            &self.shapes.positions,
        ))
    }

    /// The memory that the plan itself takes.
    pub fn bytes(&self) -> u64 {
        let groups = self.steps.iter().map(Step::bytes).sum::<usize>();
        (size_of_val(&self.prefixes.nodes[..]) + groups) as u64
            + self.shapes.bytes()
            + self.rays.as_ref().map_or(0, Rays::bytes)
    }
}
