//! The positions, the moves and the ends of a dense game by a gauge's number, with no position visited.
//!
//! The counts of a position are chosen a term at a time, from the largest down. Choices of one worth and one
//! [`Class`](kinds::Class) are alike from there on, and go on as one [`Line`](line::Line). Each term is a [`Stage`] of
//! a pipeline, through which the worths flow in rising order, so that only a few are held at a time. The last two
//! terms make up what is left of n, so they alone are worked out for each n apart.

mod kinds;
mod last;
mod line;
mod stage;

pub use last::Sums;

use super::dense::plan::census::Gauge;
use crate::{error::Result, game::Rules};
use kinds::Kinds;
use rayon::prelude::*;
use stage::{Parcel, Stage};

/// Counts for any n up to that of its rules.
pub struct Pipeline<'a> {
    rules: &'a Rules,
    gauge: &'a Gauge,
    stages: Vec<Stage>,
    /// Of the rows that leave the last stage.
    kinds: Kinds<'a>,
    /// The worths in a batch.
    width: u64,
}

impl<'a> Pipeline<'a> {
    pub fn new(rules: &'a Rules, gauge: &'a Gauge) -> Self {
        let mut kinds = Kinds::at_start(rules, gauge);
        let terms = (2..rules.terms.len()).rev();
        let stages = terms.map(|term| Stage::new(rules, gauge, term, &mut kinds)).collect();
        let width = rules.terms.get(2).map_or(rules.n + 1, |third| 2 * third);
        Self { rules, gauge, stages, kinds, width }
    }

    /// About the most that it holds on the way to this n, without the results.
    pub fn bytes(&self, n: u64) -> f64 {
        let mut worths = 1.0;
        let of_stage = |stage: &Stage| {
            let bytes = stage.bytes(n, worths, self.width);
            worths *= (n / stage.worth + 1) as f64;
            bytes
        };
        self.stages.iter().map(of_stage).sum()
    }

    /// `tick` hears what share of the time has gone by since it last did.
    pub fn run(mut self, ns: &[u64], tick: impl Fn(f64) -> Result<()>) -> Result<Vec<Sums>> {
        let Self { rules, gauge, ref kinds, width, .. } = self;
        let mut all: Vec<_> = ns.iter().map(|&n| Sums::new(rules, gauge, n)).collect();
        let end = ns.iter().max().map_or(0, |n| n + 1);
        // A line's length grows with its worth.
        let share = |worth: u64| (worth as f64 / end as f64).powi(2);

        // Every stage works at once, each on the batch that the one before it has just finished.
        let mut flowing = vec![Parcel::default(); self.stages.len()];
        let mut rows = vec![(0, Kinds::first_row())];
        let mut fed = 0;
        let mut done = 0;
        while done < end {
            fed = end.min(fed + width);
            flowing.insert(0, Parcel { rows: std::mem::take(&mut rows), end: fed });
            let last = flowing.pop().expect("one has just come in");

            let stages = self.stages.par_iter_mut().zip(flowing);
            (flowing, ()) = rayon::join(
                || stages.map(|(stage, batch)| stage.advance(batch, end)).collect(),
                || all.par_iter_mut().for_each(|sums| sums.add(rules, gauge, kinds, &last.rows)),
            );
            tick(share(last.end) - share(done))?;
            done = last.end;
        }

        all.par_iter_mut().for_each(|sums| sums.finish(gauge));
        Ok(all)
    }
}
