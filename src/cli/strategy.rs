//! `strategy`: does a rule win against every opponent?

use super::{
    args::{Machine, Output, StartArgs},
    session::Session,
    table::report::Format,
};
use crate::{
    Result,
    request::{Answer, OfStrategy, Request},
};
use clap::Args;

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
    strategy: String,
    #[command(flatten)]
    starts: StartArgs,
    #[command(flatten)]
    machine: Machine,
    #[command(flatten)]
    output: Output,
}

impl CheckStrategy {
    pub fn run(self, session: &Session) -> Result<()> {
        let ask = &OfStrategy { player: self.player, strategy: self.strategy };
        let request = &Request::new(self.starts.words().read()?);
        let solver = &session.solver(self.machine.options())?;

        let mut beaten = Vec::new();
        session.print_and(solver, request, ask, Some(&self.output), |answer| {
            if let Answer::Beaten(n) = answer {
                beaten.push(n);
            }
            Ok(())
        })?;

        let verdict = match beaten.iter().min() {
            _ if request.subject.is_single() => return Ok(()),
            Some(n) => format!("The smallest n that fails is {n}."),
            None => "The rule wins at every n.".into(),
        };
        if self.output.format != Format::Table {
            session.console.say(&verdict);
        }
        session.summary(&[verdict])
    }
}
