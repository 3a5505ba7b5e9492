//! What knows the good moves, for the program's turns and for hints.

use crate::{Labels, Move, Position, Problem, Result, Solver, Value, Variant};

#[derive(Clone, Copy)]
pub enum Adviser<'a> {
    /// For two players.
    Labels(&'a Labels),
    /// Solves each position that it is asked about.
    Teams(&'a Solver, Variant),
}

impl Adviser<'_> {
    pub fn variant(self) -> Variant {
        match self {
            Self::Labels(labels) => labels.problem().variant(),
            Self::Teams(_, variant) => variant,
        }
    }

    /// `sides` has the side of each seat, from the one that is to move.
    pub fn winning_moves(self, position: &Position, sides: &[bool]) -> Result<Vec<Move>> {
        let (solver, variant) = match self {
            Self::Labels(labels) => return labels.winning_moves(position),
            Self::Teams(solver, variant) => (solver, variant),
        };
        let seating: String =
            sides.iter().map(|&side| if side == sides[0] { 'A' } else { 'B' }).collect();
        let winners =
            solver.teams_by_move(&Problem::starting_at(position, variant), &seating.parse()?)?;
        let outcomes = position.moves(variant).zip(&winners[1..]);
        Ok(outcomes
            .filter(|(_, winner)| winner.as_deref() == Some("A"))
            .map(|(one, _)| one)
            .collect())
    }

    /// If it knows how long the game will last.
    pub fn value(self, position: &Position) -> Result<Option<Value>> {
        match self {
            Self::Labels(labels) => labels.value(position),
            Self::Teams(..) => Ok(None),
        }
    }

    pub fn best_move(self, position: &Position, sides: &[bool]) -> Result<Option<Move>> {
        match self {
            Self::Labels(labels) if labels.value(position)?.is_some() => {
                labels.quickest_move(position)
            }
            Self::Labels(labels) => labels.best_move(position),
            Self::Teams(_, variant) => {
                let winning = self.winning_moves(position, sides)?;
                Ok(winning.into_iter().chain(position.moves(variant)).next())
            }
        }
    }
}
