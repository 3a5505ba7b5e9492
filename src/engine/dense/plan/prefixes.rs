//! Every prefix of n, as one shared decision diagram.
//!
//! A node is the set of prefixes with one value and one level, using terms up to some bound. It
//! is the disjoint union of those that lack its highest term (`skip`) and those that hold it
//! (`take`), in that order. Prefixes thus sort by their counts from the highest term down, an
//! order that moves preserve. Only sets that are not empty get a node, so the diagram stays small
//! however sparse a large c makes the values.

use crate::{
    error::{Result, bail},
    game::{Rules, Weights, slabs},
};
use std::{mem, sync::Arc};

/// The first term that belongs to the prefix. The three below it belong to the slab.
pub const FIRST: usize = slabs::LOW;
const MAX_NODES: usize = 1 << 26;

pub type NodeId = u32;

#[derive(Clone, Copy, Default, Hash)]
pub struct Fork {
    /// How many prefixes lack the term. If none do, `skip` means nothing.
    pub skipped: u32,
    pub skip: NodeId,
    /// What is left of the others, once `copies` of the term are taken out.
    pub take: NodeId,
    /// `copies << 8 | term`
    pile: u32,
}

impl Fork {
    pub fn term(self) -> usize {
        (self.pile & 0xff) as usize
    }

    pub fn copies(self) -> u32 {
        self.pile >> 8
    }
}

/// The prefixes that have one value and one level.
#[derive(Clone, Copy)]
pub struct Set {
    pub value: u32,
    pub level: u32,
    pub root: NodeId,
    pub size: u32,
}

#[derive(Hash)]
pub struct Prefixes {
    /// By term, then by level, then by value. Fork 0 is the set that holds only the empty prefix.
    pub nodes: Vec<Fork>,
    firsts: Vec<NodeId>,
}

/// The prefixes of n with their sets. Those of a smaller n are among them, so a range of n can
/// share one.
pub struct Diagram {
    pub prefixes: Arc<Prefixes>,
    /// By level, then by value.
    sets: Vec<Set>,
    n: u64,
    terms: Vec<u64>,
    pub weights: Weights,
}

impl Diagram {
    /// `rules` must be within the engine's limits.
    pub fn new(rules: &Rules, weights: Weights) -> Result<Self> {
        weights.check(rules)?;
        let (prefixes, sets) = Prefixes::new(rules, &weights)?;
        let n = rules.n;
        let terms = rules.terms.clone();
        Ok(Self { prefixes: prefixes.into(), sets, n, terms, weights })
    }

    /// A smaller n may lack a move on its last term, and then weighs that term less.
    pub fn serves(&self, rules: &Rules, weights: &Weights) -> bool {
        let terms = &self.terms[..self.terms.partition_point(|&term| term <= rules.n)];
        rules.n <= self.n && terms == rules.terms && self.weights.within(rules) == *weights
    }

    /// The sets of a total that it serves.
    pub fn sets(&self, n: u32) -> impl Iterator<Item = &Set> {
        self.sets.iter().filter(move |set| set.value <= n)
    }
}

impl Prefixes {
    /// Builds the diagram a term at a time, and lists its sets.
    fn new(rules: &Rules, weights: &Weights) -> Result<(Self, Vec<Set>)> {
        let mut prefixes = Self { nodes: vec![Fork::default()], firsts: vec![1; FIRST] };
        let mut sets = vec![Set { value: 0, level: 0, root: 0, size: 1 }];
        let mut lower = Vec::new();
        for term in FIRST..rules.terms.len() {
            mem::swap(&mut sets, &mut lower);
            sets.clear();
            prefixes.add_term(rules, term, weights[term] as u32, &lower, &mut sets)?;
        }
        Ok((prefixes, sets))
    }

    /// A prefix lacks the term, and is in `lower`, or it is one more copy on top of a prefix that is in
    /// `sets` already. Both lists are in order, so they are merged as `sets` grows.
    fn add_term(
        &mut self,
        rules: &Rules,
        term: usize,
        weight: u32,
        lower: &[Set],
        sets: &mut Vec<Set>,
    ) -> Result<()> {
        self.firsts.push(self.nodes.len() as NodeId);
        let worth = rules.terms[term] as u32;
        let with_copy =
            |set: Set| Set { value: set.value + worth, level: set.level + weight, ..set };
        let place = |set: &Set| u64::from(set.level) << 32 | u64::from(set.value);

        let mut lacking = lower.iter().copied().peekable();
        for nth in 0.. {
            if nth == sets.len() {
                let Some(set) = lacking.next() else { break };
                sets.push(set);
            }
            let holding = with_copy(sets[nth]);
            if u64::from(holding.value) > rules.n {
                continue;
            }

            while let Some(set) = lacking.next_if(|set| place(set) < place(&holding)) {
                sets.push(set);
            }
            let same = lacking.next_if(|set| place(set) == place(&holding));
            let set = self.union(term, same, holding);
            sets.push(set);

            if self.nodes.len() > MAX_NODES || set.size == u32::MAX {
                bail!(TooLarge, "the plan for n = {} passes the dense engine's limits", rules.n);
            }
        }
        Ok(())
    }

    fn union(&mut self, term: usize, lacking: Option<Set>, holding: Set) -> Set {
        let lacking = lacking.unwrap_or(Set { size: 0, ..holding });

        // Copies that leave no choice are taken in one stride.
        let next = self.nodes[holding.root as usize];
        let forced = next.term() == term && next.skipped == 0;
        let (take, copies) =
            if forced { (next.take, next.copies() + 1) } else { (holding.root, 1) };
        let root = self.nodes.len() as NodeId;
        let pile = copies << 8 | term as u32;
        self.nodes.push(Fork { skipped: lacking.size, skip: lacking.root, take, pile });
        Set { root, size: lacking.size.saturating_add(holding.size), ..holding }
    }

    /// Visits a set's prefixes in order. `take` adds copies of a term to `seen`, from the largest term down.
    pub fn walk<T: Copy>(
        &self,
        mut root: NodeId,
        mut seen: T,
        take: &impl Fn(&mut T, usize, u64),
        visit: &mut impl FnMut(T),
    ) {
        while root != 0 {
            let node = self.nodes[root as usize];
            if node.skipped > 0 {
                self.walk(node.skip, seen, take, visit);
            }
            take(&mut seen, node.term(), node.copies().into());
            root = node.take;
        }
        visit(seen);
    }

    /// The place of a prefix in its set.
    pub fn rank<const TERMS: usize>(&self, mut root: NodeId, mut counts: [u64; TERMS]) -> usize {
        let mut rank = 0;
        while root != 0 {
            let node = self.nodes[root as usize];
            root = node.skip;
            if let Some(left) = counts[node.term()].checked_sub(node.copies().into()) {
                counts[node.term()] = left;
                rank += node.skipped as usize;
                root = node.take;
            }
        }
        rank
    }

    /// The first node whose highest term is `term` or more.
    pub fn first_node(&self, term: usize) -> NodeId {
        self.firsts.get(term).map_or(self.nodes.len() as NodeId, |&first| first)
    }

    /// The highest terms that occur in a set, falling, each with the rank of the first prefix
    /// that reaches it. The empty prefix has term 0.
    pub fn highest_terms(&self, root: NodeId) -> impl Iterator<Item = (usize, u32)> {
        let lower = |node: &Fork| (node.skipped > 0).then(|| self.nodes[node.skip as usize]);
        std::iter::successors(Some(self.nodes[root as usize]), lower)
            .map(|node| (node.term(), node.skipped))
    }
}
