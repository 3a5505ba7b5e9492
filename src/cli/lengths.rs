//! `lengths`: how long games are, exactly.

use super::{
    args::{Machine, Output, Plot, Subject},
    session::Session,
};
use crate::{
    Distribution, Extremes, Length, Move, Question, Result, Solver, plot,
    report::row::{Cell, Column},
};
use clap::Args;
use itertools::Itertools;

/// Count the games of each length, with its probability under random moves
#[derive(Args)]
#[command(after_help = "Examples:
  zeckgame lengths 40
  zeckgame lengths 100 --players 3 --plot lengths.svg
  zeckgame lengths 400 --extremes")]
pub struct Lengths {
    /// Only the shortest and the longest length, each with a game; reaches much larger n
    #[arg(long, conflicts_with_all = ["plot", "players"])]
    extremes: bool,
    #[command(flatten)]
    seats: Seats,
    #[command(flatten)]
    subject: Subject,
    #[command(flatten)]
    machine: Machine,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    plot: Plot,
}

#[derive(Args)]
pub struct Seats {
    /// The seats whose chances of moving last the summary gives
    #[arg(long, value_name = "P", default_value_t = 2, value_parser = clap::value_parser!(u64).range(2..=64))]
    players: u64,
}

impl Seats {
    /// The moments and each seat's chances, a column for each distribution.
    pub fn summary(&self, distributions: &[(&str, &Distribution)]) -> Vec<String> {
        let line = |name: &str, figure: &dyn Fn(&Distribution) -> Option<f64>| {
            let figures = distributions.iter().map(|(_, lengths)| {
                figure(lengths).map_or("-".into(), |figure| format!("{figure:.6}"))
            });
            format!("{name:20}{}", figures.map(|figure| format!("{figure:>18}")).join(""))
        };
        let mut lines = vec![
            format!(
                "{:20}{}",
                "",
                distributions.iter().map(|(name, _)| format!("{name:>18}")).join("")
            ),
            line("mean", &|lengths| Some(lengths.mean())),
            line("variance", &|lengths| Some(lengths.variance())),
            line("skewness", &Distribution::skewness),
            line("kurtosis", &Distribution::kurtosis),
        ];
        let seat = |seat| {
            line(&format!("seat {seat} moves last"), &|lengths| {
                Some(lengths.last_move(seat, self.players))
            })
        };
        lines.extend((1..=self.players).map(seat));
        lines
    }
}

impl Lengths {
    pub fn run(self, session: &Session) -> Result<()> {
        self.plot.check_single(&self.subject)?;
        let solver = session.solver(self.machine.options())?;
        if self.extremes {
            return self.run_extremes(session, &solver);
        }
        let columns = [
            Column::whole("n"),
            Column::whole("length"),
            Column::whole("games"),
            Column::real("probability"),
        ];
        self.output.open(session, &columns, self.subject.is_single().then_some("length"))?;
        self.subject.echo(session)?;
        solver.check(&self.subject.largest()?, &Question::Lengths)?;
        for problem in self.subject.problems()?.iter() {
            let lengths = solver.lengths(&problem)?;
            let row = |row: &Length| {
                vec![
                    problem.n().into(),
                    row.length.into(),
                    Cell::text(&row.games),
                    Cell::number(row.probability),
                ]
            };
            session.rows(&lengths.iter().map(row).collect_vec())?;
            let (moves, games) =
                (Distribution::of_random_moves(&lengths), Distribution::of_random_games(&lengths));
            session.summary(
                &self.seats.summary(&[("random moves", &moves), ("a random game", &games)]),
            )?;
            self.plot.write(|| {
                plot::lengths(&format!("{}, random moves", self.subject.title()?), &moves)
            })?;
        }
        Ok(())
    }

    fn run_extremes(&self, session: &Session, solver: &Solver) -> Result<()> {
        let largest = self.subject.largest()?;
        let n = Column::whole("n").wide(largest.n().to_string().len());
        self.output.open(
            session,
            &[n, Column::whole("length"), Column::text("extreme"), Column::text("game")],
            None,
        )?;
        self.subject.echo(session)?;
        solver.check(&largest, &Question::Extremes)?;
        for problem in self.subject.problems()?.iter() {
            let Extremes { shortest, longest } = solver.extremes(&problem)?;
            let row = |(extreme, game): (&str, Vec<Move>)| {
                let (length, moves) = (Cell::number(game.len()), game.iter().join(" "));
                vec![problem.n().into(), length, Cell::text(extreme), Cell::text(moves)]
            };
            session.rows(&[("shortest", shortest), ("longest", longest)].map(row))?;
        }
        Ok(())
    }
}
