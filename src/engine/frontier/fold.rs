//! Gives each position of a graph a value that follows from its children's, or from its parents'.

use super::{
    Resources,
    graph::Graph,
    keys::{KeyMove, seek, specialised},
};
use crate::error::Result;
use rayon::prelude::*;
use std::ops::Range;

/// The positions that one thread takes at a time.
const CHUNK: usize = 1 << 10;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    FromChildren,
    FromParents,
}

/// A value whose memory can be counted against a budget.
pub trait Weighed: Send + Sync + Sized {
    fn heap_bytes(&self) -> usize {
        0
    }
}

impl Weighed for u64 {}

/// One move, played one, two, … times in a row, each with the level that it leads to.
pub(super) type Ray<'a> = Vec<(&'a KeyMove, usize)>;

/// The moves between the positions of a graph, in one direction.
pub(super) struct Neighbours<'a> {
    graph: &'a Graph,
    direction: Direction,
    /// By move, then by times less one.
    moves: Vec<Vec<KeyMove>>,
}

impl<'a> Neighbours<'a> {
    pub fn new(graph: &'a Graph, direction: Direction) -> Self {
        let (rules, backwards) = (&graph.problem.rules, direction == Direction::FromParents);
        let span = graph.levels.last().map_or(0, |last| last.level);
        let moves = rules.moves.iter().zip(&graph.rises).map(|(one, rise)| {
            (1..=rules.repeat_limit().min(span / rise))
                .map_while(|times| graph.packing.key_move(rules, one, times, backwards))
                .collect()
        });
        Self { graph, direction, moves: moves.collect() }
    }

    /// A turn passes through reachable positions, so a ray ends at the first empty level.
    pub fn rays(&self, from: usize) -> Vec<Ray<'_>> {
        let level = self.graph.levels[from].level as i64;
        let sign = if self.direction == Direction::FromChildren { 1 } else { -1 };
        let ray = |(moves, &rise): (&'_ Vec<KeyMove>, &u64)| {
            let target = |times: i64| {
                self.graph.find_level(u64::try_from(level + sign * times * rise as i64).ok()?)
            };
            (1..=moves.len() as i64).map_while(target).collect::<Vec<usize>>()
        };
        let targets = self.moves.iter().zip(&self.graph.rises).map(ray);
        self.moves
            .iter()
            .zip(targets)
            .map(|(moves, targets)| moves.iter().zip(targets).collect())
            .collect()
    }

    /// The greatest difference in level between neighbours.
    pub fn reach(&self) -> u64 {
        self.moves
            .iter()
            .zip(&self.graph.rises)
            .map(|(moves, rise)| moves.len() as u64 * rise)
            .max()
            .unwrap_or(0)
    }
}

impl Graph {
    /// Computes each position's value from those of its neighbours, one for each turn, and shows
    /// `visit` each run of values with its first index. Keeps only the levels still in reach, and
    /// returns the last value computed.
    pub fn fold<T: Weighed>(
        &self,
        direction: Direction,
        resources: Resources<'_>,
        value: impl Fn(&[&T]) -> T + Sync,
        mut visit: impl FnMut(usize, &[T]),
    ) -> Result<T> {
        resources.monitor.begin(&self.problem, Some(self.len() as u64));
        let (neighbours, count, width) =
            (Neighbours::new(self, direction), self.levels.len(), self.packing.width);
        let nth =
            |nth: usize| if direction == Direction::FromParents { nth } else { count - 1 - nth };
        let weigh = |values: &[T]| {
            (size_of_val(values) + values.iter().map(T::heap_bytes).sum::<usize>()) as u64
        };
        let mut values: Vec<Vec<T>> = (0..count).map(|_| Vec::new()).collect();
        let (mut oldest, mut used) = (0, self.bytes() + size_of_val(&values[..]) as u64);
        for level in (0..count).map(nth) {
            while self.levels[nth(oldest)].level.abs_diff(self.levels[level].level)
                > neighbours.reach()
            {
                used -= weigh(&std::mem::take(&mut values[nth(oldest)]));
                oldest += 1;
            }
            let (rays, indices) = (neighbours.rays(level), self.levels[level].indices.clone());
            let chunk = |first: usize| {
                let indices = first..indices.end.min(first + CHUNK);
                specialised!(
                    width,
                    self.fold_chunk(indices, width, &rays, &values, direction, &value)
                )
            };
            let mut all = Vec::with_capacity(indices.len());
            let firsts: Vec<usize> = indices.clone().step_by(CHUNK).collect();
            for round in firsts.chunks(16 * rayon::current_num_threads()) {
                for chunk in round.par_iter().map(|&first| chunk(first)).collect::<Vec<_>>() {
                    used += weigh(&chunk);
                    all.extend(chunk);
                }
                resources.check(used, self.len())?;
            }
            visit(indices.start, &all);
            values[level] = all;
            resources.monitor.tick(indices.len() as u64)?;
        }
        Ok(values[nth(count - 1)].pop().expect("no level is empty"))
    }

    /// Folds from the children up, and keeps something of every value.
    pub fn fold_and_keep<Kept: Clone + Default>(
        &self,
        resources: Resources<'_>,
        value: impl Fn(&[&u64]) -> u64 + Sync,
        keep: impl Fn(&u64) -> Kept,
    ) -> Result<Vec<Kept>> {
        let resources = self.set_aside(size_of::<Kept>(), resources)?;
        let mut kept = vec![Kept::default(); self.len()];
        self.fold(Direction::FromChildren, resources, value, |first, values| {
            kept[first..].iter_mut().zip(values).for_each(|(kept, value)| *kept = keep(value));
        })?;
        Ok(kept)
    }

    #[inline(always)]
    fn fold_chunk<T>(
        &self,
        indices: Range<usize>,
        width: usize,
        rays: &[Ray<'_>],
        values: &[Vec<T>],
        direction: Direction,
        value: &impl Fn(&[&T]) -> T,
    ) -> Vec<T> {
        // For each key move: the keys and values that it leads to, and how far its search has got.
        let keys = |level: usize| self.keys_of(self.levels[level].indices.clone());
        let rays = rays.iter().map(|ray| {
            ray.iter().map(|&(key_move, level)| (key_move, keys(level), &values[level], 0))
        });
        let mut rays: Vec<Vec<_>> = rays.map(Iterator::collect).collect();
        let (mut all, mut found, mut neighbour) =
            (Vec::with_capacity(indices.len()), Vec::new(), vec![0; width]);
        for key in self.keys_of(indices).chunks_exact(width) {
            found.clear();
            for ray in &mut rays {
                for (key_move, keys, values, next) in ray {
                    if !key_move.is_legal(key) {
                        break;
                    }
                    key_move.play(key, &mut neighbour[..width]);
                    *next = seek(keys, *next, &neighbour[..width]);
                    if keys.get(*next * width..(*next + 1) * width) != Some(&neighbour[..width]) {
                        assert!(direction == Direction::FromParents, "every child was expanded");
                        break;
                    }
                    found.push(&values[*next]);
                    *next += 1;
                }
            }
            all.push(value(&found));
        }
        all
    }
}
