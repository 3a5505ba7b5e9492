//! Asks memory for the next batch's children while this batch is labelled.
//!
//! Reading them takes about as long as all the arithmetic. The two overlap only if the requests are
//! spread evenly, so every loop of the kernel makes a few.

use super::simd::{Simd, Vector};
use std::{ops::Range, ptr};

/// The bytes in a line of the cache.
const LINE: usize = size_of::<Vector>();
/// The lines that one request asks for.
const LINES: usize = 4;

#[derive(Default)]
pub struct Lookahead {
    /// Addresses, which are only hints and are never read through.
    stretches: Vec<Range<usize>>,
}

pub struct Requests<'a> {
    stretch: Range<usize>,
    later: &'a [Range<usize>],
}

impl Lookahead {
    #[inline(always)]
    pub fn clear(&mut self) {
        self.stretches.clear();
    }

    #[inline(always)]
    pub fn add(&mut self, words: &[u32]) {
        let Range { start, end } = words.as_ptr_range();
        self.stretches.push(start.addr() / LINE * LINE..end.addr());
    }

    #[inline(always)]
    pub fn requests(&self) -> Requests<'_> {
        Requests { stretch: 0..0, later: &self.stretches }
    }
}

impl Requests<'_> {
    #[inline(always)]
    pub fn make(&mut self, simd: impl Simd) {
        if self.stretch.is_empty() {
            let Some(next) = self.later.split_off_first() else { return };
            self.stretch = next.clone();
        }
        for line in 0..LINES {
            simd.prefetch_far(ptr::without_provenance(self.stretch.start + line * LINE));
        }
        self.stretch.start += LINES * LINE;
    }

    #[inline(always)]
    pub fn make_all(&mut self, simd: impl Simd) {
        while !(self.stretch.is_empty() && self.later.is_empty()) {
            self.make(simd);
        }
    }
}
