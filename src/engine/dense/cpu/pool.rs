//! Memory for pages.
//!
//! Pages come in all sizes, which keeps a general allocator busy. But a thread frees pages of about the sizes that it
//! needs next, and those are still in its cache. So it keeps a few.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// A page may take memory that is larger than it needs by one part in so many.
const SLACK: usize = 16;
/// A longer shelf would take too long to search.
const MOST: usize = 256;

/// The most bytes that the pool keeps beside a window of this size.
pub fn spare_bytes(window: u64) -> u64 {
    (window / 32).min(64 << 20)
}

/// What one thread keeps, on cache lines of its own.
#[derive(Default)]
#[repr(align(128))]
struct Shelf {
    /// In the order in which it was freed.
    memory: Vec<Box<[u32]>>,
    words: usize,
}

pub struct Pool {
    shelves: Vec<Mutex<Shelf>>,
    /// The most words on a shelf.
    room: usize,
}

impl Pool {
    pub fn new(window_bytes: u64) -> Self {
        let threads = rayon::current_num_threads();
        let room = spare_bytes(window_bytes) as usize / size_of::<u32>() / threads;
        Self { shelves: (0..threads).map(|_| Mutex::default()).collect(), room }
    }

    fn shelf(&self) -> MutexGuard<'_, Shelf> {
        let thread = rayon::current_thread_index().unwrap_or(0);
        self.shelves[thread].lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// At least so many words, which mean nothing.
    pub fn take(&self, words: usize) -> Box<[u32]> {
        let shelf = &mut *self.shelf();
        let sizes = words..=words + words / SLACK;
        let Some(place) = shelf.memory.iter().rposition(|memory| sizes.contains(&memory.len()))
        else {
            return vec![0; words].into();
        };
        let memory = shelf.memory.remove(place);
        shelf.words -= memory.len();
        memory
    }

    pub fn give_back(&self, memory: Box<[u32]>) {
        let shelf = &mut *self.shelf();
        shelf.words += memory.len();
        shelf.memory.push(memory);
        while shelf.words > self.room || shelf.memory.len() > MOST {
            shelf.words -= shelf.memory.remove(0).len();
        }
    }
}

#[cfg(test)]
#[test]
fn the_latest_memory_that_fits_is_taken_again_and_the_oldest_makes_way() {
    let pool = Pool { room: 3000, ..Pool::new(0) };
    for (mark, words) in [(1, 1000), (2, 1010), (3, 1020), (4, 500)] {
        pool.give_back(vec![mark; words].into());
    }
    assert_eq!([400, 1000, 1000, 1000, 490].map(|words| pool.take(words)[0]), [0, 3, 2, 0, 4]);
}
