//! Every prefix of n, as one shared decision diagram.
//!
//! A node is the set of prefixes with one value and one level, using terms up to some bound. It
//! is the disjoint union of those that lack its highest term (`skip`) and those that hold it
//! (`take`), in that order. Prefixes thus sort by their counts from the highest term down, an
//! order that moves preserve. Only sets that are not empty get a node, so the diagram stays small
//! however sparse a large c makes the values.

use crate::{
    error::{Result, bail},
    game::{Rules, slabs},
};
use itertools::{EitherOrBoth, Itertools};
use std::sync::Arc;

/// The first term that belongs to the prefix. The three below it belong to the slab.
pub const FIRST: usize = slabs::LOW;
const MAX_LEVELS: i128 = 1 << 20;
const MAX_NODES: usize = 1 << 25;

pub type NodeId = u32;

#[derive(Clone, Copy, Default)]
pub struct Node {
    /// How many prefixes lack the term. If none do, `skip` means nothing.
    pub skipped: u32,
    pub skip: NodeId,
    /// What is left of the others, once `copies` of the term are taken out.
    pub take: NodeId,
    /// `copies << 8 | term`
    pile: u32,
}

impl Node {
    pub fn term(self) -> usize {
        (self.pile & 0xff) as usize
    }

    pub fn copies(self) -> u32 {
        self.pile >> 8
    }
}

/// The prefixes of one level that have one value.
#[derive(Clone, Copy)]
pub struct Set {
    pub value: u32,
    pub root: NodeId,
    pub size: u32,
}

pub struct Prefixes {
    /// By rising term. Node 0 is the set that holds only the empty prefix.
    pub nodes: Vec<Node>,
    firsts: Vec<NodeId>,
}

/// The prefixes of n with their sets. Those of a smaller n are among them, so a range of n can
/// share one.
pub struct Diagram {
    pub prefixes: Arc<Prefixes>,
    levels: Vec<Vec<Set>>,
    n: u64,
    terms: Vec<u64>,
    weights: Vec<i128>,
}

impl Diagram {
    /// `rules` must be within the engine's limits.
    pub fn new(rules: &Rules) -> Result<Self> {
        let weights = rules.weights(FIRST);
        let (prefixes, levels) = Prefixes::new(rules, &weights)?;
        let n = rules.n;
        let terms = rules.terms.clone();
        Ok(Self { prefixes: prefixes.into(), levels, n, terms, weights })
    }

    /// A smaller n may lack a move on its last term, and then weighs that term less.
    pub fn serves(&self, rules: &Rules) -> bool {
        let terms = &self.terms[..self.terms.partition_point(|&term| term <= rules.n)];
        rules.n <= self.n && terms == rules.terms && self.weights.starts_with(&rules.weights(FIRST))
    }

    /// For each level of a total that it serves, the sets by rising value.
    pub fn levels(&self, n: u32) -> Vec<&[Set]> {
        let within = self.levels.iter().map(|sets| &sets[..sets.partition_point(|s| s.value <= n)]);
        let mut levels = within.collect_vec();
        while levels.pop_if(|sets| sets.is_empty()).is_some() {}
        levels
    }
}

impl Prefixes {
    /// Builds the diagram, and lists for each level its sets by rising value.
    fn new(rules: &Rules, weights: &[i128]) -> Result<(Self, Vec<Vec<Set>>)> {
        let reach = |i: usize| weights[i] * i128::from(rules.n) / i128::from(rules.terms[i]);
        let top = (0..weights.len()).map(reach).max().unwrap_or(0);
        if top >= MAX_LEVELS {
            bail!(
                TooLarge,
                "n = {} has over {MAX_LEVELS} levels, the dense engine's limit",
                rules.n
            );
        }

        let mut prefixes = Self { nodes: vec![Node::default()], firsts: vec![1; FIRST] };
        let mut levels = vec![Vec::new(); top as usize + 1];
        levels[0].push(Set { value: 0, root: 0, size: 1 });
        for (term, (&value, &weight)) in rules.terms.iter().zip(weights).enumerate().skip(FIRST) {
            prefixes.firsts.push(prefixes.nodes.len() as NodeId);
            for level in weight as usize..levels.len() {
                let holding = levels[level - weight as usize]
                    .iter()
                    .take_while(|set| u64::from(set.value) + value <= rules.n)
                    .map(|set| Set { value: set.value + value as u32, ..*set });
                let lacking = levels[level].iter().copied();
                let merged = lacking.merge_join_by(holding, |a, b| a.value.cmp(&b.value));

                levels[level] = merged.map(|parts| prefixes.union(term, parts)).collect();
                if prefixes.nodes.len() > MAX_NODES
                    || levels[level].iter().any(|set| set.size == u32::MAX)
                {
                    bail!(
                        TooLarge,
                        "the plan for n = {} passes the dense engine's limits",
                        rules.n
                    );
                }
            }
        }
        Ok((prefixes, levels))
    }

    fn union(&mut self, term: usize, parts: EitherOrBoth<Set>) -> Set {
        let (lacking, holding) = match parts {
            EitherOrBoth::Left(lacking) => return lacking,
            EitherOrBoth::Right(holding) => (Set { size: 0, ..holding }, holding),
            EitherOrBoth::Both(lacking, holding) => (lacking, holding),
        };

        // Copies that leave no choice are taken in one stride.
        let next = self.nodes[holding.root as usize];
        let forced = next.term() == term && next.skipped == 0;
        let (take, copies) =
            if forced { (next.take, next.copies() + 1) } else { (holding.root, 1) };
        let root = self.nodes.len() as NodeId;
        let pile = copies << 8 | term as u32;
        self.nodes.push(Node { skipped: lacking.size, skip: lacking.root, take, pile });
        Set { value: holding.value, root, size: lacking.size.saturating_add(holding.size) }
    }

    /// Visits a set's prefixes in order, each added to `counts`.
    pub fn walk<const TERMS: usize>(
        &self,
        mut root: NodeId,
        mut counts: [u64; TERMS],
        visit: &mut impl FnMut([u64; TERMS]),
    ) {
        while root != 0 {
            let node = self.nodes[root as usize];
            if node.skipped > 0 {
                self.walk(node.skip, counts, visit);
            }
            counts[node.term()] += u64::from(node.copies());
            root = node.take;
        }
        visit(counts);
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
        let lower = |node: &Node| (node.skipped > 0).then(|| self.nodes[node.skip as usize]);
        std::iter::successors(Some(self.nodes[root as usize]), lower)
            .map(|node| (node.term(), node.skipped))
    }
}
