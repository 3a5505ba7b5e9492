//! The first layers of a game with their moves, small enough to draw.

use super::{
    among,
    unfolding::{Bud, MAX_ROW, TooLarge, unfold},
};
use crate::{
    error::Result,
    game::{Move, Position, Problem, Seating},
    router::Router,
};
use itertools::Itertools;

/// A position at one depth.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Node {
    /// The pieces.
    pub position: Position,
    /// Who wins from here at this depth, as an index into [`Tree::sides`]. Of three teams, none may.
    pub winner: Option<usize>,
    /// Whether it has no move.
    pub terminal: bool,
    /// Each move, with the index in the next row that it leads to.
    pub children: Vec<(Move, usize)>,
}

/// The first layers of a game, with their moves. [`drawing`](crate::drawing) makes pictures of it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tree {
    /// The game and its start.
    pub title: String,
    /// The players or teams: `1` and `2`, or `A`, `B`, …
    pub sides: Vec<String>,
    /// The side of each seat. The first moves in row 0, the second in row 1, and so on round the table.
    pub seats: Vec<String>,
    /// By depth. A position is in every row that some game reaches it in.
    pub rows: Vec<Vec<Node>>,
    /// A node of each row, as far as one game goes in which the winner never slips.
    pub line: Vec<usize>,
}

pub fn tree(
    router: &Router,
    problem: &Problem,
    seating: Option<&Seating>,
    depth: usize,
) -> Result<Tree> {
    problem.check()?;
    let rules = &problem.rules;
    // No row of a drawing has room for more children than this, and an accelerated game may have billions.
    let children = |counts: &Vec<u64>| {
        let turns = rules.turns(counts).take(rules.moves.len() * (MAX_ROW + 1));
        turns.map(|turn| rules.after(counts, turn)).collect_vec().into_iter()
    };
    let buds = unfold(problem.start.clone(), depth, children).map_err(TooLarge::with_advice)?;

    let mut places = Vec::new();
    for (depth, row) in buds.iter().enumerate() {
        places.extend(row.iter().map(|bud| (bud.at.clone(), depth)));
    }
    let mut teams = among::winners(router, problem, seating, places)?.into_iter();

    let seats = seating.cloned().unwrap_or_else(Seating::two_players);
    let sides = seats.team_names();
    let node = |(Bud { at: counts, children }, team): (Bud<Vec<u64>>, Option<u8>)| {
        let moves = rules.turns(&counts).map(|turn| Move::new(rules, turn));
        Node {
            position: problem.position(&counts),
            winner: team.and_then(|team| sides.iter().position(|side| *side == seats.name(team))),
            terminal: rules.degree(&counts) == 0,
            children: moves.zip(children).collect(),
        }
    };
    let judged = |row: Vec<Bud<_>>| row.into_iter().zip(teams.by_ref()).map(node).collect_vec();
    let rows = buds.into_iter().map(judged).collect_vec();

    let seated = seating.map(|seating| format!(", seats {seating}")).unwrap_or_default();
    let title = format!("{} game, {}, {problem}{seated}", rules.game, rules.variant);
    Ok(Tree { title, sides, seats: seats.team_of_each_seat(), line: winning_line(&rows), rows })
}

fn winning_line(rows: &[Vec<Node>]) -> Vec<usize> {
    let winner = rows[0][0].winner;
    if winner.is_none() {
        return Vec::new();
    }

    let mut line = vec![0];
    for (depth, (row, next)) in rows.iter().tuple_windows().enumerate() {
        let mut children = row[line[depth]].children.iter().map(|&(_, child)| child);
        let Some(child) = children.find(|&child| next[child].winner == winner) else { break };
        line.push(child);
    }
    line
}
