//! For each length, the exact number of games and its probability under random moves.

use super::attempts::{Diary, carry_out};
use crate::{
    engine::{
        baseline::searched::Searched,
        fold::{Direction, Explored, Weighed},
        frontier::{explore, vectorised},
        ordered::Parcels,
        resources::Resources,
    },
    error::Result,
    router::{Route, Run},
};
use num_bigint::BigUint;
use std::fmt;

/// The games of one length.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Length {
    /// The number of turns.
    pub length: u64,
    /// How many different games have it.
    pub games: BigUint,
    /// Its chance when each turn is drawn uniformly from the legal ones.
    pub probability: Probability,
}

/// A probability that cannot underflow: the longest games soon fall below the least `f64`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Probability {
    /// The value is `scaled * TINY^shifts`.
    scaled: f64,
    shifts: i64,
}

const TINY: f64 = 1e-100;

impl Probability {
    const ZERO: Self = Self { scaled: 0.0, shifts: i64::MAX };
    const ONE: Self = Self { scaled: 1.0, shifts: 0 };

    /// The nearest `f64`, which is 0 for the very smallest.
    pub fn to_f64(self) -> f64 {
        self.scaled * TINY.powi(self.shifts.min(4) as i32)
    }

    /// Without a branch, so that many are added at once.
    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        let shifts = self.shifts.min(other.shifts);
        // What lies two shifts below the other is lost in rounding.
        let part = |one: Self| {
            let lower = if one.shifts - shifts == 1 { TINY } else { 0.0 };
            one.scaled * if one.shifts == shifts { 1.0 } else { lower }
        };
        Self { scaled: part(self) + part(other), shifts }
    }

    #[inline(always)]
    fn over(self, count: usize) -> Self {
        let scaled = self.scaled / count as f64;
        let is_tiny = (scaled < TINY) & (scaled > 0.0);
        Self {
            scaled: if is_tiny { scaled / TINY } else { scaled },
            shifts: self.shifts + i64::from(is_tiny),
        }
    }
}

impl fmt::Display for Probability {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = format!("{:.15e}", self.scaled);
        let (digits, exponent) = text.split_once('e').ok_or(fmt::Error)?;
        write!(
            f,
            "{digits}e{}",
            exponent.parse::<i64>().map_err(|_| fmt::Error)? - 100 * self.shifts
        )
    }
}

/// The games from one position, by length from `shortest` on.
struct Games {
    shortest: usize,
    probabilities: Box<[Probability]>,
    /// The lowest digit of the number of games of each length, then the next, and so on. Laid out so, they are
    /// added a vector at a time.
    digits: Box<[u32]>,
}

impl Weighed for Games {
    const GROWS: bool = true;

    fn heap_bytes(&self) -> usize {
        // Each allocation has its overhead.
        size_of_val(&*self.probabilities) + size_of_val(&*self.digits) + 32
    }
}

impl Games {
    fn lengths(&self) -> usize {
        self.probabilities.len()
    }

    #[inline(always)]
    fn before(children: &[&Self]) -> Self {
        let Some(shortest) = children.iter().map(|child| child.shortest).min() else {
            return Self {
                shortest: 0,
                probabilities: [Probability::ONE].into(),
                digits: [1].into(),
            };
        };
        let most =
            |of: fn(&Self) -> usize| children.iter().map(|child| of(child)).fold(0, usize::max);
        let lengths = most(|child| child.shortest + child.lengths()) - shortest;
        let width = most(|child| child.digits.len() / child.lengths());

        let mut probabilities = vec![Probability::ZERO; lengths];
        let mut sums = vec![0u64; (width + 1) * lengths];
        for child in children {
            let offset = child.shortest - shortest;
            for (all, &more) in probabilities[offset..].iter_mut().zip(&child.probabilities) {
                *all = all.plus(more);
            }
            for (sums, digits) in sums.chunks_mut(lengths).zip(child.digits.chunks(child.lengths()))
            {
                for (sum, &digit) in sums[offset..].iter_mut().zip(digits) {
                    *sum = sum.wrapping_add(digit.into());
                }
            }
        }

        for probability in &mut probabilities {
            *probability = probability.over(children.len());
        }
        Self {
            shortest: shortest + 1,
            probabilities: probabilities.into(),
            digits: carried(sums, lengths),
        }
    }

    fn games(&self, nth: usize) -> BigUint {
        BigUint::new(self.digits[nth..].iter().step_by(self.lengths()).copied().collect())
    }
}

/// The digits of so many numbers, from sums of digits whose highest are zeros. No sum passes 2^64, since no position
/// has 2^32 children.
#[inline(always)]
fn carried(mut sums: Vec<u64>, count: usize) -> Box<[u32]> {
    for next in (count..sums.len()).step_by(count) {
        let (lower, higher) = sums[next - count..].split_at_mut(count);
        for (high, low) in higher.iter_mut().zip(lower) {
            *high = high.wrapping_add(*low >> u32::BITS);
        }
    }
    let highest = sums.len() - count;
    if sums[highest..].iter().all(|&digit| digit == 0) {
        sums.truncate(highest);
    }

    let mut digits = vec![0; sums.len()];
    for (digit, sum) in digits.iter_mut().zip(sums) {
        *digit = sum as u32;
    }
    digits.into()
}

fn count(graph: &impl Explored, resources: Resources<'_>) -> Result<Games> {
    let before = |children: &[&Games]| {
        vectorised(
            #[inline(always)]
            || Games::before(children),
        )
    };
    graph.fold(Direction::FromChildren, resources, before, |_, _| ())
}

pub fn lengths(route: Route) -> Result<Vec<Length>> {
    let all = carry_out(route, Diary::default(), |route, _| {
        let problem = &route.problem;
        let resources = route.resources();
        Ok(match route.run() {
            Run::Dense(_) | Run::Frontier(_) => count(&explore(problem, resources)?, resources)?,
            Run::Ordered(_) => count(&Parcels::new(problem), resources)?,
            Run::Reference(_) => count(&Searched::new(problem, resources)?, resources)?,
        })
    })?;

    let lengths = all.probabilities.iter().enumerate().map(|(nth, &probability)| Length {
        length: (all.shortest + nth) as u64,
        games: all.games(nth),
        probability,
    });
    Ok(lengths.filter(|length| length.games != BigUint::ZERO).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn probabilities_survive_below_the_least_float() {
        let mut tiny = Probability::ONE;
        let mut sum = Probability::ZERO;
        for _ in 0..2000 {
            tiny = tiny.over(2);
        }

        for _ in 0..3 {
            sum = sum.plus(tiny);
        }
        // 3 / 2^2000
        let text = sum.to_string();
        assert!(text.starts_with("2.61294294486") && text.ends_with("e-602"), "{text}");
        sum = sum.plus(Probability::ONE);
        assert_eq!((tiny.to_f64(), sum.to_f64()), (0.0, 1.0));
    }
}
