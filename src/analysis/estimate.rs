//! The size of a job, and where it would live, without running it.

use crate::{
    engine::{
        Solver,
        dense::{
            fit::{Budget, Fit},
            plan::Plan,
            sizes,
        },
        frontier,
        options::Engine,
        reference,
        route::Work,
    },
    error::{Error, Result, bail},
    game::{Problem, count},
};

pub struct Estimate {
    pub states: u128,
    pub engine: Engine,
    /// Host and device memory together, to run without spilling.
    pub bytes: u128,
    /// False for a job past the dense engine's limits, whose `bytes` are a lower bound.
    pub planned: bool,
    /// Where the labels would live under the present budget.
    pub home: &'static str,
}

pub struct RankEstimate {
    pub states: u64,
    pub bytes: u64,
    pub sent: u64,
}

const TOO_LARGE: &str = "too large";

impl Solver {
    pub(crate) fn estimate(&self, problem: &Problem) -> Result<Estimate> {
        let (rules, mut route) = (&problem.rules, self.choose(problem, Work::Labels)?);
        let plan = (rules.repeat_limit() == 1).then(|| Plan::new(rules).ok()).flatten();
        let Some(states) =
            plan.as_ref().map(|plan| plan.states().into()).or(count::positions(rules))
        else {
            bail!(
                TooLarge,
                "{problem} has at least {:.0e} positions, too many to count",
                count::positions_at_least(rules).min(1e300)
            );
        };
        let each = match route.engine {
            Engine::Dense => 0,
            Engine::Reference => reference::bytes_per_position(rules),
            _ => frontier::bytes_per_position(problem, route.gpu.is_some()),
        };
        let (bytes, planned, home) = match (route.engine, plan) {
            (Engine::Dense, None) => (sizes::floor(rules) as u128, false, TOO_LARGE),
            (Engine::Dense, Some(plan)) => {
                let budget = self.budget(rules, &mut route)?;
                let budget = self.settle_device(&plan, budget, &mut route);
                let home = match budget.fit(&plan, 0) {
                    Ok(fit) => home(&fit),
                    Err(Error::TooLarge(_)) => TOO_LARGE,
                    Err(error) => return Err(error),
                };
                (budget.needed(&budget.unspilled(&plan)).into(), true, home)
            }
            _ => {
                let bytes = states.saturating_mul(each.into());
                (bytes, true, if bytes <= self.memory.into() { "host memory" } else { TOO_LARGE })
            }
        };
        route.note.iter().for_each(|note| self.observer.note(note));
        Ok(Estimate { states, engine: route.engine, bytes, planned, home })
    }

    pub(crate) fn estimate_ranks(
        &self,
        problem: &Problem,
        ranks: usize,
    ) -> Result<Vec<RankEstimate>> {
        let mut route = self.choose(problem, Work::Labels)?;
        Plan::check_limits(&problem.rules)?;
        if route.engine != Engine::Dense {
            bail!(Input, "only the dense engine runs on several ranks");
        }
        let (plan, budget) = (
            Plan::new(&problem.rules)?,
            Budget { ranks, ..self.budget(&problem.rules, &mut route)? },
        );
        let estimates = budget.shares(&plan).map(|(share, fit)| RankEstimate {
            states: share.states,
            bytes: budget.needed(&fit),
            sent: share.sent,
        });
        Ok(estimates.collect())
    }
}

fn home(fit: &Fit) -> &'static str {
    match (fit.layout.is_some(), fit.spill.is_some(), fit.disk > 0) {
        (false, false, _) => "host memory",
        (false, true, _) => "scratch",
        (true, false, _) => "GPU memory",
        (true, true, false) => "host memory, streamed to the GPU",
        (true, true, true) => "scratch, streamed to the GPU",
    }
}
