//! `solve`: who wins.

use super::{
    args::{Keeping, Machine, Output, Plot, Subject, Teams},
    session::{ROWS_AT_ONCE, Session, check_list},
    tally::Tally,
};
use crate::{
    Finished, Game, Job, Outcome, Problem, Question, Result, Seating, Seatings, Solution, Solver,
    Variant,
    cli::table::row::{Cell, Column, Kind, Row},
    grid, plot,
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
  zeckgame solve 1..30 --players 2..6 --grid --plot players.svg
  zeckgame solve --from '1^3+2^2+5^7' --variant accelerated
  zeckgame solve 1..40 --from '1^n+2^3'
  zeckgame solve 2..33 --game ordered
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
    #[arg(long, value_name = "WHICH", conflicts_with_all = ["teams", "save", "checkpoint", "cross_check", "record", "plot"], help_heading = "Output")]
    list: Option<List>,
    /// For teams: a row for each n, and a column for each seating
    #[arg(long, requires = "teams", help_heading = "Output")]
    grid: bool,
    #[command(flatten)]
    plot: Plot,
}

#[derive(Clone, Copy, ValueEnum)]
enum List {
    /// Those that the player to move loses
    Losing,
}

impl Solve {
    pub fn run(self, session: &Session) -> Result<()> {
        let seats = self.teams.seatings()?;
        self.plot.prepare(session, &self.subject.rules.title())?;
        let solver = session.solver(self.machine.options())?;
        let problems = self.subject.problems()?;
        self.open_report(session, problems.largest(), seats.as_ref())?;
        self.subject.echo(session)?;
        if self.list.is_some() {
            check_list(&solver, &problems, &Question::Winner)?;
            return problems.iter().try_for_each(|problem| self.list(session, &solver, &problem));
        }

        let mut job = match seats.clone() {
            Some(seatings) => Job::teams(problems, seatings),
            None => Job::winners(problems),
        };
        job.save = self.save.clone();
        job.force = self.plot.looks.force;

        let mut winners = Vec::new();
        let mut teams = Vec::new();
        let mut tallies = vec![Tally::default(); seats.as_ref().map_or(1, |seats| seats.len())];
        self.keeping.run(session, &solver, job, |problem, finished| {
            let n = problem.parameter();
            match Some(&finished.outcome).filter(|_| self.plot.is_wanted()) {
                Some(Outcome::Solution(solution)) => winners.push((n, solution.winner)),
                Some(Outcome::Teams(winners)) => teams.push((n, winners.clone())),
                _ => {}
            }
            for (tally, side) in tallies.iter_mut().zip(sides(&finished.outcome)) {
                tally.add(n, side);
            }
            session.rows(&self.rows(problem, finished, seats.as_deref().unwrap_or_default()))
        })?;
        if !self.subject.is_single() {
            sum_up(session, &tallies, seats.as_ref());
        }

        let title = &self.subject.title()?;
        let rules = &self.subject.rules;
        let is_golden = rules.game() == Game::FIBONACCI
            && rules.variant() == Variant::Reversed
            && self.subject.from.is_none();
        match (session.ranks.rank(), seats) {
            (0, None) if is_golden => {
                self.plot.write(|figure| plot::reversed_winners(title, &winners, figure))
            }
            (0, None) => self.plot.write(|figure| plot::winners(title, &winners, figure)),
            (0, Some(seats)) => {
                self.plot.write(|figure| Ok(grid::teams(title, &seats, &teams, figure)))
            }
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
            _ if self.list.is_some() => {
                (vec![n, Column::new("position", Kind::Position(largest.game()))], None)
            }
            Some(seats) if self.grid => {
                let winner = Kind::team(seats);
                let names =
                    seats.iter().map(|one| Column::new(one.to_string(), winner.clone()).wide(4));
                ([n].into_iter().chain(names).collect(), Some("n"))
            }
            Some(seats) => (
                vec![
                    n,
                    Column::new("seats", Kind::Seating(seats.to_vec())),
                    Column::new("winner", Kind::team(seats)),
                ],
                (seats.len() == 1).then_some("n"),
            ),
            None => {
                let counts = [counted("states", 1), counted("edges", 3), counted("losing", 1)];
                (
                    [&[n, Column::winner()][..], &counts, &[Column::fingerprint()]].concat(),
                    Some("n"),
                )
            }
        };
        columns.extend(self.subject.total_column());
        columns.extend(self.keeping.witness_column());
        self.output.open(session, &columns, index)
    }

    fn rows(&self, problem: &Problem, finished: &Finished, seatings: &[Seating]) -> Vec<Row> {
        let n = problem.parameter();
        let rows = match &finished.outcome {
            &Outcome::Solution(Solution { winner, states, edges, losing, fingerprint, .. }) => {
                let counts = [n, winner.number(), states, edges, losing].map(Cell::from);
                vec![[&counts[..], &[Cell::text(fingerprint)]].concat()]
            }
            Outcome::Teams(winners) => {
                let n = Cell::from(n);
                let winners =
                    winners.iter().map(|winner| Cell::text(winner.as_deref().unwrap_or("none")));
                let row = |(seating, winner)| vec![n.clone(), Cell::text(seating), winner];
                match self.grid {
                    true => vec![[n.clone()].into_iter().chain(winners).collect()],
                    false => seatings.iter().zip(winners).map(row).collect_vec(),
                }
            }
            _ => Vec::new(),
        };
        let mut rows = self.subject.with_total(problem, rows);
        self.keeping.add_witness(finished, &mut rows);
        rows
    }

    fn list(&self, session: &Session, solver: &Solver, problem: &Problem) -> Result<()> {
        let print = |rows| session.rows(&self.subject.with_total(problem, rows));
        let mut rows = Vec::new();
        solver.list_losing(problem, |position| {
            rows.push(vec![problem.parameter().into(), Cell::formula(position)]);
            if rows.len() == ROWS_AT_ONCE { print(mem::take(&mut rows)) } else { Ok(()) }
        })?;
        print(rows)
    }
}

/// The winner of each row.
fn sides(outcome: &Outcome) -> Vec<String> {
    match outcome {
        Outcome::Solution(solution) => vec![format!("Player {}", solution.winner.number())],
        Outcome::Teams(winners) => {
            winners.iter().map(|team| team.as_deref().unwrap_or("none").into()).collect()
        }
        _ => Vec::new(),
    }
}

fn sum_up(session: &Session, tallies: &[Tally], seats: Option<&Seatings>) {
    const MAX_LINES: usize = 40;
    if tallies.len() > MAX_LINES {
        return;
    }
    for (nth, line) in tallies.iter().filter_map(Tally::line).enumerate() {
        let seating = seats.map(|seats| format!("{}: ", seats[nth]));
        session.console.say(&format!("{}{line}", seating.unwrap_or_default()));
    }
}
