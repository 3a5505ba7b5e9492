//! The positions that a start reaches, level by level. Edges are not stored: a key implies them.

use super::{
    Resources, check_memory,
    gpu::Expander,
    keys::{Packing, Step, seek, specialised},
    merge,
};
use crate::{
    error::Result,
    game::{Problem, Rules, count},
};
use rayon::prelude::*;
use std::{collections::BTreeMap, ops::Range};

/// The parents expanded at a time, which bounds the successors that are not yet accounted for.
const BATCH: usize = 1 << 18;

/// The positions with one level, as a range of the graph's indices. They are sorted by key.
pub(super) struct Level {
    /// Counted from the start's.
    pub level: u64,
    pub indices: Range<usize>,
}

/// Index 0 is the start, and every move leads to a higher index.
pub struct Graph {
    pub problem: Problem,
    pub(super) packing: Packing,
    pub(super) keys: Vec<u32>,
    pub(super) levels: Vec<Level>,
    weights: Vec<i128>,
    /// By how much each move advances the level.
    pub(super) rises: Vec<u64>,
}

impl Graph {
    pub fn expand(problem: &Problem, resources: Resources<'_>) -> Result<Self> {
        super::screen(problem, resources.memory, resources.gpu.is_some())?;
        let (rules, packing) = (&problem.rules, Packing::new(problem)?);
        let (width, weights) = (packing.width, rules.weights(1));
        let rises: Vec<u64> =
            rules.moves.iter().map(|one| rules.rise(one, &weights) as u64).collect();
        // Repeating a move reaches nothing new, so single moves serve the accelerated game too.
        let steps = rules
            .moves
            .iter()
            .zip(&rises)
            .filter_map(|(one, &rise)| Some((packing.step(one, 1, false)?, rise)));
        let (steps, step_rises): (Vec<Step>, Vec<u64>) = steps.unzip();
        let mut expander =
            resources.gpu.map(|device| Expander::new(device, &steps, width)).transpose()?;
        let start = packing.pack(&problem.start).expect("the fields are made to hold the start");
        let mut graph = Self {
            problem: problem.clone(),
            packing,
            keys: vec![],
            levels: vec![],
            weights,
            rises,
        };
        let known = count::positions(rules).filter(|_| problem.has_usual_start());
        resources.observer.begin(problem, known.map(|positions| positions as u64));

        let mut pending = BTreeMap::from([(0, vec![start])]);
        let mut pending_words = width;
        let batch = (resources.memory as usize / 64 / width / steps.len().max(1)).clamp(1, BATCH);
        while let Some((level, runs)) = pending.pop_first() {
            let first = graph.len();
            merge::union(&runs, width).iter().for_each(|piece| graph.keys.extend(piece));
            pending_words -= runs.into_iter().map(|run| run.len()).sum::<usize>();
            graph.levels.push(Level { level, indices: first..graph.len() });
            for parents in graph.keys[first * width..].chunks(batch * width) {
                let runs = match &mut expander {
                    Some(expander) => expander.expand(parents)?,
                    None => expand(&steps, parents, width),
                };
                for (run, rise) in
                    runs.into_iter().zip(&step_rises).filter(|(run, _)| !run.is_empty())
                {
                    pending_words += run.len();
                    pending.entry(level + rise).or_default().push(run);
                }
                // Merging a level takes room for a second copy of it.
                check_memory(
                    graph.bytes() + 6 * pending_words as u64,
                    resources.memory,
                    graph.len(),
                )?;
            }
            resources.observer.tick((graph.len() - first) as u64)?;
        }
        Ok(graph)
    }

    pub fn len(&self) -> usize {
        self.keys.len() / self.packing.width
    }

    /// Counts a byte for each position's label.
    pub fn bytes(&self) -> u64 {
        (size_of_val(&self.keys[..]) + size_of_val(&self.levels[..]) + self.len()) as u64
    }

    pub(super) fn keys_of(&self, indices: Range<usize>) -> &[u32] {
        &self.keys[indices.start * self.packing.width..indices.end * self.packing.width]
    }

    pub fn unpack(&self, index: usize, counts: &mut Vec<u64>) {
        self.packing.unpack(self.keys_of(index..index + 1), counts);
    }

    pub(super) fn find_level(&self, level: u64) -> Option<usize> {
        self.levels.binary_search_by_key(&level, |known| known.level).ok()
    }

    /// The index of a position that the start reaches.
    pub fn index_of(&self, counts: &[u64]) -> usize {
        let level = |counts: &[u64]| Rules::level(&self.weights, counts);
        let level = self.find_level(level(counts).abs_diff(level(&self.problem.start)) as u64);
        let (level, key) = level.zip(self.packing.pack(counts)).expect("the position is reachable");
        let indices = self.levels[level].indices.clone();
        let index = indices.start + seek(self.keys_of(indices), 0, &key);
        assert_eq!(self.keys_of(index..index + 1), key, "the position is reachable");
        index
    }
}

/// The successors by each step, in the order of their parents.
pub(super) fn expand(steps: &[Step], parents: &[u32], width: usize) -> Vec<Vec<u32>> {
    #[inline(always)]
    fn successors(step: &Step, parents: &[u32], width: usize) -> Vec<u32> {
        let legal = parents.chunks_exact(width).filter(|key| step.is_legal(key));
        let mut run = Vec::new();
        for key in legal {
            run.extend(
                key.iter().zip(&step.delta[..width]).map(|(word, delta)| word.wrapping_add(*delta)),
            );
        }
        run.shrink_to_fit();
        run
    }
    let worth_a_thread = (4096 / parents.len()).max(1);
    steps
        .par_iter()
        .with_min_len(worth_a_thread)
        .map(|step| specialised!(width, successors(step, parents, width)))
        .collect()
}
