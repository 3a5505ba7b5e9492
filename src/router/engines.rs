//! Picks the engine.

use super::{
    Engine, Question, Router,
    holding::{Holding, Stored},
    needs::{Dense, Needs, not_dense},
};
use crate::{
    engine::dense::plan::Plan,
    error::{Result, bail},
    game::Problem,
};

/// A huge c can make a game this small of an n that is past the dense engine's limits.
const SPARSE: f64 = 1e9;

impl Engine {
    /// Why this engine cannot say who wins a problem, however much memory it has, if it cannot.
    pub fn obstacle(self, problem: &Problem) -> Option<String> {
        match problem.check() {
            Err(fault) => Some(fault.to_string()),
            Ok(()) if self == Self::Dense => {
                not_dense(problem).map(|what| format!("it cannot do {what}"))
            }
            Ok(()) => None,
        }
    }
}

impl Router {
    /// The engine that a route would take. This opens no device, and plans nothing.
    pub fn engine(&self, problem: &Problem, question: &Question) -> Result<Engine> {
        let needs = question.needs(problem, self.options.insists_on_gpu())?;
        self.holding(problem, &needs).map(Holding::engine)
    }

    /// What the job will hold, and thereby which engine takes it.
    pub(super) fn holding(&self, problem: &Problem, needs: &Needs) -> Result<Holding> {
        // Only a job that insists on a GPU takes the frontier engine there.
        let on_gpu = self.options.insists_on_gpu();
        let frontier = Holding::Positions(Stored::Keys { on_gpu, load: needs.load });

        Ok(match (self.options.engine, &needs.dense) {
            (Engine::Dense | Engine::Reference, Dense::NeverFinds(what)) => {
                bail!(Input, "only the frontier engine finds {what}")
            }
            (Engine::Dense, Dense::Obstacle(obstacle)) => {
                bail!(Input, "the dense engine {obstacle}; use `engine = frontier`")
            }
            (Engine::Reference, _) if !needs.has_reference => bail!(
                Input,
                "the reference solver only does `solve` for two players; use `engine = frontier`"
            ),

            (Engine::Reference, _) => Holding::Positions(Stored::Reference),
            (Engine::Dense, &Dense::Holds(holding)) => holding,
            (Engine::Auto, &Dense::Holds(holding)) if !is_sparse(problem) => holding,
            (Engine::Auto | Engine::Frontier, _) | (Engine::Dense, Dense::Outrun) => frontier,
        })
    }
}

fn is_sparse(problem: &Problem) -> bool {
    Plan::check_limits(&problem.rules).is_err() && problem.positions_at_least() < SPARSE
}
