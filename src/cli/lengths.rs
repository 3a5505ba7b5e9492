//! `lengths`: how long games are, exactly.

use super::{
    args::{Machine, Output, Plot, Subject},
    moments::Moments,
    session::{Session, check_list},
};
use crate::{
    Distribution, Extremes, Length, Move, Question, Result, Solver,
    cli::table::row::{Cell, Column, Kind},
    plot,
};
use clap::Args;
use itertools::Itertools;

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
    moments: Moments,
    #[command(flatten)]
    subject: Subject,
    #[command(flatten)]
    machine: Machine,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    plot: Plot,
}

const DISTRIBUTIONS: [&str; 2] = ["random moves", "a random game"];

impl Lengths {
    pub fn run(self, session: &Session) -> Result<()> {
        self.plot.prepare_single(session, &self.subject)?;
        let solver = session.solver(self.machine.options())?;
        if self.extremes {
            return self.run_extremes(session, &solver);
        }

        let columns = [
            Column::whole("n"),
            Column::whole("length"),
            Column::whole("games"),
            Column::new("probability", Kind::Probability),
        ];

        self.moments.open(
            session,
            &self.output,
            &self.subject,
            &columns,
            self.subject.is_single().then_some("length"),
            &DISTRIBUTIONS,
        )?;
        self.subject.echo(session)?;

        let problems = self.subject.problems()?;
        check_list(&solver, &problems, &Question::Lengths)?;
        for problem in problems.iter() {
            let lengths = solver.lengths(&problem)?;
            let row = |row: &Length| {
                vec![
                    problem.parameter().into(),
                    row.length.into(),
                    Cell::text(&row.games),
                    Cell::number(row.probability),
                ]
            };

            let moves = Distribution::of_random_moves(&lengths);
            let games = Distribution::of_random_games(&lengths);
            let both = [(DISTRIBUTIONS[0], &moves), (DISTRIBUTIONS[1], &games)];
            let rows = self.moments.rows(&problem, lengths.iter().map(row).collect(), &both);
            session.rows(&self.subject.with_total(&problem, rows))?;
            self.moments.append(session, &both)?;
            self.plot.write(|figure| {
                plot::lengths(&format!("{}, random moves", self.subject.title()?), &moves, figure)
            })?;
        }
        Ok(())
    }

    fn run_extremes(&self, session: &Session, solver: &Solver) -> Result<()> {
        let largest = self.subject.largest()?;
        let n = Column::whole("n").wide(largest.n().to_string().len());
        let columns = [
            n,
            Column::whole("length"),
            Column::new("extreme", Kind::one_of(["shortest", "longest"])),
            Column::new("game", Kind::Line(largest.game(), largest.variant())),
        ];
        let columns = columns.into_iter().chain(self.subject.total_column());
        self.output.open(session, &columns.collect_vec(), None)?;
        self.subject.echo(session)?;

        let problems = self.subject.problems()?;
        check_list(solver, &problems, &Question::Extremes)?;
        for problem in problems.iter() {
            let Extremes { shortest, longest } = solver.extremes(&problem)?;
            let row = |(extreme, game): (&str, Vec<Move>)| {
                let length = Cell::number(game.len());
                let moves = game.iter().join(" ");
                vec![problem.parameter().into(), length, Cell::text(extreme), Cell::text(moves)]
            };
            let rows = [("shortest", shortest), ("longest", longest)].map(row);
            session.rows(&self.subject.with_total(&problem, rows.into()))?;
        }
        Ok(())
    }
}
