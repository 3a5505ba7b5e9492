//! Picks the engine and the device for a job.

use super::{
    Solver,
    dense::{cpu, plan::Plan},
    options::{Device, Engine},
    selftest,
};
use crate::{
    error::{Result, bail},
    game::{Problem, Variant, count},
    gpu::{self, Gpu},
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
    /// Why `auto` leaves to the CPU a job that it would have given to a GPU.
    pub note: Option<String>,
}

impl Route {
    pub fn new(engine: Engine, gpu: Option<Arc<Gpu>>) -> Self {
        Self { engine, gpu, note: None }
    }

    pub fn turn_to_cpu(&mut self, reason: impl std::fmt::Display) {
        (self.gpu, self.note) = (None, Some(format!("using the CPU: {reason}")));
    }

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
    pub hardware: Option<bool>,
    tested: bool,
    /// These let a test have `auto` try a GPU for a small job, and have that fail to open.
    #[cfg(test)]
    pub eager: bool,
    #[cfg(test)]
    pub unopenable: bool,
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
        #[cfg(test)]
        let suits_gpu = || suits_gpu() || self.gpu_state().eager;
        let mut route = Route::new(engine, None);
        match (self.options.device, engine, work) {
            _ if self.insists_on_gpu() => route.gpu = Some(self.gpu()?),
            (Device::Auto, Engine::Dense, Work::Labels | Work::Sweep) if suits_gpu() => {
                match self.real_gpu() {
                    Ok(gpu) => route.gpu = gpu,
                    Err(error) => route.turn_to_cpu(error),
                }
            }
            _ => {}
        }
        Ok(route)
    }

    pub(crate) fn announce(&self, problem: &Problem, route: &Route) -> Result<()> {
        route.note.iter().for_each(|note| self.observer.note(note));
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
            #[cfg(test)]
            None if state.unopenable => bail!(NoAdapter, "cannot open the card"),
            None => {
                let adapter = gpu::choose(self.options.adapter.as_deref(), self.peers.on_node().0)?;
                adapter.warning().iter().for_each(|warning| self.observer.warn(warning));
                Arc::new(Gpu::open(adapter)?)
            }
        };
        Ok(state.open.insert(gpu).clone())
    }

    /// The best adapter, unless that is a software one.
    pub(crate) fn real_gpu(&self) -> Result<Option<Arc<Gpu>>> {
        if !*self.gpu_state().hardware.get_or_insert_with(gpu::has_hardware) {
            return Ok(None);
        }
        Ok(Some(self.gpu()?).filter(|gpu| !gpu.adapter.is_software()))
    }
}
