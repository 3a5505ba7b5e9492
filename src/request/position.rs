//! Who wins from one position, and by which moves.

use super::{Ask, Desk};
use crate::{
    analysis::labels::Labels,
    error::{Result, bail},
    game::{Move, Position, Problem, Seating},
    rows::{Cell, Column, Head, Kind, Row},
};
use itertools::Itertools;
use serde::Deserialize;
use std::slice;

#[derive(Deserialize)]
pub struct OfPosition {
    /// Whether the rows are the turns of a whole game.
    pub line: bool,
    /// Whether they have the turns left.
    pub quickest: bool,
    /// Whether they have the Grundy value even where that is dear.
    pub grundy: bool,
}

impl Ask for OfPosition {
    fn answer(&self, desk: &mut Desk<'_>) -> Result<()> {
        let Self { line, quickest, grundy } = *self;
        let Desk { subject, solver, .. } = *desk;
        let problem = subject.problem("position")?;
        if let Some(seating) = subject.seating("position")? {
            if line || quickest || grundy {
                bail!(
                    Input,
                    "`line`, `quickest` and `grundy` are for two players; leave out `seats`"
                );
            }
            return for_teams(desk, &problem, seating);
        }

        let mut columns =
            columns(&problem, Column::whole("grundy"), Kind::Player, &["wins", "loses"]);
        if quickest {
            columns.extend(["turns_left", "result_turns_left"].map(Column::whole));
        }
        let width = columns.len();
        desk.begin(Head::new(columns))?;

        let labels = &*subject.labels(|| match quickest || grundy {
            true => solver.labels_covering(&problem, true),
            false => solver.examine(&problem, line),
        })?;
        let start = problem.start();
        let best = if quickest { Labels::quickest_move } else { Labels::best_move };
        let mut rows = Vec::new();

        if line {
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
            row.truncate(width);
        }

        desk.show.rows(&rows)?;
        let verdict = if labels.is_losing(&start)? { "loses" } else { "wins" };
        let how = match labels.value(&start)?.zip(best(labels, &start)?).filter(|_| quickest) {
            Some((value, first)) => {
                format!(" at turn {}, beginning with {first}", value.turns_left)
            }
            None => String::new(),
        };
        desk.show.summary(&[format!("The player to move at {start} {verdict}{how}.")])
    }

    fn takes_seats(&self) -> bool {
        true
    }
}

fn for_teams(desk: &mut Desk<'_>, problem: &Problem, seating: &Seating) -> Result<()> {
    let seatings = slice::from_ref(seating);
    let seats = Column::new("seats", Kind::Seating(seatings.to_vec()));
    let columns = columns(problem, seats, Kind::team(seatings), &["wins", "loses", "open"]);
    let width = columns.len();
    desk.begin(Head::new(columns))?;

    let winners = desk.solver.teams_by_move(problem, seating)?;
    let start = problem.start();
    let first = [Cell::formula(&start), Cell::text(seating), Cell::team(&winners[0])];
    let mut rows = Vec::new();
    for (one, winner) in start.moves(problem.variant()).zip(&winners[1..]) {
        let outcome = winner
            .as_ref()
            .map_or("open", |team| if *team == seating.first_team() { "wins" } else { "loses" });
        let rest = [
            Cell::text(&one),
            Cell::formula(start.play(&one)?),
            Cell::team(winner),
            Cell::formula(one.equation()),
            Cell::text(outcome),
        ];
        rows.push([&first[..], &rest].concat());
    }

    if rows.is_empty() {
        rows.push(first.into_iter().pad_using(width, |_| Cell::Missing).collect());
    }
    desk.show.rows(&rows)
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
