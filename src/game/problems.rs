//! Several problems of one game.

use super::{Game, Numbers, Position, Problem, Variant};
use crate::error::{Error, Result, bail};
use itertools::{Either, Itertools};
use std::sync::Arc;

/// Every start of a family is read before the first is solved, and so is every reversed start from rules.
const MAX_FAMILY: usize = 100_000;

/// The usual start for each n of a list, or a start that depends on n, or else one start.
#[derive(Clone, Debug)]
pub struct Problems {
    largest: Problem,
    starts: Starts,
}

#[derive(Clone, Debug)]
enum Starts {
    Usual(Numbers),
    Family { numbers: Numbers, text: String, members: Arc<[(u64, Position)]> },
    Single,
}

impl Problems {
    /// A [`Problem::new`] for each n.
    pub fn new(game: Game, variant: Variant, numbers: Numbers) -> Result<Self> {
        let largest = Problem::new(game.clone(), variant, numbers.largest())?;
        if variant == Variant::Reversed && game.rules().is_some() {
            if numbers.iter().nth(MAX_FAMILY).is_some() {
                bail!(
                    TooLarge,
                    "a list may have up to {MAX_FAMILY} n where rules from a file are reversed"
                );
            }
            for n in numbers.iter() {
                Problem::new(game.clone(), variant, n)?;
            }
        }
        Ok(Self { largest, starts: Starts::Usual(numbers) })
    }

    /// Just [`Problem::starting_at`].
    pub fn starting_at(start: &Position, variant: Variant) -> Self {
        Self { largest: Problem::starting_at(start, variant), starts: Starts::Single }
    }

    /// For each n a start whose multiplicities are linear in it. That n is its [parameter](Problem::parameter).
    ///
    /// ```
    /// use zeckgame::{Game, Problems, Variant};
    ///
    /// let family = Problems::family(Game::FIBONACCI, Variant::Standard, "1..3".parse()?, "1^n+2^(2n-1)")?;
    /// assert_eq!(family.largest().start().to_string(), "1^3+2^5");
    /// # Ok::<(), zeckgame::Error>(())
    /// ```
    pub fn family(game: Game, variant: Variant, numbers: Numbers, start: &str) -> Result<Self> {
        if Position::parse(game.clone(), start).is_ok() {
            bail!(
                Input,
                "the start {start} does not depend on n; leave out n, or write a start such as 1^n+2^3"
            );
        }
        if numbers.iter().nth(MAX_FAMILY).is_some() {
            bail!(TooLarge, "a family may have up to {MAX_FAMILY} starts");
        }

        let member = |n| match Position::parse_at(game.clone(), start, Some(n)) {
            Ok(position) => Ok((n, position)),
            Err(fault) => Err(Error::Input(format!("at n = {n}: {fault}"))),
        };
        let members: Arc<[_]> = numbers.iter().map(member).try_collect()?;
        let (n, largest) =
            members.iter().max_by_key(|(_, start)| start.total()).expect("a list has an n");
        Ok(Self {
            largest: Problem::starting_at(largest, variant).with_parameter(*n),
            starts: Starts::Family { numbers, text: start.split_whitespace().join(" "), members },
        })
    }

    /// In the order given.
    pub fn iter(&self) -> impl Iterator<Item = Problem> {
        let variant = self.largest.variant();
        let usual =
            move |n| Problem::new(self.largest.game(), variant, n).expect("every n was tried");
        let member = move |(n, start): &(u64, Position)| {
            Problem::starting_at(start, variant).with_parameter(*n)
        };
        match &self.starts {
            Starts::Usual(numbers) => Either::Left(numbers.iter().map(usual)),
            Starts::Family { members, .. } => {
                Either::Right(Either::Left(members.iter().map(member)))
            }
            Starts::Single => Either::Right(Either::Right([self.largest.clone()].into_iter())),
        }
    }

    /// The total of each, which is quicker to find than the problem.
    pub(crate) fn totals(&self) -> impl Iterator<Item = u64> {
        match &self.starts {
            Starts::Usual(numbers) => Either::Left(numbers.iter()),
            Starts::Family { .. } | Starts::Single => {
                Either::Right(self.iter().map(|problem| problem.n()))
            }
        }
    }

    /// The one with the largest total.
    pub fn largest(&self) -> &Problem {
        &self.largest
    }

    /// The list, unless a start was given in its place.
    pub fn numbers(&self) -> Option<&Numbers> {
        match &self.starts {
            Starts::Usual(numbers) | Starts::Family { numbers, .. } => Some(numbers),
            Starts::Single => None,
        }
    }

    /// The start of a [family](Self::family), as it was written.
    pub fn family_start(&self) -> Option<&str> {
        match &self.starts {
            Starts::Family { text, .. } => Some(text),
            Starts::Usual(_) | Starts::Single => None,
        }
    }

    /// Whether there is just one.
    pub fn is_single(&self) -> bool {
        self.numbers().is_none_or(Numbers::is_single)
    }
}

impl From<Problem> for Problems {
    fn from(problem: Problem) -> Self {
        let starts = match problem.has_usual_start() {
            true => Starts::Usual(Numbers::only(problem.n())),
            false => Starts::Single,
        };
        Self { largest: problem, starts }
    }
}
