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
        method::Method,
    },
    error::Result,
    game::Problem,
};
use std::sync::Arc;

pub struct Assignment<'a> {
    pub(super) router: &'a Router,
    problem: &'a Problem,
    holding: Holding,
    pub route: Route,
    pub budget: Budget,
    /// The dense engine's.
    pub(super) plan: Option<(Arc<Plan>, Fit)>,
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
        let budget = self.budget(rules, holding, &mut route)?;
        // What another start reaches cannot be told beforehand.
        if let Some(needed) =
            holding.excess(rules, &budget).filter(|_| problem.reaches_every_partition())
        {
            return Err(refusal::explain(rules, holding, &budget, needed));
        }

        let mut assignment =
            Assignment { router: self, problem, holding, route, budget, plan: None };
        if assignment.route.engine == Engine::Dense {
            let plan = match &self.diagram {
                Some(diagram) if !assignment.route.is_on_gpu() && diagram.serves(rules) => {
                    Plan::from_diagram(rules, holding.purpose(), diagram)?
                }
                _ => holding.plan(rules)?,
            };
            assignment.fit(Arc::new(plan))?;
        }
        Ok(assignment)
    }

    /// Assigns, tests the GPUs, and says what was chosen.
    pub fn start<'a>(
        &'a self,
        problem: &'a Problem,
        question: &Question,
    ) -> Result<Assignment<'a>> {
        let assignment = self.assign(problem, question)?.begin()?;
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
        self.assign_on(Holding::Window(purpose), self.route(problem, question)?, problem)?.begin()
    }
}

impl Assignment<'_> {
    /// Fits the dense engine's plan into the budget as it now is, or refuses.
    pub(super) fn fit(&mut self, plan: Arc<Plan>) -> Result<()> {
        let Self { router, holding, budget, route, .. } = self;
        let Some(fit) = router.fit(&plan, *holding, budget, route)? else {
            let needed = holding.bytes(&plan, budget) as f64;
            return Err(refusal::explain(&plan.rules, *holding, budget, needed));
        };
        self.plan = Some((plan, fit));
        Ok(())
    }

    fn begin(mut self) -> Result<Self> {
        self.vet()?;
        self.mark_trail();

        let Router { monitor, options, .. } = self.router;
        for note in &self.route.notes {
            monitor.note(note);
        }
        monitor.note(&self.route.to_string());
        if options.scratch.is_some() && self.budget.disk.is_none() {
            monitor.note("this job cannot spill, so `scratch` is not used");
        }
        Ok(self)
    }

    /// Ranks may differ in their devices, and the result is the work of them all.
    fn mark_trail(&self) {
        let mut ranks = [0; 2];
        ranks[usize::from(self.route.is_on_gpu())] = 1;
        self.router.peers.sum(&mut ranks);

        for on_gpu in [false, true].into_iter().filter(|&on_gpu| ranks[usize::from(on_gpu)] > 0) {
            let method = Method { on_gpu, ..self.route.method() };
            self.router.trail.add(method, &self.route.to_string());
        }
    }

    /// The most bytes in one checkpoint, if the job saves in the midst of an n.
    pub fn checkpoint_bytes(&self) -> u64 {
        let (Holding::Window(_), Some((plan, _))) = (self.holding, &self.plan) else { return 0 };
        // The window swells and shrinks smoothly, so a few steps come close to its peak.
        let steps = (0..plan.steps()).step_by(plan.steps() / 32 + 1);
        let sampled = 4 * steps.map(|step| plan.window_words(step)).max().unwrap_or(0);
        sampled + sampled / 16
    }

    /// The run, if the engine is the dense one.
    pub fn dense(&self) -> Option<Run<'_>> {
        self.plan.as_ref().map(|(plan, fit)| Run {
            problem: self.problem,
            plan,
            budget: &self.budget,
            fit,
            gpus: self.route.gpus.iter().take(fit.layouts.len()).map(Arc::as_ref).collect(),
            scratch: self.router.options.scratch.as_deref(),
            peers: &*self.router.peers,
            monitor: &self.router.monitor,
            spot_checks: self.router.spot_checks,
        })
    }

    /// What the other engines have to work with.
    pub fn resources(&self) -> Resources<'_> {
        let gpu = self.route.gpus.first().zip(self.budget.gpus.first());
        Resources {
            memory: self.budget.host,
            gpu: gpu.map(|(gpu, budget)| Device { gpu, bytes: budget.bytes }),
            monitor: &self.router.monitor,
        }
    }
}
