//! Deals a step's groups to threads so that each keeps to about the same remainders at every step.
//! A group's children then lie in the cache of the core that needs them.

use std::{
    ops::Range,
    sync::{Mutex, PoisonError},
};

/// One run of consecutive items for each thread, of about equal cost.
pub struct Shares(Vec<Share>);

#[repr(align(128))]
struct Share(Mutex<Range<usize>>);

impl Shares {
    pub fn new(costs: impl Iterator<Item = u64>, threads: usize) -> Self {
        let sums: Vec<u64> = costs
            .scan(0, |sum, cost| {
                *sum += cost;
                Some(*sum)
            })
            .collect();

        let total = sums.last().copied().unwrap_or(0);
        let end = |threads_before: usize| {
            sums.partition_point(|&sum| sum * threads as u64 <= total * threads_before as u64)
        };
        Self(
            (0..threads)
                .map(|thread| {
                    Share(Mutex::new(if thread == 0 { 0 } else { end(thread) }..end(thread + 1)))
                })
                .collect(),
        )
    }

    /// The next item for a thread. Threads work towards each other in pairs, so that whichever is
    /// done first carries on into its partner's share, and then into those of the others.
    pub fn take(&self, thread: usize) -> Option<usize> {
        let owners = (0..self.0.len().next_power_of_two()).map(|distance| thread ^ distance);
        owners.filter(|&owner| owner < self.0.len()).find_map(|owner| {
            let mut share = self.0[owner].0.lock().unwrap_or_else(PoisonError::into_inner);
            if (owner % 2 == 0) == (owner == thread) { share.next() } else { share.next_back() }
        })
    }
}
