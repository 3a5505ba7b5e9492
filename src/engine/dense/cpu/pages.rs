//! Host memory for labels.
//!
//! Groups come in all sizes and die at different times, which fragments a general allocator and keeps it
//! busy. So a group lies in full pages of one size and a smaller one for the rest, which all threads take
//! from one pool.
//!
//! A page is summed as it is written, and again as it expires, so that a flipped bit is noticed.

use super::simd::{Counts, LANES, Simd, Vector, heads};
use crate::engine::dense::plan::Plan;
use std::{
    num::Wrapping,
    sync::{
        Mutex, MutexGuard, PoisonError,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

/// The words in a full page.
const FULL: usize = 1 << 13;
/// Smaller pages come in so many sizes between one power of two and the next.
const SIZES_PER_DOUBLING: usize = 8;
const SHELVES: usize = (FULL.ilog2() as usize + 1) * SIZES_PER_DOUBLING;

/// How many slabs of so many words make a full page.
#[inline(always)]
pub fn slabs_per_page(words: usize) -> u32 {
    ((FULL - LANES) as u32 / words.min(FULL) as u32).max(1)
}

/// The words that a page takes, if it is to hold so many.
#[inline(always)]
pub fn capacity(words: usize) -> usize {
    let needed = words + LANES;
    let grain = (1 << needed.ilog2()) / SIZES_PER_DOUBLING;
    if needed < FULL { (needed + grain - 1) & !(grain - 1) } else { needed }
}

/// The most bytes of small pages that the pool keeps beside a window of this size. Most rays are small, and live for
/// one step.
pub fn spare_bytes(plan: &Plan, window: u64) -> u64 {
    if plan.rays.is_some() { (window / 4).min(512 << 20) } else { (window / 8).min(8 << 20) }
}

/// A change to any one word changes it.
#[inline(always)]
pub fn checksum(words: &[u32]) -> Wrapping<u32> {
    let mut sum = Wrapping(0);
    for &word in words {
        sum += word;
    }
    sum
}

/// The default is one that has been taken away, and has no words.
#[derive(Default)]
pub struct Page {
    /// With a vector to spare, so that labels can be read and written in whole vectors.
    words: Box<[u32]>,
    used: usize,
    checksum: Wrapping<u32>,
}

impl Page {
    #[inline(always)]
    pub fn words(&self) -> &[u32] {
        &self.words
    }

    #[inline(always)]
    pub fn append(&mut self, words: &[u32]) {
        self.words[self.used..][..words.len()].copy_from_slice(words);
        self.used += words.len();
        self.checksum += checksum(words);
    }

    /// Appends the first so many words of each row, and returns how many of their bits are set.
    #[inline(always)]
    pub fn append_rows<'a>(
        &mut self,
        simd: impl Simd,
        rows: impl Iterator<Item = &'a [Vector]>,
        words: usize,
    ) -> u64 {
        let last = (words - 1) / LANES;
        let masks = [[u32::MAX; LANES], heads(words - last * LANES)];
        let mut sums = simd.splat(0);
        let mut ones = Counts::default();
        for row in rows {
            let out: &mut [Vector] = &mut self.words[self.used..].as_chunks_mut().0[..=last];
            for (i, &vector) in row[..=last].iter().enumerate() {
                let labels = simd.lanes(vector) & simd.lanes(masks[usize::from(i == last)]);
                out[i] = labels.words;
                sums = sums + labels;
                ones = simd.add_ones(ones, labels.words);
            }
            self.used += words;
        }
        self.checksum += checksum(&sums.words);
        ones.iter().sum()
    }

    /// Appends the first so many words of each row, ORed with the first so many of its other, which are no more.
    #[inline(always)]
    pub fn append_unions<'a>(
        &mut self,
        simd: impl Simd,
        rows: impl Iterator<Item = [&'a [u32]; 2]>,
        [words, other_words]: [usize; 2],
    ) {
        // Both rows have the vectors before `shared` in full.
        let shared = (other_words - 1) / LANES;
        let last = (words - 1) / LANES;
        let other_tail = simd.lanes(heads(other_words - shared * LANES));
        let tail = simd.lanes(heads(words - last * LANES));

        let mut sums = simd.splat(0);
        for [row, other] in rows {
            let out: &mut [Vector] = &mut self.words[self.used..].as_chunks_mut().0[..=last];
            let row: &[Vector] = &row.as_chunks().0[..=last];
            let other: &[Vector] = &other.as_chunks().0[..=shared];
            for i in 0..shared {
                let union = simd.lanes(row[i]) | simd.lanes(other[i]);
                out[i] = union.words;
                sums = sums + union;
            }

            let mut union = simd.lanes(row[shared]) | simd.lanes(other[shared]) & other_tail;
            for i in shared..last {
                out[i] = union.words;
                sums = sums + union;
                union = simd.lanes(row[i + 1]);
            }
            out[last] = (union & tail).words;
            sums = sums + (union & tail);
            self.used += words;
        }
        self.checksum += checksum(&sums.words);
    }

    #[inline(always)]
    pub fn is_intact(&self, simd: impl Simd) -> bool {
        let whole = self.used / LANES;
        let Some(vectors): Option<&[Vector]> = self.words.as_chunks().0.get(..=whole) else {
            return self.words.is_empty();
        };
        let mut sums = simd.lanes(vectors[whole]) & simd.lanes(heads(self.used % LANES));
        for &vector in &vectors[..whole] {
            sums = sums + simd.lanes(vector);
        }
        checksum(&sums.words) == self.checksum
    }

    #[cfg(test)]
    pub fn labels_mut(&mut self) -> &mut [u32] {
        &mut self.words[..self.used]
    }
}

/// Pages of one size. The one that was freed last is taken first, and may still be in the cache.
type Shelf = Vec<Box<[u32]>>;

pub struct Pool {
    shelves: Vec<Mutex<Shelf>>,
    /// The words of small pages that it has room for. It keeps every full one.
    room: AtomicUsize,
}

impl Pool {
    pub fn new(spare_bytes: u64) -> Self {
        let room = spare_bytes as usize / size_of::<u32>();
        Self { shelves: (0..SHELVES).map(|_| Mutex::default()).collect(), room: room.into() }
    }

    #[inline(always)]
    fn shelf(&self, capacity: usize) -> MutexGuard<'_, Shelf> {
        let doublings = capacity.ilog2() as usize;
        let within = ((capacity * SIZES_PER_DOUBLING) >> doublings) - SIZES_PER_DOUBLING;
        let shelf = &self.shelves[doublings * SIZES_PER_DOUBLING + within];
        shelf.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// An empty page for so many words.
    #[inline]
    pub fn take(&self, words: usize) -> Page {
        let capacity = capacity(words);
        let used = (capacity <= FULL).then(|| self.shelf(capacity).pop()).flatten();
        if used.is_some() && capacity < FULL {
            self.room.fetch_add(capacity, Relaxed);
        }
        let words = used.unwrap_or_else(|| self.allocate(capacity));
        Page { words, used: 0, checksum: Wrapping(0) }
    }

    /// The sizes in demand drift over a sweep. Full pages that lie unused make way for a new one, so that
    /// they never add to the peak.
    fn allocate(&self, capacity: usize) -> Box<[u32]> {
        for _ in 0..(capacity + FULL / 2) / FULL {
            let unused = self.shelf(FULL).pop();
            drop(unused);
        }
        vec![0; capacity].into()
    }

    #[inline]
    pub fn give_back(&self, Page { words, .. }: Page) {
        let capacity = words.len();
        let take_room =
            || self.room.try_update(Relaxed, Relaxed, |room| room.checked_sub(capacity));
        if capacity == FULL || (1..FULL).contains(&capacity) && take_room().is_ok() {
            self.shelf(capacity).push(words);
        }
    }
}

#[cfg(test)]
#[test]
fn unused_full_pages_make_way_for_other_sizes() {
    let pool = Pool::new(0);
    let full: Vec<_> = (0..10).map(|_| pool.take(FULL - LANES)).collect();
    for page in full {
        pool.give_back(page);
    }

    for (words, left) in [(100, 10), (FULL * 3 / 4, 9), (3 * FULL, 6)] {
        assert!(pool.take(words).words().len() >= words + LANES);
        assert_eq!(pool.shelf(FULL).len(), left);
    }
}
