//! Picks a second way to answer a question, so that the two answers can be compared.

use super::{Device, Engine, Options, Precedent, Question, Route, Router};
use crate::{
    engine::method::{Method, Methods},
    error::{Error, Result},
    game::Problem,
};
use itertools::iproduct;

/// Up to here the frontier engine is quicker than a software adapter, and more independent.
const FRONTIER_REACH: f64 = 3e7;
/// Up to here the reference solver takes under a minute over the ordered game: n = 25.
const REFERENCE_REACH: f64 = 5e6;

/// In what a second run differs from the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum CrossCheck {
    /// A real GPU against the CPU, or else the other engine, or else a software adapter
    Auto,
    /// The GPU against the CPU
    Device,
    /// The dense engine against the frontier engine, or any other against the reference solver
    Engine,
}

impl CrossCheck {
    /// Whether all that computed a second run differs in this way from all that computed the first.
    pub(crate) fn tells_apart(self, first: &Methods, second: &Methods) -> bool {
        iproduct!(&first.0, &second.0).all(|(first, second)| match self {
            Self::Auto => first != second,
            Self::Device => first.on_gpu != second.on_gpu,
            Self::Engine => first.engine != second.engine,
        })
    }
}

impl Router {
    /// A route on the same machine that would answer in another way than `first`.
    pub fn witness(
        &self,
        problem: &Problem,
        question: &Question,
        first: Method,
        how: CrossCheck,
        plan: Precedent,
    ) -> Result<Route> {
        let summons = Summons { router: self, problem, question, first, plan };
        match how {
            CrossCheck::Device => summons.on_other_device(),
            CrossCheck::Auto if first.engine != Engine::Reference => summons.quickest(),
            CrossCheck::Auto | CrossCheck::Engine => summons.with_other_engine(),
        }
    }
}

struct Summons<'a> {
    router: &'a Router,
    problem: &'a Problem,
    question: &'a Question,
    first: Method,
    /// The first run's.
    plan: Precedent,
}

impl Summons<'_> {
    fn router_for(&self, engine: Engine, device: Device) -> Router {
        let own = &self.router.options;
        let options = Options {
            engine,
            device,
            adapter: None,
            gpu_memory: own.gpu_memory.filter(|_| device == Device::Gpu),
            scratch: own.scratch.clone().filter(|_| engine != Engine::Frontier),
            ..own.clone()
        };
        Router { options, ..self.router.clone() }
    }

    fn route(&self, router: &Router) -> Result<Route> {
        router.route_after(self.problem, self.question, self.plan.clone())
    }

    fn on_other_device(&self) -> Result<Route> {
        self.route(&match self.first.on_gpu {
            true => self.router_for(self.first.engine, Device::Cpu),
            false => self.router_for(Engine::Auto, Device::Gpu),
        })
    }

    /// If no other engine fits, the first that could do the job says why.
    fn with_other_engine(&self) -> Result<Route> {
        // The reference solver is too slow to be tried where the frontier engine does not fit.
        let engines: &[Engine] = match self.first.engine {
            Engine::Frontier => &[Engine::Dense, Engine::Reference],
            Engine::Ordered => &[Engine::Reference],
            Engine::Auto | Engine::Dense | Engine::Reference => {
                &[Engine::Frontier, Engine::Ordered]
            }
        };
        let routers = engines.iter().map(|&engine| self.router_for(engine, Device::Cpu));
        let able = routers.filter(|router| router.engine(self.problem, self.question).is_ok());

        let mut refusal = None;
        for router in able {
            match self.route(&router) {
                Ok(route) => return Ok(route),
                Err(error) => refusal = refusal.or(Some(error)),
            }
        }
        let none = "no second engine can do this job; use `cross_check = device`";
        Err(refusal.unwrap_or_else(|| Error::Input(none.into())))
    }

    fn quickest(&self) -> Result<Route> {
        let router = self.router;
        let has_card = self.first.on_gpu || router.gpus.has_real(&router.monitor);
        let beats_software = |route: &Route| {
            let reach = match (self.first.engine, route.engine()) {
                (_, Engine::Frontier) => FRONTIER_REACH,
                (Engine::Ordered, _) => REFERENCE_REACH,
                _ => f64::INFINITY,
            };
            self.problem.positions_at_least() <= reach || router.open_gpus().is_err()
        };

        if !has_card && let Some(route) = self.with_other_engine().ok().filter(beats_software) {
            return Ok(route);
        }
        self.on_other_device()
    }
}
