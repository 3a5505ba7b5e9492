//! The label of every list, in the host's memory.

use super::{
    bits::{self, Bridge},
    blocks::{Block, Blocks},
};
use crate::{
    bytes::Bytes,
    error::{Error, Result, bail},
    game::{fingerprint::Tally, places},
};
use rayon::prelude::*;
use std::{
    ops::Range,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

/// The words that one thread takes at a time.
const SHARE: usize = 1 << 14;

/// Neighbouring blocks share a word, and may be labelled at once. Places that are not yet labelled hold 0.
pub struct ListLabels {
    words: Vec<AtomicU64>,
    /// Of all that was stored.
    checksum: AtomicU64,
}

/// The bits of some places, in words that line up with the table's.
#[derive(Default)]
pub struct Patch {
    /// The place of its first bit.
    pub origin: u64,
    pub words: Vec<u64>,
}

impl Patch {
    /// Makes it all zeros, with room for these places.
    pub fn clear(&mut self, places: &Range<u64>) {
        self.origin = places.start / 64 * 64;
        self.words.clear();
        self.words.resize((places.end - self.origin).div_ceil(64) as usize, 0);
    }
}

impl ListLabels {
    pub fn new(places: u128) -> Result<Self> {
        let words = usize::try_from(places.div_ceil(64)).ok();
        let words = words.and_then(|words| bytemuck::allocation::try_zeroed_vec(words).ok());
        let Some(words) = words else {
            let bytes = Bytes((places / 8).try_into().unwrap_or(u64::MAX));
            bail!(TooLarge, "this system does not grant {bytes} of memory; lower n");
        };
        Ok(Self { words, checksum: AtomicU64::new(0) })
    }

    /// It is 0 beyond the table's ends.
    pub fn word(&self, index: usize) -> u64 {
        self.words.get(index).map_or(0, |word| word.load(Relaxed))
    }

    pub fn is_losing(&self, place: u64) -> bool {
        self.word((place / 64) as usize) >> (place % 64) & 1 == 1
    }

    /// Makes a patch for a block, and marks the lists that win without a move inside it.
    pub fn open(&self, blocks: &Blocks, block: Block, patch: &mut Patch) {
        patch.clear(&blocks.range(block));
        // The first list is the only one that has no move.
        patch.words[0] = (block.first == 0 && !blocks.rules.game.is_lost_at_the_end()).into();

        let links = blocks.links_out_of(block);
        let shares = patch.words.par_chunks_mut(SHARE).enumerate();
        shares.for_each(|(nth, words)| {
            let origin = patch.origin + 64 * (nth * SHARE) as u64;
            let places = origin..origin + 64 * words.len() as u64;
            for link in links.iter().filter_map(|link| link.leaving(&places)) {
                let link = Bridge { from: link.from - origin, ..link };
                bits::or(bits::cells(words), link, |index| self.word(index));
            }
        });
    }

    /// Takes a patch that holds labels, and zeros around them. Its states are left to the caller to count.
    pub fn store(&self, patch: &Patch) -> Tally {
        let first = (patch.origin / 64) as usize;
        let shares = patch.words.par_chunks(SHARE).enumerate();
        shares.map(|(nth, words)| self.store_words(first + nth * SHARE, words)).sum()
    }

    fn store_words(&self, first: usize, words: &[u64]) -> Tally {
        let own = &self.words[first..first + words.len()];
        let last = words.len() - 1;
        let mut tally = Tally::default();
        let mut checksum = 0u64;

        for (nth, (slot, &word)) in own.iter().zip(words).enumerate() {
            if nth == 0 || nth == last {
                slot.fetch_or(word, Relaxed);
            } else {
                slot.store(word, Relaxed);
            }

            let half = 2 * (first + nth) as u64;
            let low = places::fingerprint(half, word as u32);
            let high = places::fingerprint(half + 1, (word >> 32) as u32);
            tally.fingerprint = tally.fingerprint.wrapping_add(low).wrapping_add(high);
            tally.losing += u64::from(word.count_ones());
            checksum = checksum.wrapping_add(word);
        }
        self.checksum.fetch_add(checksum, Relaxed);
        tally
    }

    /// Fails if a bit has flipped among the first so many places, which are all that were stored.
    pub fn audit(&self, places: u64) -> Result<()> {
        let sum = |words: &[AtomicU64]| {
            words.iter().fold(0u64, |sum, word| sum.wrapping_add(word.load(Relaxed)))
        };
        let shares = self.words[..places.div_ceil(64) as usize].par_chunks(SHARE);
        if shares.map(sum).reduce(|| 0, u64::wrapping_add) != self.checksum.load(Relaxed) {
            return Err(Error::Corrupted("host memory".into()));
        }
        Ok(())
    }

    #[cfg(test)]
    pub fn flip(&self, place: u64) {
        self.words[(place / 64) as usize].fetch_xor(1 << (place % 64), Relaxed);
    }
}
