//! The rows of `estimate`.

use crate::settings::named;
use pyo3::prelude::*;
use zeckgame::{Error, Estimate, LayersBy, Problem, Problems, Question, Rate, Result, Solver};

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Inquiry {
    largest: bool,
    seats: Option<String>,
    layers: Option<String>,
    rate: Option<String>,
}

#[derive(IntoPyObject)]
pub struct EstimateRow {
    n: u64,
    states: u128,
    bytes: u128,
    size: String,
    engine: String,
    window: String,
    fits: &'static str,
    scratch_bytes: u64,
    checkpoint_bytes: Option<u64>,
    table_bytes: Option<u64>,
    seconds: Option<f64>,
}

impl EstimateRow {
    fn new(n: u64, estimate: &Estimate, rate: Option<Rate>) -> Self {
        Self {
            n,
            states: estimate.states,
            bytes: estimate.bytes,
            size: estimate.size(),
            engine: estimate.engine.to_string(),
            window: estimate.home.to_string(),
            fits: if estimate.fits() { "yes" } else { "no" },
            scratch_bytes: estimate.scratch_bytes,
            checkpoint_bytes: estimate.checkpoint_bytes,
            table_bytes: estimate.table_bytes,
            seconds: rate.map(|rate| rate.seconds(estimate)),
        }
    }
}

impl Inquiry {
    fn question(&self) -> Result<Question> {
        match (&self.seats, &self.layers) {
            (None, None) => Ok(Question::Winner),
            (Some(seats), None) => seats.parse().map(Question::Teams),
            (None, Some(by)) => named::<LayersBy>("layers", by).map(Question::from),
            _ => Err(Error::Input("`seats` and `layers` do not go together".into())),
        }
    }

    /// `go_on` fails once nobody waits any more.
    pub fn answer(
        &self,
        solver: &Solver,
        mut problems: Problems,
        go_on: impl Fn() -> Result<()>,
    ) -> Result<Vec<EstimateRow>> {
        let question = self.question()?;
        let given = self.rate.as_deref().map(str::parse::<Rate>).transpose()?;
        if self.largest {
            let any = problems.largest();
            let none = || Error::TooLarge(format!("no n fits a budget of {}", solver.memory()));
            problems =
                solver.largest(&any.game(), any.variant(), &question)?.ok_or_else(none)?.into();
        }

        let largest = problems.largest();
        let size = solver.estimate(largest, &question)?;
        let rate =
            given.map_or_else(|| solver.rate(largest, &question, &size), |rate| Ok(Some(rate)))?;
        let row = |problem: Problem| {
            go_on()?;
            let own = if problem.n() == largest.n() {
                size
            } else {
                solver.estimate(&problem, &question)?
            };
            Ok(EstimateRow::new(problem.n(), &own, rate))
        };
        problems.iter().map(row).collect()
    }
}
