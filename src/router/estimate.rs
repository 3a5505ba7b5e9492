//! The size of a job, and where it would live, without running it.

use super::{
    Engine, Question, Route, Router, holding::Holding, needs::not_dense, refusal::roughly,
    route::Refusal, weighing::Placement,
};
use crate::{
    bytes::Bytes,
    engine::dense::{
        memory::fit::{Budget, Fit},
        plan::Plan,
    },
    error::{Result, bail},
    game::{Problem, Weights, count},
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
    /// The most that it would spill to the scratch folder.
    pub scratch_bytes: u64,
    /// The most that a checkpoint folder would hold, unless the job is past the dense engine's limits.
    pub checkpoint_bytes: Option<u64>,
    /// The size of its saved table, if it can have one.
    pub table_bytes: Option<u64>,
}

impl Estimate {
    /// Whether the job would run under the solver's budget.
    pub fn fits(&self) -> bool {
        self.home != Home::TooLarge
    }

    /// The memory as people read it, such as "13.5 GiB", with "over" before a lower bound.
    pub fn size(&self) -> String {
        let size = Bytes(self.bytes.try_into().unwrap_or(u64::MAX));
        if self.is_lower_bound { format!("over {size}") } else { size.to_string() }
    }

    pub(crate) fn is_on_gpu(&self) -> bool {
        matches!(self.home, Home::Gpu | Home::HostToGpu | Home::ScratchToGpu)
    }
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
    /// A budget of video memory, with no adapter named, describes a card that need not be here. A page must
    /// always name a budget, and means its browser's own GPU.
    pub fn as_described(&self) -> Self {
        let is_assumed = self.options.adapter.is_none() && !cfg!(target_family = "wasm");
        let assumed_card = self.options.gpu_memory.filter(|_| is_assumed);
        Self { is_describing: true, assumed_card, ..self.clone() }
    }

    pub fn estimate(&self, problem: &Problem, question: &Question) -> Result<Estimate> {
        let mut route = self.as_described().survey(problem, question, None)?;
        route.check_countable()?;

        // A job that is plainly too large is refused with no plan, but only a plan tells its size.
        let is_unplanned = route.plan.is_none() && matches!(route.fit, Err(Refusal::Needs(_)));
        if route.engine() == Engine::Dense && is_unplanned {
            route.lay_out()?;
        }

        let estimate = route.estimate()?;
        route.tell_assumptions();
        Ok(estimate)
    }

    pub fn estimate_ranks(&self, problem: &Problem, ranks: usize) -> Result<Vec<RankEstimate>> {
        if !(1..=MAX_RANKS).contains(&ranks) {
            bail!(Input, "the number of ranks must be from 1 to {MAX_RANKS}");
        }

        let mut route = self.as_described().draft(problem, &Question::Winner)?;
        Plan::check_limits(&problem.rules)?;
        if route.engine() != Engine::Dense {
            bail!(Input, "only the dense engine runs on several ranks");
        }
        if route.gpus.len() > 1 {
            bail!(Input, "a rank takes one GPU, but `adapter` names {}", route.gpus.len());
        }

        route.tell_notes();
        let budget = Budget { ranks, ..route.budget.clone() };
        let Placement { plan, fit } = route.weigh(&budget)?;
        let Some(plan) = plan else { return Route { fit, ..route }.check().map(|()| Vec::new()) };
        let estimates = budget.shares(&plan).map(|(share, fit)| RankEstimate {
            states: share.states,
            bytes: budget.needed(&fit),
            sent: share.sent,
        });
        Ok(estimates.collect())
    }
}

impl Route {
    pub(super) fn check_countable(&self) -> Result<()> {
        let rules = &self.problem.rules;
        if rules.game.is_two_sided() || !rules.keeps_value() || rules.unmade_term().is_some() {
            bail!(
                Input,
                "the positions that the {} game reaches cannot be counted without solving it",
                rules.game
            );
        }
        Ok(())
    }

    /// Says what was taken from this machine, where the options left it open.
    fn tell_assumptions(&mut self) {
        let options = &self.router.options;
        if options.memory.is_none() {
            let memory = Bytes(self.budget.host);
            self.notes.push(format!("assuming a budget of {memory}, from what is free here; set `memory` for another machine"));
        }
        if let Some(disk) = self.budget.disk.filter(|_| options.disk.is_none()) {
            let disk = Bytes(disk);
            self.notes.push(format!(
                "assuming {disk} for `scratch`, as is free here; set `disk` for another machine"
            ));
        }
        self.tell_notes();
    }

    pub(super) fn estimate(&self) -> Result<Estimate> {
        let rules = &self.problem.rules;
        let states = self.states()?;
        let mut estimate = Estimate {
            states,
            engine: self.engine(),
            bytes: 0,
            is_lower_bound: false,
            home: self.fit.as_ref().map_or(Home::TooLarge, Home::of),
            scratch_bytes: self.scratch_bytes(),
            checkpoint_bytes: Some(self.folder_bytes()),
            table_bytes: self.table_bytes(),
        };

        match (self.holding, &self.plan) {
            (Holding::LISTS, _) => {
                estimate.bytes = u128::from(self.fit_of_lists().host).max(states / 8);
                if estimate.fits() && !self.budget.gpus.is_empty() {
                    estimate.home = Home::HostToGpu;
                }
            }
            (Holding::Positions(stored), _) => {
                estimate.bytes = states.saturating_mul(stored.likely(rules) as u128);
                // The route went by a lower bound on the positions, and the run would find the rest.
                if states as f64 * stored.least(rules) > self.budget.host as f64 {
                    estimate.home = Home::TooLarge;
                }
            }
            (holding, Some(plan)) => estimate.bytes = holding.bytes(plan, &self.budget).into(),
            (holding, None) => {
                estimate.bytes = holding.floor(rules) as u128;
                estimate.is_lower_bound = true;
                estimate.checkpoint_bytes = None;
            }
        }
        Ok(estimate)
    }

    fn states(&self) -> Result<u128> {
        let problem = &self.problem;
        let planned = self.plan.as_ref().map(|plan| plan.states().into());
        // A plan also counts some games that have no formula, whichever engine solves them.
        let by_new_plan = || {
            let can_plan = self.engine() != Engine::Dense
                && not_dense(problem).is_none()
                && self
                    .router
                    .check_room_to_plan(&problem.rules, &Weights::least(&problem.rules))
                    .is_ok();
            let plan = can_plan.then(|| Plan::plain(&problem.rules).ok()).flatten();
            plan.map(|plan| plan.states().into())
        };

        let counted = planned.or_else(|| count::positions(&problem.rules)).or_else(by_new_plan);
        if let Some(states) = counted {
            return Ok(states);
        }

        let at_least = count::positions_at_least(&problem.rules);
        let rounded = roughly(at_least);
        if at_least > 1e18 {
            bail!(TooLarge, "{problem} has at least {rounded} positions, too many to count");
        }
        bail!(
            TooLarge,
            "{problem} is too large for its positions to be counted without solving it; there are at least {rounded}"
        )
    }
}
