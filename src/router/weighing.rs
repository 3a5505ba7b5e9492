//! Picks the weights of a dense plan: the usual ones for the game on CPUs, and the least on GPUs, or
//! narrower ones if only those fit.

use super::{Route, route::Refusal};
use crate::{
    engine::dense::{
        memory::{
            fit::{Budget, Fit},
            narrowing,
        },
        plan::Plan,
    },
    error::{Error, Result},
    game::{Problem, Weights},
};
use itertools::Itertools;
use std::{mem, sync::Arc};

/// Where the choice of weights starts.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Preference {
    #[default]
    Usual,
    /// The least weights write a table from one end to the other, and any others all over it.
    TableOrder,
}

/// A plan, and how it uses a budget.
pub struct Placement {
    pub plan: Option<Arc<Plan>>,
    pub fit: Result<Fit, Refusal>,
}

/// A plan, and what it would take to spill nothing.
#[derive(Clone)]
struct Candidate {
    plan: Arc<Plan>,
    whole: Fit,
}

impl Route {
    /// The best plan for a budget. It is the one that the route has, if that suits and fits. Every
    /// rank must call this, and all get the same weights.
    pub(super) fn weigh(&self, budget: &Budget) -> Result<Placement> {
        match self.search(budget) {
            Err(Error::TooLarge(why)) => {
                Ok(Placement { plan: None, fit: Err(Refusal::PastLimit(why)) })
            }
            outcome => outcome,
        }
    }

    /// The plan of another problem on this route's devices, if they can hold it without spilling.
    pub fn hold_whole(&mut self, problem: &Problem) -> Option<(Arc<Plan>, Fit)> {
        self.problem = problem.clone();
        let Placement { plan, fit } = self.weigh(&self.budget).ok()?;
        plan.zip(fit.ok().filter(|fit| fit.spill.is_none()))
    }

    fn search(&self, budget: &Budget) -> Result<Placement> {
        let rules = &self.problem.rules;
        Plan::check_limits(rules)?;
        let first = self.first_candidate(budget)?;
        let placement = match self.all_ranks(budget.holds(&first.whole)) {
            true => self.settle_on(first, budget)?,
            false => self.narrow_down(first, budget)?,
        };
        if budget.ranks == 1 { self.widen_to_bind(placement, budget) } else { Ok(placement) }
    }

    /// A narrow plan can be too large for one buffer of a GPU. It gives way to the narrowest that is not.
    fn widen_to_bind(&self, mut placement: Placement, budget: &Budget) -> Result<Placement> {
        let rules = &self.problem.rules;
        for m in self.choices(budget).into_iter().rev() {
            let Placement { plan: Some(plan), fit: Err(Refusal::PastLimit(_)) } = &placement else {
                break;
            };
            let weights = Weights::narrow(rules, m);
            if weights.top_level(rules) < plan.weights.top_level(rules) {
                placement.plan = None;
                placement = self.settle_on(self.sized(self.plan_by(weights)?, budget), budget)?;
            }
        }
        Ok(placement)
    }

    /// For a first plan that does not fit.
    fn narrow_down(&self, first: Candidate, budget: &Budget) -> Result<Placement> {
        let rules = &self.problem.rules;
        let breadth = first.plan.weights.breadth(rules);
        let window = |m| first.whole.held as f64 * narrowing::breadth(rules, m) / breadth;
        let top_level = first.plan.weights.top_level(rules);
        let mut narrower = self.choices(budget);
        if self.any_rank_has_gpu(budget) {
            narrower = (0..=narrower.pop().unwrap_or(0)).collect();
        }
        narrower.retain(|&m| Weights::narrow(rules, m).top_level(rules) > top_level);

        // Planning takes seconds, so it is tried only where it may succeed.
        let mut needed = budget.needed(&first.whole);
        let mut latest = first.clone();
        for &m in &narrower {
            let at_best = narrowing::forecast(&latest.plan, &latest.whole, budget, m);
            if !self.all_ranks(budget.holds(&at_best)) {
                needed = needed.min(budget.needed(&at_best));
                continue;
            }

            // Two narrow plans are never held at once.
            drop(mem::replace(&mut latest, first.clone()));
            let Some(next) = self.candidate(m, budget)? else { break };
            if self.all_ranks(budget.holds(&next.whole)) {
                return self.settle_on(next, budget);
            }
            needed = needed.min(budget.needed(&next.whole));
            latest = next;
        }
        drop(latest);

        // Less is spilled of a narrow window too, which counts if it is large beside its plan.
        let is_worthwhile = |&&m: &&u32| {
            m <= narrowing::FOR_SPILLING
                && window(m) >= 16.0 * narrowing::plan_bytes(rules, m)
                && budget.can_spill(window(m) as u64)
        };
        if let Some(&m) = narrower.iter().rfind(is_worthwhile)
            && let Some(next) = self.candidate(m, budget)?
            && let placement @ Placement { fit: Ok(_), .. } = self.settle_on(next, budget)?
        {
            return Ok(placement);
        }

        let mut placement = self.settle_on(first, budget)?;
        if let Err(Refusal::Needs(bytes)) = &mut placement.fit {
            *bytes = needed as f64;
        }
        Ok(placement)
    }

    fn first_candidate(&self, budget: &Budget) -> Result<Candidate> {
        let rules = &self.problem.rules;
        let usual = match self.router.preference {
            Preference::Usual if !self.any_rank_has_gpu(budget) => narrowing::usual(rules, budget),
            Preference::Usual | Preference::TableOrder => 0,
        };

        // A plan that was made for a GPU may be too wide to suit a CPU.
        let top_level = |weights: &Weights| weights.top_level(rules);
        let suits = |plan: &&Arc<Plan>| {
            top_level(&plan.weights) >= top_level(&Weights::narrow(rules, usual))
        };
        if let Some(plan) = self.plan.as_ref().filter(suits) {
            return Ok(self.sized(plan.clone(), budget));
        }
        if usual > 0 {
            for m in self.choices(budget).into_iter().rev().filter(|m| (1..=usual).contains(m)) {
                if let Some(candidate) = self.candidate(m, budget)? {
                    return Ok(candidate);
                }
            }
        }
        Ok(self.sized(self.plan_by(Weights::least(rules))?, budget))
    }

    /// Those that every rank has room to plan.
    fn choices(&self, budget: &Budget) -> Vec<u32> {
        let peers = &self.router.peers;
        let own = narrowing::choices(&self.problem.rules, budget).collect_vec();
        let mut counts = vec![0; peers.ranks()];
        counts[peers.rank()] = own.len() as u64;
        peers.sum(&mut counts);
        own.into_iter().take(counts.into_iter().min().unwrap_or(0) as usize).collect()
    }

    /// `None` if these weights pass the engine's limits.
    fn candidate(&self, m: u32, budget: &Budget) -> Result<Option<Candidate>> {
        match self.plan_by(Weights::narrow(&self.problem.rules, m)) {
            Ok(plan) => Ok(Some(self.sized(plan, budget))),
            Err(Error::TooLarge(_)) => Ok(None),
            Err(error) => Err(error),
        }
    }

    fn sized(&self, plan: Arc<Plan>, budget: &Budget) -> Candidate {
        Candidate { whole: self.holding.in_memory(&plan, budget), plan }
    }

    pub(super) fn plan_by(&self, weights: Weights) -> Result<Arc<Plan>> {
        let rules = &self.problem.rules;
        self.router.check_room_to_plan(rules, &weights)?;
        let purpose = self.holding.purpose();
        let plan = match &self.router.diagram {
            Some(diagram) if !self.is_on_gpu() && diagram.serves(rules, &weights) => {
                Plan::from_diagram(rules, purpose, diagram)
            }
            _ => Plan::new(rules, weights, purpose),
        };
        plan.map(Arc::new)
    }

    fn any_rank_has_gpu(&self, budget: &Budget) -> bool {
        !self.all_ranks(budget.gpus.is_empty())
    }

    fn all_ranks(&self, holds: bool) -> bool {
        let mut objections = [u64::from(!holds)];
        self.router.peers.sum(&mut objections);
        objections == [0]
    }

    /// How the route's own plan uses a budget.
    pub(super) fn keep_weights(&self, budget: &Budget) -> Result<Placement> {
        let plan = self.plan.clone().expect("only a plan has weights to keep");
        self.settle_on(self.sized(plan, budget), budget)
    }

    fn settle_on(
        &self,
        Candidate { plan, whole }: Candidate,
        budget: &Budget,
    ) -> Result<Placement> {
        let needs = Refusal::Needs(budget.needed(&whole) as f64);
        let fit = match self.holding.fit(&plan, budget, whole) {
            None => Err(needs),
            Some(fit) => match fit.layouts.iter().try_for_each(|layout| layout.check(&plan)) {
                Ok(()) => Ok(fit),
                Err(Error::TooLarge(why)) => Err(Refusal::PastLimit(why)),
                Err(error) => return Err(error),
            },
        };
        Ok(Placement { plan: Some(plan), fit })
    }
}
