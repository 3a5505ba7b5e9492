//! `simulate`: random or deterministic games, for n beyond enumeration.

use super::{
    args::{Output, Plot, Subject},
    moments::Moments,
    session::Session,
};
use crate::{
    Distribution, Options, Result, Simulation, Strategy, plot,
    report::row::{Cell, Column},
};
use clap::Args;
use itertools::Itertools;

/// Play seeded random games on all cores, or a deterministic one
#[derive(Args)]
#[command(after_help = "Examples:
  zeckgame simulate 10000 --games 10000 --seed 7 --plot lengths.svg
  zeckgame simulate 1000000 --random-start --games 100
  zeckgame simulate 100..1000:100 --strategy split-smallest")]
pub struct Simulate {
    /// How many games [default: 10000, or 1 for a strategy from a fixed start]
    #[arg(long, value_parser = clap::value_parser!(u64).range(1..=1_000_000_000_000))]
    games: Option<u64>,
    /// The same seed gives the same games, on any number of threads
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Start each game from a position of n drawn uniformly
    #[arg(long, conflicts_with = "from")]
    random_start: bool,
    /// Play by this rule, in place of uniformly random turns
    #[arg(long)]
    strategy: Option<Strategy>,
    /// CPU threads [default: all cores]
    #[arg(long)]
    threads: Option<usize>,
    #[command(flatten)]
    moments: Moments,
    #[command(flatten)]
    subject: Subject,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    plot: Plot,
}

impl Simulate {
    pub fn run(self, session: &Session) -> Result<()> {
        self.plot.check_single(&self.subject)?;
        let Self { seed, random_start, strategy, threads, .. } = self;
        let solver = session.solver(Options { threads, ..Options::default() })?;
        let games =
            self.games.unwrap_or(if strategy.is_some() && !random_start { 1 } else { 10_000 });
        let largest = self.subject.largest()?;
        let n = Column::whole("n").wide(largest.n().to_string().len());
        let index =
            if games == 1 { Some("n") } else { self.subject.is_single().then_some("length") };
        self.moments.open(
            session,
            &self.output,
            &[n, Column::whole("length"), Column::whole("games")],
            index,
        )?;
        self.subject.echo(session)?;
        Simulation::check(&largest)?;
        session.console.say(&format!("games: {games}; seed: {seed}"));
        for problem in self.subject.problems()?.iter() {
            let lengths =
                solver.simulate(&problem, Simulation { games, seed, random_start, strategy })?;
            let row = |(&length, games): (&u64, &u64)| {
                vec![problem.n().into(), length.into(), Cell::text(games)]
            };
            let seen = Distribution::from_weights(
                lengths.iter().map(|(&length, &games)| (length, games as f64)),
            );
            let named = [("these games", &seen)];
            self.moments.report(
                session,
                problem.n(),
                &lengths.iter().map(row).collect_vec(),
                &named,
            )?;
            if games > 1 {
                self.moments.append(session, &named)?;
            }
            self.plot.write(|| {
                plot::lengths(&format!("{}, {games} games", self.subject.title()?), &seen)
            })?;
        }
        Ok(())
    }
}
