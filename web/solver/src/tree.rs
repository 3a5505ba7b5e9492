//! The tree below a position.

use crate::{board::Standpoint, proofs::Drawing, sides::Sides};
use itertools::Itertools;
use serde::Serialize;
use tsify::Tsify;
use zeckgame::{Error, Node, Result, Seating, Solver, drawing::Sketch};

/// A tree ends before its first row with more nodes, and before this many rows.
const MAX_ROW: usize = 9;
const MAX_ROWS: usize = 40;

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ShownTree {
    rows: Vec<Vec<ShownNode>>,
    /// The side to move in each row, and so on round the table.
    movers: Vec<String>,
    is_whole: bool,
    /// It may have more rows.
    drawing: Drawing,
}

#[derive(Serialize, Tsify)]
struct ShownNode {
    position: String,
    winner: Option<String>,
    children: Vec<usize>,
}

impl ShownTree {
    pub fn below(at: &Standpoint, solver: &Solver) -> Result<Self> {
        let subject = at.words.read_single()?;
        let problem = subject.problem("a tree")?;
        let named = subject.seating("a tree")?.cloned().map_or_else(|| Seating::players(2), Ok)?;
        let sides = Sides::after(&named.team_of_each_seat(), at.turn);
        let seating = sides.seating()?;

        // A tree that is too large to draw is refused before anything is solved.
        let mut trees =
            (0..MAX_ROWS).rev().map(|depth| solver.tree(&problem, seating.as_ref(), depth));
        let drawn = trees.find(|tree| !matches!(tree, Err(Error::TooLarge(_))));
        let mut tree = drawn.unwrap_or_else(|| solver.tree(&problem, seating.as_ref(), 0))?;

        // The screen and the drawing are both made of the tree under the page's names.
        let names = named.team_names();
        for node in tree.rows.iter_mut().flatten() {
            let side = node.winner.and_then(|side| sides.side(&tree.seats, &tree.sides[side]));
            node.winner = names.iter().position(|name| Some(name) == side.as_ref());
        }
        let seated = subject.seatings.as_ref().map(|_| format!(", seats {named}"));
        tree.title = format!("{}, {problem}{}", subject.game_title(), seated.unwrap_or_default());
        (tree.sides, tree.seats) = (names, sides.0);

        let node = |node: &Node| ShownNode {
            position: node.position.to_string(),
            winner: node.winner.map(|side| tree.sides[side].clone()),
            children: node.children.iter().map(|&(_, child)| child).collect(),
        };
        let shown = tree.rows.iter().take_while(|row| row.len() <= MAX_ROW).collect_vec();
        Ok(Self {
            rows: shown.iter().map(|row| row.iter().map(node).collect()).collect(),
            movers: tree.seats.clone(),
            is_whole: shown.last().is_some_and(|row| row.iter().all(|node| node.terminal)),
            drawing: Drawing::of(&Sketch::of_tree(&tree)),
        })
    }
}
