//! Takes a job through its list of problems, with its checkpoints and cross-checks.

use super::{job::Job, schedule::Schedule};
use crate::{
    analysis::winner,
    engine::journal::{Finished, Journal, Outcome},
    error::{Error, Result, bail},
    game::Problem,
    router::{Engine, Question, Router},
    store::table::{Table, partial_path, publish},
};
use itertools::Itertools;
use rayon::prelude::*;
use std::{path::Path, time::Instant};

/// A game this small cannot keep the threads busy, so a range solves several at a time.
const SMALL: f64 = 1e8;
/// Enough memory for one of those.
const SMALL_BYTES: u64 = 32 << 20;

type Report<'a> = dyn FnMut(&Problem, &Finished) -> Result<()> + 'a;

pub fn run(router: &Router, job: &Job, report: &mut Report<'_>) -> Result<()> {
    job.check(router)?;
    // A job that is too large is refused before its first row, and before its folder is made.
    if !job.problems.is_single() || job.checkpoint.is_some() || job.cross_check.is_some() {
        let (largest, question) = (job.problems.largest(), &job.question);
        router.assign(largest, question)?;
        if let Some(how) = job.cross_check {
            router.witness(largest, question, how)?.assign(largest, question)?;
        }
    }
    let open = |path: &Path| {
        Journal::open(path, job.id(), job.checkpoint_every, &*router.peers, &router.monitor)
    };
    let journal = job.checkpoint.as_deref().map(open).transpose()?;
    let (began, mut runner) = (Instant::now(), Runner { router, job, journal, unpublished: None });
    let outcome = runner.run_all(report);
    router.monitor.place_in_list(None);
    let Some(mut journal) = runner.journal else {
        // Nothing could take up a table whose cross-check was interrupted.
        let abandoned = runner.unpublished.filter(|_| matches!(outcome, Err(Error::Interrupted)));
        drop(abandoned.map(|path| std::fs::remove_file(partial_path(path))));
        return outcome;
    };
    match (outcome, journal.save_finished()) {
        (Ok(()) | Err(Error::Interrupted), Err(unsaved)) => Err(unsaved),
        (outcome, _) => outcome.inspect(|()| {
            let (saving, all) = (journal.saving.as_secs_f64(), began.elapsed().as_secs_f64());
            router.monitor.note(&format!("checkpoints took {saving:.2} of {all:.2} s"));
        }),
    }
}

struct Runner<'a> {
    router: &'a Router,
    job: &'a Job,
    journal: Option<Journal>,
    /// The name that a finished table gets once its result is confirmed.
    unpublished: Option<&'a Path>,
}

impl Runner<'_> {
    fn run_all(&mut self, report: &mut Report<'_>) -> Result<()> {
        let Self { router, job, .. } = *self;
        let (mut earlier, at_once) = (self.recall().into_iter(), self.small_at_once());
        let schedule = Schedule::new(router, job, earlier.len());
        let mut problems = job.problems.iter().enumerate().peekable();
        loop {
            let next = problems.peek().map_or(0, |&(nth, _)| nth);
            let is_small = |(_, problem): &(usize, Problem)| problem.positions_at_least() <= SMALL;
            let small = problems.peeking_take_while(is_small).take(at_once).collect_vec();
            router.monitor.place_in_list(schedule.place(next, small.is_empty()));
            if let Some(largest) = small.iter().map(|(_, one)| &one.rules).max_by_key(|one| one.n) {
                let router = &router.for_games_up_to(largest);
                let solve = |(_, one): &(usize, Problem)| job.answer(router, one, None, None);
                let outcomes: Vec<_> = small.par_iter().with_max_len(1).map(solve).collect();
                for ((_, problem), outcome) in small.iter().zip(outcomes) {
                    report(problem, &Finished { outcome: outcome?, confirmed_by: None })?;
                }
                continue;
            }
            let Some((nth, problem)) = problems.next() else { return Ok(()) };
            let found = earlier.next().map_or_else(|| self.solve(&problem), Ok)?;
            let finished = self.confirm(nth, &problem, found)?;
            self.unpublished.take().map_or(Ok(()), publish)?;
            report(&problem, &finished)?;
            if problems.peek().is_some() {
                self.pause()?;
            }
        }
    }

    /// The results in the checkpoint. One whose table is gone must be found again.
    fn recall(&mut self) -> Vec<Finished> {
        let Some(journal) = &mut self.journal else { return Vec::new() };
        if let (Some(path), [Finished { outcome, .. }]) = (&self.job.save, journal.finished()) {
            let holds = |path: &Path| {
                Table::open(path).is_ok_and(|table| Outcome::Solution(table.solution()) == *outcome)
            };
            if holds(&partial_path(path)) {
                self.unpublished = Some(path);
            } else if !holds(path) {
                journal.forget_from(0);
            }
        }
        journal.finished().to_vec()
    }

    /// How many small games may run side by side.
    fn small_at_once(&self) -> usize {
        let Self { router, job, .. } = *self;
        let at_once = 4 * router.threads();
        let plain = job.question == Question::Winner
            && job.cross_check.is_none()
            && job.checkpoint.is_none()
            && !job.problems.is_single();
        let free = !router.options.insists_on_gpu()
            && router.peers.ranks() == 1
            && router.memory >= at_once as u64 * SMALL_BYTES;
        let dense =
            matches!(router.engine(job.problems.largest(), &job.question), Ok(Engine::Dense));
        if plain && free && dense { at_once } else { 0 }
    }

    fn solve(&mut self, problem: &Problem) -> Result<Finished> {
        let table = self.job.save.as_deref();
        if let Some(journal) = &mut self.journal
            && let Some(midway) = journal.midway()
        {
            match winner::check_resumable(self.router, problem, &midway, table) {
                Err(Error::Input(_) | Error::Check(_)) if self.job.force => {
                    table.iter().for_each(|_| journal.forget_midway())
                }
                outcome => outcome?,
            }
        }
        let outcome = self.job.answer(self.router, problem, self.journal.as_mut(), table)?;
        let found = Finished { outcome, confirmed_by: None };
        self.unpublished = table;
        self.journal.iter_mut().for_each(|journal| journal.record(found.clone()));
        Ok(found)
    }

    /// Saves the results if that is due, and stops if that was asked for.
    fn pause(&mut self) -> Result<()> {
        let Router { peers, monitor, .. } = self.router;
        let Some(journal) = &mut self.journal else { return monitor.tick(0) };
        match journal.poll(&**peers, monitor, || 0) {
            (_, true) => Err(Error::Interrupted),
            (true, _) => journal.save_finished(),
            _ => Ok(()),
        }
    }

    fn confirm(&mut self, nth: usize, problem: &Problem, found: Finished) -> Result<Finished> {
        let Some(how) = self.job.cross_check.filter(|_| found.confirmed_by.is_none()) else {
            return Ok(found);
        };
        self.pause()?;
        let witness = self.router.witness(problem, &self.job.question, how)?;
        let route = witness.assign(problem, &self.job.question)?.route.to_string();
        let again = self.job.answer(&witness, problem, None, None)?;
        if again != found.outcome {
            // A disputed result must not come back as if it were sound.
            self.journal.iter_mut().for_each(|journal| journal.forget_from(nth));
            let left = |path| format!("; its table is left in {}", partial_path(path).display());
            bail!(
                Check,
                "the cross-check failed for {problem}: the first run found {}, and the {route} found {again}{}",
                found.outcome,
                self.unpublished.map(left).unwrap_or_default()
            );
        }
        self.journal.iter_mut().for_each(|journal| journal.confirm(nth, &route));
        Ok(Finished { confirmed_by: Some(route), ..found })
    }
}
