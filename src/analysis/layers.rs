//! Counts by depth, or by number of pieces.
//!
//! A position lies in the layer of every depth at which some game reaches it, so each position
//! carries its set of depths, found from its parents'.

use crate::{
    engine::{
        dense::{
            cpu::cells::{self, Fold},
            plan::{Plan, positions::for_each_row},
            sweep::Run,
        },
        frontier::{Direction, Resources, Solved, Weighed},
    },
    error::{Result, bail},
    game::{Problem, Variant},
    router::{Engine, Question, Router},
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
    fn finish_from(&self, parents: Vec<[u16; 2]>) -> Option<[u16; 2]> {
        let joined = parents.into_iter().sorted().fold(Self::NOTHING, Self::join);
        self.finish(joined)
    }
}

pub fn by_depth(router: &Router, problem: &Problem) -> Result<Vec<Layer>> {
    let job = router.start(problem, &Question::Layers)?;
    let Some(run) = job.dense() else { return frontier_depths(problem, job.resources()) };
    let gap =
        "some position's depths are not an unbroken range, which the dense engine cannot count";
    match dense_depths(&run)? {
        Some(layers) => Ok(layers),
        None if router.options.engine == Engine::Dense => bail!(Check, "{gap}"),
        None => {
            router.monitor.warn(&format!("{gap}; using the frontier engine"));
            by_depth(&router.with_engine(Engine::Frontier), problem)
        }
    }
}

pub fn by_pieces(router: &Router, problem: &Problem) -> Result<Vec<Layer>> {
    let job = router.start(problem, &Question::LayersByPieces)?;
    let mut all = FxHashMap::<u64, Totals>::default();
    if let Some(run) = job.dense() {
        let mut count = |id, labels: Vec<u32>| {
            for_each_row(run.plan, id, &labels, |row| {
                for (t, (pieces, &degree)) in row.pieces().zip(row.degrees).enumerate() {
                    all.entry(pieces).or_default().add(Totals::of(degree.into(), row.is_losing(t)));
                }
            });
            Ok(())
        };
        run.solve(None, Some(&mut count))?;
    } else {
        let (Solved { graph, losing }, mut counts) =
            (Solved::new(problem, job.resources())?, vec![]);
        for (index, losing) in losing.into_iter().enumerate() {
            graph.unpack(index, &mut counts);
            let totals = Totals::of(problem.rules.degree(&counts), losing);
            all.entry(counts.iter().sum()).or_default().add(totals);
        }
    }
    let layers = all.into_iter().map(|(pieces, totals)| totals.layer(pieces));
    Ok(layers.sorted_by_key(|layer| layer.index).collect())
}

/// `None` if some position's depths have a gap.
fn dense_depths(run: &Run<'_>) -> Result<Option<Vec<Layer>>> {
    let (labels, problem) = (run.keep()?, run.problem);
    // A position's parents are its children in the reversed game, whose plan has the same
    // groups in the opposite order.
    let backwards = Problem::new(problem.rules.game, Variant::Reversed, problem.n())?;
    let plan = Plan::new(&backwards.rules)?;
    let parts: Vec<Mutex<ByDepth>> =
        (0..rayon::current_num_threads()).map(|_| Mutex::default()).collect();
    run.monitor.begin(problem, Some(plan.states()));
    let swept =
        cells::sweep(&plan, &backwards.start, &DepthRange, run.monitor, |mut id, depths| {
            id.step = labels.plan.step_of(id.step as usize) as u32;
            let part = &parts[rayon::current_thread_index().unwrap_or(0)];
            let part = &mut *part.lock().unwrap_or_else(PoisonError::into_inner);
            for_each_row(&labels.plan, id, labels.group(id), |row| {
                let cells = row.degrees.iter().zip(&depths[row.offset..]);
                for (t, (&degree, &[first, last])) in cells.enumerate() {
                    part.add(
                        first.into(),
                        last.into(),
                        Totals::of(degree.into(), row.is_losing(t)),
                    );
                }
            });
        })?;
    let parts =
        parts.into_iter().map(|part| part.into_inner().unwrap_or_else(PoisonError::into_inner));
    Ok(swept.map(|_| ByDepth::layers(&parts.collect_vec())))
}

fn frontier_depths(problem: &Problem, resources: Resources<'_>) -> Result<Vec<Layer>> {
    let Solved { graph, losing } = Solved::new(problem, resources)?;
    let (mut all, mut counts) = (ByDepth::default(), Vec::new());
    graph.fold(Direction::FromParents, resources, DepthSet::after, |first, sets| {
        for (index, depths) in (first..).zip(sets) {
            graph.unpack(index, &mut counts);
            let totals = Totals::of(problem.rules.degree(&counts), losing[index]);
            depths.for_each_run(|first, last| all.add(first, last, totals));
        }
    })?;
    Ok(ByDepth::layers(&[all]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gap_in_the_depths_is_noticed_and_a_bridged_one_is_not() {
        let doubted = DepthRange::join([1, 2], [5, 6]);
        assert_eq!(DepthRange.finish(DepthRange::join(doubted, [3, 4])), None);
        assert_eq!(DepthRange.finish_from(vec![[1, 2], [5, 6], [3, 4]]).unwrap(), [2, 7]);
        assert!(DepthRange.finish_from(vec![[1, 2], [5, 6], [3, 3]]).is_none());
    }
}
