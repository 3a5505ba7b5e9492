//! Runs of bits that begin and end anywhere in a word.

use std::{cell::Cell, ops::Range};

/// The bits of `from..from + length` depend on those from `to` on.
#[derive(Clone, Copy)]
pub struct Bridge {
    pub from: u64,
    pub to: u64,
    pub length: u64,
}

impl Bridge {
    /// The same, within a block that begins at this place.
    pub fn at(self, first: u64) -> Self {
        Self { from: first + self.from, to: first + self.to, ..self }
    }

    /// The part that leaves these places, if any does.
    pub fn leaving(self, places: &Range<u64>) -> Option<Self> {
        let from = self.from.max(places.start);
        let end = (self.from + self.length).min(places.end);
        (from < end).then(|| Self { from, to: self.to + (from - self.from), length: end - from })
    }
}

pub fn cells(words: &mut [u64]) -> &[Cell<u64>] {
    Cell::from_mut(words).as_slice_of_cells()
}

/// Reads words, and zeros beyond their ends.
pub fn reader(words: &[Cell<u64>]) -> impl Fn(usize) -> u64 {
    |index| words.get(index).map_or(0, Cell::get)
}

/// ORs a link's bits of `source` into `target`.
#[inline(always)]
pub fn or(target: &[Cell<u64>], link: Bridge, source: impl Fn(usize) -> u64) {
    merge(target, link, source, |old, new, mask| old | new & mask);
}

/// The same, but they replace what was there.
#[inline(always)]
pub fn copy(target: &[Cell<u64>], link: Bridge, source: impl Fn(usize) -> u64) {
    merge(target, link, source, |old, new, mask| old & !mask | new & mask);
}

#[inline(always)]
fn merge(
    target: &[Cell<u64>],
    Bridge { from, to, length }: Bridge,
    source: impl Fn(usize) -> u64,
    join: impl Fn(u64, u64, u64) -> u64,
) {
    let last_bit = from + length - 1;
    let words = &target[(from / 64) as usize..=(last_bit / 64) as usize];
    let (last, whole) = words.split_last().expect("a link is not empty");

    // The source's bit under the start of the first word may lie before the source's own start.
    let start = to as i64 - (from % 64) as i64;
    let shift = start.rem_euclid(64);
    let mut index = start.div_euclid(64) as usize;
    let mut low = source(index);
    let mut next = || {
        index = index.wrapping_add(1);
        let high = source(index);
        let bits = low >> shift | high << 1 << (63 - shift);
        low = high;
        bits
    };

    let mut mask = u64::MAX << (from % 64);
    for word in whole {
        word.set(join(word.get(), next(), mask));
        mask = u64::MAX;
    }
    last.set(join(last.get(), next(), mask & u64::MAX >> (63 - last_bit % 64)));
}
