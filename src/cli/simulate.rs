//! `simulate`: random or deterministic games, for n beyond enumeration.

use super::{
    args::{Output, Plot, Subject},
    moments::Moments,
    session::Session,
};
use crate::{
    Distribution, Options, Playbook, Problem, Result, Simulation, Solver,
    cli::table::row::{Cell, Column, Kind, Row},
    error::bail,
    plot,
};
use clap::Args;
use itertools::Itertools;
use std::collections::BTreeMap;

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
    strategy: Vec<Playbook>,
    /// Print how often a game plays each move, in place of the lengths
    #[arg(long, conflicts_with_all = ["summary", "plot"])]
    moves: bool,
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

const DISTRIBUTION: &str = "these games";

impl Simulate {
    pub fn run(self, session: &Session) -> Result<()> {
        self.plot.prepare_single(session, &self.subject)?;
        let Self { seed, random_start, threads, strategy: ref playbooks, .. } = self;
        if playbooks.len() > 1 && playbooks.len() as u64 != self.moments.players {
            bail!(
                Input,
                "give --strategy once, or once for each of the {} --players",
                self.moments.players
            );
        }

        let solver = session.solver(Options { threads, ..Options::default() })?;
        let is_settled =
            !random_start && !playbooks.is_empty() && playbooks.iter().all(Playbook::is_complete);
        let games = self.games.unwrap_or(if is_settled { 1 } else { 10_000 });
        let playbooks =
            playbooks.iter().cycle().take(self.moments.players as usize).cloned().collect();
        let simulation = &Simulation { games, seed, random_start, playbooks };
        let largest = self.subject.largest()?;
        let n = Column::whole("n").wide(largest.n().to_string().len());
        let index =
            if games == 1 { Some("n") } else { self.subject.is_single().then_some("length") };

        if self.moves {
            let one = Column::new("move", Kind::Move(largest.game(), largest.variant()));
            let columns = [n, one, Column::real("mean"), Column::real("variance")];
            let columns = columns.into_iter().chain(self.subject.total_column());
            self.output.open(session, &columns.collect_vec(), None)?;
        } else {
            let columns = [n, Column::whole("length"), Column::whole("games")];
            self.moments.open(
                session,
                &self.output,
                &self.subject,
                &columns,
                index,
                &[DISTRIBUTION],
            )?;
        }
        self.subject.echo(session)?;
        Simulation::check(&largest)?;
        session.console.say(&format!("games: {games}; seed: {seed}"));
        for problem in self.subject.problems()?.iter() {
            if self.moves {
                let rows = move_rows(&solver, &problem, simulation)?;
                session.rows(&self.subject.with_total(&problem, rows))?;
                continue;
            }

            let lengths = solver.simulate(&problem, simulation)?;
            let row = |(&length, games): (&u64, &u64)| {
                vec![problem.parameter().into(), length.into(), Cell::text(games)]
            };
            let seen = distribution(&lengths);
            let named = [(DISTRIBUTION, &seen)];

            let rows = self.moments.rows(&problem, lengths.iter().map(row).collect(), &named);
            session.rows(&self.subject.with_total(&problem, rows))?;
            if games > 1 {
                self.moments.append(session, &named)?;
            }

            self.plot.write(|figure| {
                plot::lengths(&format!("{}, {games} games", self.subject.title()?), &seen, figure)
            })?;
        }
        Ok(())
    }
}

fn distribution(histogram: &BTreeMap<u64, u64>) -> Distribution {
    Distribution::from_weights(histogram.iter().map(|(&value, &games)| (value, games as f64)))
}

fn move_rows(solver: &Solver, problem: &Problem, simulation: &Simulation) -> Result<Vec<Row>> {
    let plays = solver.simulate_moves(problem, simulation)?;
    let row = |(one, plays): (_, Distribution)| {
        vec![
            problem.parameter().into(),
            Cell::text(one),
            Cell::number(plays.mean()),
            Cell::number(plays.variance()),
        ]
    };
    // A two-sided game has hundreds of moves that lie further out than any game goes.
    let is_listed =
        |(_, plays): &(_, Distribution)| !problem.game().is_two_sided() || plays.mean() > 0.0;
    Ok(problem.moves().zip(plays.iter().map(distribution)).filter(is_listed).map(row).collect())
}
