//! The largest n that fits.

use super::{Question, Router};
use crate::{
    error::{Error, Result},
    game::{Game, Problem, Variant},
};
use std::time::Duration;
use web_time::Instant;

/// A trial that takes longer is told of, so that the search is seen to go on.
const NOTICEABLE: Duration = Duration::from_secs(1);

impl Router {
    /// An n that fits while the next does not, by bisection.
    pub fn largest(
        &self,
        game: &Game,
        variant: Variant,
        question: &Question,
    ) -> Result<Option<Problem>> {
        let described = self.as_described();
        let problem = |n| Problem::new(game.clone(), variant, n);
        let fits = |n| -> Result<bool> {
            self.monitor.tick(0)?;
            let began = Instant::now();
            let fits = n <= game.max_total() && described.fits(&problem(n)?, question)?;
            if began.elapsed() > NOTICEABLE {
                self.monitor
                    .note(&format!("n = {n} {}", if fits { "fits" } else { "does not fit" }));
            }
            Ok(fits)
        };

        let mut good = 0;
        let mut bad = 1;
        while fits(bad)? {
            good = bad;
            // Planning is slow for a large n, so the steps do not go far past the answer.
            bad += bad.div_ceil(2);
        }
        while bad - good > 1 {
            let middle = good.midpoint(bad);
            if fits(middle)? {
                good = middle;
            } else {
                bad = middle;
            }
        }
        (good > 0).then(|| problem(good)).transpose()
    }

    fn fits(&self, problem: &Problem, question: &Question) -> Result<bool> {
        let survey = self.survey_to_describe(problem, question)?;
        if survey.work.is_err() {
            return Ok(false);
        }
        match survey.estimate() {
            Ok(estimate) => Ok(estimate.fits()),
            Err(Error::TooLarge(_)) => Ok(false),
            Err(error) => Err(error),
        }
    }
}
