//! Takes `solve` through its list of n, with its checkpoints and cross-checks.

use super::{Seats, Solve};
use crate::{
    cli::session::Session,
    engine::{
        Extras, Solution, Solver,
        journal::{Entry, Job, Journal, Outcome},
        options::Engine,
        route::Work,
    },
    error::{Error, Result, bail},
    game::{Problem, count},
    report::{
        plot,
        table::{Cell, Column, Row},
    },
    store::table::Table,
};
use itertools::Itertools;
use rayon::prelude::*;
use std::{path::Path, time::Instant};

/// A game this small cannot keep the threads busy, so a range solves several at a time.
const SMALL: f64 = 1e8;
/// Enough memory for one of those.
const SMALL_BYTES: u64 = 32 << 20;

pub struct Runner<'a> {
    pub command: &'a Solve,
    pub session: &'a Session,
    pub solver: Solver,
    pub(super) seats: Option<Seats>,
}

impl Runner<'_> {
    pub fn run(&self) -> Result<()> {
        let (command, session, largest) =
            (self.command, self.session, self.command.subject.largest()?);
        self.open_report(&largest)?;
        command.subject.echo(session)?;
        // A job that is too large is refused before its first row, and before its folder is made.
        if !command.subject.is_single()
            || command.keeping.checkpoint.is_some()
            || command.keeping.cross_check.is_some()
        {
            self.screen(&self.solver, &largest)?;
            self.second(&largest)?.iter().try_for_each(|second| self.screen(second, &largest))?;
        }
        if command.list.is_some() {
            return command.subject.problems().try_for_each(|problem| self.list(&problem?));
        }
        let Some(mut journal) = self.open_journal()? else { return self.run_all(None) };
        let began = Instant::now();
        let outcome = self.run_all(Some(&mut journal));
        let outcome = match (outcome, journal.save_finished()) {
            (Ok(()) | Err(Error::Interrupted), Err(unsaved)) => Err(unsaved),
            (outcome, _) => outcome,
        };
        let (saving, all, folder) =
            (journal.saving.as_secs_f64(), began.elapsed().as_secs_f64(), journal.path.display());
        match outcome {
            Ok(()) => session.console.say(&format!("checkpoints took {saving:.2} of {all:.2} s")),
            Err(Error::Interrupted) => session
                .console
                .say(&format!("saved in {folder}; run the same command again to resume")),
            Err(_) => {}
        }
        outcome
    }

    fn work(&self) -> Work {
        if self.seats.is_some() { Work::Cells } else { Work::Labels }
    }

    fn open_report(&self, largest: &Problem) -> Result<()> {
        let n = Column::whole("n").wide(largest.n().to_string().len());
        let states = if largest.has_usual_start() {
            count::positions_at_least(&largest.rules).min(1e18)
        } else {
            1.0
        };
        let counted = |name, extra| Column::whole(name).wide(states.log10() as usize + extra);
        let (mut columns, index) = match &self.seats {
            _ if self.command.list.is_some() => (vec![n, Column::text("position")], None),
            Some(seats) => (
                vec![n, Column::text("seats"), Column::text("winner")],
                (seats.seatings.len() == 1).then_some("n"),
            ),
            None => {
                let counts = [counted("states", 1), counted("edges", 3), counted("losing", 1)];
                (
                    [&[n, Column::whole("winner")][..], &counts, &[Column::text("fingerprint")]]
                        .concat(),
                    Some("n"),
                )
            }
        };
        columns.extend(self.command.keeping.cross_check.map(|_| Column::text("confirmed_by")));
        self.command.output.open(self.session, &columns, index)
    }

    fn screen(&self, solver: &Solver, problem: &Problem) -> Result<()> {
        if self.seats.is_some() { solver.screen_teams(problem) } else { solver.screen(problem) }
    }

    fn second(&self, problem: &Problem) -> Result<Option<Solver>> {
        let other = self.command.keeping.cross_check;
        other.map(|other| self.solver.second_opinion(problem, self.work(), other)).transpose()
    }

    fn open_journal(&self) -> Result<Option<Journal>> {
        let Solve { subject, keeping, .. } = self.command;
        let Some(path) = &keeping.checkpoint else { return Ok(None) };
        let (game, seats) =
            (subject.rules.game(), self.seats.as_ref().map(|seats| seats.name.clone()));
        let job = Job {
            c: game.c(),
            k: game.k(),
            variant: subject.rules.variant(),
            starts: subject.canonical()?,
            seats,
        };
        let mut journal = Journal::open(
            path,
            job,
            keeping.checkpoint_every,
            &*self.session.peers,
            &*self.session.console,
        )?;
        if keeping.save.as_ref().is_some_and(|table| !holds(table, journal.finished())) {
            journal.forget_finished();
        }
        self.session.defer_signals();
        Ok(Some(journal))
    }

    fn run_all(&self, mut journal: Option<&mut Journal>) -> Result<()> {
        let finished = journal.as_ref().map_or(Vec::new(), |journal| journal.finished().to_vec());
        let mut problems = self.command.subject.problems();
        let mut winners = Vec::new();
        let mut report = |problem: &Problem, entry: &Entry| {
            if let (Outcome::Solution(solution), true) =
                (&entry.outcome, self.command.plot.is_wanted())
            {
                winners.push((solution.n, solution.winner));
            }
            self.session.rows(&self.rows(problem, entry))
        };
        for (entry, problem) in finished.into_iter().zip(problems.by_ref()) {
            let problem = problem?;
            report(&problem, &self.confirm(&problem, entry)?)?;
        }
        let (mut problems, at_once) =
            (problems.peekable(), if journal.is_some() { 0 } else { self.small_at_once() });
        loop {
            let is_small = |problem: &Result<Problem>| {
                problem.as_ref().is_ok_and(|p| count::positions_at_least(&p.rules) <= SMALL)
            };
            let small: Vec<Problem> =
                problems.peeking_take_while(is_small).take(at_once).try_collect()?;
            let entries: Vec<_> = self.solver.pool.install(|| {
                small.par_iter().with_max_len(1).map(|problem| self.solve(problem, None)).collect()
            });
            small.iter().zip(entries).try_for_each(|(problem, entry)| report(problem, &entry?))?;
            if !small.is_empty() {
                continue;
            }
            let Some(problem) = problems.next().transpose()? else { break };
            let entry = self.solve(&problem, journal.as_deref_mut())?;
            journal.iter_mut().for_each(|journal| journal.record(entry.clone()));
            report(&problem, &entry)?;
            if let Some(journal) = journal.as_deref_mut().filter(|_| problems.peek().is_some()) {
                match journal.poll(&*self.session.peers, &*self.session.console, || 0) {
                    (_, true) => return Err(Error::Interrupted),
                    (true, _) => journal.save_finished()?,
                    _ => {}
                }
            }
        }
        match self.session.peers.rank() {
            0 => {
                self.command.plot.write(|| plot::winners(&self.command.subject.title()?, &winners))
            }
            _ => Ok(()),
        }
    }

    /// How many small games may run side by side.
    fn small_at_once(&self) -> usize {
        let Self { solver, command, .. } = self;
        let at_once = 4 * solver.pool.current_num_threads();
        let dense = command
            .subject
            .largest()
            .and_then(|largest| solver.engine_for(&largest, Work::Labels))
            .is_ok_and(|engine| engine == Engine::Dense);
        let plain = self.seats.is_none()
            && command.keeping.cross_check.is_none()
            && !command.subject.is_single();
        let free = !solver.insists_on_gpu()
            && solver.peers.ranks() == 1
            && solver.memory >= at_once as u64 * SMALL_BYTES;
        if dense && plain && free { at_once } else { 0 }
    }

    fn outcome(&self, solver: &Solver, problem: &Problem, extras: Extras<'_>) -> Result<Outcome> {
        match &self.seats {
            Some(seats) => solver.teams(problem, &seats.seatings).map(Outcome::Teams),
            None => solver.solve_with(problem, extras).map(Outcome::Solution),
        }
    }

    fn solve(&self, problem: &Problem, journal: Option<&mut Journal>) -> Result<Entry> {
        let extras = Extras { journal, table: self.command.keeping.save.as_deref(), losing: None };
        self.confirm(
            problem,
            Entry { outcome: self.outcome(&self.solver, problem, extras)?, confirmed_by: None },
        )
    }

    fn confirm(&self, problem: &Problem, entry: Entry) -> Result<Entry> {
        let Some(second) = self.second(problem)?.filter(|_| entry.confirmed_by.is_none()) else {
            return Ok(entry);
        };
        let again = self.outcome(&second, problem, Extras::default())?;
        let route = second
            .pool
            .install(|| second.choose(problem, self.work()).map(|route| route.to_string()))?;
        if again != entry.outcome {
            bail!(
                Check,
                "the cross-check failed for {problem}: the first run found {}, and the {route} found {again}",
                entry.outcome
            );
        }
        Ok(Entry { confirmed_by: Some(route), ..entry })
    }

    fn rows(&self, problem: &Problem, entry: &Entry) -> Vec<Row> {
        let mut rows = match &entry.outcome {
            &Outcome::Solution(Solution { n, winner, states, edges, losing, fingerprint }) => {
                vec![
                    [n, winner.number(), states, edges, losing]
                        .map(Cell::from)
                        .into_iter()
                        .chain([Cell::text(fingerprint)])
                        .collect(),
                ]
            }
            Outcome::Teams(winners) => {
                let seatings = self.seats.iter().flat_map(|seats| &seats.seatings);
                let row = |(seating, winner): (_, &Option<String>)| {
                    vec![
                        problem.n().into(),
                        Cell::text(seating),
                        Cell::text(winner.as_deref().unwrap_or("none")),
                    ]
                };
                seatings.zip(winners).map(row).collect_vec()
            }
        };
        if self.command.keeping.cross_check.is_some() {
            rows.iter_mut()
                .for_each(|row| row.push(entry.confirmed_by.as_ref().map(Cell::text).into()));
        }
        rows
    }

    fn list(&self, problem: &Problem) -> Result<()> {
        let mut rows = Vec::new();
        let mut listener = |counts: &[u64]| {
            rows.push(vec![problem.n().into(), Cell::text(problem.position(counts))]);
            if rows.len() == 4096 { self.session.rows(&std::mem::take(&mut rows)) } else { Ok(()) }
        };
        self.solver
            .solve_with(problem, Extras { losing: Some(&mut listener), ..Extras::default() })?;
        self.session.rows(&rows)
    }
}

/// Whether `table` is the one that the finished run wrote.
fn holds(table: &Path, finished: &[Entry]) -> bool {
    match (Table::open(table), finished) {
        (Ok(table), [Entry { outcome: Outcome::Solution(solution), .. }]) => {
            table.header.fingerprint == solution.fingerprint.to_string()
        }
        _ => false,
    }
}
