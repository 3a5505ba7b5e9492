//! A 64-bit digest of a set of positions that does not depend on the order of visiting them.
//!
//! A position contributes `prefix factor * word factor * 2^bit`, and contributions add modulo
//! 2^64. The 32 positions of one word of labels share both factors, so one multiplication covers
//! them all. The factors are odd, so a wrong word always changes the sum.
//!
//! Fingerprints get published: this definition (docs/formats.md) must never change.

use super::Rules;
use serde::{Deserialize, Serialize};
use std::{fmt, iter::Sum, ops::Add};

/// A digest of the set of losing positions. Displays as 16 hexadecimal digits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fingerprint(pub u64);

impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

/// Totals over a set of positions. Tallies of disjoint sets add.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    pub states: u64,
    pub losing: u64,
    pub fingerprint: u64,
}

impl Tally {
    pub fn of(rules: &Rules, counts: &[u64], losing: bool) -> Self {
        let fingerprint = if losing { contribution(rules, counts) } else { 0 };
        Self { states: 1, losing: losing.into(), fingerprint }
    }
}

impl Add for Tally {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            states: self.states.wrapping_add(other.states),
            losing: self.losing.wrapping_add(other.losing),
            fingerprint: self.fingerprint.wrapping_add(other.fingerprint),
        }
    }
}

impl Sum for Tally {
    fn sum<I: Iterator<Item = Self>>(tallies: I) -> Self {
        tallies.fold(Self::default(), Add::add)
    }
}

/// MurmurHash3's 32-bit finaliser, offset so that 0 is not a fixed point.
pub const fn mix(x: u32) -> u32 {
    let x = x.wrapping_add(0x9e37_79b9);
    let x = (x ^ x >> 16).wrapping_mul(0x85eb_ca6b);
    let x = (x ^ x >> 13).wrapping_mul(0xc2b2_ae35);
    x ^ x >> 16
}

/// The counts from the fourth term up, hashed linearly so that it can be built a pile at a time.
#[derive(Clone, Copy, Debug, Default)]
pub struct PrefixHash([u32; 2]);

impl PrefixHash {
    /// The hash of a single copy of `term`.
    pub fn of(term: usize) -> Self {
        let index = term as u32 + 1;
        Self([mix(2 * index), mix(2 * index + 1)])
    }

    pub fn plus(self, other: Self, times: u32) -> Self {
        Self([0, 1].map(|half| self.0[half].wrapping_add(other.0[half].wrapping_mul(times))))
    }

    pub fn factor(self) -> u64 {
        u64::from(mix(self.0[1])) << 32 | u64::from(mix(self.0[0]) | 1)
    }
}

/// The factor of the positions whose first two terms add up to `q`, and whose count of the
/// second term, divided by 32, is `column`.
pub fn word_factor(q: u32, column: u32) -> u32 {
    mix(mix(q).wrapping_add(column)) | 1
}

/// Where in its word the position with `t` copies of the second term lies. Either way, combine 1
/// leads to the next lower bit.
pub fn bit(reversed: bool, t: u64) -> u32 {
    (if reversed { t % 32 } else { 31 - t % 32 }) as u32
}

fn contribution(rules: &Rules, counts: &[u64]) -> u64 {
    let (t, second) = counts.get(1).map_or((0, 0), |&t| (t, rules.terms[1]));
    // The count of the third term follows from the others and the value lost, which is mostly none.
    let lost =
        rules.n - counts.iter().zip(&rules.terms).map(|(count, term)| count * term).sum::<u64>();
    let prefix = (3..counts.len())
        .filter(|&i| counts[i] > 0)
        .fold(PrefixHash::default().plus(PrefixHash::of(2), lost as u32), |hash, i| {
            hash.plus(PrefixHash::of(i), counts[i] as u32)
        });
    let word = word_factor((counts[0] + second * t) as u32, (t / 32) as u32);
    prefix.factor().wrapping_mul(word.into()) << bit(rules.is_reversed(), t)
}
