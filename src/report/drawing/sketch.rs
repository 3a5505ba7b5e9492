//! What a drawing shows, in no format yet.

use crate::report::{
    outline::Number,
    palette::{Colour, hex},
};
use itertools::Itertools;

/// Positions in a row for each depth, with their moves: of a tree, of a proof, or for every large n.
#[derive(Clone, Debug, Default)]
pub struct Sketch {
    pub(super) title: String,
    pub(super) rows: Vec<Vec<Labelled>>,
    /// The side that moves in each row, from the first, until the seats come round.
    pub(super) movers: Vec<String>,
    /// Later ones are drawn on top.
    pub(super) edges: Vec<Edge>,
    pub(super) legend: Vec<Labelled>,
    /// Lines that say how to read it.
    pub(super) caption: Vec<String>,
}

impl Sketch {
    /// How many positions each row has.
    pub fn row_lengths(&self) -> Vec<usize> {
        self.rows.iter().map(Vec::len).collect()
    }

    /// Whose turn a row is: `P1` or `A`.
    pub(super) fn mover(&self, depth: usize) -> String {
        let side = self.movers.iter().cycle().nth(depth).cloned().unwrap_or_default();
        if side.starts_with(char::is_numeric) { format!("P{side}") } else { side }
    }
}

/// A position, or an entry of the legend.
#[derive(Clone, Debug)]
pub struct Labelled {
    pub text: String,
    pub look: Look,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Slot {
    pub depth: usize,
    pub index: usize,
}

impl Slot {
    /// What DOT and TikZ call its node.
    pub fn name(self) -> String {
        format!("d{}_{}", self.depth, self.index)
    }
}

#[derive(Clone, Debug)]
pub struct Edge {
    /// In a higher row than `to`.
    pub from: Slot,
    pub to: Slot,
    /// The name of its move, if it is one.
    pub by: Option<String>,
    pub pen: Pen,
}

impl Edge {
    /// A move to a place in the next row.
    pub fn of_move(from: Slot, child: usize, by: String) -> Self {
        let to = Slot { depth: from.depth + 1, index: child };
        Self { from, to, by: Some(by), pen: Pen::Thin }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Pen {
    Thin,
    Dashed,
    Bold,
}

#[derive(Clone, Debug)]
pub struct Look {
    /// From left to right. There is at least one.
    pub stripes: Vec<Stripe>,
    pub is_round: bool,
    pub has_two_borders: bool,
    pub is_bold: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stripe {
    pub colour: Colour,
    /// The steps of a proof that gave it.
    pub steps: Vec<Number>,
}

impl Stripe {
    pub fn fill(&self) -> String {
        hex(self.colour)
    }

    pub fn note(&self) -> String {
        self.steps.iter().join(",")
    }
}

impl Look {
    pub fn plain(colour: Colour) -> Self {
        let stripes = vec![Stripe { colour, steps: Vec::new() }];
        Self { stripes, is_round: false, has_two_borders: false, is_bold: false }
    }

    pub fn has_notes(&self) -> bool {
        self.stripes.iter().any(|stripe| !stripe.steps.is_empty())
    }

    pub fn radius(&self) -> f64 {
        if self.is_round { 7.0 } else { 0.0 }
    }

    pub fn stroke(&self) -> f64 {
        if self.is_bold { 2.5 } else { 0.7 }
    }
}
