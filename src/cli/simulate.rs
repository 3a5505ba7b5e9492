//! `simulate`: random or deterministic games, for n beyond enumeration.

use super::{
    args::{Output, Plot, StartArgs},
    lengths::{MomentArgs, print_and_plot},
    session::Session,
};
use crate::{
    Options, Result,
    request::{OfSimulation, Request},
};
use clap::Args;

/// Play seeded random games on all cores, or a deterministic one
///
/// In a random game each turn is drawn uniformly from the legal ones.
#[derive(Args)]
#[command(after_help = "Examples:
  zeckgame simulate 10000 --games 10000 --seed 7 --plot lengths.svg
  zeckgame simulate 1000000 --random-start --games 100
  zeckgame simulate 1000 --moves
  zeckgame simulate 100..1000:100 --strategy split-smallest
  zeckgame simulate 100 --strategy random --strategy perfect")]
pub struct Simulate {
    /// How many games [default: 10000, or 1 for a strategy from a fixed start]
    #[arg(long, value_parser = clap::value_parser!(u64).range(1..=1_000_000_000_000))]
    games: Option<u64>,
    /// The same seed gives the same games, on any number of threads
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Start each game from a position drawn uniformly from all with the total n
    #[arg(long, conflicts_with = "from")]
    random_start: bool,
    /// A list such as S2,C2,split-largest, or perfect, or random: once for all players, or once for each
    #[arg(long, value_name = "LIST")]
    strategy: Vec<String>,
    /// Print how often a game plays each move, in place of the lengths
    #[arg(long, conflicts_with_all = ["summary", "plot"])]
    moves: bool,
    /// CPU threads [default: all cores]
    #[arg(long)]
    threads: Option<usize>,
    #[command(flatten)]
    moments: MomentArgs,
    #[command(flatten)]
    starts: StartArgs,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    plot: Plot,
}

impl Simulate {
    pub fn run(self, session: &Session) -> Result<()> {
        let Self { games, seed, random_start, strategy: strategies, moves, threads, .. } = self;
        let moments = self.moments.moments();
        let ask = OfSimulation { games, seed, random_start, strategies, moves, moments };
        let request = Request::new(self.starts.words().read()?);
        let solver = session.solver(Options { threads, ..Options::default() })?;
        print_and_plot(session, &solver, &request, &ask, &self.output, &self.plot)
    }
}
