//! A position: a count of each term.

use super::{Game, notation};
use crate::error::Result;
use itertools::Itertools;
use std::fmt;

/// A multiset of terms of one game. Displays as in the papers: `1^3+2^2+5`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    game: Game,
    /// Ends with the largest term present.
    counts: Vec<u64>,
}

impl Position {
    pub(crate) fn new(game: Game, counts: &[u64]) -> Self {
        let used = counts.iter().rposition(|&count| count > 0).map_or(0, |last| last + 1);
        Self { game, counts: counts[..used].to_vec() }
    }

    /// Reads a position such as `1^3+2^2+5`, `3F1+2F2+F4`, `1 1 1 2 2 5` or `{1^3 ∧ 2^2 ∧ 5}`.
    pub fn parse(game: Game, text: &str) -> Result<Self> {
        Ok(Self::new(game, &notation::parse(game, text)?))
    }

    /// The game whose terms these are.
    pub fn game(&self) -> Game {
        self.game
    }

    /// How many copies of S1, S2, … there are, up to the largest term present.
    pub fn counts(&self) -> &[u64] {
        &self.counts
    }

    /// The sum of all pieces, which no move changes.
    pub fn total(&self) -> u64 {
        self.piles().map(|(term, count)| term * count).sum()
    }

    /// Each term that is present, with its count.
    pub(crate) fn piles(&self) -> impl Iterator<Item = (u64, u64)> {
        self.game.terms().zip(self.counts.iter().copied()).filter(|&(_, count)| count > 0)
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let write = |(term, count): (u64, u64)| match count {
            1 => term.to_string(),
            _ => format!("{term}^{count}"),
        };
        f.pad(&self.piles().map(write).join("+"))
    }
}
