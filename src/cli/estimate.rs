//! `estimate`: size, memory and time, without solving.

use super::{
    args::{GameArgs, Machine, Output, TeamArgs, word},
    session::Session,
};
use crate::{
    Bytes, LayersBy, Options, Result,
    request::{OfEstimate, Words},
};
use clap::Args;

/// Say what a job would take, here or on another machine, and whether it fits
#[derive(Args)]
#[command(after_help = "Examples:
  zeckgame estimate 600..1500:100
  zeckgame estimate 1200 --memory 8G --scratch /var/tmp
  zeckgame estimate --largest --gpu-memory 43G --memory 64G --rate 2e11
  zeckgame estimate 1000 --layers depth
  zeckgame estimate 2000 --ranks 64")]
pub struct EstimateArgs {
    /// A number, a range (3..200, 10..500:10) or a list of those (16,30..32)
    #[arg(required_unless_present_any = ["largest", "from"], allow_negative_numbers = true)]
    n: Option<String>,
    /// The largest n that fits, in place of N
    #[arg(long, conflicts_with_all = ["n", "ranks"])]
    largest: bool,
    /// A row for each of this many MPI ranks: its memory, and all the bytes that it sends
    #[arg(long, conflicts_with = "teams", value_parser = clap::value_parser!(u16).range(1..=4096))]
    ranks: Option<u16>,
    /// For `layers` by this, in place of `solve`
    #[arg(long, value_name = "BY", conflicts_with_all = ["ranks", "teams"])]
    layers: Option<LayersBy>,
    #[command(flatten)]
    rules: GameArgs,
    /// Start here instead, such as 1^3+2^2+5; with N, at one that depends on it
    #[arg(long, value_name = "POSITION", help_heading = "Game")]
    from: Option<String>,
    #[command(flatten)]
    teams: TeamArgs,
    #[command(flatten)]
    machine: Machine,
    /// The room for --scratch [default: what is free here]
    #[arg(long, value_name = "SIZE", help_heading = "Machine")]
    disk: Option<Bytes>,
    /// Positions a second, such as 2e10 or 20G [default: from a short measurement here]
    #[arg(long, conflicts_with = "ranks", help_heading = "Machine")]
    rate: Option<String>,
    #[command(flatten)]
    output: Output,
}

impl EstimateArgs {
    pub fn run(self, session: &Session) -> Result<()> {
        let Self { n, from, largest, ranks, rate, .. } = self;
        let subject = self.teams.seat(Words { n, from, ..self.rules.words() }).read()?;
        let ask = OfEstimate { largest, ranks, layers: self.layers.map(word), rate };

        let solver = session.solver(Options { disk: self.disk, ..self.machine.options() })?;
        if self.disk.is_some() && self.machine.scratch.is_none() {
            session.console.say("note: a job spills only with --scratch, so --disk is not used");
        }
        session.print(&solver, subject, &ask, &self.output)
    }
}
