//! Picks the engine.

use super::{
    Engine, Question, Router,
    holding::{Holding, Stored},
    needs::{Fast, Needs, not_dense},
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
        if let Err(fault) = problem.check() {
            return Some(fault.to_string());
        }
        let what = match (self, problem.game().is_ordered()) {
            (Self::Auto | Self::Reference, _) | (Self::Frontier, false) => None,
            (Self::Dense | Self::Frontier, true) | (Self::Dense, false) => not_dense(problem),
            (Self::Ordered, false) => Some("any game but the ordered one".into()),
            (Self::Ordered, true) if problem.has_usual_start() => None,
            (Self::Ordered, true) => Some("another start than the usual one".into()),
        };
        what.map(|what| format!("it cannot do {what}"))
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
        if problem.game().is_ordered() {
            return self.holding_of_lists(needs);
        }

        // Only a job that insists on a GPU takes the frontier engine there.
        let on_gpu = self.options.insists_on_gpu();
        let frontier = Holding::Positions(Stored::Keys { on_gpu, load: needs.load });

        Ok(match (self.options.engine, &needs.fast) {
            (Engine::Ordered, _) => bail!(Input, "the ordered engine is only for `game = ordered`"),
            (Engine::Dense | Engine::Reference, Fast::NeverFinds(what)) => {
                bail!(Input, "only the frontier engine finds {what}")
            }
            (Engine::Dense, Fast::Obstacle(obstacle)) => {
                bail!(Input, "the dense engine {obstacle}; use `engine = frontier`")
            }
            (Engine::Reference, _) if !needs.has_reference => bail!(
                Input,
                "the reference solver only does `solve` for two players; use `engine = frontier`"
            ),

            (Engine::Reference, _) => Holding::Positions(Stored::Reference),
            (Engine::Dense, &Fast::Holds(holding)) => holding,
            (Engine::Auto, &Fast::Holds(holding)) if !is_sparse(problem) => holding,
            (Engine::Auto | Engine::Frontier, _) | (Engine::Dense, Fast::Outrun) => frontier,
        })
    }

    fn holding_of_lists(&self, needs: &Needs) -> Result<Holding> {
        let engine = self.options.engine;
        let must_be_fast = engine == Engine::Ordered || self.options.insists_on_gpu();
        match (engine, &needs.fast) {
            (Engine::Dense | Engine::Frontier, _) => {
                bail!(Input, "the {engine} engine cannot do lists; leave out `engine`")
            }
            (Engine::Auto | Engine::Ordered, &Fast::Holds(holding)) => Ok(holding),
            (_, Fast::Obstacle(obstacle)) if must_be_fast => bail!(
                Input,
                "the ordered engine {obstacle}; use `engine = reference`, which runs on the CPU"
            ),
            _ => Ok(Holding::Positions(Stored::Reference)),
        }
    }
}

fn is_sparse(problem: &Problem) -> bool {
    Plan::check_limits(&problem.rules).is_err() && problem.positions_at_least() < SPARSE
}
