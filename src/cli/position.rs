//! `position`: who wins from one position, and by which moves.

use super::{
    args::{GameArgs, Machine, Output, TeamArgs},
    session::Session,
};
use crate::{
    Result,
    request::{OfPosition, Words},
};
use clap::Args;
use std::path::PathBuf;

/// Say who wins from a position, and what each move leads to
///
/// `winner` and `result_winner` are 1 if the player to move in that position wins, and otherwise
/// 2. `outcome` says whether the move wins for the one who plays it. `grundy` is empty where it is dear, unless --grundy asks for it.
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
    /// Find the Grundy value even for a large total, where it takes far more time and memory than who wins
    #[arg(long, conflicts_with_all = ["teams", "table"])]
    grundy: bool,
    /// Look the labels up in a table from `solve --save`, which has no Grundy values
    #[arg(long, value_name = "FILE", conflicts_with = "teams")]
    table: Option<PathBuf>,
    #[command(flatten)]
    rules: GameArgs,
    #[command(flatten)]
    teams: TeamArgs,
    #[command(flatten)]
    machine: Machine,
    #[command(flatten)]
    output: Output,
}

impl Examine {
    pub fn run(self, session: &Session) -> Result<()> {
        let Self { position, line, quickest, grundy, table, .. } = self;
        let words = Words { from: Some(position.join(" ")), table, ..self.rules.words() };
        let subject = self.teams.seat(words).read()?;
        let solver = session.solver(self.machine.options())?;
        session.print(&solver, subject, &OfPosition { line, quickest, grundy }, &self.output)
    }
}
