//! Picks the engine and the device.

use super::{
    Device, Engine, Question, Router,
    holding::{Holding, Load, Stored},
    question::{not_dense, outruns_cells},
};
use crate::{
    engine::{
        dense::{cpu, plan::Plan},
        method::Method,
    },
    error::{Error, Result, bail},
    game::Problem,
    gpu::Gpu,
};
use itertools::Itertools;
use std::{fmt, sync::Arc};

/// With fewer positions the CPU is done by the time that a GPU is set up and busy.
pub const WORTH_A_GPU: f64 = 1e10;
/// With a larger S3, as from c = 4 on, the slabs are too few to fill a GPU.
const LARGEST_THIRD_TERM: u64 = 16;
/// A huge c can make a game this small of an n that is past the dense engine's limits.
const SPARSE: f64 = 1e9;

#[derive(Clone)]
pub struct Route {
    /// Never `Auto`.
    pub engine: Engine,
    /// None for the CPU. Only the dense engine takes several.
    pub gpus: Vec<Arc<Gpu>>,
    threads: usize,
    /// Why the job gets fewer GPUs than the options would have given it.
    pub notes: Vec<String>,
}

impl Route {
    pub fn on_cpu(engine: Engine, threads: usize) -> Self {
        Self { engine, gpus: Vec::new(), threads, notes: Vec::new() }
    }

    pub fn turn_to_cpu(&mut self, reason: impl fmt::Display) {
        self.gpus.clear();
        self.notes.push(format!("using the CPU: {reason}"));
    }

    pub fn keep_one_gpu(&mut self, index: usize, reason: impl fmt::Display) {
        self.gpus = vec![self.gpus[index].clone()];
        self.notes.push(format!("using only {}: {reason}", self.gpus[0].adapter));
    }

    pub fn is_on_gpu(&self) -> bool {
        !self.gpus.is_empty()
    }

    pub fn method(&self) -> Method {
        Method { engine: self.engine, on_gpu: self.is_on_gpu() }
    }

    pub fn device(&self) -> String {
        let threads =
            format!("{} thread{}", self.threads, if self.threads == 1 { "" } else { "s" });
        match self.engine {
            _ if self.is_on_gpu() => self.gpus.iter().map(|gpu| &gpu.adapter).join(" and "),
            Engine::Reference => "CPU (1 thread)".into(),
            Engine::Dense => format!("CPU ({threads}, {})", cpu::instructions()),
            _ => format!("CPU ({threads})"),
        }
    }

    pub(super) fn holding(&self, problem: &Problem, question: &Question) -> Holding {
        match self.engine {
            Engine::Dense => question.dense_holding(problem),
            Engine::Reference => Holding::Positions(Stored::Reference),
            _ => {
                let load = match question {
                    Question::Lengths => Load::Lengths,
                    Question::Values | Question::LayersByGrundy | Question::Extremes => Load::Pairs,
                    _ => Load::Labels,
                };
                Holding::Positions(Stored::Keys { on_gpu: self.is_on_gpu(), load })
            }
        }
    }

    /// Refuses what only the dense engine can do, unless this is that engine.
    pub fn require_dense(&self, problem: &Problem, what: &str) -> Result<()> {
        if self.engine != Engine::Dense {
            let reason = not_dense(problem).map(|what| format!(", which cannot do {what}"));
            bail!(Input, "{what} needs the dense engine{}", reason.unwrap_or_default());
        }
        Ok(())
    }
}

impl fmt::Display for Route {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} engine on {}", self.engine, self.device())
    }
}

impl Engine {
    /// Why this engine cannot say who wins a problem, however much memory it has, if it cannot.
    pub fn obstacle(self, problem: &Problem) -> Option<String> {
        let dense = || not_dense(problem).map(|what| format!("it cannot do {what}"));
        problem
            .check()
            .err()
            .map(|fault| fault.to_string())
            .or((self == Self::Dense).then(dense).flatten())
    }
}

impl Router {
    pub fn engine(&self, problem: &Problem, question: &Question) -> Result<Engine> {
        question.check(problem)?;
        let wish = self.options.engine;
        if let Some(what) = question.frontier_only() {
            if !matches!(wish, Engine::Auto | Engine::Frontier) {
                bail!(Input, "only the frontier engine finds {what}");
            }
            return Ok(Engine::Frontier);
        }
        let is_sparse =
            || Plan::check_limits(&problem.rules).is_err() && problem.positions_at_least() < SPARSE;
        Ok(match (wish, question.dense_obstacle(problem, self.options.insists_on_gpu())) {
            (Engine::Dense, Some(obstacle)) => {
                bail!(Input, "the dense engine {obstacle}; use `engine = frontier`")
            }
            (Engine::Reference, _) if *question != Question::Winner => bail!(
                Input,
                "the reference solver only does `solve` for two players; use `engine = frontier`"
            ),
            _ if *question == Question::Extremes && outruns_cells(problem) => Engine::Frontier,
            (Engine::Auto, None) if !is_sparse() => Engine::Dense,
            (Engine::Auto, _) => Engine::Frontier,
            (engine, _) => engine,
        })
    }

    fn is_worth_a_gpu(&self, problem: &Problem, question: &Question) -> bool {
        let positions = problem.positions_at_least();
        // Small games are the usual ones, and are spared the look at their holding.
        positions * f64::from(u64::BITS) >= self.worth_a_gpu
            && match question.dense_holding(problem) {
                Holding::Window(purpose) => {
                    positions * f64::from(purpose.contest.bits()) >= self.worth_a_gpu
                }
                holding => holding == Holding::Labels && positions >= self.worth_a_gpu,
            }
    }

    pub fn route(&self, problem: &Problem, question: &Question) -> Result<Route> {
        let mut route = Route::on_cpu(self.engine(problem, question)?, self.threads());
        if self.peers.ranks() > 1 {
            route.require_dense(problem, "MPI")?;
        }
        if *question != Question::Winner {
            self.require_alone("any question but who wins for two players")?;
        }
        if self.options.insists_on_gpu() {
            route.gpus = self.open_gpus()?;
        } else if self.options.device == Device::Auto
            && route.engine == Engine::Dense
            && problem.rules.terms.get(2).is_some_and(|&third| third <= LARGEST_THIRD_TERM)
            && self.is_worth_a_gpu(problem, question)
        {
            match self.gpus.open_if_real(&self.monitor) {
                Ok(gpus) => route.gpus = gpus,
                Err(Error::Interrupted) => return Err(Error::Interrupted),
                Err(error) => route.turn_to_cpu(error),
            }
        }

        if route.gpus.len() > 1 && self.peers.ranks() > 1 {
            bail!(
                Input,
                "a rank takes one GPU; without `adapter`, a node's ranks take them in turn"
            );
        }
        if route.gpus.len() > 1 && route.engine != Engine::Dense {
            route.keep_one_gpu(0, "only the dense engine shares a job among GPUs");
        }
        Ok(route)
    }
}
