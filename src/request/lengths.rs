//! How long games are, exactly, and the summary of any distribution of lengths.

use super::{Answer, Ask, Desk};
use crate::{
    analysis::{extremes::Extremes, lengths::Length, moments::Distribution},
    error::{Result, bail},
    game::{Move, Problem},
    router::Question,
    rows::{Cell, Column, Head, Kind, Row},
};
use itertools::Itertools;

pub const MOMENTS: [&str; 4] = ["mean", "variance", "skewness", "kurtosis"];
const DISTRIBUTIONS: [&str; 2] = ["random moves", "a random game"];

#[derive(Clone, Copy)]
pub struct Moments {
    /// The seats whose chances of moving last are given.
    pub players: u64,
    /// Whether a row for each distribution takes the place of the others.
    pub summary: bool,
}

pub struct OfLengths(pub Moments);

impl Ask for OfLengths {
    fn answer(&self, desk: &mut Desk<'_>) -> Result<()> {
        let Self(moments) = self;
        let problems = desk.subject.problems()?;
        let columns = ["n", "length", "games"].map(Column::whole);
        let head =
            Head::new(columns.into_iter().chain([Column::new("probability", Kind::Probability)]));
        moments.begin(desk, head.by(problems.is_single().then_some("length")), &DISTRIBUTIONS)?;
        desk.check_list(&problems, &Question::Lengths)?;

        for problem in problems.iter() {
            let lengths = desk.solver.lengths(&problem)?;
            let row = |Length { length, games, probability }: &Length| {
                let n = problem.parameter();
                vec![n.into(), (*length).into(), Cell::text(games), Cell::number(probability)]
            };

            let moves = Distribution::of_random_moves(&lengths);
            let games = Distribution::of_random_games(&lengths);
            let both = [(DISTRIBUTIONS[0], &moves), (DISTRIBUTIONS[1], &games)];
            moments.show(desk, &problem, lengths.iter().map(row).collect(), &both)?;
            moments.append(desk, &both)?;
            desk.show.answer(Answer::Lengths(&moves, DISTRIBUTIONS[0]))?;
        }
        Ok(())
    }
}

pub struct OfExtremes;

impl Ask for OfExtremes {
    fn answer(&self, desk: &mut Desk<'_>) -> Result<()> {
        let problems = desk.subject.problems()?;
        let largest = problems.largest();
        desk.begin_with_total(Head::new([
            Column::n(largest),
            Column::whole("length"),
            Column::new("extreme", Kind::one_of(["shortest", "longest"])),
            Column::new("game", Kind::Line(largest.game(), largest.variant())),
        ]))?;
        desk.check_list(&problems, &Question::Extremes)?;

        for problem in problems.iter() {
            let Extremes { shortest, longest } = desk.solver.extremes(&problem)?;
            let row = |(extreme, game): (&str, Vec<Move>)| {
                let length = Cell::number(game.len());
                let moves = game.iter().join(" ");
                vec![problem.parameter().into(), length, Cell::text(extreme), Cell::text(moves)]
            };
            let rows = [("shortest", shortest), ("longest", longest)].map(row);
            desk.rows_with_total(&problem, rows.into())?;
        }
        Ok(())
    }
}

impl Default for Moments {
    fn default() -> Self {
        Self { players: 2, summary: false }
    }
}

impl Moments {
    /// Starts with this head, unless the summary is to stand in its place.
    pub(super) fn begin(&self, desk: &mut Desk<'_>, head: Head, names: &[&str]) -> Result<()> {
        if !(2..=64).contains(&self.players) {
            bail!(Input, "`players` must be from 2 to 64");
        }
        if !self.summary {
            return desk.begin_with_total(head);
        }

        let seat = |seat| Column::new(format!("seat{seat}"), Kind::Probability);
        let mut columns =
            vec![head.columns[0].clone(), Column::new("distribution", Kind::one_of(names))];
        columns.extend(MOMENTS.map(Column::real));
        columns.extend((1..=self.players).map(seat));
        desk.begin_with_total(Head::new(columns))
    }

    fn figures(&self, lengths: &Distribution) -> Vec<Option<f64>> {
        let seats = (1..=self.players).map(|seat| Some(lengths.last_move(seat, self.players)));
        lengths.moments().into_iter().chain(seats).collect()
    }

    /// The rows of one problem, or else a summary of its named distributions in their place.
    pub(super) fn show(
        &self,
        desk: &mut Desk<'_>,
        problem: &Problem,
        rows: Vec<Row>,
        all: &[(&str, &Distribution)],
    ) -> Result<()> {
        let row = |&(name, lengths): &(&str, &Distribution)| {
            let figures =
                self.figures(lengths).into_iter().map(|figure| figure.map(Cell::number).into());
            [problem.parameter().into(), Cell::text(name)].into_iter().chain(figures).collect()
        };
        desk.rows_with_total(
            problem,
            if self.summary { all.iter().map(row).collect() } else { rows },
        )
    }

    /// Adds the summary under a table of rows, with a column for each distribution.
    pub(super) fn append(&self, desk: &mut Desk<'_>, all: &[(&str, &Distribution)]) -> Result<()> {
        if self.summary {
            return Ok(());
        }
        let figures = all.iter().map(|(_, lengths)| self.figures(lengths)).collect_vec();
        let seats = (1..=self.players).map(|seat| format!("seat {seat} moves last"));
        let line = |(nth, name): (usize, String)| {
            let texts = figures
                .iter()
                .map(|all| all[nth].map_or("-".into(), |figure| format!("{figure:.6}")));
            format!("{name:20}{}", texts.map(|text| format!("{text:>18}")).join(""))
        };

        let head =
            format!("{:20}{}", "", all.iter().map(|(name, _)| format!("{name:>18}")).join(""));
        let lines = MOMENTS.map(String::from).into_iter().chain(seats).enumerate().map(line);
        desk.show.summary(&[head].into_iter().chain(lines).collect_vec())
    }
}
