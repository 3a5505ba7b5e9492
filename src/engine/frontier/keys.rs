//! Positions packed into a fixed number of 32-bit words. A key is exact, never a hash.
//!
//! Each term has a bit field as wide as its greatest possible count. No field straddles two words,
//! so a legal move is a word-by-word addition with no carries.

use crate::{
    error::{Result, bail},
    game::{Problem, Rules},
};
use std::cmp::Ordering;

/// The keys that one thread takes at a time.
pub const CHUNK: usize = 1 << 10;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Field {
    pub word: usize,
    pub shift: u32,
    pub mask: u32,
}

impl Field {
    #[inline(always)]
    pub fn get(self, key: &[u32]) -> u32 {
        match *key {
            // With no choice of word, a loop over keys can use vectors.
            [only] => only >> self.shift & self.mask,
            [low, high] => {
                (wide(low, high) >> (32 * self.word as u32 + self.shift)) as u32 & self.mask
            }
            _ => key[self.word] >> self.shift & self.mask,
        }
    }
}

pub struct Packing {
    pub fields: Vec<Field>,
    /// The words in a key. The last is the most significant.
    pub width: usize,
}

impl Packing {
    pub fn new(problem: &Problem) -> Result<Self> {
        Self::of_terms(problem, |_| true)
    }

    /// With room only for some of the terms.
    pub(super) fn of_terms(problem: &Problem, occurs: impl Fn(usize) -> bool) -> Result<Self> {
        let adds_pieces = problem.rules.moves.iter().any(|one| one.gain(|_| 1) > 0);
        let pieces = if adds_pieces { u64::MAX } else { problem.start.iter().sum() };
        match Self::holding(&problem.rules, |term| if occurs(term) { pieces } else { 0 }) {
            Some(packing) => Ok(packing),
            None => bail!(
                TooLarge,
                "{problem} allows over {} copies of a term, the frontier engine's limit",
                u32::MAX
            ),
        }
    }

    /// For positions of up to so many copies of each term.
    pub(super) fn holding(rules: &Rules, copies: impl Fn(usize) -> u64) -> Option<Self> {
        let mut fields = Vec::new();
        let mut word = 0;
        let mut shift = 0;
        for (term, worth) in rules.terms.iter().enumerate() {
            let most = u32::try_from(copies(term).min(rules.n / worth)).ok()?;
            let Some(bits) = most.checked_ilog2().map(|log| log + 1) else {
                fields.push(Field { word: 0, shift: 0, mask: 0 });
                continue;
            };
            if shift + bits > 32 {
                word += 1;
                shift = 0;
            }
            fields.push(Field { word, shift, mask: u32::MAX >> (32 - bits) });
            shift += bits;
        }
        Some(Self { fields, width: word + 1 })
    }

    /// `None` if a count is too large for any reachable position.
    pub fn pack(&self, counts: &[u64]) -> Option<Vec<u32>> {
        let mut key = vec![0; self.width];
        for (field, &count) in self.fields.iter().zip(counts) {
            key[field.word] |=
                u32::try_from(count).ok().filter(|&count| count <= field.mask)? << field.shift;
        }
        Some(key)
    }

    pub fn unpack(&self, key: &[u32], counts: &mut Vec<u64>) {
        counts.clear();
        counts.extend(self.fields.iter().map(|field| u64::from(field.get(key))));
    }
}

#[inline(always)]
fn wide(low: u32, high: u32) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}

#[inline(always)]
pub fn compare(a: &[u32], b: &[u32]) -> Ordering {
    match (a, b) {
        (&[a0, a1], &[b0, b1]) => wide(a0, a1).cmp(&wide(b0, b1)),
        _ => a.iter().rev().cmp(b.iter().rev()),
    }
}

/// The index of the first of the sorted `keys` that is not below `key`, searching from `from` in
/// strides that double.
#[inline(always)]
pub fn seek(keys: &[u32], from: usize, key: &[u32]) -> usize {
    let width = key.len();
    let is_below = |index: usize| {
        keys.get(index * width..(index + 1) * width).is_some_and(|at| compare(at, key).is_lt())
    };
    let mut low = from;
    let mut stride = 1;

    while is_below(low + stride - 1) {
        low += stride;
        stride *= 2;
    }
    while stride > 1 {
        stride /= 2;
        low += if is_below(low + stride - 1) { stride } else { 0 };
    }
    low
}

/// A closure that could be called twice would be reached through a shim, which is not inlined.
#[inline(always)]
pub fn vectorised<T>(work: impl FnOnce() -> T) -> T {
    pulp::Arch::new().dispatch(work)
}

/// Runs `$body` on the best vectors, and with `$width` a constant in the usual cases, so that its
/// loops over words unroll.
macro_rules! specialised {
    ($width:ident, $body:expr) => {
        $crate::engine::frontier::keys::vectorised(
            #[inline(always)]
            || match $width {
                1 => {
                    let $width = 1usize;
                    $body
                }
                2 => {
                    let $width = 2usize;
                    $body
                }
                _ => $body,
            },
        )
    };
}
pub(super) use specialised;
