//! Makes a route, stage by stage: the engine, the devices, the budget, and then the plan and its fit.

use super::{Engine, Holding, Options, Question, Route, Router, refusal, route::Refusal};
use crate::{
    bytes::Bytes,
    engine::{
        dense::{
            memory::fit::{Budget, Fit},
            plan::{Plan, Purpose},
        },
        journal::Midway,
    },
    error::{Error, Result, bail},
    game::{Problem, contest::Contest},
};
use std::sync::Arc;

impl Router {
    /// Routes a job, or refuses it.
    pub fn route(&self, problem: &Problem, question: &Question) -> Result<Route> {
        self.route_with(problem, question, None)
    }

    /// The same, where an earlier route of this problem may have left a plan.
    pub fn route_with(
        &self,
        problem: &Problem,
        question: &Question,
        plan: Option<Arc<Plan>>,
    ) -> Result<Route> {
        let route = self.survey(problem, question, plan)?;
        route.check()?;
        Ok(route)
    }

    /// A route, which may hold a refusal.
    pub(super) fn survey(
        &self,
        problem: &Problem,
        question: &Question,
        plan: Option<Arc<Plan>>,
    ) -> Result<Route> {
        let mut route = self.draft(problem, question)?;

        // Planning a huge job takes long. What another start reaches cannot be told beforehand.
        let excess = || route.holding.excess(&problem.rules, &route.budget);
        if let Some(needed) = problem.reaches_every_partition().then(excess).flatten() {
            route.fit = Err(Refusal::Needs(needed));
        } else if route.engine() == Engine::Dense {
            route.plan = plan;
            route.lay_out()?;
        } else if route.engine() == Engine::Ordered {
            route.place_lists();
        }
        Ok(route)
    }

    /// A route as far as its budget.
    pub fn draft(&self, problem: &Problem, question: &Question) -> Result<Route> {
        let needs = question.needs(problem, self.options.insists_on_gpu())?;
        let mut route = Route {
            router: self.clone(),
            problem: problem.clone(),
            question: question.clone(),
            holding: self.holding(problem, &needs)?,
            needs,
            gpus: Vec::new(),
            budget: Budget {
                ranks: self.peers.ranks(),
                ..Budget::on_host(self.memory, self.threads())
            },
            plan: None,
            is_resumed: false,
            fit: Ok(Fit::default()),
            notes: Vec::new(),
            trail: Arc::default(),
        };

        if self.peers.ranks() > 1 {
            route.require_dense("MPI")?;
        }
        if !route.needs.can_be_shared {
            self.require_alone("any question but who wins for two players")?;
        }
        route.take_gpus()?;
        route.complete_budget()?;
        Ok(route)
    }
}

impl Route {
    /// Plans, unless there is a plan already that fits, and fits that into the budget.
    pub(super) fn lay_out(&mut self) -> Result<()> {
        self.turn_plan();
        self.place(Self::weigh)
    }

    fn turn_plan(&mut self) {
        let purpose = self.holding.purpose();
        if let Some(plan) = self.plan.as_mut().filter(|plan| plan.purpose != purpose) {
            Arc::make_mut(plan).turn_to(purpose);
        }
    }

    /// A sweep goes on under the weights that it began with.
    pub fn resume(&mut self, midway: &Midway) -> Result<()> {
        let Some(plan) = &self.plan else { return Ok(()) };
        self.is_resumed = true;
        let weights = midway.weights(&self.problem.rules);
        if plan.weights == weights {
            return Ok(());
        }
        self.plan = None;
        self.plan = Some(self.plan_by(weights)?);
        self.place(Self::keep_weights)?;

        // Some narrower weights may well fit, so the usual refusal would mislead.
        if let Err(Refusal::Needs(bytes)) = self.fit {
            bail!(
                TooLarge,
                "n = {} needs {} of memory to go on under the weights of its checkpoint. Raise the budget, spill to a disk with `scratch`, or start over in another folder",
                self.problem.n(),
                Bytes(bytes as u64)
            );
        }
        self.check()
    }

    /// Fails if the route holds a refusal.
    pub(super) fn check(&self) -> Result<()> {
        match &self.fit {
            Ok(_) => Ok(()),
            Err(Refusal::PastLimit(why)) => Err(Error::TooLarge(why.clone())),
            Err(Refusal::Needs(bytes)) => {
                Err(refusal::explain(&self.problem.rules, self.holding, &self.budget, *bytes))
            }
        }
    }

    /// Makes a dense route that has begun ready for one of the sweeps that its question takes.
    pub fn turn_to(&mut self, contest: Contest) -> Result<()> {
        let holding = Holding::Window(Purpose { contest, counting: None });
        if holding == self.holding {
            return Ok(());
        }
        self.holding = holding;
        self.turn_plan();
        self.place(Self::keep_weights)?;
        self.check()?;
        self.depart()
    }

    /// A bit may have flipped in it, or in the diagram that it came from.
    pub fn forget_plan(&mut self) {
        self.plan = None;
        self.router.diagram = None;
    }

    /// The same job and plan, on devices that are opened anew.
    pub fn again(self) -> Result<Self> {
        let engine = self.router.options.engine;
        self.again_with(engine)
    }

    /// The same job, for another engine.
    pub fn again_with(self, engine: Engine) -> Result<Self> {
        let Self { router, problem, question, gpus, plan, trail, .. } = self;
        // A card that failed is closed before it is opened again.
        drop(gpus);

        let router = Router { options: Options { engine, ..router.options }, ..router };
        Ok(Self { trail, ..router.route_with(&problem, &question, plan)? })
    }
}
