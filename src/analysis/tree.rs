//! The first layers of a game with their moves, small enough to draw.

use super::labels::losing_among;
use crate::{
    error::{Result, bail},
    game::{Player, Position, Problem},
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
    /// Who wins from here at this depth. Player 1 moves at the even depths.
    pub winner: Player,
    /// Whether it has no move.
    pub terminal: bool,
    /// Indices into the next row.
    pub children: Vec<usize>,
}

/// The first layers of a game, with their moves. [`drawing`](crate::drawing) makes pictures of it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tree {
    /// The game and its start.
    pub title: String,
    /// By depth. A position is in every row that some game reaches it in.
    pub rows: Vec<Vec<Node>>,
    /// A node of each row, as far as one game goes in which the winner never slips.
    pub line: Vec<usize>,
}

/// Positions, each with its children.
type Row = Vec<(Vec<u64>, Vec<usize>)>;

fn unfold(problem: &Problem, depth: usize) -> Result<Vec<Row>> {
    let (rules, mut rows, mut nodes): (_, Vec<Row>, _) =
        (&problem.rules, vec![vec![(problem.start.clone(), vec![])]], 1);
    while rows.len() <= depth {
        let (last, mut next) = (rows.len() - 1, Vec::<Vec<u64>>::new());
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

pub fn tree(router: &Router, problem: &Problem, depth: usize) -> Result<Tree> {
    problem.check()?;
    let (rules, rows) = (&problem.rules, unfold(problem, depth)?);
    let positions = rows.iter().flatten().map(|(counts, _)| counts.clone()).collect_vec();
    let mut losing = losing_among(router, problem, &positions)?.into_iter();
    let mut row = |(depth, row): (usize, Row)| {
        let node = |((counts, children), losing): ((Vec<u64>, _), bool)| Node {
            position: problem.position(&counts),
            winner: Player::winning(losing == (depth % 2 == 0)),
            terminal: rules.degree(&counts) == 0,
            children,
        };
        row.into_iter().zip(losing.by_ref()).map(node).collect_vec()
    };
    let rows = rows.into_iter().enumerate().map(&mut row).collect_vec();
    let mut line = vec![0];
    for (row, next) in rows.iter().tuple_windows() {
        let children = &row[line[line.len() - 1]].children;
        let Some(&child) = children.iter().find(|&&child| next[child].winner == rows[0][0].winner)
        else {
            break;
        };
        line.push(child);
    }
    let title = format!("{} game, {}, from {}", rules.game, rules.variant, problem.start());
    Ok(Tree { title, rows, line })
}
