//! What a proof by strategy stealing consists of. The prover writes this, and the checker reads it.

use crate::game::EarlyPosition;
use serde::{Deserialize, Serialize};

/// A proof for every large n.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Argument {
    /// The positions that it speaks of. The first is the start.
    pub named: Vec<Named>,
    pub refutations: Vec<Refutation>,
}

impl Argument {
    /// The name of each move to a named position, with the node that it leads to.
    pub fn moves(&self, from: Node, seats: usize) -> impl Iterator<Item = (&String, Node)> {
        let links = self.named[from.position].moves.iter().flatten();
        links.filter_map(move |link| Some((&link.name, from.then(link.to?, seats))))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Named {
    pub counts: EarlyPosition,
    /// All its moves, if the argument looks at them. The position is then *expanded*.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub moves: Option<Vec<Arrow>>,
}

/// A move, and the index of the position that it leads to, if that is named.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Arrow {
    pub name: String,
    pub to: Option<usize>,
}

/// Steps that suppose something of one team at the start, and end in a contradiction.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Refutation {
    pub team: String,
    pub steps: Vec<Deduction>,
}

/// A named position, with a seat to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Node {
    pub position: usize,
    /// From 0, for the seat that moves first.
    pub turn: usize,
}

impl Node {
    pub const START: Self = Self { position: 0, turn: 0 };

    /// Where a move to `position` leads, at a table of so many seats.
    pub fn then(self, position: usize, seats: usize) -> Self {
        Self { position, turn: (self.turn + 1) % seats }
    }
}

/// Says whether the team can force a win from a node.
///
/// A step whose opposite is already known is a contradiction. It withdraws the latest supposition with
/// all that followed, and the opposite of that supposition is known from then on.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Deduction {
    #[serde(flatten)]
    pub node: Node,
    pub wins: bool,
    #[serde(flatten)]
    pub reason: Reason,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "by", content = "from", rename_all = "lowercase")]
pub enum Reason {
    Supposition,
    /// What is known of the nodes that its moves lead to.
    Children,
    /// What is known of this position, a turn earlier, and of its other moves.
    Parent(usize),
    /// What is known of the same position at this other turn.
    Stealing(usize),
}
