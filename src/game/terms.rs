//! The (c,k) games and their sequences of terms.

use crate::error::{Error, Result, bail};
use serde::{Deserialize, Serialize};
use std::{fmt, str::FromStr};

/// The largest sum that a position may have.
pub const MAX_TOTAL: u64 = 1_000_000_000_000_000_000;

/// The (c,k) game: each term is c times the sum of the k + 1 before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Game {
    c: u32,
    k: u32,
}

impl Game {
    /// The (1,1) game, on 1, 2, 3, 5, 8, …
    pub const FIBONACCI: Self = Self { c: 1, k: 1 };
    /// The (1,2) game, on 1, 2, 4, 7, 13, …
    pub const TRIBONACCI: Self = Self { c: 1, k: 2 };

    /// The (c,k) game. Both numbers must be at least 1.
    pub fn new(c: u32, k: u32) -> Result<Self> {
        if c == 0 || k == 0 {
            bail!(Input, "c and k must both be at least 1");
        }
        Ok(Self { c, k })
    }

    /// The coefficient of the recurrence.
    pub fn c(self) -> u32 {
        self.c
    }

    /// One less than the order of the recurrence.
    pub fn k(self) -> u32 {
        self.k
    }

    /// The terms S1, S2, … for as long as they fit in a `u64`.
    pub fn terms(self) -> impl Iterator<Item = u64> {
        let order = (self.k as usize).saturating_add(1);
        let mut earlier: Vec<u64> = Vec::new();
        std::iter::from_fn(move || {
            let sum: u128 = earlier.iter().rev().take(order).map(|&term| u128::from(term)).sum();
            let term = u128::from(self.c) * sum + u128::from(earlier.len() < order);
            earlier.push(term.try_into().ok()?);
            earlier.last().copied()
        })
    }
}

impl FromStr for Game {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim().to_ascii_lowercase();
        let pair = text.trim_start_matches('(').trim_end_matches(')').split_once(',');
        match (text.as_str(), pair.map(|(c, k)| (c.trim().parse(), k.trim().parse()))) {
            ("fibonacci", _) => Ok(Self::FIBONACCI),
            ("tribonacci", _) => Ok(Self::TRIBONACCI),
            (_, Some((Ok(c), Ok(k)))) => Self::new(c, k),
            _ => bail!(
                Input,
                "expected fibonacci, tribonacci or C,K such as 2,1 (each from 1 to {})",
                u32::MAX
            ),
        }
    }
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::FIBONACCI => f.write_str("Fibonacci"),
            Self::TRIBONACCI => f.write_str("Tribonacci"),
            Self { c, k } => write!(f, "({c},{k})"),
        }
    }
}

/// How the moves are used.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Variant {
    /// From n ones to the Zeckendorf decomposition, one move a turn
    #[default]
    Standard,
    /// Every move runs backwards, from the decomposition to n ones
    Reversed,
    /// A turn plays one move any number of times in a row
    Accelerated,
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Standard => "standard",
            Self::Reversed => "reversed",
            Self::Accelerated => "accelerated",
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sequences_start_as_in_the_papers() {
        let first = |game: &str| game.parse::<Game>().unwrap().terms().take(5).collect::<Vec<_>>();
        assert_eq!(first("fibonacci"), [1, 2, 3, 5, 8]);
        assert_eq!(first("Tribonacci"), [1, 2, 4, 7, 13]);
        assert_eq!(first("2,1"), [1, 3, 8, 22, 60]);
        assert_eq!(first("1,1000000"), [1, 2, 4, 8, 16]);
        assert_eq!(first("4294967295,1"), [1, 1 << 32, u64::MAX]);
    }
}
