//! How the time of a list of n is likely to be shared among them.

use super::job::Job;
use crate::{game::count, router::Engine, runtime::Place};
use web_time::Instant;

/// A longer list gets no time left of its own.
const MAX_ITEMS: usize = 100_000;

pub struct Schedule {
    /// The time before each n, and then that of all, in any unit.
    starts: Vec<f64>,
    began: Instant,
}

impl Schedule {
    /// The first so many are done already.
    pub fn new(job: &Job, engine: Engine, done: usize) -> Self {
        let terms = &job.problems.largest().rules.terms;
        let time = |n: u64| {
            if job.problems.largest().game().is_ordered() {
                return count::positions_at_least(&job.problems.largest().rules.at(n));
            }
            let terms = &terms[1..terms.partition_point(|&term| term <= n)];
            let positions = count::volume(terms, n + terms.iter().sum::<u64>() / 2);
            // Small games have short rows, so each of their positions costs the dense engine more.
            positions + if engine == Engine::Dense { 1000.0 * positions.powf(0.7) } else { 0.0 }
        };

        let mut starts = vec![0.0];
        for (nth, n) in job.problems.totals().take(MAX_ITEMS + 1).enumerate() {
            starts.push(starts[nth] + if nth < done { 0.0 } else { time(n) });
        }
        Self { starts, began: Instant::now() }
    }

    /// Work on the nth begins. Unless it is `alone`, its progress says nothing of the list's.
    pub fn place(&self, nth: usize, alone: bool) -> Option<Place> {
        let all = *self.starts.last()?;
        let &[before, after] = self.starts.get(nth..)?.first_chunk()?;
        let end = if alone { after } else { before };

        let items = self.starts.len() - 1;
        let is_timed = (2..=MAX_ITEMS).contains(&items) && all.is_normal();
        is_timed.then_some(Place { shares: before / all..end / all, began: self.began })
    }
}
