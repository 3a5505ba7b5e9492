//! Builds a graph, a level at a time.

use super::{
    Resources,
    gpu::Expander,
    graph::{Graph, Level},
    keys::{CHUNK, Packing, specialised},
    merge,
    moves::KeyMove,
};
use crate::{error::Result, game::Problem};
use rayon::prelude::*;
use std::collections::BTreeMap;

/// The parents expanded at a time, which bounds the successors that are not yet accounted for.
const BATCH: usize = 1 << 18;

/// Finds every position that the start reaches.
pub fn explore(problem: &Problem, resources: Resources<'_>) -> Result<Graph> {
    let (rules, packing) = (&problem.rules, Packing::new(problem)?);
    let (width, weights) = (packing.width, rules.order());
    let rises: Vec<u64> = rules.moves.iter().map(|one| rules.rise(one, &weights) as u64).collect();
    // Repeating a move reaches nothing new, so single moves serve the accelerated game too.
    let moves =
        rules.moves.iter().zip(&rises).filter_map(|(one, &rise)| {
            Some((packing.key_move(&problem.rules, one, 1, false)?, rise))
        });
    let (moves, move_rises): (Vec<KeyMove>, Vec<u64>) = moves.unzip();
    let mut expander =
        resources.gpu.map(|device| Expander::new(device, &moves, width)).transpose()?;
    let start = packing.pack(&problem.start).expect("the fields are made to hold the start");
    let mut graph = Graph {
        problem: problem.clone(),
        packing,
        keys: vec![],
        levels: vec![],
        weights,
        rises,
        moves: 0,
    };
    resources.monitor.begin(problem, problem.positions().map(|positions| positions as u64));

    let mut pending = BTreeMap::from([(0, vec![start])]);
    let mut pending_words = width;
    let batch = (resources.memory as usize / 64 / width / moves.len().max(1)).clamp(1, BATCH);
    while let Some((level, runs)) = pending.pop_first() {
        let first = graph.len();
        merge::union(&runs, width).iter().for_each(|piece| graph.keys.extend(piece));
        pending_words -= runs.into_iter().map(|run| run.len()).sum::<usize>();
        graph.levels.push(Level { level, indices: first..graph.len() });
        for parents in graph.keys[first * width..].chunks(batch * width) {
            let runs = match &mut expander {
                Some(expander) => expander.expand(parents)?,
                None => expand(&moves, parents, width),
            };
            for (run, rise) in runs.into_iter().zip(&move_rises).filter(|(run, _)| !run.is_empty())
            {
                pending_words += run.len();
                graph.moves += (run.len() / width) as u64;
                pending.entry(level + rise).or_default().push(run);
            }
            // Merging a level takes room for a second copy of it.
            resources.check(graph.bytes() + 6 * pending_words as u64, graph.len())?;
        }
        resources.monitor.tick((graph.len() - first) as u64)?;
    }
    Ok(graph)
}

/// The successors by each key move, in the order of their parents.
pub(super) fn expand(moves: &[KeyMove], parents: &[u32], width: usize) -> Vec<Vec<u32>> {
    #[inline(always)]
    fn successors(key_move: &KeyMove, parents: &[u32], width: usize) -> Vec<u32> {
        let mut run = Vec::with_capacity(parents.len());
        for parents in parents.chunks(CHUNK * width) {
            key_move.play(parents, width, &key_move.legal(parents, width), &mut run);
        }
        run.shrink_to_fit();
        run
    }
    let worth_a_thread = (4096 / parents.len()).max(1);
    moves
        .par_iter()
        .with_min_len(worth_a_thread)
        .map(|key_move| specialised!(width, successors(key_move, parents, width)))
        .collect()
}
