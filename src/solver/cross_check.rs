//! Has a result found again by something that had no hand in it.

use super::{itinerary::Itinerary, job::Task};
use crate::{
    engine::{
        journal::{Finished, Outcome},
        method::Methods,
    },
    error::{Result, bail},
    router::{CrossCheck, Route},
};

pub enum Ruling {
    Confirmed(Finished),
    Disputed { by: String, outcome: Outcome },
}

pub struct Hearing<'a> {
    pub task: &'a Task,
    pub how: CrossCheck,
}

impl Hearing<'_> {
    pub fn is_settled(&self, found: &Finished) -> bool {
        let is_another = |witness| self.how.tells_apart(&found.computed_by, witness);
        found.witness.as_ref().is_some_and(is_another)
    }

    /// If `found` comes from a checkpoint, the job's own engine and device may be the witness.
    pub fn hold(
        &self,
        routes: &mut Itinerary<'_>,
        mut found: Finished,
        is_recalled: bool,
    ) -> Result<Ruling> {
        if is_recalled
            && self.how.tells_apart(&found.computed_by, &Methods(vec![routes.own()?.method()]))
            && let Some(ruling) = self.hear(routes.take_own()?, &found)?
        {
            return Ok(ruling);
        }

        // Both devices had a hand in it, or it is not known what did. Two whole runs settle that.
        if found.computed_by.0.len() != 1 {
            let (outcome, trail) = self.task.answer(routes.take_own()?, None, None)?;
            if outcome != found.outcome {
                return Ok(Ruling::Disputed { by: trail.description(), outcome });
            }
            found.computed_by = trail.methods();
            found.runs.extend(trail.stints());
        }

        let witness = routes.take_witness(found.computed_by.0[0], self.how)?;
        match self.hear(witness, &found)? {
            Some(ruling) => Ok(ruling),
            None => bail!(
                Input,
                "the second run of {} took the same way as the first, so it confirms nothing; name a `device`, and use `cross_check = device`",
                routes.problem
            ),
        }
    }

    /// `None` if the witness agrees, but fell back on a method that computed the result.
    fn hear(&self, witness: Route, found: &Finished) -> Result<Option<Ruling>> {
        let (outcome, trail) = self.task.answer(witness, None, None)?;
        if outcome != found.outcome {
            return Ok(Some(Ruling::Disputed { by: trail.description(), outcome }));
        }
        let confirmed = Finished {
            confirmed_by: Some(trail.description()),
            witness: Some(trail.methods()),
            witness_runs: trail.stints(),
            ..found.clone()
        };
        Ok(self.is_settled(&confirmed).then_some(Ruling::Confirmed(confirmed)))
    }
}
