//! Picks the engine and the device for a job, and works out their budgets.

use super::{
    Solver,
    dense::{
        cpu,
        fit::{Budget, GpuBudget},
        gpu::Grain,
        plan::Plan,
        sizes,
    },
    frontier::{self, Resources},
    options::{Device, Engine},
    selftest,
};
use crate::{
    error::{Error, Result, bail},
    game::{Problem, Rules, Variant, count},
    gpu::{self, Gpu},
    store::shelf,
};
use std::sync::{Arc, MutexGuard, PoisonError};

/// With fewer positions the CPU is done by the time that a GPU is set up and busy.
const WORTH_A_GPU: f64 = 1e10;
/// From here on a GPU is tested before it is trusted.
const LONG_JOB: f64 = 1e9;

/// What a job asks of the dense engine, beyond the usual start and a move a turn.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Work {
    /// Labels for two players, which every engine has.
    Labels,
    /// Labels for two players, shown as they are made. The reference solver cannot do that.
    Sweep,
    /// Cells, which the dense engine computes on the CPU. The reference solver has none.
    Cells,
}

#[derive(Clone)]
pub struct Route {
    /// Never `Auto`.
    pub engine: Engine,
    pub gpu: Option<Arc<Gpu>>,
}

impl Route {
    pub fn device(&self) -> String {
        match (&self.gpu, self.engine) {
            (Some(gpu), _) => gpu.adapter.to_string(),
            (None, Engine::Reference) => "CPU (1 thread)".into(),
            (None, engine) => {
                let threads = rayon::current_num_threads();
                let vectors = if engine == Engine::Dense {
                    format!(", {}", cpu::instructions())
                } else {
                    String::new()
                };
                format!("CPU ({threads} thread{}{vectors})", if threads == 1 { "" } else { "s" })
            }
        }
    }
}

impl std::fmt::Display for Route {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} engine on {}", self.engine, self.device())
    }
}

/// What is known of this process's GPU.
#[derive(Default)]
pub struct GpuState {
    pub open: Option<Arc<Gpu>>,
    /// Whether there is a real one, once `auto` has looked.
    hardware: Option<bool>,
    tested: bool,
}

/// Why the dense engine cannot take a problem, if it cannot.
pub fn not_dense(problem: &Problem) -> Option<&'static str> {
    match problem.rules.variant {
        Variant::Accelerated => Some("the accelerated variant"),
        _ if !problem.has_usual_start() => Some("another start than the usual one"),
        _ => None,
    }
}

impl Solver {
    pub(crate) fn insists_on_gpu(&self) -> bool {
        self.options.device == Device::Gpu || self.options.adapter.is_some()
    }

    pub(crate) fn engine_for(&self, problem: &Problem, work: Work) -> Result<Engine> {
        let cells_on_gpu =
            (work == Work::Cells && self.insists_on_gpu()).then_some("this on a GPU");
        // A huge c can make a small game of an n that is past the dense engine's limit.
        let sparse = || {
            Plan::check_limits(&problem.rules).is_err()
                && count::positions_at_least(&problem.rules) < 1e9
        };
        Ok(match (self.options.engine, not_dense(problem).or(cells_on_gpu)) {
            (Engine::Dense, Some(what)) => {
                bail!(Input, "the dense engine cannot do {what}; use --engine frontier")
            }
            (Engine::Reference, _) if work != Work::Labels => {
                bail!(
                    Input,
                    "the reference solver only does `solve` for two players; use --engine frontier"
                )
            }
            (Engine::Auto, None) if !sparse() => Engine::Dense,
            (Engine::Auto, _) => Engine::Frontier,
            (engine, _) => engine,
        })
    }

    /// Chooses, and says what it chose.
    pub(crate) fn route(&self, problem: &Problem, work: Work) -> Result<Route> {
        let route = self.choose(problem, work)?;
        self.announce(problem, &route)?;
        Ok(route)
    }

    pub(crate) fn choose(&self, problem: &Problem, work: Work) -> Result<Route> {
        let (engine, rules) = (self.engine_for(problem, work)?, &problem.rules);
        // With a large c the slabs are too few to fill a GPU.
        let suits_gpu = || rules.game.c() <= 3 && count::positions_at_least(rules) >= WORTH_A_GPU;
        let gpu = match (self.options.device, engine, work) {
            _ if self.insists_on_gpu() => Some(self.gpu()?),
            (Device::Auto, Engine::Dense, Work::Labels | Work::Sweep) if suits_gpu() => {
                self.real_gpu()
            }
            _ => None,
        };
        Ok(Route { engine, gpu })
    }

    pub(crate) fn announce(&self, problem: &Problem, route: &Route) -> Result<()> {
        self.observer.note(&route.to_string());
        if let Some(gpu) = &route.gpu
            && problem.has_usual_start()
            && count::positions_at_least(&problem.rules) >= LONG_JOB
        {
            self.test_gpu(gpu)?;
        }
        Ok(())
    }

    pub(crate) fn test_gpu(&self, gpu: &Gpu) -> Result<()> {
        if !self.gpu_state().tested {
            selftest::short(gpu)?;
            self.observer.note("the GPU passed a short self-test");
            self.gpu_state().tested = true;
        }
        Ok(())
    }

    pub(crate) fn gpu_state(&self) -> MutexGuard<'_, GpuState> {
        self.gpu.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The adapter that the options name, or the best one, software or not.
    pub(crate) fn gpu(&self) -> Result<Arc<Gpu>> {
        let mut state = self.gpu_state();
        let gpu = match state.open.take() {
            Some(gpu) => gpu,
            None => Arc::new(Gpu::open(gpu::choose(
                self.options.adapter.as_deref(),
                self.peers.on_node().0,
            )?)?),
        };
        Ok(state.open.insert(gpu).clone())
    }

    pub(crate) fn real_gpu(&self) -> Option<Arc<Gpu>> {
        if !*self.gpu_state().hardware.get_or_insert_with(gpu::has_hardware) {
            return None;
        }
        let unusable = |error: &Error| self.observer.warn(&format!("{error}; using the CPU"));
        self.gpu().inspect_err(unusable).ok().filter(|gpu| !gpu.adapter.is_software())
    }

    /// `wanted` is an upper bound on the use, which saves probing a large card for a small job.
    fn gpu_bytes(&self, gpu: &Gpu, wanted: f64) -> Result<u64> {
        Ok(match self.options.gpu_memory {
            Some(bytes) => bytes.0,
            None if gpu.adapter.shares_memory() => self.memory / 4 * 3,
            None => gpu.probe((wanted as u64).clamp(256 << 20, 1 << 40))? / 10 * 9,
        })
    }

    pub(crate) fn budget(&self, rules: &Rules, gpu: Option<&Gpu>) -> Result<Budget> {
        let on_gpu = |gpu: &Gpu| {
            // A window is a dozen levels, each a few times the average at the peak.
            let bytes = self.gpu_bytes(gpu, 128.0 * sizes::floor(rules))?;
            Ok::<_, Error>(GpuBudget {
                bytes,
                grain: Grain::new(gpu.binding, bytes),
                shared: gpu.adapter.shares_memory(),
            })
        };
        Ok(Budget {
            host: self.memory,
            gpu: gpu.map(on_gpu).transpose()?,
            disk: self.options.scratch.as_deref().map(shelf::free_space).transpose()?,
            threads: self.pool.current_num_threads(),
            ranks: self.peers.ranks(),
        })
    }

    pub(crate) fn resources<'a>(&'a self, route: &'a Route) -> Result<Resources<'a>> {
        let device = |gpu: &'a Arc<Gpu>| {
            self.gpu_bytes(gpu, 2e9).map(|bytes| frontier::gpu::Device { gpu, bytes })
        };
        Ok(Resources {
            memory: self.memory,
            gpu: route.gpu.as_ref().map(device).transpose()?,
            observer: &*self.observer,
        })
    }
}
