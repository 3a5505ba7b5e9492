//! Depths on the frontier engine: each position carries its set of them, found from its parents'.

use super::totals::{ByDepth, Totals};
use crate::{
    engine::frontier::{Direction, Graph, Resources, Weighed},
    error::Result,
    game::Layer,
};
use smallvec::{SmallVec, smallvec};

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
            let word = (parent.first - first) / 64;
            let shift = (parent.first - first) % 64;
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

pub fn depths(
    graph: &Graph,
    losing: Option<&[bool]>,
    resources: Resources<'_>,
) -> Result<Vec<Layer>> {
    let mut all = ByDepth::default();
    let mut counts = Vec::new();
    graph.fold(Direction::FromParents, resources, DepthSet::after, |first, sets| {
        for (index, depths) in (first..).zip(sets) {
            graph.unpack(index, &mut counts);
            let totals = Totals::of(
                graph.problem.rules.degree(&counts),
                losing.is_some_and(|all| all[index]),
            );
            depths.for_each_run(|first, last| all.add(first, last, totals));
        }
    })?;
    Ok(ByDepth::layers(&[all]))
}
