//! Answers for another start from the usual one, where that lets the dense engine work.

use super::{Engine, Question, Router};
use crate::{
    engine::frontier::{Resources, explore},
    error::{Error, Result},
    game::Problem,
};

/// The frontier engine is worth its cost if the start reaches so few positions that their keys take
/// this much for each partition of n: about one in a hundred.
const BYTES_PER_PARTITION: f64 = 0.1;
const LEAST_BYTES: u64 = 1 << 20;

impl Router {
    /// A problem that reaches all that this one does, and is no slower to answer.
    pub fn widen(&self, problem: &Problem, question: &Question) -> Result<Problem> {
        let usual = Problem::new(problem.game(), problem.variant(), problem.n());
        let Some(usual) = usual.ok().filter(|_| !problem.has_usual_start()) else {
            return Ok(problem.clone());
        };
        let reaches_many = |bytes: u64| {
            let memory = bytes.min(self.memory);
            match explore(problem, Resources { memory, gpu: None, monitor: &self.monitor }) {
                Err(Error::TooLarge(_)) => Ok(true),
                outcome => outcome.map(|_| false),
            }
        };
        let is_better = match self.options.engine {
            Engine::Auto if matches!(self.engine(&usual, question), Ok(Engine::Dense)) => {
                reaches_many(LEAST_BYTES)?
                    && self.assign(&usual, question).is_ok()
                    && reaches_many((usual.positions_at_least() * BYTES_PER_PARTITION) as u64)?
            }
            engine => engine == Engine::Dense,
        };
        Ok(if is_better { usual } else { problem.clone() })
    }
}
