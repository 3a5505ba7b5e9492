//! Takes a job through its list of problems, with its checkpoints and cross-checks.

use super::{
    cross_check::{Hearing, Ruling},
    itinerary::{FileSizes, Itinerary},
    job::Job,
    lists::{self, Schedule},
    record,
};
use crate::{
    engine::journal::{Finished, Journal, Midway, Outcome, Poll},
    error::{Error, Result, bail},
    game::Problem,
    router::{Preference, Route, Router},
    store::table::{Table, Target},
};
use itertools::Itertools;
use std::{fs, path::Path};
use web_time::Instant;

type OnResult<'a> = dyn FnMut(&Problem, &Finished) -> Result<()> + 'a;

pub fn run(router: &Router, job: &Job, report: &mut OnResult<'_>) -> Result<()> {
    job.check(router)?;
    let target = job.target()?;
    let log = job.record.as_deref().map(record::open_log).transpose()?;
    let mut unrecorded = Ok(());
    let mut report = |problem: &Problem, finished: &Finished| {
        let reported = report(problem, finished);
        // A record that cannot be written is no reason to lose later results too.
        if let Some(log) = log.as_ref().filter(|_| router.peers.rank() == 0)
            && let Err(fault) = log.append(&record::line(problem, &job.task, finished))
            && unrecorded.is_ok()
        {
            router.monitor.warn(&format!("{problem} could not be recorded: {fault}"));
            unrecorded = Err(fault);
        }
        reported
    };
    run_with(router, job, target, &mut report).and(unrecorded)
}

fn run_with(
    router: &Router,
    job: &Job,
    target: Option<Target>,
    report: &mut OnResult<'_>,
) -> Result<()> {
    let preference = if target.is_some() { Preference::TableOrder } else { router.preference };
    let router = &Router { preference, ..router.clone() };

    // A job that is too large is refused before its first row, and before its folder is made.
    let mut largest = Itinerary::new(router, job, job.problems.largest().clone());
    let mut sizes = largest.file_sizes()?;

    let open = |path: &Path| {
        let id = job.task.id(&job.problems);
        Journal::open(path, id, job.checkpoint_every, &*router.peers, &router.monitor)
    };
    let journal = job.checkpoint.as_deref().map(open).transpose()?;
    if let Some(midway) = journal.as_ref().and_then(Journal::midway)
        && job.problems.is_single()
    {
        largest.resume(&midway)?;
        sizes = largest.file_sizes()?;
    }

    let began = Instant::now();
    let mut runner = Runner { router, job, journal, target: target.as_ref(), unpublished: None };
    let outcome = runner.run_all(largest, &sizes, report);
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
            let saving = journal.saving.as_secs_f64();
            let all = began.elapsed().as_secs_f64();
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

impl<'a> Runner<'a> {
    fn run_all(
        &mut self,
        mut largest: Itinerary<'a>,
        sizes: &FileSizes,
        report: &mut OnResult<'_>,
    ) -> Result<()> {
        let Self { router, job, .. } = *self;
        let earlier = self.recall()?;
        if job.problems.iter().nth(earlier.len()).is_some() {
            self.check_files(sizes)?;
        }

        let at_once = lists::at_once(router, job, largest.own()?);
        let schedule = Schedule::new(job, largest.own()?.engine(), earlier.len());
        // In a list, its plan would take memory from every n before it.
        let mut routed = Some(largest).filter(|_| job.problems.is_single());

        let mut earlier = earlier.into_iter();
        let mut problems = job.problems.iter().enumerate().peekable();
        while let Some(&(nth, _)) = problems.peek() {
            let small = problems.peeking_take_while(|(_, one)| lists::is_small(one)).take(at_once);
            let small = small.map(|(_, problem)| problem).collect_vec();
            router.monitor.place_in_list(schedule.place(nth, small.is_empty()));
            if !small.is_empty() {
                for (problem, finished) in
                    small.iter().zip(lists::solve_side_by_side(router, job, &small))
                {
                    report(problem, &finished?)?;
                }
                continue;
            }

            let (_, problem) = problems.next().expect("it was peeked at");
            let mut routes = routed.take().unwrap_or_else(|| Itinerary::new(router, job, problem));
            let finished = self.finish(nth, &mut routes, earlier.next())?;
            let published = self.publish();
            report(&routes.problem, &finished).and(published)?;
            if problems.peek().is_some() {
                self.pause()?;
            }
        }
        Ok(())
    }

    /// Does whatever the nth problem still lacks: its result, or its witness.
    fn finish(
        &mut self,
        nth: usize,
        routes: &mut Itinerary<'_>,
        recalled: Option<Finished>,
    ) -> Result<Finished> {
        let is_recalled = recalled.is_some();
        let found = match recalled {
            Some(found) => found,
            None => self.solve(nth, routes)?,
        };
        self.confirm(nth, routes, found, is_recalled)
    }

    /// The result is saved first, since a save from midway cannot go on once its table has left.
    fn publish(&mut self) -> Result<()> {
        let Some(target) = self.unpublished.take() else { return Ok(()) };
        self.journal.iter_mut().try_for_each(Journal::save_finished)?;
        target.publish()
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

    fn check_files(&self, sizes: &FileSizes) -> Result<()> {
        let midway = self.journal.as_ref().and_then(Journal::midway);
        // A table that a checkpoint was writing is known by its labels, when the run resumes.
        if let Some(target) = self.target.filter(|_| midway.is_none()) {
            target.check_partial()?;
        }
        sizes.check_disks(self.router, self.journal.as_ref(), self.target)
    }

    fn solve(&mut self, nth: usize, routes: &mut Itinerary<'_>) -> Result<Finished> {
        let target = self.target;
        if let Some(journal) = &mut self.journal
            && let Some(midway) = journal.midway()
        {
            match check_resumable(routes.resume(&midway)?, &midway, target) {
                Err(Error::Input(_) | Error::Check(_)) if self.job.force => {
                    if target.is_some() {
                        journal.forget_midway();
                    }
                }
                outcome => outcome?,
            }
        }

        let route = routes.take_own()?;
        let (outcome, trail) = self.job.task.answer(route, self.journal.as_mut(), target)?;
        self.unpublished = target;

        // A result is already there if only its table was lacking.
        let known = self.journal.as_ref().and_then(|journal| journal.finished().get(nth).cloned());
        let mut found = match known {
            Some(known) if known.outcome == outcome => known,
            Some(known) => {
                return self.dispute(nth, &routes.problem, &known, &trail.description(), &outcome);
            }
            None => Finished::new(outcome, &trail),
        };

        found.without_table = target.is_none_or(Target::is_spoilt);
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
            Poll::GoOn => Ok(()),
            Poll::Save => journal.save_finished(),
            Poll::SaveAndStop => Err(Error::Interrupted),
        }
    }

    fn confirm(
        &mut self,
        nth: usize,
        routes: &mut Itinerary<'_>,
        mut found: Finished,
        is_recalled: bool,
    ) -> Result<Finished> {
        if found.witness.is_none() {
            // A name alone does not show that the witness was another than the first run.
            found.confirmed_by = None;
        }
        let job = self.job;
        let hearing = job.cross_check.map(|how| Hearing { task: &job.task, how });
        let Some(hearing) = hearing.filter(|hearing| !hearing.is_settled(&found)) else {
            return Ok(found);
        };

        self.pause()?;
        match hearing.hold(routes, found.clone(), is_recalled)? {
            Ruling::Disputed { by, outcome } => {
                self.dispute(nth, &routes.problem, &found, &by, &outcome)
            }
            Ruling::Confirmed(confirmed) => {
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

/// Fails unless a run that stopped midway can go on with this table, or with none.
fn check_resumable(route: &Route, midway: &Midway, table: Option<&Target>) -> Result<()> {
    match (midway.with_table, table) {
        (false, None) => Ok(()),
        (false, Some(_)) => bail!(
            Input,
            "this checkpoint's run kept no table, so `save` cannot continue it; use another folder, or start over with `force`"
        ),
        (true, None) => bail!(
            Input,
            "this checkpoint's run was writing a table. Give the same `save` again, or give that table up with `force`"
        ),
        (true, Some(target)) => route.require_dense("`save`")?.check_table(midway, target),
    }
}
