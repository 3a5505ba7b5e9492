//! Several problems of one game.

use super::{Game, Numbers, Position, Problem, Variant};
use crate::error::Result;

/// The usual start for each n of a list, or else one start.
#[derive(Clone, Debug)]
pub struct Problems {
    largest: Problem,
    numbers: Option<Numbers>,
}

impl Problems {
    /// A [`Problem::new`] for each n.
    pub fn new(game: Game, variant: Variant, numbers: Numbers) -> Result<Self> {
        let largest = Problem::new(game.clone(), variant, numbers.largest())?;
        if variant == Variant::Reversed && game.rules().is_some() {
            for n in numbers.iter() {
                Problem::new(game.clone(), variant, n)?;
            }
        }
        Ok(Self { largest, numbers: Some(numbers) })
    }

    /// Just [`Problem::starting_at`].
    pub fn starting_at(start: &Position, variant: Variant) -> Self {
        Self { largest: Problem::starting_at(start, variant), numbers: None }
    }

    /// In the order given.
    pub fn iter(&self) -> impl Iterator<Item = Problem> {
        let Self { largest, .. } = self;
        let usual =
            |n| Problem::new(largest.game(), largest.variant(), n).expect("every n was tried");
        let listed = self.numbers.iter().flat_map(Numbers::iter);
        let other = self.numbers.is_none().then(|| self.largest.clone());
        listed.map(usual).chain(other)
    }

    /// The one with the largest n.
    pub fn largest(&self) -> &Problem {
        &self.largest
    }

    /// The list, unless a start was given in its place.
    pub fn numbers(&self) -> Option<&Numbers> {
        self.numbers.as_ref()
    }

    /// Whether there is just one.
    pub fn is_single(&self) -> bool {
        self.numbers.as_ref().is_none_or(Numbers::is_single)
    }
}

impl From<Problem> for Problems {
    fn from(problem: Problem) -> Self {
        let numbers = problem.has_usual_start().then(|| Numbers::only(problem.n()));
        Self { largest: problem, numbers }
    }
}
