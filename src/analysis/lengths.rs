//! For each length, the exact number of games and its probability under random moves.

use super::attempts::{Diary, carry_out};
use crate::{
    engine::frontier::{Direction, Weighed, explore},
    error::Result,
    router::Route,
};
use num_bigint::BigUint;
use std::{cmp::Ordering, fmt};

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
    shifts: i32,
}

const TINY: f64 = 1e-100;

impl Probability {
    const ZERO: Self = Self { scaled: 0.0, shifts: i32::MAX };
    const ONE: Self = Self { scaled: 1.0, shifts: 0 };

    /// The nearest `f64`, which is 0 for the very smallest.
    pub fn to_f64(self) -> f64 {
        self.at(0)
    }

    fn at(self, shifts: i32) -> f64 {
        self.scaled * TINY.powi((self.shifts - shifts).min(4))
    }

    fn add(&mut self, other: Self) {
        match self.shifts.cmp(&other.shifts) {
            Ordering::Equal => self.scaled += other.scaled,
            Ordering::Less => self.scaled += other.at(self.shifts),
            Ordering::Greater => {
                *self = Self { scaled: other.scaled + self.at(other.shifts), ..other }
            }
        }
    }

    fn divide(&mut self, by: usize) {
        self.scaled /= by as f64;
        if self.scaled < TINY && self.scaled > 0.0 {
            *self = Self { scaled: self.scaled / TINY, shifts: self.shifts + 1 };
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
            exponent.parse::<i64>().map_err(|_| fmt::Error)? - 100 * i64::from(self.shifts)
        )
    }
}

/// The games from one position, by length from `shortest` on.
struct Games {
    shortest: usize,
    by_length: Vec<(BigUint, Probability)>,
}

impl Weighed for Games {
    const GROWS: bool = true;

    fn heap_bytes(&self) -> usize {
        // Digits grow by doubling, and each allocation has its overhead.
        let digits = self.by_length.iter().map(|(games, _)| games.bits() as usize / 6 + 32);
        size_of_val(&self.by_length[..]) + digits.sum::<usize>()
    }
}

impl Games {
    fn before(children: &[&Self]) -> Self {
        let Some(shortest) = children.iter().map(|child| child.shortest).min() else {
            return Self { shortest: 0, by_length: vec![(1u8.into(), Probability::ONE)] };
        };

        let end =
            children.iter().map(|child| child.shortest + child.by_length.len()).fold(0, usize::max);
        let mut by_length = vec![(BigUint::ZERO, Probability::ZERO); end - shortest];
        for child in children {
            for (all, (games, probability)) in
                by_length[child.shortest - shortest..].iter_mut().zip(&child.by_length)
            {
                all.0 += games;
                all.1.add(*probability);
            }
        }

        for (_, probability) in &mut by_length {
            probability.divide(children.len());
        }
        Self { shortest: shortest + 1, by_length }
    }
}

pub fn lengths(route: Route) -> Result<Vec<Length>> {
    let Games { shortest, by_length } = carry_out(route, Diary::default(), |route, _| {
        let graph = explore(&route.problem, route.resources())?;
        Ok(graph.fold(Direction::FromChildren, route.resources(), Games::before, |_, _| ())?)
    })?;

    let lengths =
        (shortest as u64..).zip(by_length).filter(|(_, (games, _))| *games != BigUint::ZERO);
    Ok(lengths
        .map(|(length, (games, probability))| Length { length, games, probability })
        .collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn probabilities_survive_below_the_least_float() {
        let mut tiny = Probability::ONE;
        let mut sum = Probability::ZERO;
        for _ in 0..2000 {
            tiny.divide(2);
        }

        for _ in 0..3 {
            sum.add(tiny);
        }
        // 3 / 2^2000
        let text = sum.to_string();
        assert!(text.starts_with("2.61294294486") && text.ends_with("e-602"), "{text}");
        sum.add(Probability::ONE);
        assert_eq!((tiny.to_f64(), sum.to_f64()), (0.0, 1.0));
    }
}
