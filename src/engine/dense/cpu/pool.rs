//! Memory for pages.
//!
//! Pages come in all sizes, and one thread frees what another took. A general allocator keeps each thread's gaps for
//! that thread, and so grows with the number of threads. The pool grows only when no gap anywhere is large enough.

use super::simd::Vector;
use bytes::BytesMut;
use rustc_hash::FxHashMap;
use std::{
    collections::BTreeSet,
    ops::Range,
    sync::{Mutex, MutexGuard, PoisonError},
};

/// The pool grows by one part in so many of a thread's share of the window, or by so many pages if those are larger.
const GROWTH: usize = 16;

/// Whole lines of the cache.
#[derive(Default)]
pub struct Memory {
    pub bytes: BytesMut,
    /// The one that it returns to.
    heap: usize,
}

/// The gaps in the memory that one thread has added, on cache lines of their own. No two touch.
#[derive(Default)]
#[repr(align(128))]
struct Heap {
    by_start: FxHashMap<usize, BytesMut>,
    /// The start of each, by its end and by its length.
    by_end: FxHashMap<usize, usize>,
    by_length: BTreeSet<(usize, usize)>,
}

fn span(bytes: &[u8]) -> Range<usize> {
    bytes.as_ptr().addr()..bytes.as_ptr().addr() + bytes.len()
}

impl Heap {
    fn insert(&mut self, gap: BytesMut) {
        let Range { start, end } = span(&gap);
        if start < end {
            self.by_length.insert((gap.len(), start));
            self.by_end.insert(end, start);
            self.by_start.insert(start, gap);
        }
    }

    fn remove(&mut self, start: usize) -> Option<BytesMut> {
        let gap = self.by_start.remove(&start)?;
        self.by_end.remove(&span(&gap).end);
        self.by_length.remove(&(gap.len(), start));
        Some(gap)
    }

    /// From the shortest gap that is long enough.
    fn take(&mut self, length: usize) -> Option<BytesMut> {
        let &(_, start) = self.by_length.range((length, 0)..).next()?;
        let mut gap = self.remove(start)?;
        let taken = gap.split_to(length);
        self.insert(gap);
        Some(taken)
    }

    fn give_back(&mut self, bytes: BytesMut) {
        let Range { start, end } = span(&bytes);
        let before = self.by_end.get(&start).copied().and_then(|start| self.remove(start));
        let mut gap = before.unwrap_or_default();
        gap.unsplit(bytes);
        gap.unsplit(self.remove(end).unwrap_or_default());
        self.insert(gap);
    }
}

pub struct Pool {
    /// One for each thread, so that they seldom wait for each other.
    heaps: Vec<Mutex<Heap>>,
    growth: usize,
}

impl Pool {
    pub fn new(window_bytes: u64) -> Self {
        let threads = rayon::current_num_threads();
        let growth = (window_bytes / (GROWTH * threads) as u64) as usize;
        Self { heaps: (0..threads).map(|_| Mutex::default()).collect(), growth }
    }

    fn heap(&self, heap: usize) -> MutexGuard<'_, Heap> {
        self.heaps[heap].lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// At least so many words, which mean nothing.
    pub fn take(&self, words: usize) -> Memory {
        const LINE: usize = size_of::<Vector>();
        let length = (words * size_of::<u32>()).next_multiple_of(LINE);
        let own = rayon::current_thread_index().unwrap_or(0);
        let take_from = |heap| Some(Memory { bytes: self.heap(heap).take(length)?, heap });
        (own..self.heaps.len()).chain(0..own).find_map(take_from).unwrap_or_else(|| {
            // At least a byte is skipped, so that this touches no other memory of the pool.
            let mut more = BytesMut::zeroed(self.growth.max(GROWTH * length) + LINE);
            let mut more = more.split_off(LINE - more.as_ptr().addr() % LINE);
            let bytes = more.split_to(length);
            self.heap(own).insert(more);
            Memory { bytes, heap: own }
        })
    }

    pub fn give_back(&self, Memory { bytes, heap }: Memory) {
        self.heap(heap).give_back(bytes);
    }
}
