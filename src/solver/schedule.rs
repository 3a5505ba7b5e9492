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
        let rules = &job.problems.largest().rules;
        let counted = count::reached_by_total(rules);
        let positions = |n: u64| match &counted {
            Some(by_total) => by_total[n as usize] as f64,
            // Nothing tells the size of such a game beforehand, so its list gets no time left.
            None if rules.game.is_two_sided() => 0.0,
            None => count::volume(&rules.terms[1..], n),
        };
        // Small games have short rows and thin levels, so each of their positions costs more.
        let overhead = match engine {
            Engine::Dense => 2500.0,
            Engine::Frontier => 60.0,
            Engine::Auto | Engine::Ordered | Engine::Reference => 0.0,
        };
        let time = |positions: f64| positions + overhead * positions.powf(0.7);

        let mut starts = vec![0.0];
        for (nth, n) in job.problems.totals().take(MAX_ITEMS + 1).enumerate() {
            starts.push(starts[nth] + if nth < done { 0.0 } else { time(positions(n)) });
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
