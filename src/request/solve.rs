//! Who wins, and the losing positions.

use super::{Answer, Ask, Desk, ROWS_AT_ONCE};
use crate::{
    engine::journal::Outcome,
    error::Result,
    game::{Problem, Seating, Seatings, Solution},
    router::Question,
    rows::{Cell, Column, Head, Kind, Row},
    solver::Job,
};
use serde::Deserialize;
use std::mem;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct OfSolve {
    /// Whether teams get a column for each seating, in place of a row.
    pub grid: bool,
}

impl Ask for OfSolve {
    fn answer(&self, desk: &mut Desk<'_>) -> Result<()> {
        let Self { grid } = *self;
        let Desk { subject, keeping, solver, .. } = *desk;
        let problems = subject.problems()?;
        let seatings = subject.seatings.as_ref();

        let mut head = head(problems.largest(), seatings, grid);
        head.columns.extend(subject.total_column().into_iter().chain(keeping.witness_column()));
        desk.begin(head)?;

        let job = match seatings {
            Some(seatings) => Job::teams(problems, seatings.clone()),
            None => Job::winners(problems),
        };
        solver.run(&keeping.apply(job), |problem, finished| {
            let seatings = subject.seatings.as_deref().unwrap_or_default();
            let mut rows = rows(problem.parameter(), &finished.outcome, seatings, grid);
            for row in &mut rows {
                row.extend(subject.total(problem).into_iter().chain(keeping.witness(finished)));
            }
            desk.show.answer(Answer::Winners(problem, &finished.outcome))?;
            desk.show.rows(&rows)
        })
    }

    fn takes_seats(&self) -> bool {
        true
    }
}

fn head(largest: &Problem, seatings: Option<&Seatings>, grid: bool) -> Head {
    let n = Column::n(largest);
    let Some(seatings) = seatings else {
        let digits = largest.positions_at_least().min(1e18).log10() as usize;
        let counted = |name, extra| Column::whole(name).wide(digits + extra);
        let [states, edges, losing] =
            [counted("states", 1), counted("edges", 3), counted("losing", 1)];
        let columns = [n, Column::winner(), states, edges, losing, Column::fingerprint()];
        return Head::new(columns).by("n");
    };

    let winner = Kind::team(seatings);
    if grid {
        let each = seatings.iter().map(|one| Column::new(one.to_string(), winner.clone()).wide(4));
        return Head::new([n].into_iter().chain(each)).by("n");
    }
    let seats = Column::new("seats", Kind::Seating(seatings.to_vec()));
    Head::new([n, seats, Column::new("winner", winner)]).by((seatings.len() == 1).then_some("n"))
}

fn rows(n: u64, outcome: &Outcome, seatings: &[Seating], grid: bool) -> Vec<Row> {
    match outcome {
        &Outcome::Solution(Solution { winner, states, edges, losing, fingerprint, .. }) => {
            let counts = [n, winner.number(), states, edges, losing].map(Cell::from);
            vec![counts.into_iter().chain([Cell::text(fingerprint)]).collect()]
        }
        Outcome::Teams(winners) if grid => {
            vec![[n.into()].into_iter().chain(winners.iter().map(Cell::team)).collect()]
        }
        Outcome::Teams(winners) => {
            let row = |(seating, winner)| vec![n.into(), Cell::text(seating), Cell::team(winner)];
            seatings.iter().zip(winners).map(row).collect()
        }
        Outcome::Layers(_) => Vec::new(),
    }
}

pub struct OfLosing;

impl Ask for OfLosing {
    fn answer(&self, desk: &mut Desk<'_>) -> Result<()> {
        let solver = desk.solver;
        let problems = desk.subject.problems()?;
        let largest = problems.largest();
        let position = Column::new("position", Kind::Position(largest.game()));
        desk.begin_with_total(Head::new([Column::n(largest), position]))?;
        desk.check_list(&problems, &Question::Winner)?;

        for problem in problems.iter() {
            let mut rows = Vec::new();
            solver.list_losing(&problem, |position| {
                rows.push(vec![problem.parameter().into(), Cell::formula(position)]);
                match rows.len() {
                    ROWS_AT_ONCE => desk.rows_with_total(&problem, mem::take(&mut rows)),
                    _ => Ok(()),
                }
            })?;
            desk.rows_with_total(&problem, rows)?;
        }
        Ok(())
    }
}
