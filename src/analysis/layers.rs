//! Counts by depth, or by number of pieces.
//!
//! A position lies in the layer of every depth at which some game reaches it, so each position
//! carries its set of depths, found from its parents'.

use super::{cells_floor, outruns_cells};
use crate::{
    engine::{
        Solver,
        dense::{
            cells::{self, Fold},
            labels::{Labels, for_each_row},
            plan::Plan,
        },
        frontier::{self, Direction, Solved, Weighed},
        options::Engine,
        route::{Route, Work},
    },
    error::{Error, Result, bail},
    game::{Problem, Rules, Variant, count},
};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};
use std::sync::{Mutex, PoisonError};

/// Totals over the positions at one depth, or with one number of pieces.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Layer {
    /// The depth, or the number of pieces.
    pub index: u64,
    /// How many positions there are.
    pub states: u64,
    /// The legal turns out of them.
    pub edges: u64,
    /// How many of them the player to move loses.
    pub losing: u64,
    /// How many of them have no move.
    pub terminal: u64,
}

/// The four totals of a [`Layer`]. They wrap, so that they can hold differences.
#[derive(Clone, Copy, Default)]
struct Totals([u64; 4]);

impl Totals {
    fn of(degree: u64, losing: bool) -> Self {
        Self([1, degree, losing.into(), (degree == 0).into()])
    }

    fn add(&mut self, other: Self) {
        self.0 = std::array::from_fn(|i| self.0[i].wrapping_add(other.0[i]));
    }

    fn subtract(&mut self, other: Self) {
        self.0 = std::array::from_fn(|i| self.0[i].wrapping_sub(other.0[i]));
    }

    fn layer(self, index: u64) -> Layer {
        let [states, edges, losing, terminal] = self.0;
        Layer { index, states, edges, losing, terminal }
    }
}

/// Totals by depth, each less the one before, so that a run of depths costs two additions.
#[derive(Clone, Default)]
struct ByDepth(Vec<Totals>);

impl ByDepth {
    #[inline]
    fn add(&mut self, first: usize, last: usize, totals: Totals) {
        if self.0.len() < last + 2 {
            self.0.resize(last + 2, Totals::default());
        }
        self.0[first].add(totals);
        self.0[last + 1].subtract(totals);
    }

    fn layers(parts: &[Self]) -> Vec<Layer> {
        let mut running = Totals::default();
        let layer = |depth: usize| {
            parts
                .iter()
                .filter_map(|part| part.0.get(depth))
                .for_each(|&change| running.add(change));
            running.layer(depth as u64)
        };
        (0..).map(layer).take_while(|layer| layer.states > 0).collect()
    }
}

/// Any set of depths: depth `first + i` is bit i.
struct DepthSet {
    first: usize,
    bits: SmallVec<[u64; 2]>,
}

impl Weighed for DepthSet {
    fn heap_bytes(&self) -> usize {
        if self.bits.spilled() { 8 * self.bits.capacity() + 16 } else { 0 }
    }
}

impl DepthSet {
    fn after(parents: &[&Self]) -> Self {
        let Some(first) = parents.iter().map(|parent| parent.first).min() else {
            return Self { first: 0, bits: smallvec![1] };
        };
        let words =
            parents.iter().map(|parent| (parent.first - first) / 64 + parent.bits.len() + 1).max();
        let mut bits: SmallVec<[u64; 16]> = smallvec![0; words.unwrap_or(0)];
        for parent in parents {
            let (word, shift) = ((parent.first - first) / 64, (parent.first - first) % 64);
            for (at, &some) in (word..).zip(&parent.bits) {
                bits[at] |= some << shift;
                bits[at + 1] |= some >> 1 >> (63 - shift);
            }
        }
        let used = bits.iter().rposition(|&word| word != 0).map_or(0, |last| last + 1);
        Self { first: first + 1, bits: SmallVec::from_slice(&bits[..used]) }
    }

    /// Calls `run` with the first and last depth of runs that together make up the set.
    fn for_each_run(&self, mut run: impl FnMut(usize, usize)) {
        for (base, mut bits) in (self.first..).step_by(64).zip(self.bits.iter().copied()) {
            while bits != 0 {
                let start = bits.trailing_zeros() as usize;
                run(base + start, base + start + (bits >> start).trailing_ones() as usize - 1);
                bits &= bits.wrapping_add(1 << start);
            }
        }
    }
}

/// Depths as an unbroken range, first and last. From n ones they have always been one, but nobody
/// has proved it, so the sweep checks every position.
struct DepthRange;

/// In place of a last depth: the ranges joined so far may leave a gap.
const DOUBT: u16 = u16::MAX;
const BROKEN: &str =
    "some position's depths are not an unbroken range, which the dense engine cannot count";

impl Fold for DepthRange {
    type Cell = [u16; 2];
    const NOTHING: [u16; 2] = [u16::MAX, 0];

    #[inline]
    fn join([a, b]: [u16; 2], [c, d]: [u16; 2]) -> [u16; 2] {
        let gap = (a.max(c) != u16::MAX) & (a.max(c) > b.min(d).saturating_add(1));
        [a.min(c), if gap { DOUBT } else { b.max(d) }]
    }

    fn terminal(&self) -> [u16; 2] {
        [0, 0]
    }

    #[inline]
    fn finish(&self, [first, last]: [u16; 2]) -> Option<[u16; 2]> {
        (last != DOUBT).then(|| [first + 1, last + 1])
    }

    /// Joined in order, ranges show a gap only if there is one.
    fn finish_from(&self, parents: Vec<[u16; 2]>) -> Result<[u16; 2]> {
        let joined = parents.into_iter().sorted().fold(Self::NOTHING, Self::join);
        self.finish(joined).ok_or_else(|| Error::Check(BROKEN.into()))
    }
}

impl Solver {
    /// The totals at each depth. Layer d holds the positions that some game reaches in exactly d
    /// turns, so one position can lie in many layers.
    pub fn layers(&self, problem: &Problem) -> Result<Vec<Layer>> {
        self.pool.install(|| {
            let mut route = self.depths_route(problem)?;
            if route.engine == Engine::Dense {
                match self.dense_layers(problem, &route) {
                    Err(Error::Check(fault))
                        if fault == BROKEN && self.options.engine == Engine::Auto =>
                    {
                        self.observer.warn(&format!("{fault}; using the frontier engine"));
                        route.engine = Engine::Frontier;
                    }
                    outcome => return outcome,
                }
            }
            self.frontier_layers(problem, &route)
        })
    }

    /// The totals for each number of pieces that occurs. Each position counts once.
    pub fn layers_by_pieces(&self, problem: &Problem) -> Result<Vec<Layer>> {
        self.pool.install(|| {
            let mut all = FxHashMap::<u64, Totals>::default();
            let mut route = self.choose(problem, Work::Sweep)?;
            if route.engine == Engine::Dense {
                let (plan, budget) = self.plan(problem, &mut route)?;
                let budget = self.begin(problem, budget, &mut route)?;
                self.run(problem, &plan, budget, &route).solve(
                    None,
                    Some(&mut |id, labels: Vec<u32>| {
                        for_each_row(&plan, id, &labels, |row| {
                            for (t, (pieces, &degree)) in row.pieces().zip(row.degrees).enumerate()
                            {
                                all.entry(pieces)
                                    .or_default()
                                    .add(Totals::of(degree.into(), row.is_losing(t)));
                            }
                        });
                        Ok(())
                    }),
                )?;
            } else {
                let (Solved { graph, losing }, mut counts) =
                    (self.solve_frontier(problem, &route)?, Vec::new());
                for (index, losing) in losing.into_iter().enumerate() {
                    graph.unpack(index, &mut counts);
                    all.entry(counts.iter().sum())
                        .or_default()
                        .add(Totals::of(problem.rules.degree(&counts), losing));
                }
            }
            Ok(all
                .into_iter()
                .map(|(pieces, totals)| totals.layer(pieces))
                .sorted_by_key(|layer| layer.index)
                .collect())
        })
    }

    /// Refuses a problem that [`Solver::layers`] would refuse before it starts.
    pub(crate) fn screen_layers(&self, problem: &Problem) -> Result<()> {
        match self.depths_route(problem)? {
            Route { engine: Engine::Dense, .. } => self.plan_depths(problem).map(drop),
            route => frontier::screen(problem, self.memory, route.gpu.is_some()),
        }
    }

    fn depths_route(&self, problem: &Problem) -> Result<Route> {
        let mut route = self.choose(problem, Work::Cells)?;
        // The reversed game's depths have gaps, from n = 7 on.
        let long = outruns_cells(problem);
        if route.engine == Engine::Dense && (problem.rules.is_reversed() || long) {
            if self.options.engine == Engine::Dense {
                bail!(
                    Input,
                    "the dense engine counts depths only from n ones, and up to {DOUBT}; use --engine frontier"
                );
            }
            route.engine = Engine::Frontier;
        }
        Ok(route)
    }

    fn plan_depths(&self, problem: &Problem) -> Result<Plan> {
        let at_least =
            |rules: &Rules| count::positions_at_least(rules) / 8.0 + cells_floor(rules, 4);
        self.plan_within_memory(problem, at_least, |plan| {
            Labels::bytes(plan) + plan.bytes() + cells::bytes(plan, 4)
        })
    }

    fn dense_layers(&self, problem: &Problem, route: &Route) -> Result<Vec<Layer>> {
        let labels = self.keep_labels(problem, self.plan_depths(problem)?, route)?;
        // A position's parents are its children in the reversed game, whose plan has the same
        // groups in the opposite order.
        let backwards = Problem::new(problem.rules.game, Variant::Reversed, problem.n())?;
        let plan = Plan::new(&backwards.rules)?;
        let parts: Vec<Mutex<ByDepth>> =
            (0..rayon::current_num_threads()).map(|_| Mutex::default()).collect();
        self.observer.begin(problem, Some(plan.states()));
        cells::sweep(&plan, &backwards.start, &DepthRange, &*self.observer, |mut id, depths| {
            id.step = labels.plan.step_of(id.step as usize) as u32;
            let part = &parts[rayon::current_thread_index().unwrap_or(0)];
            let part = &mut *part.lock().unwrap_or_else(PoisonError::into_inner);
            for_each_row(&labels.plan, id, labels.group(id), |row| {
                for (t, (&degree, &[first, last])) in
                    row.degrees.iter().zip(&depths[row.offset..]).enumerate()
                {
                    part.add(
                        first.into(),
                        last.into(),
                        Totals::of(degree.into(), row.is_losing(t)),
                    );
                }
            });
        })?;
        Ok(ByDepth::layers(
            &parts
                .into_iter()
                .map(|part| part.into_inner().unwrap_or_else(PoisonError::into_inner))
                .collect_vec(),
        ))
    }

    fn frontier_layers(&self, problem: &Problem, route: &Route) -> Result<Vec<Layer>> {
        let Solved { graph, losing } = self.solve_frontier(problem, route)?;
        let (mut all, mut counts) = (ByDepth::default(), Vec::new());
        self.observer.begin(problem, Some(graph.len() as u64));
        graph.fold(
            Direction::FromParents,
            self.resources(route)?,
            DepthSet::after,
            |first, sets| {
                for (index, depths) in (first..).zip(sets) {
                    graph.unpack(index, &mut counts);
                    let totals = Totals::of(problem.rules.degree(&counts), losing[index]);
                    depths.for_each_run(|first, last| all.add(first, last, totals));
                }
            },
        )?;
        Ok(ByDepth::layers(&[all]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gap_in_the_depths_is_noticed_and_a_bridged_one_is_not() {
        let doubted = DepthRange::join([1, 2], [5, 6]);
        assert_eq!(DepthRange.finish(DepthRange::join(doubted, [3, 4])), None);
        assert_eq!(DepthRange.finish_from(vec![[1, 2], [5, 6], [3, 4]]).unwrap(), [2, 7]);
        assert!(DepthRange.finish_from(vec![[1, 2], [5, 6], [3, 3]]).is_err());
    }
}
