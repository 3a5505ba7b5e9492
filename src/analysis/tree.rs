//! The first layers of a game with their moves, small enough to draw.

use super::among;
use crate::{
    error::{Result, bail},
    game::{Move, Position, Problem, Seating},
    router::Router,
};
use itertools::Itertools;

const MAX_NODES: usize = 1000;
const MAX_ROW: usize = 60;
const MAX_ROWS: usize = 200;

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
    /// By depth. A position is in every row that some game reaches it in.
    pub rows: Vec<Vec<Node>>,
    /// A node of each row, as far as one game goes in which the winner never slips.
    pub line: Vec<usize>,
}

/// A node that is yet to be judged.
struct Bud {
    counts: Vec<u64>,
    /// For each turn, an index into the next row.
    children: Vec<usize>,
}

impl Bud {
    fn new(counts: Vec<u64>) -> Self {
        Self { counts, children: Vec::new() }
    }
}

fn unfold(problem: &Problem, depth: usize) -> Result<Vec<Vec<Bud>>> {
    let rules = &problem.rules;
    let mut rows = vec![vec![Bud::new(problem.start.clone())]];
    let mut nodes = 1;
    for last in 0..depth {
        let mut next = Vec::<Vec<u64>>::new();
        for Bud { counts, children } in &mut rows[last] {
            for turn in rules.turns(counts) {
                let child = rules.after(counts, turn);
                let known = next.iter().position(|known| *known == child);
                children.push(known.unwrap_or(next.len()));
                if known.is_none() {
                    next.push(child);
                }

                if next.len() > MAX_ROW || nodes + next.len() > MAX_NODES || last + 1 == MAX_ROWS {
                    bail!(
                        TooLarge,
                        "this drawing would be too large to read (over {MAX_NODES} nodes, {MAX_ROW} in a row or \
                         {MAX_ROWS} rows); draw its first rows with `depth = {last}` or less"
                    );
                }
            }
        }
        if next.is_empty() {
            break;
        }

        nodes += next.len();
        let next = untangle(&mut rows[last], &next);
        rows.push(next);
    }
    Ok(rows)
}

/// Puts each node of the next row under the middle of its parents.
fn untangle(parents: &mut [Bud], next: &[Vec<u64>]) -> Vec<Bud> {
    let middle = |child: usize| {
        let own = parents.iter().positions(|parent| parent.children.contains(&child)).collect_vec();
        1024 * own.iter().sum::<usize>() / own.len()
    };
    let order = (0..next.len()).sorted_by_cached_key(|&child| middle(child)).collect_vec();

    for child in parents.iter_mut().flat_map(|parent| &mut parent.children) {
        *child = order.iter().take_while(|&old| old != child).count();
    }
    order.iter().map(|&old| Bud::new(next[old].clone())).collect()
}

pub fn tree(
    router: &Router,
    problem: &Problem,
    seating: Option<&Seating>,
    depth: usize,
) -> Result<Tree> {
    problem.check()?;
    let rules = &problem.rules;
    let buds = unfold(problem, depth)?;

    let mut places = Vec::new();
    for (depth, row) in buds.iter().enumerate() {
        places.extend(row.iter().map(|bud| (bud.counts.clone(), depth)));
    }
    let mut teams = among::winners(router, problem, seating, places)?.into_iter();

    let seats = seating.cloned().map_or_else(|| Seating::players(2), Ok)?;
    let sides = seats.team_names();
    let node = |(Bud { counts, children }, team): (Bud, Option<u8>)| {
        let moves = rules.turns(&counts).map(|turn| Move::new(rules, turn));
        Node {
            position: problem.position(&counts),
            winner: team.and_then(|team| sides.iter().position(|side| *side == seats.name(team))),
            terminal: rules.degree(&counts) == 0,
            children: moves.zip(children).collect(),
        }
    };
    let judged = |row: Vec<Bud>| row.into_iter().zip(teams.by_ref()).map(node).collect_vec();
    let rows = buds.into_iter().map(judged).collect_vec();

    let seated = seating.map(|seating| format!(", seats {seating}")).unwrap_or_default();
    let title = format!("{} game, {}, {problem}{seated}", rules.game, rules.variant);
    Ok(Tree { title, sides, line: winning_line(&rows), rows })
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
