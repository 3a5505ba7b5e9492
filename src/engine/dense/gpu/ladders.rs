//! The diagram of `plan/prefixes.rs`, laid out so that a walk takes one load for each term, and not
//! one for each copy of it.
//!
//! Take copies of its highest term out of a set of prefixes, one at a time, until none are left. The
//! sets on the way form a *ladder*, which is stored as a run of *rungs*. So the rung for j copies lies
//! j places after the set's own. It tells how many of the set's prefixes have more than j, and which
//! set those with exactly j form in the lower terms. A prefix's distance from the end of its set is
//! the sum of those numbers over its terms.

use super::records::{GAP, Rung, SetId, TERM_BITS};
use crate::engine::dense::plan::{
    MAX_TERMS,
    prefixes::{FIRST, Fork, NodeId, Prefixes},
};
use itertools::{Itertools, izip};
use rayon::prelude::*;
use std::mem;

pub struct Ladders {
    pub rungs: Vec<Rung>,
    /// By node.
    sets: Vec<SetId>,
}

impl Ladders {
    pub fn rung_count(prefixes: &Prefixes) -> usize {
        with_ends(terms(prefixes).par_iter().map(Term::rung_count).sum())
    }

    /// The most host memory that they take while they are made, and then until they are uploaded, given the
    /// bytes of the rungs.
    pub fn host_bytes(rungs: u64) -> [u64; 2] {
        [3 * rungs, rungs + rungs / 2]
    }

    pub fn new(prefixes: &Prefixes) -> Self {
        let terms = terms(prefixes);
        let counts: Vec<usize> = terms.par_iter().map(Term::rung_count).collect();
        let firsts = counts.iter().scan(1, |next, count| Some(mem::replace(next, *next + count)));
        let firsts = firsts.collect_vec();

        // Each node gets its place, and then the rungs can name each other.
        let (sets, sizes) = rayon::join(|| places(&terms, &firsts), || sizes(&prefixes.nodes));
        let mut rungs = bytemuck::zeroed_vec(with_ends(counts.iter().sum()));
        let slices = cut(&mut rungs[1..], counts.into_iter());
        (&terms, firsts, slices).into_par_iter().with_max_len(1).for_each(
            |(term, first, rungs)| {
                term.fill(&sets, &sizes, first, rungs);
            },
        );
        Self { rungs, sets }
    }

    pub fn set(&self, root: NodeId) -> SetId {
        self.sets[root as usize]
    }
}

/// Rung 0 comes before those of the terms, and the audit reads whole units.
fn with_ends(rungs: usize) -> usize {
    (1 + rungs).next_multiple_of(2)
}

/// The first slices of these lengths.
fn cut<T>(mut all: &mut [T], lengths: impl Iterator<Item = usize>) -> Vec<&mut [T]> {
    lengths.map(|length| all.split_off_mut(..length).expect("the lengths were added up")).collect()
}

/// Where each node lies, if the rungs of each term start at these indices.
fn places(terms: &[Term<'_>], firsts: &[usize]) -> Vec<SetId> {
    let lengths = terms.iter().map(|term| term.nodes.len());
    let mut sets = vec![0; 1 + lengths.clone().sum::<usize>()];

    // A term takes much scratch memory, so only two threads share them.
    let work = izip!(terms, firsts, cut(&mut sets[1..], lengths));
    let (even, odd): (Vec<_>, Vec<_>) = work.partition(|(term, ..)| term.term % 2 == 0);
    [even, odd].into_par_iter().for_each(|work| {
        for (term, &first, sets) in work {
            term.place(first, sets);
        }
    });
    sets
}

/// How many prefixes each node has. A node comes after those that it leads to.
fn sizes(nodes: &[Fork]) -> Vec<u32> {
    let mut sizes = vec![1; nodes.len()];
    for (id, node) in nodes.iter().enumerate().skip(1) {
        sizes[id] = node.skipped + sizes[node.take as usize];
    }
    sizes
}

/// The nodes with one highest term.
struct Term<'a> {
    term: usize,
    /// How many nodes come before them.
    lower: usize,
    nodes: &'a [Fork],
}

fn terms(prefixes: &Prefixes) -> Vec<Term<'_>> {
    let term = |term| {
        let ids = prefixes.first_node(term) as usize..prefixes.first_node(term + 1) as usize;
        Term { term, lower: ids.start, nodes: &prefixes.nodes[ids] }
    };
    (FIRST..MAX_TERMS).map(term).collect()
}

/// Where on its ladder a node is.
#[derive(Clone, Copy)]
struct Footing {
    /// The set that is left when every copy is taken.
    foot: NodeId,
    /// The copies down to there.
    height: u32,
}

impl Term<'_> {
    /// Whether one copy leads from a node to the foot of its ladder.
    fn is_lowest(&self, node: &Fork) -> bool {
        node.copies() == 1 && (node.take as usize) < self.lower
    }

    /// One for each node, and one for the foot of each ladder.
    fn rung_count(&self) -> usize {
        self.nodes.len() + self.nodes.iter().filter(|node| self.is_lowest(node)).count()
    }

    /// Lays the ladders end to end from the rung `first` on, and notes where each node comes to lie.
    fn place(&self, first: usize, sets: &mut [SetId]) {
        let mut places = Vec::<Footing>::with_capacity(self.nodes.len());
        let mut by_foot = vec![0; self.lower];
        for node in self.nodes {
            let below = match (node.take as usize).checked_sub(self.lower) {
                None => Footing { foot: node.take, height: 0 },
                Some(own) => places[own],
            };
            // A ladder's nodes come by rising height.
            let height = below.height + node.copies();
            by_foot[below.foot as usize] = height;
            places.push(Footing { height, ..below });
        }

        // Each ladder's height gives way to the index of its last rung.
        let mut next = first as u32;
        for node in self.nodes.iter().filter(|node| self.is_lowest(node)) {
            by_foot[node.take as usize] += next;
            next = by_foot[node.take as usize] + 1;
        }

        for (set, Footing { foot, height }) in sets.iter_mut().zip(places) {
            *set = (by_foot[foot as usize] - height) << TERM_BITS | (self.term - FIRST) as u32;
        }
    }

    /// Writes this term's rungs, which start at `first`.
    fn fill(&self, sets: &[SetId], sizes: &[u32], first: usize, rungs: &mut [Rung]) {
        for (node, set) in self.nodes.iter().zip(&sets[self.lower..]) {
            let index = (set >> TERM_BITS) as usize - first;
            let rest =
                if node.skipped > 0 { sets[node.skip as usize] } else { GAP | node.copies() };
            rungs[index] = Rung { after: sizes[node.take as usize], rest };
            if self.is_lowest(node) {
                rungs[index + 1] = Rung { after: 0, rest: sets[node.take as usize] };
            }
        }
    }
}

#[cfg(test)]
#[test]
fn the_rungs_of_a_prefix_add_up_to_its_distance_from_the_end_of_its_set() {
    use crate::{Variant::Standard, engine::dense::plan::Plan, testing::problem};
    for (c, k, n) in [(1, 1, 4), (1, 1, 200), (1, 2, 300), (2, 1, 900), (9, 1, 30_000)] {
        let plan = Plan::plain(&problem(c, k, Standard, n).rules).unwrap();
        let ladders = Ladders::new(&plan.prefixes);
        assert_eq!(ladders.rungs.len(), Ladders::rung_count(&plan.prefixes));

        for id in plan.all_groups() {
            let mut distances = Vec::new();
            plan.for_each_prefix(id, |counts| {
                let mut set = ladders.set(plan.group(id).root);
                let mut distance = 0;
                while set != 0 {
                    let copies = counts[FIRST + set as usize % (1 << TERM_BITS)];
                    let rung = ladders.rungs[(set >> TERM_BITS) as usize + copies as usize];
                    distance += rung.after;
                    set = rung.rest;
                }
                distances.push(distance);
            });
            assert!(distances.into_iter().rev().eq(0..plan.group(id).slabs));
        }
    }
}
