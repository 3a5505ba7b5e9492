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

/// Positions, each with its children.
type Tier = Vec<(Vec<u64>, Vec<usize>)>;

fn unfold(problem: &Problem, depth: usize) -> Result<Vec<Tier>> {
    let rules = &problem.rules;
    let mut rows: Vec<Tier> = vec![vec![(problem.start.clone(), vec![])]];
    let mut nodes = 1;
    while rows.len() <= depth {
        let last = rows.len() - 1;
        let mut next = Vec::<Vec<u64>>::new();
        for (counts, children) in &mut rows[last] {
            for turn in rules.turns(counts) {
                let child = rules.after(counts, turn);
                children.push(next.iter().position(|known| *known == child).unwrap_or_else(|| {
                    next.push(child);
                    next.len() - 1
                }));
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
        // Putting each node under the middle of its parents untangles the edges.
        let middle = |child: usize| {
            let parents = rows[last]
                .iter()
                .positions(|(_, children)| children.contains(&child))
                .collect_vec();
            1024 * parents.iter().sum::<usize>() / parents.len()
        };

        let order = (0..next.len()).sorted_by_cached_key(|&child| middle(child)).collect_vec();
        for child in rows[last].iter_mut().flat_map(|(_, children)| children) {
            *child = order.iter().take_while(|&old| old != child).count();
        }
        rows.push(order.iter().map(|&old| (next[old].clone(), vec![])).collect());
    }
    Ok(rows)
}

pub fn tree(
    router: &Router,
    problem: &Problem,
    seating: Option<&Seating>,
    depth: usize,
) -> Result<Tree> {
    problem.check()?;
    let rules = &problem.rules;
    let rows = unfold(problem, depth)?;
    let places = rows
        .iter()
        .enumerate()
        .flat_map(|(depth, row)| row.iter().map(move |(counts, _)| (counts.clone(), depth)));
    let mut winners = among::winners(router, problem, seating, places.collect())?.into_iter();
    let seats = seating.cloned().map_or_else(|| Seating::players(2), Ok)?;
    let sides = seats.team_names();
    let mut row = |row: Tier| {
        let node = |((counts, children), winner): ((Vec<u64>, Vec<usize>), Option<u8>)| Node {
            position: problem.position(&counts),
            winner: winner.and_then(|team| sides.iter().position(|side| *side == seats.name(team))),
            terminal: rules.degree(&counts) == 0,
            children: rules
                .turns(&counts)
                .map(|turn| Move::new(rules, turn))
                .zip(children)
                .collect(),
        };
        row.into_iter().zip(winners.by_ref()).map(node).collect_vec()
    };

    let rows = rows.into_iter().map(&mut row).collect_vec();
    let mut line = Vec::from_iter(rows[0][0].winner.map(|_| 0));
    while let (Some(&last), Some(next)) = (line.last(), rows.get(line.len()))
        && let Some(&(_, child)) = rows[line.len() - 1][last]
            .children
            .iter()
            .find(|(_, child)| next[*child].winner == rows[0][0].winner)
    {
        line.push(child);
    }

    let seated = seating.map(|seating| format!(", seats {seating}")).unwrap_or_default();
    let title = format!("{} game, {}, {problem}{seated}", rules.game, rules.variant);
    Ok(Tree { title, sides, rows, line })
}
