//! `strategy`: does a rule win against every opponent?

use super::{
    args::{Machine, Output, Subject},
    session::Session,
};
use crate::{
    Playbook, Player, Result,
    cli::table::{
        report::Format,
        row::{Cell, Column, Kind},
    },
};
use clap::Args;
use itertools::Itertools;

/// Test whether a rule wins against every opponent, and show the shortest game that beats it
///
/// The player makes the first move of the list that is legal. Where none is, the player is free, and
/// escapes a loss or else delays it. `blunder` is the first turn at which the player gives away a
/// won position.
#[derive(Args)]
#[command(after_help = "Examples:
  zeckgame strategy 3..30 --player 2 --strategy combine-largest
  zeckgame strategy 3..60 --player 2 --strategy S2,C2")]
pub struct CheckStrategy {
    /// Who follows the rule; Player 1 moves first
    #[arg(long, value_parser = clap::value_parser!(u8).range(1..=2))]
    player: u8,
    /// Move names such as C2, and greedy, combine-largest, combine-smallest, split-largest,
    /// split-smallest or perfect
    #[arg(long, value_name = "LIST")]
    strategy: Playbook,
    #[command(flatten)]
    subject: Subject,
    #[command(flatten)]
    machine: Machine,
    #[command(flatten)]
    output: Output,
}

impl CheckStrategy {
    pub fn run(self, session: &Session) -> Result<()> {
        let solver = session.solver(self.machine.options())?;
        let problems = self.subject.problems()?;
        let largest = problems.largest();
        let game = Column::new("game", Kind::Line(largest.game(), largest.variant()));
        let columns = [
            Column::whole("n").wide(largest.n().to_string().len()),
            Column::new("player", Kind::Player),
            Column::new("strategy", Kind::Playbook),
            Column::new("status", Kind::one_of(["wins", "fails"])),
            Column::whole("turns"),
            game.wide(largest.n().min(30) as usize * 3),
            Column::whole("blunder"),
        ];

        let columns = columns.into_iter().chain(self.subject.total_column());
        self.output.open(session, &columns.collect_vec(), Some("n"))?;
        self.subject.echo(session)?;
        let player = if self.player == 1 { Player::One } else { Player::Two };
        let mut failed = Vec::new();
        let is_table = self.output.format == Format::Table;
        for problem in problems.iter() {
            let defeat = solver.check_strategy(&problem, player, &self.strategy)?;
            let defeat = defeat.as_ref();
            failed.extend(defeat.map(|_| problem.parameter()));
            let row = vec![
                problem.parameter().into(),
                player.number().into(),
                Cell::text(&self.strategy),
                Cell::text(if defeat.is_some() { "fails" } else { "wins" }),
                defeat.map(|defeat| Cell::number(defeat.game.len())).into(),
                defeat.map(|defeat| Cell::text(defeat.game.iter().join(" "))).into(),
                defeat.and_then(|defeat| defeat.blunder).map(Cell::number).into(),
            ];
            session.rows(&self.subject.with_total(&problem, vec![row]))?;
        }

        let verdict = match failed.iter().min() {
            _ if problems.is_single() => return Ok(()),
            Some(n) => format!("The smallest n that fails is {n}."),
            None => "The rule wins at every n.".into(),
        };
        if !is_table {
            session.console.say(&verdict);
        }
        session.summary(&[verdict])
    }
}
