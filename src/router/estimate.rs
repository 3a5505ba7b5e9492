//! The size of a job, and where it would live, without running it.

use super::{Engine, Question, Router, holding::Holding, question::not_dense, refusal::roughly};
use crate::{
    engine::dense::{
        memory::fit::{Budget, Fit},
        plan::Plan,
    },
    error::{Error, Result, bail},
    game::{Problem, count},
};
use std::fmt;

const MAX_RANKS: usize = 4096;

/// The size of a job.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Estimate {
    /// The positions with the problem's total. The usual start reaches them all.
    pub states: u128,
    /// The engine that would take it.
    pub engine: Engine,
    /// Host and device memory together, to run without spilling.
    pub bytes: u128,
    /// True for a job past the dense engine's limits, which would need more than `bytes`.
    pub is_lower_bound: bool,
    /// Where the labels would live under the solver's budget.
    pub home: Home,
}

/// What would fall to one of several ranks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RankEstimate {
    /// The positions that it labels.
    pub states: u64,
    /// Host and device memory together.
    pub bytes: u64,
    /// The bytes that it sends over the whole run.
    pub sent: u64,
}

/// Where a job's labels live.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Home {
    /// In host memory.
    Host,
    /// In the scratch folder.
    Scratch,
    /// In video memory.
    Gpu,
    /// In host memory, streamed to the GPU.
    HostToGpu,
    /// In the scratch folder, streamed to the GPU.
    ScratchToGpu,
    /// Nowhere: the job would be refused.
    TooLarge,
}

impl Home {
    fn of(fit: &Fit) -> Self {
        match (!fit.layouts.is_empty(), fit.spill.is_some(), fit.disk > 0) {
            (false, false, _) => Self::Host,
            (false, true, _) => Self::Scratch,
            (true, false, _) => Self::Gpu,
            (true, true, false) => Self::HostToGpu,
            (true, true, true) => Self::ScratchToGpu,
        }
    }
}

impl fmt::Display for Home {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Host => "host memory",
            Self::Scratch => "scratch",
            Self::Gpu => "GPU memory",
            Self::HostToGpu => "host memory, streamed to the GPU",
            Self::ScratchToGpu => "scratch, streamed to the GPU",
            Self::TooLarge => "too large",
        })
    }
}

impl Router {
    pub fn estimate(&self, problem: &Problem, question: &Question) -> Result<Estimate> {
        let (rules, mut route) = (&problem.rules, self.route(problem, question)?);
        let holding = route.holding(problem, question);
        if !rules.keeps_value() || rules.unmade_term().is_some() {
            bail!(
                Input,
                "the positions that the {} game reaches cannot be counted without solving it",
                rules.game
            );
        }
        let plan = not_dense(problem).is_none().then(|| holding.plan(rules).ok()).flatten();
        let Some(states) =
            plan.as_ref().map(|plan| plan.states().into()).or(count::positions(rules))
        else {
            let at_least = count::positions_at_least(rules);
            match at_least > 1e18 {
                true => bail!(
                    TooLarge,
                    "{problem} has at least {} positions, too many to count",
                    roughly(at_least)
                ),
                false => bail!(
                    TooLarge,
                    "{problem} is too large for its positions to be counted without solving it; there are at least {}",
                    roughly(at_least)
                ),
            }
        };
        let (bytes, home) = match (holding, &plan) {
            (Holding::Positions(stored), _) => {
                let fits = states.saturating_mul(stored.least(rules).into()) <= self.memory.into();
                let bytes = states.saturating_mul(stored.likely(rules) as u128);
                (bytes, if fits { Home::Host } else { Home::TooLarge })
            }
            (_, None) => (holding.floor(rules) as u128, Home::TooLarge),
            (_, Some(plan)) => {
                let mut budget = self.budget(rules, holding, &mut route)?;
                let home = match self.fit(plan, holding, &mut budget, &mut route) {
                    Ok(Some(fit)) => Home::of(&fit),
                    Ok(None) | Err(Error::TooLarge(_)) => Home::TooLarge,
                    Err(error) => return Err(error),
                };
                (holding.bytes(plan, &budget).into(), home)
            }
        };
        for note in &route.notes {
            self.monitor.note(note);
        }
        let is_lower_bound = route.engine == Engine::Dense && plan.is_none();
        Ok(Estimate { states, engine: route.engine, bytes, is_lower_bound, home })
    }

    pub fn estimate_ranks(&self, problem: &Problem, ranks: usize) -> Result<Vec<RankEstimate>> {
        if !(1..=MAX_RANKS).contains(&ranks) {
            bail!(Input, "the number of ranks must be from 1 to {MAX_RANKS}");
        }
        let (rules, mut route) = (&problem.rules, self.route(problem, &Question::Winner)?);
        Plan::check_limits(rules)?;
        if route.engine != Engine::Dense {
            bail!(Input, "only the dense engine runs on several ranks");
        }
        if route.gpus.len() > 1 {
            bail!(Input, "a rank takes one GPU, but `adapter` names {}", route.gpus.len());
        }
        let plan = Plan::new(rules)?;
        let budget = Budget { ranks, ..self.budget(rules, Holding::WINNER, &mut route)? };
        let estimates = budget.shares(&plan).map(|(share, fit)| RankEstimate {
            states: share.states,
            bytes: budget.needed(&fit),
            sent: share.sent,
        });
        Ok(estimates.collect())
    }
}
