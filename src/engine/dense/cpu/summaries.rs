//! Lists a set of prefixes, each summed up by its hash and by the piles that it holds.
//!
//! A walk down the diagram would wait for every node, and mispredict every other branch. But a
//! node says at which rank each of its two parts starts, so the parts need no order. They wait in
//! a queue, and are split without a branch.

use super::{cuts::Run, simd::Simd};
use crate::{
    engine::dense::plan::{
        MAX_TERMS, Plan,
        prefixes::{FIRST, Fork, NodeId},
    },
    game::{Pile, Rule, fingerprint::PrefixHash, slabs::MAX_PILES},
};
use itertools::Itertools;
use std::{array::from_fn, hint::select_unpredictable, mem};

/// A prefix, or some of its terms.
#[derive(Clone, Copy, Default)]
pub struct Summary {
    /// Four bits for each term: whether it holds one copy, and each of its larger piles.
    pub holds: u64,
    pub hash: PrefixHash,
}

impl Summary {
    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        Self { holds: self.holds | other.holds, hash: self.hash.plus(other.hash, 1) }
    }
}

/// The prefixes that continue `above` with those of `node`. It is kept at the first one's rank.
#[derive(Clone, Copy, Default)]
struct Branch {
    above: Summary,
    node: NodeId,
    /// The copies of the node's term that `above` has already.
    copies: u32,
}

/// Working memory, which only grows.
#[derive(Default)]
pub struct Scratch {
    branches: Vec<Branch>,
    /// The ranks of the branches to split in this round, and in the next.
    queues: [Vec<u32>; 2],
    summaries: Vec<Summary>,
}

pub const SCRATCH_PER_SLAB: u64 =
    (size_of::<Branch>() + size_of::<Summary>() + 2 * size_of::<u32>()) as u64;

#[derive(Clone, Copy)]
struct Summand {
    /// Of one copy.
    hash: PrefixHash,
    /// The first node that has it.
    first: NodeId,
    /// The numbers of copies, beyond one, that some move takes or gives.
    piles: [u32; MAX_PILES],
}

const BITS_PER_TERM: usize = 1 + MAX_PILES;

pub struct Summaries<'a> {
    nodes: &'a [Fork],
    terms: [Summand; MAX_TERMS],
    /// The first nodes have one prefix each, since a value and a level settle two counts.
    singles: Vec<Summary>,
}

impl<'a> Summaries<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        let nodes = &plan.prefixes.nodes[..];
        let terms = from_fn(|term| {
            let all = plan.rules.moves.iter().flat_map(Rule::piles);
            let mut piles = all.filter(|pile| pile.term == term && pile.count > 1).unique();
            let piles = from_fn(|_| piles.next().map_or(u32::MAX, |pile| pile.count as u32));
            Summand { hash: PrefixHash::of(term), first: plan.prefixes.first_node(term), piles }
        });

        let mut summaries = Self { nodes, terms, singles: vec![Summary::default()] };
        let first_fork = nodes.iter().find(|node| node.skipped > 0);
        let end = plan.prefixes.first_node(first_fork.map_or(MAX_TERMS, |node| node.term()));
        for &node in &nodes[1..end as usize] {
            let rest = Branch { above: summaries.singles[node.take as usize], ..Branch::default() };
            summaries.singles.push(summaries.take(rest, node).above);
        }
        summaries
    }

    /// The bit of [`Summary::holds`] that tells whether a prefix has this pile.
    pub fn bit(&self, pile: Pile) -> usize {
        let mut counts = [1].into_iter().chain(self.terms[pile.term].piles);
        let nth = counts.position(|count| u64::from(count) == pile.count);
        BITS_PER_TERM * (pile.term - FIRST) + nth.expect("every move's piles are listed")
    }

    /// The part of a branch that holds its node's term.
    #[inline(always)]
    fn take(&self, branch: Branch, node: Fork) -> Branch {
        let term = node.term();
        let copies = branch.copies + node.copies();
        let Summand { hash, first, piles } = self.terms[term];
        let holds = (0..MAX_PILES)
            .fold(1, |holds, nth| holds | u64::from(copies >= piles[nth]) << (nth + 1));
        Branch {
            above: Summary {
                holds: branch.above.holds | holds << (BITS_PER_TERM * (term - FIRST)),
                hash: branch.above.hash.plus(hash, node.copies()),
            },
            node: node.take,
            copies: select_unpredictable(node.take < first, 0, copies),
        }
    }

    /// The prefixes of these slabs, in order. Each run ends with its group.
    #[inline(always)]
    pub fn list<'s>(
        &self,
        simd: impl Simd,
        plan: &Plan,
        runs: &[Run],
        scratch: &'s mut Scratch,
    ) -> &'s [Summary] {
        let slabs = runs.iter().map(|run| run.slabs.end as usize).sum();
        let Scratch { branches, queues, summaries } = scratch;
        if branches.len() < slabs {
            branches.resize(slabs, Branch::default());
            for queue in queues.iter_mut() {
                queue.resize(slabs + 1, 0);
            }
        }

        let mut first = 0;
        let mut waiting = 0;
        for run in runs {
            let node = plan.group(run.group).root;
            branches[first as usize] = Branch { node, ..Branch::default() };
            queues[0][waiting] = first;
            waiting += usize::from(self.is_open(node));
            first += run.slabs.end;
        }
        self.split(simd, branches, queues.each_mut().map(Vec::as_mut_slice), waiting);

        summaries.clear();
        let mut branches = &branches[..];
        for Run { slabs, .. } in runs {
            let own = branches.split_off(..slabs.end as usize).expect("they were just counted");
            let whole = |branch: &Branch| branch.above.plus(self.singles[branch.node as usize]);
            summaries.extend(own[slabs.start as usize..].iter().map(whole));
        }
        summaries
    }

    /// Whether a node has more than one prefix.
    #[inline(always)]
    fn is_open(&self, node: NodeId) -> bool {
        node as usize >= self.singles.len()
    }

    /// Splits so many waiting branches until each rank has its own, and that ends in a single prefix.
    /// Inlined into a kernel, this would run short of registers.
    #[inline(never)]
    fn split(
        &self,
        simd: impl Simd,
        branches: &mut [Branch],
        [mut now, mut next]: [&mut [u32]; 2],
        mut waiting: usize,
    ) {
        while waiting > 0 {
            for &rank in &now[..mem::take(&mut waiting)] {
                let branch = &mut branches[rank as usize];
                let node = self.nodes[branch.node as usize];
                let holding = self.take(*branch, node);

                // If no prefix lacks the term, the second part overwrites the first.
                branch.node = node.skip;
                branch.copies = 0;
                next[waiting] = rank;
                waiting += usize::from((node.skipped > 0) & self.is_open(node.skip));
                branches[(rank + node.skipped) as usize] = holding;
                next[waiting] = rank + node.skipped;
                waiting += usize::from(self.is_open(node.take));

                for soon in [node.skip, node.take] {
                    simd.prefetch(self.nodes.as_ptr().wrapping_add(soon as usize).cast());
                }
            }
            (now, next) = (next, now);
        }
    }
}
