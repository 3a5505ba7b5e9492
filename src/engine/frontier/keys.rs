//! Positions packed into a fixed number of 32-bit words. A key is exact, never a hash.
//!
//! Each term has a bit field as wide as its greatest possible count. No field straddles two words,
//! so a legal move is a word-by-word addition with no carries.

use crate::{
    error::{Result, bail},
    game::{Problem, Rule},
};
use std::cmp::Ordering;

#[derive(Clone, Copy)]
pub struct Field {
    pub word: usize,
    pub shift: u32,
    pub mask: u32,
}

impl Field {
    #[inline(always)]
    fn get(self, key: &[u32]) -> u32 {
        key[self.word] >> self.shift & self.mask
    }
}

pub struct Packing {
    fields: Vec<Field>,
    /// The words in a key. The last is the most significant.
    pub width: usize,
}

impl Packing {
    pub fn new(problem: &Problem) -> Result<Self> {
        let rules = &problem.rules;
        // No forward move adds to the number of pieces.
        let pieces = if rules.is_reversed() { u64::MAX } else { problem.start.iter().sum() };
        let (mut fields, mut word, mut shift) = (Vec::new(), 0, 0);
        for term in &rules.terms {
            let Ok(most) = u32::try_from(pieces.min(rules.n / term)) else {
                bail!(
                    TooLarge,
                    "{problem} allows over {} copies of a term, the frontier engine's limit",
                    u32::MAX
                );
            };
            let bits = most.ilog2() + 1;
            if shift + bits > 32 {
                (word, shift) = (word + 1, 0);
            }
            fields.push(Field { word, shift, mask: u32::MAX >> (32 - bits) });
            shift += bits;
        }
        Ok(Self { fields, width: word + 1 })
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

    /// A move played `times` times, or `None` if no key allows that. The results of moves from
    /// reachable positions always fit; for other moves, `guard_gains` keeps the fields from
    /// overflowing.
    pub fn key_move(&self, one: &Rule, times: u64, guard_gains: bool) -> Option<KeyMove> {
        let mut key_move = KeyMove { guards: Vec::new(), delta: vec![0u32; self.width] };
        for (piles, gains) in [(&one.takes, false), (&one.gives, true)] {
            for pile in piles {
                let field = self.fields[pile.term];
                let count = u32::try_from(pile.count.checked_mul(times)?)
                    .ok()
                    .filter(|&count| count <= field.mask)?;
                let (change, word) = (count << field.shift, &mut key_move.delta[field.word]);
                *word = if gains { word.wrapping_add(change) } else { word.wrapping_sub(change) };
                match gains {
                    false => key_move.guards.push(Guard { field, least: count, most: field.mask }),
                    true if guard_gains => {
                        key_move.guards.push(Guard { field, least: 0, most: field.mask - count })
                    }
                    true => {}
                }
            }
        }
        Some(key_move)
    }
}

pub struct Guard {
    pub field: Field,
    pub least: u32,
    pub most: u32,
}

/// A move on keys.
pub struct KeyMove {
    pub guards: Vec<Guard>,
    pub delta: Vec<u32>,
}

impl KeyMove {
    #[inline(always)]
    pub fn is_legal(&self, key: &[u32]) -> bool {
        self.guards.iter().fold(true, |legal, guard| {
            legal & (guard.least..=guard.most).contains(&guard.field.get(key))
        })
    }

    #[inline(always)]
    pub fn play(&self, key: &[u32], child: &mut [u32]) {
        for ((child, word), delta) in child.iter_mut().zip(key).zip(&self.delta[..key.len()]) {
            *child = word.wrapping_add(*delta);
        }
    }
}

#[inline(always)]
pub fn compare(a: &[u32], b: &[u32]) -> Ordering {
    let wide = |low, high| u64::from(high) << 32 | u64::from(low);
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
    let (mut low, mut stride) = (from, 1);
    while is_below(low + stride - 1) {
        (low, stride) = (low + stride, 2 * stride);
    }
    while stride > 1 {
        stride /= 2;
        low += if is_below(low + stride - 1) { stride } else { 0 };
    }
    low
}

/// Runs `$body` with `$width` a constant in the usual cases, so that its loops over words unroll.
macro_rules! specialised {
    ($width:ident, $body:expr) => {
        match $width {
            1 => {
                let $width = 1usize;
                $body
            }
            2 => {
                let $width = 2usize;
                $body
            }
            _ => $body,
        }
    };
}
pub(super) use specialised;
