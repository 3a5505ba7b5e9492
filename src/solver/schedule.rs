//! How the time of a list of n is likely to be shared among them.

use super::job::Job;
use crate::{
    game::{Numbers, count},
    router::{Engine, Router},
    runtime::Place,
};
use itertools::Itertools;
use std::time::Instant;

/// A longer list gets no time left of its own.
const MAX_ITEMS: usize = 100_000;

pub struct Schedule {
    /// The time before each n, and then that of all, in any unit.
    starts: Vec<f64>,
    began: Instant,
}

impl Schedule {
    /// The first so many are done already.
    pub fn new(router: &Router, job: &Job, done: usize) -> Self {
        let largest = job.problems.largest();
        let (terms, is_dense) = (
            &largest.rules.terms,
            matches!(router.engine(largest, &job.question), Ok(Engine::Dense)),
        );
        let time = |(nth, n): (usize, u64)| {
            let terms = &terms[1..terms.partition_point(|&term| term <= n)];
            let positions = count::volume(terms, n + terms.iter().sum::<u64>() / 2);
            // Small games have short rows, so each of their positions costs the dense engine more.
            let time = positions + if is_dense { 1000.0 * positions.powf(0.7) } else { 0.0 };
            if nth < done { 0.0 } else { time }
        };
        let times = job
            .problems
            .numbers()
            .into_iter()
            .flat_map(Numbers::iter)
            .take(MAX_ITEMS + 1)
            .enumerate()
            .map(time);
        let ends = times.scan(0.0, |sum, time| Some(*sum + time).inspect(|&end| *sum = end));
        Self { starts: [0.0].into_iter().chain(ends).collect_vec(), began: Instant::now() }
    }

    /// Work on the nth begins. Unless it is `alone`, its progress says nothing of the list's.
    pub fn place(&self, nth: usize, alone: bool) -> Option<Place> {
        let (all, &[before, after]) = (self.starts.last()?, self.starts.get(nth..)?.first_chunk()?);
        let shares = before / all..if alone { after } else { before } / all;
        ((3..=MAX_ITEMS + 1).contains(&self.starts.len()) && *all > 0.0)
            .then_some(Place { shares, began: self.began })
    }
}
