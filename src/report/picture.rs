//! The nodes that a picture of a proof shows, in a row for each depth.

use super::outline::Chapter;
use crate::{
    analysis::unfolding::{Bud, unfold},
    error::{Error, Result},
    proof::{Proof, argument::Node},
};
use std::{
    collections::{HashMap, HashSet, VecDeque},
    iter,
};

pub struct Picture<'a> {
    proof: &'a Proof,
    shown: HashSet<Node>,
    pub rows: Vec<Vec<Bud<Node>>>,
}

impl<'a> Picture<'a> {
    /// Fails if the nodes are too many to draw.
    pub fn new(proof: &'a Proof, chapters: &[Chapter]) -> Result<Self> {
        let picture = Self { proof, shown: on_the_way(proof, chapters), rows: Vec::new() };

        // A node that comes again in a later row is drawn again, but not its moves.
        let mut expanded = HashSet::new();
        let children = |&node: &Node| {
            let is_first = expanded.insert(node);
            picture.moves(node).filter(move |_| is_first).map(|(_, child)| child)
        };
        let rows = unfold(Node::START, usize::MAX, children);
        Ok(Self { rows: rows.map_err(|fault| Error::TooLarge(fault.to_string()))?, ..picture })
    }

    /// Those that lead to a node of the picture.
    pub fn moves(&self, from: Node) -> impl Iterator<Item = (&String, Node)> {
        moves(self.proof, from).filter(|(_, child)| self.shown.contains(child))
    }
}

fn moves(proof: &Proof, from: Node) -> impl Iterator<Item = (&String, Node)> {
    proof.argument.moves(from, proof.seating.teams().len())
}

/// The nodes of the steps, and a shortest way to each from the start.
fn on_the_way(proof: &Proof, chapters: &[Chapter]) -> HashSet<Node> {
    let mut parents = HashMap::new();
    let mut queue = VecDeque::from([Node::START]);
    while let Some(node) = queue.pop_front() {
        for (_, child) in moves(proof, node) {
            parents.entry(child).or_insert_with(|| {
                queue.push_back(child);
                node
            });
        }
    }

    let coloured = chapters.iter().flat_map(|chapter| &chapter.lines).map(|line| line.node);
    coloured.flat_map(|node| iter::successors(Some(node), |at| parents.get(at).copied())).collect()
}
