//! A question that has its engine, its device and its budget, and is ready to be worked on.

use super::{Engine, Holding, Question, Route, Router, refusal};
use crate::{
    engine::{
        dense::{
            memory::fit::{Budget, Fit},
            plan::{Plan, Purpose},
            sweep::Run,
        },
        frontier::{Device, Resources},
    },
    error::{Error, Result},
    game::Problem,
};
use std::{sync::Arc, time::Duration};

/// From this many positions on, a GPU is tested before it is trusted.
const LONG_JOB: f64 = 1e9;
const SPOT_CHECKS: Duration = Duration::from_secs(2);

pub struct Assignment<'a> {
    router: &'a Router,
    problem: &'a Problem,
    holding: Holding,
    pub route: Route,
    pub budget: Budget,
    /// The dense engine's.
    plan: Option<(Arc<Plan>, Fit)>,
}

impl Router {
    /// Routes and plans, or refuses.
    pub fn assign<'a>(
        &'a self,
        problem: &'a Problem,
        question: &Question,
    ) -> Result<Assignment<'a>> {
        let route = self.route(problem, question)?;
        self.assign_on(route.holding(problem, question), route, problem)
    }

    fn assign_on<'a>(
        &'a self,
        holding: Holding,
        mut route: Route,
        problem: &'a Problem,
    ) -> Result<Assignment<'a>> {
        let rules = &problem.rules;
        let mut budget = self.budget(rules, holding, &mut route)?;
        // What another start reaches cannot be told beforehand.
        if let Some(needed) =
            holding.excess(rules, &budget).filter(|_| problem.reaches_every_partition())
        {
            return Err(refusal::explain(rules, holding, &budget, needed));
        }
        let mut plan = None;
        if route.engine == Engine::Dense {
            let made = match &self.diagram {
                Some(diagram) if route.gpu.is_none() && diagram.serves(rules) => {
                    Plan::from_diagram(rules, holding.purpose(), diagram)?
                }
                _ => holding.plan(rules)?,
            };
            let Some(fit) = self.fit(&made, holding, &mut budget, &mut route)? else {
                return Err(refusal::explain(
                    rules,
                    holding,
                    &budget,
                    holding.bytes(&made, &budget) as f64,
                ));
            };
            plan = Some((Arc::new(made), fit));
        }
        Ok(Assignment { router: self, problem, holding, route, budget, plan })
    }

    /// Assigns, says what was chosen, and tests a GPU that has a long job ahead. If `auto` chose
    /// one that breaks down in that test, the CPU takes over. A wrong answer there is an error.
    pub fn start<'a>(
        &'a self,
        problem: &'a Problem,
        question: &Question,
    ) -> Result<Assignment<'a>> {
        let assignment = self.begin(self.assign(problem, question)?)?;
        self.monitor.expect(&question.passes(problem, assignment.holding));
        Ok(assignment)
    }

    /// The same for one of the dense sweeps that a question takes.
    pub fn start_sweep<'a>(
        &'a self,
        problem: &'a Problem,
        question: &Question,
        purpose: Purpose,
    ) -> Result<Assignment<'a>> {
        self.begin(self.assign_on(
            Holding::Window(purpose),
            self.route(problem, question)?,
            problem,
        )?)
    }

    fn begin<'a>(&'a self, mut assignment: Assignment<'a>) -> Result<Assignment<'a>> {
        match assignment.announce() {
            Err(fault @ Error::Gpu(_)) if !self.options.insists_on_gpu() => {
                self.card.close();
                assignment.route.turn_to_cpu(fault);
                assignment =
                    self.assign_on(assignment.holding, assignment.route, assignment.problem)?;
                assignment.announce()?;
            }
            outcome => outcome?,
        }
        Ok(assignment)
    }
}

impl Assignment<'_> {
    fn announce(&self) -> Result<()> {
        let Router { monitor, card, options, .. } = self.router;
        self.route.note.iter().for_each(|note| monitor.note(note));
        monitor.note(&self.route.to_string());
        if options.scratch.is_some() && self.budget.disk.is_none() {
            monitor.note("this job cannot spill, so `scratch` is not used");
        }
        if self.route.gpu.is_some() && self.problem.positions_at_least() >= LONG_JOB {
            card.test(self.holding.purpose(), monitor)?;
        }
        Ok(())
    }

    /// The run, if the engine is the dense one.
    pub fn dense(&self) -> Option<Run<'_>> {
        self.plan.as_ref().map(|(plan, fit)| Run {
            problem: self.problem,
            plan,
            budget: self.budget,
            fit,
            gpu: self.route.gpu.as_deref(),
            scratch: self.router.options.scratch.as_deref(),
            peers: &*self.router.peers,
            monitor: &self.router.monitor,
            spot_checks: SPOT_CHECKS,
        })
    }

    /// What the other engines have to work with.
    pub fn resources(&self) -> Resources<'_> {
        let gpu = self.route.gpu.as_deref().zip(self.budget.gpu);
        Resources {
            memory: self.budget.host,
            gpu: gpu.map(|(gpu, budget)| Device { gpu, bytes: budget.bytes }),
            monitor: &self.router.monitor,
        }
    }
}
