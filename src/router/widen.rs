//! Answers for another start from the usual one, where that lets the dense engine work.

use super::{Engine, Question, Route, Router};
use crate::{
    engine::frontier::{Resources, explore},
    error::{Error, Result},
    game::Problem,
};

/// The frontier engine is worth its cost if the start reaches so few positions that their keys take
/// this much for each partition of n: about one in a hundred.
const BYTES_PER_PARTITION: f64 = 0.1;
const LEAST_BYTES: u64 = 1 << 20;

/// The usual start, in place of another.
enum Wider {
    /// The dense engine was asked for, and takes no other start.
    Needed(Problem),
    Quicker(Box<Route>),
}

impl Router {
    /// A problem that reaches all that this one does, and is no slower to answer.
    pub fn widen(&self, problem: &Problem, question: &Question) -> Result<Problem> {
        Ok(match self.wider(problem, question)? {
            None => problem.clone(),
            Some(Wider::Needed(usual)) => usual,
            Some(Wider::Quicker(route)) => route.problem,
        })
    }

    /// The route of that problem.
    pub fn route_widened(&self, problem: &Problem, question: &Question) -> Result<Route> {
        match self.wider(problem, question)? {
            None => self.route(problem, question),
            Some(Wider::Needed(usual)) => self.route(&usual, question),
            Some(Wider::Quicker(route)) => Ok(*route),
        }
    }

    fn wider(&self, problem: &Problem, question: &Question) -> Result<Option<Wider>> {
        let usual = Problem::new(problem.game(), problem.variant(), problem.n());
        let Some(usual) = usual.ok().filter(|_| !problem.has_usual_start()) else {
            return Ok(None);
        };
        if self.options.engine == Engine::Dense {
            return Ok(Some(Wider::Needed(usual)));
        }

        // The cheaper tests come first.
        let is_dense = matches!(self.engine(&usual, question), Ok(Engine::Dense));
        if !is_dense || !self.outgrows(problem, LEAST_BYTES)? {
            return Ok(None);
        }
        let Ok(route) = self.route(&usual, question) else { return Ok(None) };
        let break_even = (usual.positions_at_least() * BYTES_PER_PARTITION) as u64;
        Ok(self.outgrows(problem, break_even)?.then(|| Wider::Quicker(route.into())))
    }

    /// Whether the keys of all that the start reaches take more than so many bytes.
    fn outgrows(&self, problem: &Problem, bytes: u64) -> Result<bool> {
        let memory = bytes.min(self.memory);
        match explore(problem, Resources { memory, gpu: None, monitor: &self.monitor }) {
            Ok(_) => Ok(false),
            Err(Error::TooLarge(_)) => Ok(true),
            Err(error) => Err(error),
        }
    }
}
