//! How one question about one problem will be answered. `estimate` prints this value, and a run
//! carries it out.

use super::{
    Engine, Holding, Question, Router,
    needs::{Needs, not_dense},
};
use crate::{
    engine::{
        dense::{
            cpu,
            memory::fit::{Budget, Fit},
            plan::Plan,
            sweep::Run,
        },
        frontier::{Device, Resources},
        method::{Method, Trail},
    },
    error::{Result, bail},
    game::Problem,
    gpu::Gpu,
};
use itertools::Itertools;
use std::{fmt, sync::Arc};

pub struct Route {
    pub router: Router,
    pub problem: Problem,
    pub question: Question,
    pub(super) needs: Needs,
    /// It implies the engine.
    pub(super) holding: Holding,
    /// None for the CPU. Only the dense engine takes several.
    pub gpus: Vec<Arc<Gpu>>,
    pub budget: Budget,
    /// The dense engine's.
    pub plan: Option<Arc<Plan>>,
    /// Whether its weights are those of a checkpoint.
    pub(super) is_resumed: bool,
    /// How the job uses its budget. [`Router::route`] returns no route that is refused.
    pub(super) fit: Result<Fit, Refusal>,
    /// Why the job gets fewer GPUs than the options would have given it.
    pub(super) notes: Vec<String>,
    /// Learns of every method that is started.
    pub trail: Arc<Trail>,
}

pub enum Refusal {
    /// The job takes at least so many bytes, which is more than its budget.
    Needs(f64),
    /// It passes a limit of the engine or of the device, which this explains.
    PastLimit(String),
}

impl Route {
    /// Never `Auto`.
    pub fn engine(&self) -> Engine {
        self.holding.engine()
    }

    pub fn is_on_gpu(&self) -> bool {
        !self.gpus.is_empty()
    }

    pub(super) fn device(&self) -> String {
        match self.is_on_gpu() {
            true => self.gpus.iter().map(|gpu| &gpu.adapter).join(" and "),
            false => describe_cpu(self.engine(), self.budget.threads),
        }
    }

    pub fn method(&self) -> Method {
        Method { engine: self.engine(), on_gpu: self.is_on_gpu() }
    }

    /// Under `auto`, the CPU takes over from GPUs that cannot do the job. False if the user asked for
    /// a GPU, which is never replaced.
    pub(super) fn fall_back_on_cpu(&mut self, reason: impl fmt::Display) -> bool {
        if self.router.options.insists_on_gpu() {
            return false;
        }
        self.gpus.clear();
        self.budget.gpus.clear();
        self.notes.push(format!("using the CPU: {reason}"));
        true
    }

    pub(super) fn keep_one_gpu(&mut self, index: usize, reason: impl fmt::Display) {
        self.gpus = vec![self.gpus[index].clone()];
        self.budget.gpus = Vec::from_iter(self.budget.gpus.get(index).copied());
        self.notes.push(format!("using only {}: {reason}", self.gpus[0].adapter));
    }

    /// Refuses what only the dense engine can do, unless this is that engine.
    pub fn require_dense(&self, what: &str) -> Result<()> {
        if self.engine() != Engine::Dense {
            let reason = not_dense(&self.problem).map(|what| format!(", which cannot do {what}"));
            bail!(Input, "{what} needs the dense engine{}", reason.unwrap_or_default());
        }
        Ok(())
    }

    /// The run, if the engine is the dense one.
    pub fn dense(&self) -> Option<Run<'_>> {
        let fit = self.fit.as_ref().ok()?;
        Some(Run {
            problem: &self.problem,
            plan: self.plan.as_ref()?,
            budget: &self.budget,
            fit,
            gpus: self.gpus.iter().take(fit.layouts.len()).map(Arc::as_ref).collect(),
            scratch: self.router.options.scratch.as_deref(),
            peers: &*self.router.peers,
            monitor: &self.router.monitor,
            spot_checks: self.router.spot_checks,
        })
    }

    /// What the other engines have to work with.
    pub fn resources(&self) -> Resources<'_> {
        let gpu = self.gpus.first().zip(self.budget.gpus.first());
        Resources {
            memory: self.budget.host,
            gpu: gpu.map(|(gpu, budget)| Device { gpu, bytes: budget.bytes }),
            monitor: &self.router.monitor,
        }
    }
}

pub fn describe_cpu(engine: Engine, threads: usize) -> String {
    let threads = match threads {
        1 => "1 thread".into(),
        several => format!("{several} threads"),
    };
    match engine {
        Engine::Reference => "CPU (1 thread)".into(),
        Engine::Dense => format!("CPU ({threads}, {})", cpu::instructions()),
        Engine::Auto | Engine::Frontier | Engine::Ordered => format!("CPU ({threads})"),
    }
}

impl fmt::Display for Route {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} engine on {}", self.engine(), self.device())
    }
}
