//! Takes a job through its list of problems, with its checkpoints and cross-checks.

use super::{
    cross_check::{Inquiry, Verdict},
    job::Job,
    room::Sizes,
    schedule::Schedule,
};
use crate::{
    analysis::winner,
    engine::journal::{Finished, Journal, Outcome},
    error::{Error, Result, bail},
    game::Problem,
    router::{Engine, Question, Router},
    store::table::{Table, Target},
};
use itertools::Itertools;
use rayon::prelude::*;
use std::{fs, path::Path, sync::Arc, time::Instant};

/// A game this small cannot keep the threads busy, so a range solves several at a time.
const SMALL: f64 = 1e8;
/// Enough memory for one of those.
const SMALL_BYTES: u64 = 32 << 20;

type Report<'a> = dyn FnMut(&Problem, &Finished) -> Result<()> + 'a;

pub fn run(router: &Router, job: &Job, report: &mut Report<'_>) -> Result<()> {
    job.check(router)?;
    let target = job.target()?;
    // A job that is too large is refused before its first row, and before its folder is made.
    let is_plain = job.checkpoint.is_none() && job.cross_check.is_none() && job.save.is_none();
    let sizes = if is_plain && job.problems.is_single() {
        Sizes::default()
    } else {
        Sizes::of(router, job)?
    };
    let open = |path: &Path| {
        Journal::open(path, job.id(), job.checkpoint_every, &*router.peers, &router.monitor)
    };
    let journal = job.checkpoint.as_deref().map(open).transpose()?;

    let began = Instant::now();
    let mut runner = Runner { router, job, journal, target: target.as_ref(), unpublished: None };
    let outcome = runner.run_all(&sizes, report);
    router.monitor.place_in_list(None);

    let Some(mut journal) = runner.journal else {
        // Nothing could take up a table whose cross-check was interrupted.
        if let (Some(target), Err(Error::Interrupted)) = (runner.unpublished, &outcome) {
            drop(fs::remove_file(&target.partial));
        }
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
    target: Option<&'a Target>,
    /// The same, while its table is whole and waits for its result to be confirmed.
    unpublished: Option<&'a Target>,
}

impl Runner<'_> {
    fn run_all(&mut self, sizes: &Sizes, report: &mut Report<'_>) -> Result<()> {
        let Self { router, job, .. } = *self;
        let earlier = self.recall()?;
        if job.problems.iter().nth(earlier.len()).is_some() {
            self.check_files(sizes)?;
        }

        let mut earlier = earlier.into_iter();
        let at_once = self.small_at_once();
        let schedule = Schedule::new(router, job, earlier.len());
        let mut problems = job.problems.iter().enumerate().peekable();
        loop {
            let next = problems.peek().map_or(0, |&(nth, _)| nth);
            let is_small = |(_, problem): &(usize, Problem)| problem.positions_at_least() <= SMALL;
            let small = problems.peeking_take_while(is_small).take(at_once).collect_vec();
            router.monitor.place_in_list(schedule.place(next, small.is_empty()));
            if let Some(largest) = small.iter().map(|(_, one)| &one.rules).max_by_key(|one| one.n) {
                let router = &router.for_games_up_to(largest).leaving(Arc::default());
                let solve = |(_, one): &(usize, Problem)| job.answer(router, one, None, None);
                let outcomes: Vec<_> = small.par_iter().with_max_len(1).map(solve).collect();
                for ((_, problem), outcome) in small.iter().zip(outcomes) {
                    report(problem, &Finished::new(outcome?, router.trail.methods()))?;
                }
                continue;
            }
            let Some((nth, problem)) = problems.next() else { return Ok(()) };
            let recalled = earlier.next();
            let is_recalled = recalled.is_some();
            let found = recalled.map_or_else(|| self.solve(nth, &problem), Ok)?;
            let finished = self.confirm(nth, &problem, found, is_recalled)?;
            self.unpublished.take().map_or(Ok(()), Target::publish)?;
            report(&problem, &finished)?;
            if problems.peek().is_some() {
                self.pause()?;
            }
        }
    }

    /// The results in the checkpoint that need no more work.
    fn recall(&mut self) -> Result<Vec<Finished>> {
        let Some(journal) = &self.journal else { return Ok(Vec::new()) };
        let folder = journal.path.display();
        if let (Some(target), [row]) = (self.target, journal.finished()) {
            let holds = |path: &Path| {
                let table = path.is_file().then(|| Table::open(path).ok()).flatten();
                table.is_some_and(|table| Outcome::Solution(table.solution()) == row.outcome)
            };
            if holds(&target.partial) {
                self.unpublished = Some(target);
            } else if !holds(&target.path) {
                if row.without_table || journal.midway().is_some() || self.job.force {
                    return Ok(Vec::new());
                }
                bail!(
                    Input,
                    "the run in {folder} has finished, but its table is not at {}. Name the table where it now is, leave out `save` to print the result, or compute the table again with `force`",
                    target.path.display()
                );
            }
        }

        match journal.finished().len() {
            0 => {}
            1 => self.router.monitor.note(&format!("taking a finished result from {folder}")),
            rows => {
                self.router.monitor.note(&format!("taking {rows} finished results from {folder}"))
            }
        }
        Ok(journal.finished().to_vec())
    }

    fn check_files(&self, sizes: &Sizes) -> Result<()> {
        let midway = self.journal.as_ref().and_then(Journal::midway);
        // A table that a checkpoint was writing is known by its labels, when the run resumes.
        if let Some(target) = self.target.filter(|_| midway.is_none()) {
            target.check_partial()?;
        }
        sizes.check_disks(self.router, self.journal.as_ref(), self.target)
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

    fn solve(&mut self, nth: usize, problem: &Problem) -> Result<Finished> {
        let target = self.target;
        if let Some(journal) = &mut self.journal
            && let Some(midway) = journal.midway()
        {
            match winner::check_resumable(self.router, problem, &midway, target) {
                Err(Error::Input(_) | Error::Check(_)) if self.job.force => {
                    if target.is_some() {
                        journal.forget_midway();
                    }
                }
                outcome => outcome?,
            }
        }

        let trail = self.journal.as_mut().map(Journal::take_up).unwrap_or_default();
        let router = self.router.leaving(trail);
        let outcome = self.job.answer(&router, problem, self.journal.as_mut(), target)?;
        self.unpublished = target;

        // A result is already there if only its table was lacking.
        let known = self.journal.as_ref().and_then(|journal| journal.finished().get(nth).cloned());
        let mut found = match known {
            Some(known) if known.outcome == outcome => known,
            Some(known) => {
                return self.dispute(nth, problem, &known, &router.trail.description(), &outcome);
            }
            None => Finished::new(outcome, router.trail.methods()),
        };
        found.without_table = target.is_none();
        if let Some(journal) = &mut self.journal {
            journal.record(nth, found.clone());
        }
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

    fn confirm(
        &mut self,
        nth: usize,
        problem: &Problem,
        mut found: Finished,
        is_recalled: bool,
    ) -> Result<Finished> {
        if found.witness.is_none() {
            // A name alone does not show that the witness was another than the first run.
            found.confirmed_by = None;
        }
        let Self { router, job, .. } = *self;
        let inquiry = job.cross_check.map(|how| Inquiry { router, job, problem, how });
        let Some(inquiry) = inquiry.filter(|inquiry| !inquiry.is_settled(&found)) else {
            return Ok(found);
        };

        self.pause()?;
        match inquiry.hold(found.clone(), is_recalled)? {
            Verdict::Disputed { by, outcome } => self.dispute(nth, problem, &found, &by, &outcome),
            Verdict::Confirmed(confirmed) => {
                if let Some(journal) = &mut self.journal {
                    journal.confirm(nth, confirmed.clone());
                }
                Ok(confirmed)
            }
        }
    }

    fn dispute(
        &mut self,
        nth: usize,
        problem: &Problem,
        first: &Finished,
        by: &str,
        second: &Outcome,
    ) -> Result<Finished> {
        // A disputed result must not come back as if it were sound.
        if let Some(Err(kept)) = self.journal.as_mut().map(|journal| journal.forget_from(nth)) {
            self.router.monitor.warn(&format!("{kept}; do not resume from this folder"));
        }
        let left = |target: &Target| format!("; its table is left in {}", target.partial.display());
        bail!(
            Check,
            "the cross-check failed for {problem}: the first run found {}, and the {by} found {second}{}",
            first.outcome,
            self.unpublished.map(left).unwrap_or_default()
        )
    }
}
