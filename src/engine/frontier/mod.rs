//! The frontier engine: any variant and any start, on positions that are stored as packed keys.
//!
//! Every move advances a position's *level*, so expanding the levels in order meets each position
//! exactly once, and labelling them in reverse finds every child done. A move adds a constant to
//! a key, and so keeps keys in order: duplicates are removed by merging, and children are found
//! by walking forwards.

mod explore;
mod fold;
mod gpu;
mod graph;
mod keys;
mod merge;
mod moves;
mod neighbours;
mod spread;
#[cfg(test)]
mod tests;

pub use super::resources::{GpuShare, Resources};
pub use explore::explore;
pub use graph::Graph;
pub use keys::{Packing, vectorised};

use crate::{
    engine::fold::Direction,
    error::Result,
    game::{Problem, Rules, Solution, contest::Contest, fingerprint::Tally},
    runtime::{Monitor, block_on},
};
use fold::Chunk;
use rayon::prelude::*;

/// The positions that are tallied between two reports of progress.
const TALLIED_AT_ONCE: usize = 1 << 20;

/// The bytes for each position from the usual start: its key, its label, and its share of the levels at work.
pub fn bytes_per_position(rules: &Rules, on_gpu: bool) -> u64 {
    let width = Packing::holding(rules, |_| rules.n)
        .map_or(rules.terms.len(), |packing| packing.width) as u64;
    let all_labels = on_gpu || rules.repeat_limit() > 1;
    5 * width + if all_labels { 10 } else { 2 }
}

/// Every reachable position, with who wins there.
pub struct Solved {
    pub graph: Graph,
    /// By the graph's index.
    pub losing: Vec<bool>,
}

impl Solved {
    pub fn new(problem: &Problem, resources: Resources<'_>) -> Result<Self> {
        let graph = explore(problem, resources)?;
        let mut losing = vec![false; graph.len()];
        label(&graph, Contest::TWO_PLAYERS, resources, &mut |first, labels| {
            for (losing, &label) in losing[first..].iter_mut().zip(labels) {
                *losing = label == 1;
            }
        })?;
        Ok(Self { graph, losing })
    }

    /// Takes one more pass over the positions.
    pub fn solution(&self, monitor: &Monitor) -> Result<Solution> {
        let Self { graph, losing } = self;
        let rules = &graph.problem.rules;
        let count = |counts: &mut Vec<u64>, index: usize| {
            graph.unpack(index, counts);
            Tally::of(rules, counts, true)
        };

        // Exploring has counted the single moves, but not the longer turns.
        let repeats = rules.repeat_limit() > 1;
        let mut tally = Tally::default();
        let mut edges = if repeats { 0 } else { graph.moves };
        monitor.begin(&graph.problem, Some(graph.len() as u64));
        for first in (0..graph.len()).step_by(TALLIED_AT_ONCE) {
            let indices = first..graph.len().min(first + TALLIED_AT_ONCE);
            let all = indices.clone().into_par_iter().with_min_len(1 << 12);
            tally = tally + all.filter(|&index| losing[index]).map_init(Vec::new, count).sum();
            edges += if repeats { graph.each_degree(indices.clone()).sum() } else { 0 };
            monitor.tick(indices.len() as u64)?;
        }
        tally.states = graph.len() as u64;
        Ok(Solution::new(&graph.problem, losing[0], tally, edges))
    }
}

/// Labels every position, shows `visit` each run of labels with its first index, and returns the
/// start's label.
pub fn label(
    graph: &Graph,
    contest: Contest,
    resources: Resources<'_>,
    visit: &mut (dyn FnMut(usize, &[u64]) + Send),
) -> Result<u64> {
    let contest = contest.of(&graph.problem.rules.game);
    if let Some(device) = resources.gpu {
        graph.set_aside(size_of::<u64>(), resources)?;
        let labels = block_on(gpu::label(graph, contest, device, resources.monitor))?;
        visit(0, &labels);
        return Ok(labels[0]);
    }

    let labels = |chunk: Chunk<'_, u64>| {
        let joined = chunk.join(None, |_, all, child| *all = Some(all.unwrap_or(0) | child));
        joined.into_iter().map(|all| contest.label_or_terminal(all)).collect()
    };
    graph.fold_chunks(Direction::FromChildren, resources, labels, visit)
}
