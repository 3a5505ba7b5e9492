//! Which blocks of a table are whole, while it is filled in any order.

use super::BLOCK;
use rustc_hash::FxHashMap;
use std::ops::Range;

pub struct Filling {
    words: u64,
    /// The words that have come, for each block that has some but not all.
    begun: FxHashMap<u64, u64>,
    whole: u64,
}

impl Filling {
    pub fn new(words: u64) -> Self {
        Self { words, begun: FxHashMap::default(), whole: 0 }
    }

    /// The words of some blocks. The last block may be short.
    pub fn span(&self, blocks: Range<u64>) -> Range<u64> {
        blocks.start * BLOCK..self.words.min(blocks.end * BLOCK)
    }

    /// Takes note of some words, and lists the blocks that they make whole.
    pub fn add(&mut self, piece: Range<u64>) -> Vec<u64> {
        let mut made_whole = Vec::new();
        for block in piece.start / BLOCK..piece.end.div_ceil(BLOCK) {
            let span = self.span(block..block + 1);
            let come = self.begun.entry(block).or_default();
            *come += piece.end.min(span.end) - piece.start.max(span.start);
            if *come == span.end - span.start {
                self.begun.remove(&block);
                self.whole += 1;
                made_whole.push(block);
            }
        }
        made_whole
    }

    pub fn is_done(&self) -> bool {
        self.begun.is_empty() && self.whole == self.words.div_ceil(BLOCK)
    }
}

#[cfg(test)]
#[test]
fn a_block_is_whole_with_its_last_word() {
    let mut filling = Filling::new(3 * BLOCK + 5);
    assert_eq!(filling.add(BLOCK - 1..2 * BLOCK + 1), [1]);
    assert_eq!(filling.add(0..BLOCK - 1), [0]);
    assert_eq!(filling.add(2 * BLOCK + 2..3 * BLOCK + 5), [3]);
    assert!(!filling.is_done());

    assert_eq!(filling.add(2 * BLOCK + 1..2 * BLOCK + 2), [2]);
    assert!(filling.is_done());
    filling.add(7..8);
    assert!(!filling.is_done(), "a word came twice");
}
