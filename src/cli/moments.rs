//! The summary of a distribution of lengths, which `lengths` and `simulate` share.

use super::{
    args::{Output, Subject},
    session::Session,
};
use crate::{
    Distribution, Problem, Result,
    cli::table::row::{Cell, Column, Kind, Row},
};
use clap::Args;
use itertools::Itertools;

#[derive(Args)]
pub struct Moments {
    /// The seats whose chances of moving last the summary gives
    #[arg(long, value_name = "P", default_value_t = 2, value_parser = clap::value_parser!(u64).range(2..=64))]
    pub players: u64,
    /// Print one row for each distribution, with its moments and each seat's chance of moving last
    #[arg(long, help_heading = "Output")]
    summary: bool,
}

pub const MOMENTS: [&str; 4] = ["mean", "variance", "skewness", "kurtosis"];

impl Moments {
    /// Starts the report, with these columns unless the summary is to stand in their place.
    pub fn open(
        &self,
        session: &Session,
        output: &Output,
        subject: &Subject,
        columns: &[Column],
        index: Option<&str>,
        distributions: &'static [&'static str],
    ) -> Result<()> {
        if !self.summary {
            let columns = columns.iter().cloned().chain(subject.total_column());
            return output.open(session, &columns.collect_vec(), index);
        }
        let seats = (1..=self.players).map(|seat| &*format!("seat{seat}").leak());
        let mut summary =
            vec![columns[0].clone(), Column::new("distribution", Kind::one_of(distributions))];
        summary.extend(MOMENTS.map(Column::real));
        summary.extend(seats.map(|name| Column::new(name, Kind::Probability)));
        summary.extend(subject.total_column());
        output.open(session, &summary, None)
    }

    fn figures(&self, lengths: &Distribution) -> Vec<Option<f64>> {
        let seats = (1..=self.players).map(|seat| Some(lengths.last_move(seat, self.players)));
        lengths.moments().into_iter().chain(seats).collect()
    }

    /// The rows of one problem, or else a summary of its named distributions in their place.
    pub fn rows(
        &self,
        problem: &Problem,
        rows: Vec<Row>,
        all: &[(&str, &Distribution)],
    ) -> Vec<Row> {
        if !self.summary {
            return rows;
        }
        let row = |&(name, lengths): &(&str, &Distribution)| {
            let figures =
                self.figures(lengths).into_iter().map(|figure| figure.map(Cell::number).into());
            [problem.parameter().into(), Cell::text(name)].into_iter().chain(figures).collect()
        };
        all.iter().map(row).collect()
    }

    /// Adds the summary under a table of rows, with a column for each distribution.
    pub fn append(&self, session: &Session, all: &[(&str, &Distribution)]) -> Result<()> {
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
        if self.summary {
            Ok(())
        } else {
            session.summary(&[head].into_iter().chain(lines).collect_vec())
        }
    }
}
