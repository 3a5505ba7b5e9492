//! `solve`: who wins.

use super::{
    args::{Machine, Output, Plot, Subject, seconds},
    session::Session,
};
use crate::{
    CrossCheck, Error, Finished, Job, Outcome, Problem, Question, Result, Seating, Seatings,
    Solution, Solver,
    error::bail,
    plot,
    report::row::{Cell, Column, Row},
};
use clap::{Args, ValueEnum};
use itertools::Itertools;
use std::{mem, path::PathBuf, time::Duration};

/// Label every position, and say who wins
#[derive(Args)]
#[command(after_help = "Examples:
  zeckgame solve 600
  zeckgame solve 2..250 --variant reversed --format bfile --where winner=2
  zeckgame solve 30..40 --seats 4v2
  zeckgame solve --from '1^3+2^2+5^7' --variant accelerated
  zeckgame solve 1200 --checkpoint run1200 --scratch /var/tmp
  mpirun -n 8 zeckgame solve 1500")]
pub struct Solve {
    #[command(flatten)]
    subject: Subject,
    /// Up to 64 players, each alone
    #[arg(long, value_name = "P", group = "teams", help_heading = "Game")]
    players: Option<usize>,
    /// Teams: AABBCC, 1,2,3,4|5,6, or 4v2 for every seating with those sizes
    #[arg(long, group = "teams", help_heading = "Game")]
    seats: Option<Seatings>,
    #[command(flatten)]
    machine: Machine,
    #[command(flatten)]
    keeping: Keeping,
    #[command(flatten)]
    output: Output,
    /// Stream these positions, in place of the result
    #[arg(long, value_name = "WHICH", conflicts_with_all = ["teams", "save", "checkpoint", "cross_check", "plot"], help_heading = "Output")]
    list: Option<List>,
    #[command(flatten)]
    plot: Plot,
}

#[derive(Args)]
#[command(next_help_heading = "Long runs")]
struct Keeping {
    /// Save progress here; the same command resumes from it
    #[arg(long, value_name = "DIR")]
    checkpoint: Option<PathBuf>,
    /// Save this often [default: often enough to cost under 5 %]
    #[arg(long, value_name = "SECONDS", requires = "checkpoint", value_parser = seconds, allow_negative_numbers = true)]
    checkpoint_every: Option<Duration>,
    /// Write every label to a table, for `verify` and `position`
    #[arg(long, value_name = "FILE", conflicts_with = "teams")]
    save: Option<PathBuf>,
    /// Solve again on the other device or engine, and compare
    #[arg(long, value_name = "OTHER", num_args = 0..=1, require_equals = true, default_missing_value = "auto")]
    cross_check: Option<CrossCheck>,
}

#[derive(Clone, Copy, ValueEnum)]
enum List {
    /// Those that the player to move loses
    Losing,
}

/// A list is printed so many rows at a time.
const ROWS_AT_ONCE: usize = 4096;

impl Solve {
    pub fn run(mut self, session: &Session) -> Result<()> {
        let players = self.players.map(Seating::players).transpose()?;
        self.seats = players.map(Seatings::from).or(self.seats);
        if self.seats.is_some() && (self.plot.is_wanted() || self.machine.scratch.is_some()) {
            bail!(Input, "--plot and --scratch are for two players");
        }
        self.plot.check()?;
        let (solver, problems) =
            (session.solver(self.machine.options())?, self.subject.problems()?);
        self.open_report(session, problems.largest())?;
        self.subject.echo(session)?;
        if self.list.is_some() {
            if !problems.is_single() {
                solver.check(problems.largest(), &Question::Winner)?;
            }
            return problems.iter().try_for_each(|problem| list(session, &solver, &problem));
        }
        let job = match self.seats.clone() {
            Some(seatings) => Job::teams(problems, seatings),
            None => Job::winners(problems),
        };
        let mut winners = Vec::new();
        self.keeping.run(session, &solver, job, |problem, finished| {
            if let (Outcome::Solution(solution), true) = (&finished.outcome, self.plot.is_wanted())
            {
                winners.push((solution.n, solution.winner));
            }
            session.rows(&self.rows(problem, finished))
        })?;
        match session.ranks.rank() {
            0 => self.plot.write(|| plot::winners(&self.subject.title()?, &winners)),
            _ => Ok(()),
        }
    }

    fn open_report(&self, session: &Session, largest: &Problem) -> Result<()> {
        let n = Column::whole("n").wide(largest.n().to_string().len());
        let digits = largest.positions_at_least().min(1e18).log10() as usize;
        let counted = |name, extra| Column::whole(name).wide(digits + extra);
        let (mut columns, index) = match &self.seats {
            _ if self.list.is_some() => (vec![n, Column::text("position")], None),
            Some(seats) => (
                vec![n, Column::text("seats"), Column::text("winner")],
                (seats.len() == 1).then_some("n"),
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
        columns.extend(self.keeping.cross_check.map(|_| Column::text("confirmed_by")));
        self.output.open(session, &columns, index)
    }

    fn rows(&self, problem: &Problem, finished: &Finished) -> Vec<Row> {
        let mut rows = match &finished.outcome {
            &Outcome::Solution(Solution { n, winner, states, edges, losing, fingerprint }) => {
                let counts = [n, winner.number(), states, edges, losing].map(Cell::from);
                vec![[&counts[..], &[Cell::text(fingerprint)]].concat()]
            }
            Outcome::Teams(winners) => {
                let row = |(seating, winner): (_, &Option<String>)| {
                    let winner = Cell::text(winner.as_deref().unwrap_or("none"));
                    vec![problem.n().into(), Cell::text(seating), winner]
                };
                self.seats.as_deref().unwrap_or_default().iter().zip(winners).map(row).collect_vec()
            }
        };
        if self.keeping.cross_check.is_some() {
            let witness = Cell::from(finished.confirmed_by.as_ref().map(Cell::text));
            rows.iter_mut().for_each(|row| row.push(witness.clone()));
        }
        rows
    }
}

impl Keeping {
    fn run(
        &self,
        session: &Session,
        solver: &Solver,
        mut job: Job,
        report: impl FnMut(&Problem, &Finished) -> Result<()> + Send,
    ) -> Result<()> {
        (job.checkpoint, job.checkpoint_every) = (self.checkpoint.clone(), self.checkpoint_every);
        (job.save, job.cross_check) = (self.save.clone(), self.cross_check);
        self.checkpoint.iter().for_each(|_| session.defer_signals());
        let outcome = solver.run(&job, report);
        if let (Err(Error::Interrupted), Some(folder)) = (&outcome, &self.checkpoint) {
            let folder = folder.display();
            session
                .console
                .say(&format!("saved in {folder}; run the same command again to resume"));
        }
        outcome
    }
}

fn list(session: &Session, solver: &Solver, problem: &Problem) -> Result<()> {
    let mut rows = Vec::new();
    solver.list_losing(problem, |position| {
        rows.push(vec![problem.n().into(), Cell::text(position)]);
        if rows.len() == ROWS_AT_ONCE { session.rows(&mem::take(&mut rows)) } else { Ok(()) }
    })?;
    session.rows(&rows)
}
