//! Memory for blocks that expire together. It is summed when it has been written, and again when it is freed, so that
//! a flipped bit is noticed.

use super::{pool::Pool, simd::LANES};
use std::{num::Wrapping, ops::Range};

/// A change to any one word changes it.
#[inline(always)]
pub fn checksum(words: &[u32]) -> Wrapping<u32> {
    let mut sum = Wrapping(0);
    for &word in words {
        sum += word;
    }
    sum
}

/// The default is one that has been freed, and has no words.
#[derive(Default)]
pub struct Page {
    memory: Box<[u32]>,
    used: Range<usize>,
    /// The last step that may read it.
    expires: usize,
    /// What [`Page::sum`] was when it had been written.
    seal: Wrapping<u32>,
}

impl Page {
    /// Its words are yet to be written.
    pub fn new(pool: &Pool, words: usize, expires: usize) -> Self {
        let memory = pool.take(words + LANES);
        // No vector may straddle two lines of the cache.
        let start = memory.as_ptr().addr().wrapping_neg() / size_of::<u32>() % LANES;
        Self { memory, used: start..start + words, expires, seal: Wrapping(0) }
    }

    #[inline(always)]
    pub fn words(&self) -> &[u32] {
        &self.memory[self.used.clone()]
    }

    #[inline(always)]
    pub fn words_mut(&mut self) -> &mut [u32] {
        &mut self.memory[self.used.clone()]
    }

    /// `None` once it has been freed.
    #[inline(always)]
    pub fn expires(&self) -> Option<usize> {
        (!self.memory.is_empty()).then_some(self.expires)
    }

    #[inline(always)]
    fn sum(&self) -> Wrapping<u32> {
        let used = self.memory.get(self.used.clone()).unwrap_or_default();
        let own = [self.used.start, self.used.end, self.expires];
        checksum(used) + checksum(bytemuck::cast_slice(&own))
    }

    #[inline(always)]
    pub fn seal(&mut self) {
        self.seal = self.sum();
    }

    #[inline(always)]
    pub fn is_intact(&self) -> bool {
        self.sum() == self.seal
    }

    pub fn free(self, pool: &Pool) {
        pool.give_back(self.memory);
    }
}
