//! Games too small to keep the threads busy, of which a list solves several at a time.

use super::{job::Job, task::Task};
use crate::{
    engine::journal::Finished,
    error::Result,
    game::Problem,
    router::{Engine, Router},
};
use rayon::prelude::*;

const POSITIONS: f64 = 1e8;
/// Enough memory for one of those.
const BYTES: u64 = 32 << 20;

pub fn is_small(problem: &Problem) -> bool {
    problem.positions_at_least() <= POSITIONS
}

/// How many may run side by side, in a job whose largest n takes this engine.
pub fn at_once(router: &Router, job: &Job, engine: Engine) -> usize {
    // Threads stand idle at the end of each round, so a round is long if the memory allows.
    let at_once = (router.memory / BYTES).min(16 * router.threads() as u64) as usize;
    let is_plain_list = job.task == Task::Winners
        && job.cross_check.is_none()
        && job.checkpoint.is_none()
        && job.problems.family_start().is_none()
        && !job.problems.is_single();
    let has_cpu_to_itself = !router.options.insists_on_gpu()
        && router.peers.ranks() == 1
        && at_once >= 4 * router.threads();
    if is_plain_list && has_cpu_to_itself && engine == Engine::Dense { at_once } else { 0 }
}

pub fn solve(router: &Router, job: &Job, problems: &[Problem]) -> Vec<Result<Finished>> {
    let Some(largest) = problems.iter().max_by_key(|problem| problem.n()) else {
        return Vec::new();
    };
    let router = router.for_games_up_to(&largest.rules);
    let question = job.task.question();

    let solve = |problem| {
        let route = router.route(problem, &question)?;
        let trail = route.trail.clone();
        let outcome = job.task.answer(route, None, None)?;
        Ok(Finished::new(outcome, &trail))
    };
    problems.par_iter().with_max_len(1).map(solve).collect()
}
