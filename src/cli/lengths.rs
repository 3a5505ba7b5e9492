//! `lengths`: how long games are, exactly.

use super::{
    args::{Machine, Output, Plot, StartArgs},
    session::Session,
};
use crate::{
    Result, Solver, plot,
    request::{Answer, Ask, Moments, OfExtremes, OfLengths, Request},
};
use clap::Args;

/// Count the games of each length, with its probability under random moves
///
/// With random moves, each turn is drawn uniformly from the legal ones. The summary also describes a
/// random game, which is drawn uniformly from all whole games.
#[derive(Args)]
#[command(after_help = "Examples:
  zeckgame lengths 40
  zeckgame lengths 100 --players 3 --plot lengths.svg
  zeckgame lengths 400 --extremes")]
pub struct Lengths {
    /// Only the shortest and the longest length, each with a game; reaches much larger n
    #[arg(long, conflicts_with_all = ["plot", "players", "summary"])]
    extremes: bool,
    #[command(flatten)]
    moments: MomentArgs,
    #[command(flatten)]
    starts: StartArgs,
    #[command(flatten)]
    machine: Machine,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    plot: Plot,
}

#[derive(Args)]
pub struct MomentArgs {
    /// The seats whose chances of moving last the summary gives
    #[arg(long, value_name = "P", default_value_t = 2, value_parser = clap::value_parser!(u64).range(2..=64))]
    players: u64,
    /// Print one row for each distribution, with its moments and each seat's chance of moving last
    #[arg(long, help_heading = "Output")]
    summary: bool,
}

impl MomentArgs {
    pub fn moments(&self) -> Moments {
        Moments { players: self.players, summary: self.summary }
    }
}

impl Lengths {
    pub fn run(self, session: &Session) -> Result<()> {
        let ask: &dyn Ask =
            if self.extremes { &OfExtremes } else { &OfLengths(self.moments.moments()) };
        let request = Request::new(self.starts.words().read()?);
        let solver = session.solver(self.machine.options())?;
        print_and_plot(session, &solver, &request, ask, &self.output, &self.plot)
    }
}

/// For any request that finds a distribution of lengths.
pub fn print_and_plot(
    session: &Session,
    solver: &Solver,
    request: &Request,
    ask: &dyn Ask,
    output: &Output,
    plot: &Plot,
) -> Result<()> {
    plot.prepare_single(session, &request.subject)?;
    session.print_and(solver, request, ask, Some(output), |answer| {
        let Answer::Lengths(lengths, how) = answer else { return Ok(()) };
        plot.write(|figure| {
            plot::lengths(&format!("{}, {how}", request.subject.title()?), lengths, figure)
        })
    })
}
