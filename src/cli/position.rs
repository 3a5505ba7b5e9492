//! `position`: who wins from one position, and by which moves.

use super::{
    args::{GameArgs, Machine, Output, Teams, describe_start},
    session::Session,
};
use crate::{
    Labels, Move, Position, Problem, Question, Result, Seating, Solver,
    cli::table::row::{Cell, Column, Kind, Row},
};
use clap::Args;
use itertools::Itertools;
use std::{path::PathBuf, slice};

/// Say who wins from a position, its Grundy value, and what each move leads to
///
/// `winner` and `result_winner` are 1 if the player to move in that position wins, and otherwise
/// 2. `outcome` says whether the move wins for the one who plays it.
#[derive(Args)]
#[command(after_help = "Examples:
  zeckgame position '1^3+2^2+5'
  zeckgame position 3F1+2F2+F4 --line --quickest
  zeckgame position 1^12 --seats AAB
  zeckgame position '(2,1,1,3,1)' --game ordered
  zeckgame position '1^290+5^2' --table n300.table")]
pub struct Examine {
    /// Such as 1^3+2^2+5, 3F1+2F2+F4, or 1 1 1 2 2 5
    #[arg(required = true)]
    position: Vec<String>,
    /// Play a whole game in which the winner never slips, a row for each turn
    #[arg(long, conflicts_with = "teams")]
    line: bool,
    /// Add the turns left if the winner hurries and the loser delays, and have --line play so
    #[arg(long, conflicts_with_all = ["teams", "table"])]
    quickest: bool,
    /// Look the labels up in a table from `solve --save`, which has no Grundy values
    #[arg(long, value_name = "FILE", conflicts_with = "teams")]
    table: Option<PathBuf>,
    #[command(flatten)]
    rules: GameArgs,
    #[command(flatten)]
    teams: Teams,
    #[command(flatten)]
    machine: Machine,
    #[command(flatten)]
    output: Output,
}

impl Examine {
    pub fn run(mut self, session: &Session) -> Result<()> {
        let typed = self.position.join(" ");
        let table = self.rules.adopt(self.table.as_deref(), |rules| rules.problem_from(&typed))?;
        let solver = session.solver(self.machine.options())?;
        let problem = self.rules.problem_from(&typed)?;
        if let Some(seating) = self.teams.single("position")? {
            return self.run_teams(session, &solver, &problem, &seating);
        }

        let mut columns =
            columns(&problem, Column::whole("grundy"), Kind::Player, &["wins", "loses"]);
        if self.quickest {
            columns.extend(["turns_left", "result_turns_left"].map(Column::whole));
        }

        self.output.open(session, &columns, None)?;
        self.rules.echo(session, &describe_start(&problem));
        let with_values = self.quickest || has_quick_values(&solver, &problem);
        let solve = || solver.labels_covering(&problem, with_values);
        let labels = &table.map_or_else(solve, Ok)?;
        let start = problem.start();
        let best = if self.quickest { Labels::quickest_move } else { Labels::best_move };
        let mut rows = Vec::new();

        if self.line {
            let mut position = start.clone();
            while let Some(best) = best(labels, &position)? {
                rows.push(row(labels, &position, Some(&best))?);
                position = position.play(&best)?;
            }
        } else {
            let moves = start.moves(problem.variant());
            rows = moves.map(|one| row(labels, &start, Some(&one))).try_collect()?;
        }
        if rows.is_empty() {
            rows.push(row(labels, &start, None)?);
        }

        for row in &mut rows {
            row.truncate(columns.len());
        }

        session.rows(&rows)?;
        let verdict = if labels.is_losing(&start)? { "loses" } else { "wins" };
        let how = match labels.value(&start)?.zip(best(labels, &start)?).filter(|_| self.quickest) {
            Some((value, first)) => {
                format!(" at turn {}, beginning with {first}", value.turns_left)
            }
            None => String::new(),
        };
        session.summary(&[format!("The player to move at {start} {verdict}{how}.")])
    }

    fn run_teams(
        &self,
        session: &Session,
        solver: &Solver,
        problem: &Problem,
        seating: &Seating,
    ) -> Result<()> {
        let seatings = slice::from_ref(seating);
        let seats = Column::new("seats", Kind::Seating(seatings.to_vec()));
        let columns = columns(problem, seats, Kind::team(seatings), &["wins", "loses", "open"]);
        self.output.open(session, &columns, None)?;
        self.rules.echo(session, &describe_start(problem));

        let winners = solver.teams_by_move(problem, seating)?;
        let start = problem.start();
        let named = |winner: &Option<String>| Cell::text(winner.as_deref().unwrap_or("none"));
        let first = [Cell::formula(&start), Cell::text(seating), named(&winners[0])];
        let mut rows = Vec::new();
        for (one, winner) in start.moves(problem.variant()).zip(&winners[1..]) {
            let outcome = winner.as_ref().map_or("open", |team| {
                if *team == seating.first_team() { "wins" } else { "loses" }
            });
            let rest = [
                Cell::text(&one),
                Cell::formula(start.play(&one)?),
                named(winner),
                Cell::formula(one.equation()),
                Cell::text(outcome),
            ];
            rows.push([&first[..], &rest].concat());
        }

        if rows.is_empty() {
            rows.push(first.into_iter().pad_using(columns.len(), |_| Cell::Missing).collect());
        }
        session.rows(&rows)
    }
}

/// Only the reference solver finds the Grundy values of lists.
fn has_quick_values(solver: &Solver, problem: &Problem) -> bool {
    const MAX_TOTAL_OF_LISTS: u64 = 20;
    !problem.game().is_ordered()
        || problem.n() <= MAX_TOTAL_OF_LISTS && solver.check(problem, &Question::Values).is_ok()
}

fn columns(
    problem: &Problem,
    second: Column,
    winner: Kind,
    outcomes: &'static [&str],
) -> Vec<Column> {
    let game = problem.game();
    vec![
        Column::new("position", Kind::Position(game.clone())),
        second,
        Column::new("winner", winner.clone()),
        Column::new("move", Kind::Move(game.clone(), problem.variant())),
        Column::new("result", Kind::Position(game.clone())),
        Column::new("result_winner", winner),
        Column::new("equation", Kind::Equation(game)),
        Column::new("outcome", Kind::one_of(outcomes)),
    ]
}

fn row(labels: &Labels, position: &Position, one: Option<&Move>) -> Result<Row> {
    let winner = |position| labels.winner(position).map(|winner| Cell::from(winner.number()));
    let turns_left = |position| {
        labels
            .value(position)
            .map(|value| Cell::from(value.map(|value| Cell::number(value.turns_left))))
    };

    let grundy = labels.value(position)?.map(|value| Cell::number(value.grundy));
    let mut row = vec![Cell::formula(position), grundy.into(), winner(position)?];
    let Some(one) = one else {
        row.resize(8, Cell::Missing);
        row.extend([turns_left(position)?, Cell::Missing]);
        return Ok(row);
    };

    let result = &position.play(one)?;
    let outcome = if labels.is_losing(result)? { "wins" } else { "loses" };
    row.extend([Cell::text(one), Cell::formula(result), winner(result)?]);
    row.extend([Cell::formula(one.equation()), Cell::text(outcome)]);
    row.extend([turns_left(position)?, turns_left(result)?]);
    Ok(row)
}
