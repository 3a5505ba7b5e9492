//! `position`: who wins from one position, and by which moves.

use super::{
    args::{GameArgs, Machine, Output, describe_start},
    session::Session,
};
use crate::{
    Labels, Move, Position, Result,
    report::row::{Cell, Column, Row},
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
        let typed = self.position.join(" ");
        let table = self.rules.adopt(self.table.as_deref(), |rules| rules.problem_from(&typed))?;
        let (solver, problem) =
            (session.solver(self.machine.options())?, self.rules.problem_from(&typed)?);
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
        let labels = table.map_or_else(|| solver.grundy_values(&problem), Ok)?;
        let (start, mut rows) = (problem.start(), Vec::new());
        if self.line {
            let mut position = start.clone();
            while let Some(best) = labels.best_move(&position)? {
                rows.push(row(&labels, &position, Some(&best))?);
                position = position.play(&best)?;
            }
        } else {
            let moves = start.moves(problem.variant());
            rows = moves.map(|one| row(&labels, &start, Some(&one))).try_collect()?;
        }
        if rows.is_empty() {
            rows.push(row(&labels, &start, None)?);
        }
        session.rows(&rows)?;
        let verdict = if labels.is_losing(&start)? { "loses" } else { "wins" };
        session.summary(&[format!("The player to move at {start} {verdict}.")])
    }
}

fn row(labels: &Labels, position: &Position, one: Option<&Move>) -> Result<Row> {
    let winner = |position| labels.winner(position).map(|winner| Cell::from(winner.number()));
    let grundy = labels.grundy(position)?.map(u64::from);
    let mut row = vec![Cell::text(position), grundy.into(), winner(position)?];
    if let Some(one) = one {
        let result = position.play(one)?;
        let outcome = if labels.is_losing(&result)? { "wins" } else { "loses" };
        row.extend([Cell::text(one), Cell::text(&result), winner(&result)?]);
        row.extend([Cell::text(one.equation()), Cell::text(outcome)]);
    }
    row.resize(8, Cell::Missing);
    Ok(row)
}
