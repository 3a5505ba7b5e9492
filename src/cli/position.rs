//! `position`: who wins from one position, and by which moves.

use super::{
    args::{GameArgs, Machine, Output, check_table, describe_start},
    session::Session,
};
use crate::{
    analysis::oracle::Oracle,
    error::Result,
    game::{Player, Problem, Turn},
    report::table::{Cell, Column, Row},
};
use clap::Args;
use itertools::Itertools;
use std::path::PathBuf;

/// Say who wins from a position, its Grundy value, and what each move leads to
///
/// `winner` and `result_winner` are 1 if the player to move in that position wins, and otherwise
/// 2. `outcome` says whether the move wins for the one who plays it.
#[derive(Args)]
#[command(after_help = "Examples:
  zeckgame position '1^3+2^2+5'
  zeckgame position 3F1+2F2+F4 --line
  zeckgame position '1^290+5^2' --table n300.table")]
pub struct Examine {
    /// Such as 1^3+2^2+5, 3F1+2F2+F4, or 1 1 1 2 2 5
    #[arg(required = true)]
    position: Vec<String>,
    /// Play a whole game in which the winner never slips, a row for each turn
    #[arg(long)]
    line: bool,
    /// Look the labels up in a table from `solve --save`, which has no Grundy values
    #[arg(long, value_name = "FILE")]
    table: Option<PathBuf>,
    #[command(flatten)]
    rules: GameArgs,
    #[command(flatten)]
    machine: Machine,
    #[command(flatten)]
    output: Output,
}

impl Examine {
    pub fn run(mut self, session: &Session) -> Result<()> {
        let table = self.rules.adopt(self.table.as_deref())?;
        let (solver, problem) =
            (session.solver(&self.machine)?, self.rules.problem_from(&self.position.join(" "))?);
        let (text, whole) = (Column::text, Column::whole);
        let columns = [
            text("position"),
            whole("grundy"),
            whole("winner"),
            text("move"),
            text("result"),
            whole("result_winner"),
            text("equation"),
            text("outcome"),
        ];
        self.output.open(session, &columns, None)?;
        self.rules.echo(session, &describe_start(&problem));
        let oracle = match table {
            Some(table) => check_table(&table, &problem).map(|()| Oracle::Table(table))?,
            None => solver.grundy_oracle(&problem)?,
        };
        let (rules, mut counts) = (&problem.rules, problem.start.clone());
        let mut rows = Vec::new();
        if self.line {
            while let Some(turn) = oracle.best_turn(rules, &counts)? {
                rows.push(row(&problem, &oracle, &counts, Some(turn))?);
                counts = rules.after(&counts, turn);
            }
        } else {
            rows = rules
                .turns(&counts)
                .map(|turn| row(&problem, &oracle, &counts, Some(turn)))
                .try_collect()?;
        }
        if rows.is_empty() {
            rows.push(row(&problem, &oracle, &counts, None)?);
        }
        session.rows(&rows)?;
        let verdict = if oracle.is_losing(&problem.start)? { "loses" } else { "wins" };
        session.summary(&[format!("The player to move at {} {verdict}.", problem.start())])
    }
}

fn row(problem: &Problem, oracle: &Oracle, counts: &[u64], turn: Option<Turn>) -> Result<Row> {
    let (rules, winner) = (&problem.rules, |losing| Cell::from(Player::winning(losing).number()));
    let mut row = vec![
        Cell::text(problem.position(counts)),
        oracle.grundy(counts).map(u64::from).into(),
        winner(oracle.is_losing(counts)?),
    ];
    if let Some(turn) = turn {
        let result = rules.after(counts, turn);
        let wins = oracle.is_losing(&result)?;
        row.extend([
            Cell::text(rules.name(turn)),
            Cell::text(problem.position(&result)),
            winner(wins),
        ]);
        row.extend([
            Cell::text(rules.equation(turn)),
            Cell::text(if wins { "wins" } else { "loses" }),
        ]);
    }
    row.resize(8, Cell::Missing);
    Ok(row)
}
