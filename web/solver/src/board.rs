//! One position with its moves and their winners.

use crate::sides::Sides;
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use std::cell::RefCell;
use tsify::Tsify;
use zeckgame::{
    Error, Labels, Move, Position, Problem, Question, Result, Seating, Solver, request::Words,
};

/// A page has room for no more. An accelerated game may have billions.
const MAX_MOVES: usize = 1000;

// A walk seldom leaves the labels that it began with.
thread_local!(static LABELS: RefCell<Option<Labels>> = const { RefCell::new(None) });

#[derive(Deserialize, Tsify)]
pub struct Standpoint {
    pub words: Words,
    /// How many turns came before its start.
    pub turn: usize,
}

/// A winner is a player or a team, such as "1" or "A". There is none where no side can force a win.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Board {
    position: String,
    total: u64,
    is_list: bool,
    piles: Vec<ShownPile>,
    /// The side of each seat, the seat that the user has, and the side that is to move.
    seats: Vec<String>,
    user: Option<usize>,
    mover: String,
    winner: Option<String>,
    moves: Vec<ShownMove>,
    /// The equations of the moves that led here.
    played: Vec<String>,
}

#[derive(Serialize, Tsify)]
struct ShownPile {
    term: String,
    count: u64,
}

#[derive(Serialize, Tsify)]
struct ShownMove {
    name: String,
    equation: String,
    takes: Vec<ShownPile>,
    /// In a list, the index of the first piece that it takes.
    at: Option<usize>,
    result: String,
    winner: Option<String>,
}

/// Who sits at the table.
#[derive(Clone, Copy, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum User {
    /// In this seat, from 0.
    At(usize),
    /// In the first seat from which the game can be won.
    Winning,
}

/// At the problem's start, and then after each move.
fn winners(
    sides: &Sides,
    solver: &Solver,
    problem: &Problem,
    moves: &[Move],
) -> Result<Vec<Option<String>>> {
    let by_sweep = |seating: Seating| {
        let theirs = seating.team_of_each_seat();
        let winners = solver.teams_by_move(problem, &seating)?;
        Ok(winners.into_iter().map(|name| sides.side(&theirs, &name?)).collect())
    };
    if let Some(seating) = sides.seating()? {
        return by_sweep(seating);
    }

    let start = problem.start();
    let serves = |labels: &Labels| {
        labels.problem().variant() == problem.variant() && labels.contains(&start)
    };
    let kept = LABELS.take().filter(serves);
    if kept.is_none() && fits_only_in_a_sweep(solver, problem) {
        return by_sweep(Seating::players(2)?);
    }
    let labels = kept.map_or_else(|| solver.labels_covering(problem, false), Ok)?;

    let mut winners = vec![Some(sides.0[usize::from(labels.is_losing(&start)?)].clone())];
    for one in moves {
        winners.push(Some(sides.0[usize::from(!labels.is_losing(&start.play(one)?)?)].clone()));
    }
    LABELS.set(Some(labels));
    Ok(winners)
}

/// Whether a problem's total can be solved, but its labels cannot be kept for the next step.
fn fits_only_in_a_sweep(solver: &Solver, problem: &Problem) -> bool {
    Problem::new(problem.game(), problem.variant(), problem.n()).is_ok_and(|usual| {
        let fits = |question| solver.check(&usual, &question).is_ok();
        !fits(Question::Labels) && fits(Question::Winner)
    })
}

/// In a list, each piece is a pile.
fn piles(position: &Position) -> Vec<ShownPile> {
    let pile = |term: String, count: u64| ShownPile { term, count };
    match position.list() {
        Some(list) => list.iter().map(|term| pile(term.to_string(), 1)).collect(),
        None if position.game().is_two_sided() => position
            .indexed_piles()
            .map(|(index, count)| pile(format!("a({index})"), count))
            .collect(),
        None => position.piles().map(|(term, count)| pile(term.to_string(), count)).collect(),
    }
}

impl User {
    fn seat(self, seats: &[String], solver: &Solver, problem: &Problem) -> Result<usize> {
        match self {
            Self::At(seat) if seat < seats.len() => Ok(seat),
            Self::At(_) => Err(Error::Input(format!("there are only {} seats", seats.len()))),
            Self::Winning => {
                let winner = winners(&Sides::after(seats, 0), solver, problem, &[])?.remove(0);
                Ok(seats.iter().position(|side| Some(side) == winner.as_ref()).unwrap_or(0))
            }
        }
    }
}

impl Standpoint {
    /// `path` has the index of each move. All who are not on the user's side play together.
    pub fn board(&self, solver: &Solver, path: &[usize], user: Option<User>) -> Result<Board> {
        let subject = self.words.read_single()?;
        let problem = subject.problem("a game")?;
        let seating =
            subject.seating("a game")?.cloned().map_or_else(|| Seating::players(2), Ok)?;
        let mut seats = seating.team_of_each_seat();
        let user = user.map(|user| user.seat(&seats, solver, &problem)).transpose()?;
        if let Some(own) = user.map(|seat| seats[seat].clone()) {
            for side in seats.iter_mut().filter(|side| **side != own) {
                *side = "solver".into();
            }
        }

        let variant = subject.variant;
        let mut position = problem.start();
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
        let sides = Sides::after(&seats, self.turn + path.len());
        let mut winners =
            winners(&sides, solver, &Problem::starting_at(&position, variant), &moves)?;

        let describe = |(one, winner): (&Move, Option<String>)| {
            Ok::<_, Error>(ShownMove {
                name: one.to_string(),
                equation: one.equation(),
                takes: piles(&one.takes()),
                at: one.index_in_list(),
                result: position.play(one)?.to_string(),
                winner,
            })
        };
        Ok(Board {
            winner: winners.remove(0),
            moves: moves.iter().zip(winners).map(describe).try_collect()?,
            position: position.to_string(),
            total: position.total(),
            is_list: position.game().is_ordered(),
            piles: piles(&position),
            mover: sides.0[0].clone(),
            seats,
            user,
            played,
        })
    }
}
