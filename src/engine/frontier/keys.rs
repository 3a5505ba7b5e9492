//! Positions packed into a fixed number of 32-bit words. A key is exact, never a hash.
//!
//! Each term has a bit field as wide as its greatest possible count. No field straddles two words,
//! so a legal move is a word-by-word addition with no carries.

use crate::{
    error::{Result, bail},
    game::{Problem, Rule, Rules},
};
use itertools::Itertools;
use std::cmp::Ordering;

#[derive(Clone, Copy, PartialEq, Eq)]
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
        let adds_pieces = rules.moves.iter().any(|one| one.gain(|_| 1) > 0);
        let pieces = if adds_pieces { u64::MAX } else { problem.start.iter().sum() };
        let (mut fields, mut word, mut shift) = (Vec::new(), 0, 0);
        for term in &rules.terms {
            let Ok(most) = u32::try_from(pieces.min(rules.n / term)) else {
                bail!(
                    TooLarge,
                    "{problem} allows over {} copies of a term, the frontier engine's limit",
                    u32::MAX
                );
            };
            let bits = most.max(1).ilog2() + 1;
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

    /// A move played so many times, forwards or else undone, or `None` if no key allows that.
    pub fn key_move(&self, rules: &Rules, one: &Rule, times: u64, undone: bool) -> Option<KeyMove> {
        let change = |term: usize, times: u64| i128::from(one.change(term)) * i128::from(times);
        // The counts that the move is played from, less those of the key.
        let shift = |term: usize| if undone { -change(term, times) } else { 0 };
        let guard = |term: usize, least: i128| {
            let (field, mask) = (self.fields[term], i128::from(self.fields[term].mask));
            let (least, most) = ((least - shift(term)).max(0), mask.min(mask - shift(term)));
            (least <= most).then_some(Guard { field, least: least as u32, most: most as u32 })
        };
        let mut key_move =
            KeyMove { guards: Vec::new(), bars: Vec::new(), delta: vec![0u32; self.width] };
        let needed = |term: usize| i128::from(one.taken(term)) - change(term, times - 1).min(0);
        for term in one.piles().map(|pile| pile.term).unique() {
            let (field, guard) = (self.fields[term], guard(term, needed(term))?);
            // The results of moves from reachable positions always fit.
            let by =
                u32::try_from(change(term, times).abs()).ok().filter(|&by| by <= field.mask)?
                    << field.shift;
            let word = &mut key_move.delta[field.word];
            *word = if (one.change(term) > 0) != undone {
                word.wrapping_add(by)
            } else {
                word.wrapping_sub(by)
            };
            key_move.guards.extend((guard.least > 0 || guard.most < field.mask).then_some(guard));
        }
        let plays = 0..if one.is_last_resort { times } else { 0 };
        for (played, other) in
            plays.flat_map(|played| rules.ordinary().map(move |other| (played, other)))
        {
            let wanted = other
                .takes
                .iter()
                .map(|pile| (pile.term, i128::from(pile.count) - change(pile.term, played)));
            let in_doubt = wanted.filter(|&(term, least)| least > needed(term));
            match in_doubt.map(|(term, least)| guard(term, least)).collect::<Option<Vec<_>>>() {
                Some(bar) if bar.is_empty() => return None,
                bar => key_move.bars.extend(bar.filter(|bar| !key_move.bars.contains(bar))),
            }
        }
        Some(key_move)
    }
}

#[derive(PartialEq, Eq)]
pub struct Guard {
    pub field: Field,
    pub least: u32,
    pub most: u32,
}

/// A move on keys.
pub struct KeyMove {
    pub guards: Vec<Guard>,
    /// For a last resort: it is not legal if all the guards of any one of these pass.
    pub bars: Vec<Vec<Guard>>,
    pub delta: Vec<u32>,
}

impl KeyMove {
    #[inline(always)]
    pub fn is_legal(&self, key: &[u32]) -> bool {
        let passes = |guards: &[Guard]| {
            guards.iter().fold(true, |all, guard| {
                all & (guard.least..=guard.most).contains(&guard.field.get(key))
            })
        };
        passes(&self.guards) && !self.bars.iter().any(|bar| passes(bar))
    }

    /// Its own, and those of its bars.
    pub fn guard_count(&self) -> usize {
        self.guards.len() + self.bars.iter().map(Vec::len).sum::<usize>()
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
