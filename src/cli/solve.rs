//! `solve`: who wins.

use super::{
    args::{Keeping, Machine, Output, Plot, Subject, Teams},
    session::Session,
};
use crate::{
    Finished, Job, Outcome, Problem, Question, Result, Seating, Seatings, Solution, Solver,
    error::bail,
    plot,
    report::row::{Cell, Column, Row},
};
use clap::{Args, ValueEnum};
use itertools::Itertools;
use std::{mem, path::PathBuf};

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
    #[command(flatten)]
    teams: Teams,
    #[command(flatten)]
    machine: Machine,
    #[command(flatten)]
    keeping: Keeping,
    /// Write every label to a table, for `verify` and `position`
    #[arg(long, value_name = "FILE", conflicts_with = "teams", help_heading = "Long runs")]
    save: Option<PathBuf>,
    #[command(flatten)]
    output: Output,
    /// Stream these positions, in place of the result
    #[arg(long, value_name = "WHICH", conflicts_with_all = ["teams", "save", "checkpoint", "cross_check", "plot"], help_heading = "Output")]
    list: Option<List>,
    #[command(flatten)]
    plot: Plot,
}

#[derive(Clone, Copy, ValueEnum)]
enum List {
    /// Those that the player to move loses
    Losing,
}

/// A list is printed so many rows at a time.
const ROWS_AT_ONCE: usize = 4096;

impl Solve {
    pub fn run(self, session: &Session) -> Result<()> {
        let seats = self.teams.seatings()?;
        if seats.is_some() && self.plot.is_wanted() {
            bail!(Input, "--plot is for two players");
        }
        self.plot.check()?;
        let (solver, problems) =
            (session.solver(self.machine.options())?, self.subject.problems()?);
        self.open_report(session, problems.largest(), seats.as_ref())?;
        self.subject.echo(session)?;
        if self.list.is_some() {
            if !problems.is_single() {
                solver.check(problems.largest(), &Question::Winner)?;
            }
            return problems.iter().try_for_each(|problem| list(session, &solver, &problem));
        }
        let mut job = match seats.clone() {
            Some(seatings) => Job::teams(problems, seatings),
            None => Job::winners(problems),
        };
        job.save = self.save.clone();
        let mut winners = Vec::new();
        self.keeping.run(session, &solver, job, |problem, finished| {
            if let (Outcome::Solution(solution), true) = (&finished.outcome, self.plot.is_wanted())
            {
                winners.push((solution.n, solution.winner));
            }
            session.rows(&self.rows(problem, finished, seats.as_deref().unwrap_or_default()))
        })?;
        match session.ranks.rank() {
            0 => self.plot.write(|| plot::winners(&self.subject.title()?, &winners)),
            _ => Ok(()),
        }
    }

    fn open_report(
        &self,
        session: &Session,
        largest: &Problem,
        seats: Option<&Seatings>,
    ) -> Result<()> {
        let n = Column::whole("n").wide(largest.n().to_string().len());
        let digits = largest.positions_at_least().min(1e18).log10() as usize;
        let counted = |name, extra| Column::whole(name).wide(digits + extra);
        let (mut columns, index) = match seats {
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
        columns.extend(self.keeping.witness_column());
        self.output.open(session, &columns, index)
    }

    fn rows(&self, problem: &Problem, finished: &Finished, seatings: &[Seating]) -> Vec<Row> {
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
                seatings.iter().zip(winners).map(row).collect_vec()
            }
            _ => Vec::new(),
        };
        self.keeping.add_witness(finished, &mut rows);
        rows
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
