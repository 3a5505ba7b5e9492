//! `positions`: every position with its winner, or those of standard input.

use super::{
    args::{GameArgs, Machine, Output, Subject},
    listing,
    session::{Session, check_list},
};
use crate::{
    Bytes, Error, Labels, Numbers, Position, Problem, Question, Result, Solver,
    cli::table::{
        positions::{Extra, PositionTable},
        row::{Cell, Row},
    },
    error::bail,
};
use clap::Args;
use itertools::Itertools;
use std::{io, path::PathBuf};

/// An export of more rows than this says so first.
const MANY: u128 = 1_000_000;

/// List every position with its counts and its winner, or answer those of standard input
///
/// `winner` is 1 where the player to move wins. Positions come by rising counts, compared from the
/// largest term down.
#[derive(Args)]
#[command(after_help = "Examples:
  zeckgame positions 20 --with grundy,turns_left,winning_moves
  zeckgame positions 200 --where winner=2 --where a5=0 --format csv
  echo '1^300+5^20' | zeckgame positions -")]
pub struct Positions {
    /// A number, a range or a list; or - for a position on each line of standard input
    #[arg(required_unless_present = "from", allow_negative_numbers = true, value_parser = source)]
    n: Option<Source>,
    /// Further columns
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',')]
    with: Vec<Extra>,
    /// Look the labels up in a table from `solve --save`
    #[arg(long, value_name = "FILE")]
    table: Option<PathBuf>,
    #[command(flatten)]
    rules: GameArgs,
    /// List what play reaches from here, such as 1^3+2^2+5; N is then left out
    #[arg(long, value_name = "POSITION", conflicts_with = "n")]
    from: Option<String>,
    #[command(flatten)]
    machine: Machine,
    #[command(flatten)]
    output: Output,
}

#[derive(Clone)]
enum Source {
    Totals(Numbers),
    Input,
}

fn source(text: &str) -> Result<Source> {
    if text == "-" { Ok(Source::Input) } else { text.parse().map(Source::Totals) }
}

impl Positions {
    pub fn run(mut self, session: &Session) -> Result<()> {
        self.with = self.with.iter().copied().unique().collect();
        if self.table.is_some() && self.needs_values() {
            bail!(Input, "a table holds only who wins, so --table gives no grundy or turns_left");
        }
        let solver = session.solver(self.machine.options())?;
        match self.n.take() {
            Some(Source::Input) => self.answer(session, &solver),
            Some(Source::Totals(numbers)) => self.export(session, &solver, Some(numbers)),
            None => self.export(session, &solver, None),
        }
    }

    fn needs_values(&self) -> bool {
        self.with.iter().any(|&extra| extra != Extra::WinningMoves)
    }

    fn open(&self, session: &Session, largest: u64) -> Result<PositionTable> {
        let layout =
            PositionTable::new(&self.rules.game(), self.rules.variant(), largest, &self.with);
        self.output.open(session, &layout.columns(), None)?;
        Ok(layout)
    }

    fn export(&mut self, session: &Session, solver: &Solver, n: Option<Numbers>) -> Result<()> {
        let mut subject = Subject { n, rules: self.rules.clone(), from: self.from.clone() };
        if self.table.is_some() && (!subject.is_single() || subject.from.is_some()) {
            bail!(Input, "--table goes with its own n, or with -");
        }

        let mut table = subject.adopt(self.table.as_deref())?;
        self.rules = subject.rules.clone();
        let problems = subject.problems()?;
        let layout = self.open(session, problems.largest().n())?;
        subject.echo(session)?;

        let rows = problems.largest().positions().unwrap_or(0);
        let question = if self.needs_values() { Question::Values } else { Question::Labels };
        let fits = if table.is_some() { Ok(()) } else { check_list(solver, &problems, &question) };
        let rows = if fits.is_ok() {
            problems.iter().filter_map(|problem| problem.positions()).sum()
        } else {
            rows
        };

        if rows > MANY {
            // A term takes about as much again in the position as in its column.
            let terms = layout.count_names().len() as u128;
            let bytes = Bytes(rows.saturating_mul(8 + 4 * terms).try_into().unwrap_or(u64::MAX));
            session.console.say(&format!("there are {rows} positions, about {bytes} as CSV"));
        }

        fits?;
        let solve = |problem: &Problem| {
            if self.needs_values() { solver.values(problem) } else { solver.labels(problem) }
        };
        for problem in problems.iter() {
            let labels = table.take().map_or_else(|| solve(&problem), Ok)?;
            session.stream(labels.positions(), |one| layout.row(&labels, problem.n(), one))?;
        }
        Ok(())
    }

    fn answer(&mut self, session: &Session, solver: &Solver) -> Result<()> {
        let table = self.rules.adopt_game(self.table.as_deref())?;
        let positions = self.read(table.as_ref(), solver.memory())?;
        let layout =
            self.open(session, positions.iter().map(Position::total).max().unwrap_or(0))?;
        self.rules.echo(session, &format!("{} positions", positions.len()));

        let row =
            |position: &Position, labels: &Labels| layout.row(labels, position.total(), position);
        if let Some(labels) = table {
            return session.stream(positions.iter(), |position| row(position, &labels));
        }

        let mut rows = vec![Row::new(); positions.len()];
        solver.query(&positions, self.rules.variant(), self.needs_values(), |index, labels| {
            row(&positions[index], labels).map(|row| rows[index] = row)
        })?;
        session.rows(&rows)
    }

    fn read(&self, table: Option<&Labels>, memory: Bytes) -> Result<Vec<Position>> {
        let parse = |line: &str| {
            let position = Position::parse(self.rules.game(), line)?;
            match table.map(|labels| labels.problem().n()) {
                Some(n) if n != position.total() => bail!(
                    Input,
                    "the table holds the total {n}, and {position} has {}",
                    position.total()
                ),
                _ => Ok(position),
            }
        };

        let text = listing::read(io::stdin(), memory)?;
        let mut positions = Vec::new();
        let mut terms = 0;
        for (number, line) in listing::entries(&text) {
            let position = line
                .and_then(|line| parse(&line))
                .map_err(|fault| Error::Input(format!("line {number}: {fault}")))?;
            let own_terms = self.rules.game().terms().take_while(|&term| term <= position.total());
            terms = own_terms.count().max(position.counts().len()).max(terms);
            positions.push(position);

            // Without a table, every row waits until all are known.
            let cells = if table.is_some() { 0 } else { terms + 6 };
            let each = size_of::<Position>() + 8 * terms + 2 * cells * size_of::<Cell>();
            if (positions.len() * each) as u64 > memory.0 {
                bail!(
                    TooLarge,
                    "the list outgrew the memory budget of {memory} at line {number}; raise `memory`, or give it in parts"
                );
            }
        }
        Ok(positions)
    }
}
