//! `rules`: what a game's rules come to, so that its author can check them.

use super::{
    args::{GameArgs, Output},
    session::Session,
};
use crate::{Numbers, Options, Result, request::OfRules};
use clap::Args;
use std::path::PathBuf;

/// List a game's terms and moves, and say which engines can run it
#[derive(Args)]
#[command(after_help = "Examples:
  zeckgame rules --game quilt
  zeckgame rules --game black-hole:5 --format csv
  zeckgame rules --game 2,1 --up-to 1000")]
pub struct RulesArgs {
    /// A rules file
    #[arg(id = "path", value_name = "FILE", conflicts_with_all = ["game", "rules_file"])]
    file: Option<PathBuf>,
    /// The n whose terms and moves are listed
    #[arg(long, value_name = "N", default_value = "100", value_parser = Numbers::parse_one, allow_negative_numbers = true)]
    up_to: u64,
    #[command(flatten)]
    rules: GameArgs,
    #[command(flatten)]
    output: Output,
}

impl RulesArgs {
    pub fn run(self, session: &Session) -> Result<()> {
        let mut words = self.rules.words();
        words.rules_file = self.file.or(words.rules_file);
        words.n = Some(self.up_to.to_string());
        let solver = session.solver(Options::default())?;
        session.print(&solver, words.read()?, &OfRules, &self.output)
    }
}
