//! Does a rule win against every opponent?

use super::{Answer, Ask, Desk};
use crate::{
    analysis::strategy::Defeat,
    error::{Result, bail},
    game::{Playbook, Player, Problem},
    rows::{Cell, Column, Head, Kind, Row},
};
use itertools::Itertools;
use serde::Deserialize;
use std::fmt::Display;

#[derive(Deserialize)]
pub struct OfStrategy {
    pub player: u8,
    pub strategy: String,
}

impl Ask for OfStrategy {
    fn answer(&self, desk: &mut Desk<'_>) -> Result<()> {
        let player = match self.player {
            1 => Player::One,
            2 => Player::Two,
            _ => bail!(Input, "`player` must be 1 or 2"),
        };
        let playbook: Playbook = self.strategy.parse()?;
        let problems = desk.subject.problems()?;
        desk.begin_with_total(Head::new(strategy_columns(problems.largest())).by("n"))?;

        for problem in problems.iter() {
            let defeat = desk.solver.check_strategy(&problem, player, &playbook)?;
            let row = defeat_row(&problem, player, &playbook, defeat.as_ref());
            desk.rows_with_total(&problem, vec![row])?;
            if defeat.is_some() {
                desk.show.answer(Answer::Beaten(problem.parameter()))?;
            }
        }
        Ok(())
    }
}

pub fn strategy_columns(largest: &Problem) -> [Column; 7] {
    let game = Column::new("game", Kind::Line(largest.game(), largest.variant()));
    [
        Column::n(largest),
        Column::new("player", Kind::Player),
        Column::new("strategy", Kind::Playbook),
        Column::new("status", Kind::one_of(["wins", "fails"])),
        Column::whole("turns"),
        game.wide(largest.n().min(30) as usize * 3),
        Column::whole("blunder"),
    ]
}

pub fn defeat_row(
    problem: &Problem,
    player: Player,
    rule: impl Display,
    defeat: Option<&Defeat>,
) -> Row {
    vec![
        problem.parameter().into(),
        player.number().into(),
        Cell::text(rule),
        Cell::text(if defeat.is_some() { "fails" } else { "wins" }),
        defeat.map(|defeat| Cell::number(defeat.game.len())).into(),
        defeat.map(|defeat| Cell::text(defeat.game.iter().join(" "))).into(),
        defeat.and_then(|defeat| defeat.blunder).map(Cell::number).into(),
    ]
}
