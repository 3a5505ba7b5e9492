//! One position with its moves and their winners, and the tree below it.

use crate::subject::{Starts, Subject};
use itertools::Itertools;
use serde::Deserialize;
use serde_json::{Value, json};
use std::cell::RefCell;
use zeckgame::{Error, Figure, Labels, Move, Position, Problem, Result, Seating, Solver, drawing};

/// A page has room for no more. An accelerated game may have billions.
const MAX_MOVES: usize = 1000;
/// A tree ends before its first row with more nodes, and before this many rows.
const MAX_ROW: usize = 9;
const MAX_ROWS: usize = 40;

// A walk seldom leaves the labels that it began with.
thread_local!(static LABELS: RefCell<Option<Labels>> = const { RefCell::new(None) });

#[derive(Deserialize)]
pub struct Place {
    subject: Subject,
    starts: Starts,
    turn: usize,
}

/// The side of each seat, from the one that is to move.
struct Table(Vec<String>);

impl Table {
    fn after(seats: &[String], turns: usize) -> Self {
        Self(seats.iter().cycle().skip(turns % seats.len()).take(seats.len()).cloned().collect())
    }

    /// The same sides under the library's names. It has none for the usual two players.
    fn seating(&self) -> Result<Option<Seating>> {
        let seats_of =
            |side| self.0.iter().positions(|own| own == side).map(|seat| seat + 1).join(",");
        (self.0.len() > 2)
            .then(|| self.0.iter().unique().map(seats_of).join("|").parse())
            .transpose()
    }

    /// Our name for a side, given the library's name for each seat's.
    fn side(&self, theirs: &[String], name: &str) -> Option<String> {
        theirs.iter().position(|own| own == name).map(|seat| self.0[seat].clone())
    }

    /// At the problem's start, and then after each move.
    fn winners(
        &self,
        solver: &Solver,
        problem: &Problem,
        moves: &[Move],
    ) -> Result<Vec<Option<String>>> {
        if let Some(seating) = self.seating()? {
            let theirs = seating.team_of_each_seat();
            let winners = solver.teams_by_move(problem, &seating)?;
            return Ok(winners.into_iter().map(|name| self.side(&theirs, &name?)).collect());
        }

        let start = problem.start();
        let serves = |labels: &Labels| {
            labels.problem().variant() == problem.variant() && labels.contains(&start)
        };
        let kept = LABELS.take().filter(serves);
        let labels = kept.map_or_else(|| solver.labels_covering(problem, false), Ok)?;

        let mut winners = vec![Some(self.0[usize::from(labels.is_losing(&start)?)].clone())];
        for one in moves {
            winners.push(Some(self.0[usize::from(!labels.is_losing(&start.play(one)?)?)].clone()));
        }
        LABELS.set(Some(labels));
        Ok(winners)
    }
}

/// In a list, each piece is a pile.
fn piles(position: &Position) -> Vec<Value> {
    let pile = |term: String, count: u64| json!({ "term": term, "count": count });
    match position.list() {
        Some(list) => list.iter().map(|term| pile(term.to_string(), 1)).collect(),
        None if position.game().is_two_sided() => position
            .indexed_piles()
            .map(|(index, count)| pile(format!("a({index})"), count))
            .collect(),
        None => position.piles().map(|(term, count)| pile(term.to_string(), count)).collect(),
    }
}

impl Place {
    fn seats(&self) -> Result<Vec<String>> {
        let seating = self.subject.seating()?.map_or_else(|| Seating::players(2), Ok)?;
        Ok(seating.team_of_each_seat())
    }

    /// `path` has the index of each move. All who are not on the side of the seat `user` play together.
    pub fn board(&self, solver: &Solver, path: &[usize], user: Option<usize>) -> Result<Value> {
        let mut seats = self.seats()?;
        if let Some(user) = user {
            let missing = || Error::Input(format!("there are only {} seats", seats.len()));
            let own = seats.get(user).cloned().ok_or_else(missing)?;
            for side in seats.iter_mut().filter(|side| **side != own) {
                *side = "solver".into();
            }
        }

        let variant = self.subject.variant;
        let mut position = self.subject.problem(&self.starts)?.start();
        let mut played = Vec::new();
        for &nth in path {
            let one = position.moves(variant).nth(nth);
            let one = one.ok_or_else(|| Error::Input(format!("{position} has no such move")))?;
            played.push(one.equation());
            position = position.play(&one)?;
        }

        let moves = position.moves(variant).take(MAX_MOVES + 1).collect_vec();
        if moves.len() > MAX_MOVES {
            return Err(Error::TooLarge(format!("{position} has over {MAX_MOVES} moves")));
        }
        let table = Table::after(&seats, self.turn + path.len());
        let winners = table.winners(solver, &Problem::starting_at(&position, variant), &moves)?;

        let describe = |(one, winner): (&Move, &Option<String>)| {
            Ok::<_, Error>(json!({
                "name": one.to_string(),
                "equation": one.equation(),
                "takes": piles(&one.takes()),
                "at": one.index_in_list(),
                "result": position.play(one)?.to_string(),
                "winner": winner,
            }))
        };
        let moves: Vec<_> = moves.iter().zip(&winners[1..]).map(describe).try_collect()?;
        Ok(json!({
            "position": position.to_string(),
            "total": position.total(),
            "isList": position.game().is_ordered(),
            "piles": piles(&position),
            "seats": seats,
            "mover": table.0[0],
            "winner": winners[0],
            "moves": moves,
            "played": played,
        }))
    }

    pub fn tree(&self, solver: &Solver) -> Result<Value> {
        let problem = self.subject.problem(&self.starts)?;
        let table = Table::after(&self.seats()?, self.turn);
        let seating = table.seating()?;

        // A tree that is too large to draw is refused before anything is solved.
        let mut trees =
            (0..MAX_ROWS).rev().map(|depth| solver.tree(&problem, seating.as_ref(), depth));
        let drawn = trees.find(|tree| !matches!(tree, Err(Error::TooLarge(_))));
        let tree = drawn.unwrap_or_else(|| solver.tree(&problem, seating.as_ref(), 0))?;

        let shown = tree.rows.iter().take_while(|row| row.len() <= MAX_ROW).collect_vec();
        let node = |node: &zeckgame::Node| {
            json!({
                "position": node.position.to_string(),
                "winner": node.winner.and_then(|side| table.side(&tree.seats, &tree.sides[side])),
                "children": node.children.iter().map(|(_, child)| child).collect_vec(),
            })
        };
        Ok(json!({
            "rows": shown.iter().map(|row| row.iter().map(node).collect_vec()).collect_vec(),
            "isWhole": shown.last().is_some_and(|row| row.iter().all(|node| node.terminal)),
            "svg": drawing::svg(&tree, &Figure::default()),
            "tikz": drawing::tikz(&tree, &Figure::default()),
        }))
    }
}
