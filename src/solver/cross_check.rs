//! Has a result found again by something that had no hand in it.

use super::job::Job;
use crate::{
    engine::{
        journal::{Finished, Outcome},
        method::{Methods, Trail},
    },
    error::{Result, bail},
    game::Problem,
    router::{CrossCheck, Router},
};
use std::sync::Arc;

pub enum Verdict {
    Confirmed(Finished),
    Disputed { by: String, outcome: Outcome },
}

pub struct Inquiry<'a> {
    pub router: &'a Router,
    pub job: &'a Job,
    pub problem: &'a Problem,
    pub how: CrossCheck,
}

impl Inquiry<'_> {
    pub fn is_settled(&self, found: &Finished) -> bool {
        found
            .witness
            .as_ref()
            .is_some_and(|witness| self.how.tells_apart(&found.computed_by, witness))
    }

    /// If `found` comes from a checkpoint, the job's own engine and device may be the witness.
    pub fn hold(&self, mut found: Finished, is_recalled: bool) -> Result<Verdict> {
        if is_recalled
            && self.would_differ(&found.computed_by)?
            && let Some(verdict) = self.hear(self.router, &found)?
        {
            return Ok(verdict);
        }

        // Both devices had a hand in it, or it is not known what did. Two whole runs settle that.
        if found.computed_by.0.len() != 1 {
            let (outcome, trail) = self.run(self.router)?;
            if outcome != found.outcome {
                return Ok(Verdict::Disputed { by: trail.description(), outcome });
            }
            found.computed_by = trail.methods();
        }
        let first = found.computed_by.0[0];
        let witness = self.router.witness(self.problem, &self.job.question, first, self.how)?;
        match self.hear(&witness, &found)? {
            Some(verdict) => Ok(verdict),
            None => bail!(
                Input,
                "the second run of {} took the same way as the first, so it confirms nothing; name a `device`, and use `cross_check = device`",
                self.problem
            ),
        }
    }

    fn would_differ(&self, first: &Methods) -> Result<bool> {
        let planned = self.router.route(self.problem, &self.job.question)?.method();
        Ok(self.how.tells_apart(first, &Methods(vec![planned])))
    }

    /// `None` if the witness agrees, but fell back on a method that computed the result.
    fn hear(&self, witness: &Router, found: &Finished) -> Result<Option<Verdict>> {
        let (outcome, trail) = self.run(witness)?;
        if outcome != found.outcome {
            return Ok(Some(Verdict::Disputed { by: trail.description(), outcome }));
        }
        let confirmed = Finished {
            confirmed_by: Some(trail.description()),
            witness: Some(trail.methods()),
            ..found.clone()
        };
        Ok(self.is_settled(&confirmed).then_some(Verdict::Confirmed(confirmed)))
    }

    fn run(&self, router: &Router) -> Result<(Outcome, Arc<Trail>)> {
        let router = router.leaving(Arc::default());
        let outcome = self.job.answer(&router, self.problem, None, None)?;
        Ok((outcome, router.trail))
    }
}
