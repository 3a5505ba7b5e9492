//! A list of n: how its time is likely to be shared among them, and which are too small to keep the threads busy alone.

use super::job::{Job, Task};
use crate::{
    engine::journal::Finished,
    error::Result,
    game::{Problem, count},
    router::{Engine, Route, Router},
    runtime::Stretch,
};
use rayon::prelude::*;
use web_time::Instant;

const SMALL_POSITIONS: f64 = 1e8;
/// Enough memory for one such game.
const SMALL_BYTES: u64 = 32 << 20;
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

        let mut starts = vec![0.0];
        for (nth, n) in job.problems.totals().take(MAX_ITEMS + 1).enumerate() {
            starts.push(starts[nth] + if nth < done { 0.0 } else { engine.time_for(positions(n)) });
        }
        Self { starts, began: Instant::now() }
    }

    /// Work on the nth begins. Unless it is `alone`, its progress says nothing of the list's.
    pub fn place(&self, nth: usize, alone: bool) -> Option<Stretch> {
        let all = *self.starts.last()?;
        let &[before, after] = self.starts.get(nth..)?.first_chunk()?;
        let end = if alone { after } else { before };

        let items = self.starts.len() - 1;
        let is_timed = (2..=MAX_ITEMS).contains(&items) && all.is_normal();
        is_timed.then_some(Stretch { shares: before / all..end / all, began: self.began })
    }
}

pub fn is_small(problem: &Problem) -> bool {
    problem.positions_at_least() <= SMALL_POSITIONS
}

/// How many may run side by side, in a job whose largest n has this route.
pub fn at_once(router: &Router, job: &Job, largest: &Route) -> usize {
    // Threads stand idle at the end of each round, so a round is long if the memory allows.
    let at_once = (router.memory / SMALL_BYTES).min(16 * router.threads() as u64) as usize;
    let is_plain_list = job.task == Task::Winners
        && job.cross_check.is_none()
        && job.checkpoint.is_none()
        && job.problems.family_start().is_none()
        && !job.problems.is_single();
    let has_cpu_to_itself = !router.options.insists_on_gpu()
        && router.peers.ranks() == 1
        && at_once >= 4 * router.threads();
    if is_plain_list && has_cpu_to_itself && largest.holding.is_dense() { at_once } else { 0 }
}

pub fn solve_side_by_side(
    router: &Router,
    job: &Job,
    problems: &[Problem],
) -> Vec<Result<Finished>> {
    let Some(largest) = problems.iter().max_by_key(|problem| problem.n()) else {
        return Vec::new();
    };
    let router = router.for_games_up_to(&largest.rules);
    let question = job.task.question();

    let solve = |problem| {
        let (outcome, trail) = job.task.answer(router.route(problem, &question)?, None, None)?;
        Ok(Finished::new(outcome, &trail))
    };
    problems.par_iter().with_max_len(1).map(solve).collect()
}
