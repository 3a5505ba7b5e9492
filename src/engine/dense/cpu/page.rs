//! Memory for blocks that expire together. It is summed when it has been written, and again when it is freed, so that
//! a flipped bit is noticed.

use super::pool::{Memory, Pool};
use bytemuck::{cast_slice, try_cast_slice, try_cast_slice_mut};
use std::num::Wrapping;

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
    memory: Memory,
    /// The last step that may read it.
    expires: usize,
    /// What [`Page::sum`] was when it had been written.
    seal: Wrapping<u32>,
}

impl Page {
    /// It has so many words, or a few more. They are yet to be written.
    pub fn new(pool: &Pool, words: usize, expires: usize) -> Self {
        Self { memory: pool.take(words), expires, seal: Wrapping(0) }
    }

    #[inline(always)]
    pub fn words(&self) -> &[u32] {
        // No bytes have no alignment either.
        try_cast_slice(&self.memory.bytes).unwrap_or_default()
    }

    #[inline(always)]
    pub fn words_mut(&mut self) -> &mut [u32] {
        try_cast_slice_mut(&mut self.memory.bytes).unwrap_or_default()
    }

    /// `None` once it has been freed.
    #[inline(always)]
    pub fn expires(&self) -> Option<usize> {
        (!self.memory.bytes.is_empty()).then_some(self.expires)
    }

    #[inline(always)]
    fn sum(&self) -> Wrapping<u32> {
        checksum(self.words()) + checksum(cast_slice(&[self.words().len(), self.expires]))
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
