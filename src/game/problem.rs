//! A game, a variant and a start: everything that decides who wins.

use super::{Game, MAX_TOTAL, Position, Rules, Variant, count};
use crate::error::{Result, bail};
use serde::{Deserialize, Serialize};
use std::fmt;

/// One of two players.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Player {
    /// Whoever moves first.
    One,
    /// Whoever moves second, and wins if there is no move at all.
    Two,
}

impl Player {
    /// The winner, given whether the start is lost for the player to move.
    pub(crate) fn winning(start_is_losing: bool) -> Self {
        if start_is_losing { Self::Two } else { Self::One }
    }

    /// 1 or 2.
    pub fn number(self) -> u64 {
        self as u64 + 1
    }
}

/// A game to be solved, with its variant and its start.
#[derive(Clone, Debug)]
pub struct Problem {
    pub(crate) rules: Rules,
    /// A count for each of the rules' terms.
    pub(crate) start: Vec<u64>,
}

impl Problem {
    /// Play from n ones or, in the reversed variant, from the Zeckendorf decomposition of n.
    pub fn new(game: Game, variant: Variant, n: u64) -> Result<Self> {
        if !(1..=MAX_TOTAL).contains(&n) {
            bail!(Input, "n must be from 1 to 10^18");
        }
        let rules = Rules::new(game, variant, n);
        Ok(Self { start: usual_start(&rules), rules })
    }

    /// Play from any position.
    pub fn starting_at(start: &Position, variant: Variant) -> Self {
        let (rules, start) = start.under(variant);
        Self { rules, start }
    }

    /// The game.
    pub fn game(&self) -> Game {
        self.rules.game
    }

    /// How its moves are used.
    pub fn variant(&self) -> Variant {
        self.rules.variant
    }

    /// The sum of every position.
    pub fn n(&self) -> u64 {
        self.rules.n
    }

    /// Where play begins.
    pub fn start(&self) -> Position {
        self.position(&self.start)
    }

    /// A quick lower bound on the positions that play reaches. From the usual start it is exact,
    /// unless n is huge.
    pub fn positions_at_least(&self) -> f64 {
        if self.has_usual_start() { count::positions_at_least(&self.rules) } else { 1.0 }
    }

    /// About the largest n, up to this problem's, that has no more than so many positions.
    pub fn largest_n_within(&self, positions: f64) -> Option<u64> {
        count::largest_n(&self.rules, |rules| count::positions_at_least(rules) <= positions)
    }

    /// A count for each of the rules' terms. Fails for a position of another game or total.
    pub(crate) fn counts_of(&self, position: &Position) -> Result<Vec<u64>> {
        if (position.game(), position.total()) != (self.game(), self.n()) {
            let (game, n) = (self.game(), self.n());
            bail!(Input, "{position} is not a position of the {game} game with total {n}");
        }
        let mut counts = position.counts().to_vec();
        counts.resize(self.start.len(), 0);
        Ok(counts)
    }

    pub(crate) fn position(&self, counts: &[u64]) -> Position {
        Position::new(self.rules.game, counts)
    }

    /// Whether play begins where [`Problem::new`] puts it, and so reaches every position of n.
    pub(crate) fn has_usual_start(&self) -> bool {
        self.start == usual_start(&self.rules)
    }
}

fn usual_start(rules: &Rules) -> Vec<u64> {
    if rules.is_reversed() { rules.decomposition() } else { rules.ones() }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.has_usual_start() {
            write!(f, "n = {}", self.n())
        } else {
            write!(f, "the start {}", self.start())
        }
    }
}
