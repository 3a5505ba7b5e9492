//! Picks the weights of a dense plan: the usual ones for the game on CPUs, and the least on GPUs, or
//! narrower ones if only those fit.

use super::{
    Draft,
    refusal::{Cause, Refusal},
};
use crate::{
    engine::dense::{
        memory::{fit::Fit, narrowing},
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
pub struct Placed {
    pub plan: Arc<Plan>,
    pub fit: Fit,
}

type Placement = Result<Placed, Refusal>;

/// A plan, and what it would take to spill nothing.
#[derive(Clone)]
struct Candidate {
    plan: Arc<Plan>,
    whole: Fit,
}

impl Draft {
    /// The best plan for the budget. It is the one on offer, if that suits and fits. Every rank must
    /// call this, and all get the same weights.
    pub(super) fn weigh(&self, offer: Option<&Arc<Plan>>) -> Result<Placement> {
        match self.search(offer) {
            Err(Error::TooLarge(why)) => Ok(Err(Cause::PastLimit(why).into())),
            outcome => outcome,
        }
    }

    pub(super) fn keep_weights(&self, plan: Arc<Plan>) -> Result<Placement> {
        self.settle_on(self.sized(plan))
    }

    /// Another problem on these devices, if they can hold it without spilling.
    pub fn held_whole(&self, problem: &Problem) -> Option<Placed> {
        let placed = Self { problem: problem.clone(), ..self.clone() }.weigh(None).ok()?.ok();
        placed.filter(|placed| placed.fit.spill.is_none())
    }

    fn search(&self, offer: Option<&Arc<Plan>>) -> Result<Placement> {
        let budget = &self.devices.budget;
        Plan::check_limits(&self.problem.rules)?;
        let first = self.first_candidate(offer)?;
        let placement = match self.all_ranks(budget.holds(&first.whole)) {
            true => self.settle_on(first)?,
            false => self.narrow_down(first)?,
        };
        if budget.ranks == 1 { self.widen_to_bind(placement) } else { Ok(placement) }
    }

    /// A narrow plan can be too large for one buffer of a GPU. It gives way to the narrowest that is not.
    fn widen_to_bind(&self, mut placement: Placement) -> Result<Placement> {
        let rules = &self.problem.rules;
        for m in self.choices().into_iter().rev() {
            let Err(Refusal { plan: Some(plan), cause: Cause::PastLimit(_) }) = &placement else {
                break;
            };
            let weights = Weights::narrow(rules, m);
            if weights.top_level(rules) < plan.weights.top_level(rules) {
                drop(placement);
                placement = self.keep_weights(self.plan_by(weights)?)?;
            }
        }
        Ok(placement)
    }

    /// For a first plan that does not fit.
    fn narrow_down(&self, first: Candidate) -> Result<Placement> {
        let rules = &self.problem.rules;
        let budget = &self.devices.budget;
        let breadth = first.plan.weights.breadth(rules);
        let window = |m| first.whole.held as f64 * narrowing::breadth(rules, m) / breadth;
        let top_level = first.plan.weights.top_level(rules);
        let mut narrower = self.choices();
        if self.any_rank_has_gpu() {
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
            let Some(next) = self.candidate(m)? else { break };
            if self.all_ranks(budget.holds(&next.whole)) {
                return self.settle_on(next);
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
            && let Some(next) = self.candidate(m)?
            && let placement @ Ok(_) = self.settle_on(next)?
        {
            return Ok(placement);
        }

        let mut placement = self.settle_on(first)?;
        if let Err(Refusal { cause: Cause::Needs(bytes), .. }) = &mut placement {
            *bytes = needed as f64;
        }
        Ok(placement)
    }

    fn first_candidate(&self, offer: Option<&Arc<Plan>>) -> Result<Candidate> {
        let rules = &self.problem.rules;
        let usual = match self.router.preference {
            Preference::Usual if !self.any_rank_has_gpu() => {
                narrowing::usual(rules, &self.devices.budget)
            }
            Preference::Usual | Preference::TableOrder => 0,
        };

        // A plan that was made for a GPU may be too wide to suit a CPU.
        let top_level = |weights: &Weights| weights.top_level(rules);
        let suits = |plan: &&Arc<Plan>| {
            top_level(&plan.weights) >= top_level(&Weights::narrow(rules, usual))
        };
        if let Some(plan) = offer.filter(suits) {
            return Ok(self.sized(plan.clone()));
        }
        if usual > 0 {
            for m in self.choices().into_iter().rev().filter(|m| (1..=usual).contains(m)) {
                if let Some(candidate) = self.candidate(m)? {
                    return Ok(candidate);
                }
            }
        }
        Ok(self.sized(self.plan_by(Weights::least(rules))?))
    }

    /// Those that every rank has room to plan.
    fn choices(&self) -> Vec<u32> {
        let peers = &self.router.peers;
        let own = narrowing::choices(&self.problem.rules, &self.devices.budget).collect_vec();
        let mut counts = vec![0; peers.ranks()];
        counts[peers.rank()] = own.len() as u64;
        peers.sum(&mut counts);
        own.into_iter().take(counts.into_iter().min().unwrap_or(0) as usize).collect()
    }

    /// `None` if these weights pass the engine's limits.
    fn candidate(&self, m: u32) -> Result<Option<Candidate>> {
        match self.plan_by(Weights::narrow(&self.problem.rules, m)) {
            Ok(plan) => Ok(Some(self.sized(plan))),
            Err(Error::TooLarge(_)) => Ok(None),
            Err(error) => Err(error),
        }
    }

    fn sized(&self, plan: Arc<Plan>) -> Candidate {
        Candidate { whole: self.holding.in_memory(&plan, &self.devices.budget), plan }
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

    fn any_rank_has_gpu(&self) -> bool {
        !self.all_ranks(self.devices.budget.gpus.is_empty())
    }

    fn all_ranks(&self, holds: bool) -> bool {
        let mut objections = [u64::from(!holds)];
        self.router.peers.sum(&mut objections);
        objections == [0]
    }

    fn settle_on(&self, Candidate { plan, whole }: Candidate) -> Result<Placement> {
        let budget = &self.devices.budget;
        let needed = budget.needed(&whole) as f64;
        let cause = match self.holding.fit(&plan, budget, whole) {
            None => Cause::Needs(needed),
            Some(fit) => match fit.layouts.iter().try_for_each(|layout| layout.check(&plan)) {
                Ok(()) => return Ok(Ok(Placed { plan, fit })),
                Err(Error::TooLarge(why)) => Cause::PastLimit(why),
                Err(error) => return Err(error),
            },
        };
        Ok(Err(Refusal { cause, plan: Some(plan) }))
    }
}
