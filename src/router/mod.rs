//! The one place that turns a question and the options into an engine, a device and a budget, or
//! into a refusal.
//!
//! [`Router::route`] goes by stages: what the question `needs`, which of the `engines` holds that, the `devices` with
//! their budgets, and for the dense engine the `weighing` of plans. [`Router::estimate`] takes the same way, and
//! tells of a refusal instead of failing with it.

mod devices;
mod draft;
mod engines;
mod estimate;
mod files;
mod gpus;
mod holding;
mod largest;
mod needs;
mod options;
mod question;
pub mod refusal;
mod route;
pub mod selftest;
mod survey;
#[cfg(test)]
mod tests;
mod trial;
mod weighing;
mod widen;
mod witness;

pub use crate::engine::method::Engine;
pub use draft::Draft;
pub use estimate::{Estimate, Home, RankEstimate};
pub use gpus::Gpus;
pub use holding::Holding;
pub use needs::PLANES_AT_ONCE;
pub use options::{Device, Options};
pub use question::Question;
pub use route::{Route, Run};
pub use survey::Precedent;
#[cfg(test)]
pub use trial::Verdicts;
pub use trial::{Trial, Verdict};
pub use weighing::{Placed, Preference};
pub use witness::CrossCheck;

use crate::{
    bytes::Bytes,
    engine::dense::{
        memory::narrowing,
        plan::{Plan, prefixes::Diagram},
    },
    error::{Result, bail},
    game::{Rules, Weights},
    gpu::Gpu,
    runtime::{Monitor, host, peers::Peers},
};
use std::{sync::Arc, time::Duration};

const MAX_THREADS: usize = 1024;
const SPOT_CHECKS: Duration = Duration::from_secs(2);

/// The options, and the machine that they are applied to. Clones share the machine.
#[derive(Clone)]
pub struct Router {
    pub options: Options,
    /// The budget of host memory.
    pub memory: u64,
    /// The fewest positions for which `auto` takes a GPU.
    pub worth_a_gpu: f64,
    /// The least time between two spot checks of a GPU.
    pub spot_checks: Duration,
    pub pool: Arc<rayon::ThreadPool>,
    pub gpus: Arc<Gpus>,
    pub peers: Arc<dyn Peers>,
    pub monitor: Arc<Monitor>,
    pub preference: Preference,
    /// Whether its routes are only described, and so may assume a machine and must write nothing.
    pub is_describing: bool,
    /// The budget of a card that stands in for this machine's GPUs. Such a route cannot be carried out.
    pub assumed_card: Option<Bytes>,
    /// What the CPU's plans start from, where it serves them.
    pub diagram: Option<Arc<Diagram>>,
}

impl Router {
    pub fn new(options: Options, peers: Arc<dyn Peers>) -> Result<Self> {
        options.check()?;
        let (process, neighbours) = peers.on_node();
        let threads = options.threads.unwrap_or_else(|| host::cores(neighbours).min(MAX_THREADS));
        if !(1..=MAX_THREADS).contains(&threads) {
            bail!(Input, "the number of threads must be from 1 to {MAX_THREADS}");
        }

        let share = || host::free_memory(neighbours, threads).map(|free| free / 5 * 4);
        let Some(memory) = options.memory.map(|bytes| bytes.0).or_else(share) else {
            bail!(Input, "this system does not say how much memory is free; set `memory`");
        };

        let gpus = Arc::new(Gpus::new(options.adapter.clone(), process));
        Ok(Self {
            options,
            memory,
            worth_a_gpu: devices::WORTH_A_GPU,
            spot_checks: SPOT_CHECKS,
            pool: host::pool(threads)?,
            gpus,
            peers,
            monitor: Monitor::silent().into(),
            preference: Preference::default(),
            is_describing: false,
            assumed_card: None,
            diagram: None,
        })
    }

    /// Does the work of one call into the library, on the pool's threads.
    pub fn call<T: Send>(&self, work: impl FnOnce(&Self) -> T + Send) -> T {
        self.monitor.during(|| self.pool.install(|| work(self)))
    }

    pub fn on_cpu(&self) -> Self {
        Self { options: Options { device: Device::Cpu, ..self.options.clone() }, ..self.clone() }
    }

    /// The same machine, for dense games up to this one. If it cannot be planned, its turn says so.
    pub fn for_games_up_to(&self, largest: &Rules) -> Self {
        Self {
            diagram: Plan::diagram(largest, Weights::least(largest)).ok().map(Arc::new),
            ..self.clone()
        }
    }

    /// A budget may describe another machine, but the plan is made on this one. Wider weights would give another
    /// answer than that machine does, so the refusal is not one that they are tried for.
    fn check_room_to_plan(&self, rules: &Rules, weights: &Weights) -> Result<()> {
        const SURELY_THERE: f64 = 32e6;
        if !self.is_describing || weights.check(rules).is_err() {
            return Ok(());
        }
        // Its lists double as they grow.
        let needed = 2.0 * narrowing::plan_bytes_under(rules, weights);
        let free = (needed > SURELY_THERE).then(|| host::free_memory(1, self.threads())).flatten();
        if let Some(free) = free.filter(|&free| needed > free as f64) {
            let [needed, free] = [needed as u64, free].map(Bytes);
            bail!(
                Input,
                "to estimate n = {} takes about {needed} for its plan, and this machine has {free} free",
                rules.n
            );
        }
        Ok(())
    }

    pub fn threads(&self) -> usize {
        self.pool.current_num_threads()
    }

    /// The adapters that the options name, or the best one, software or not.
    pub fn open_gpus(&self) -> Result<Vec<Arc<Gpu>>> {
        self.gpus.open(&self.monitor)
    }

    /// The same, for what measures a single card.
    pub fn gpu(&self) -> Result<Arc<Gpu>> {
        match &self.open_gpus()?[..] {
            [only] => Ok(only.clone()),
            all => {
                bail!(Input, "this measures one GPU at a time, but `adapter` names {}", all.len())
            }
        }
    }

    pub fn require_alone(&self, what: &str) -> Result<()> {
        if self.peers.ranks() > 1 {
            bail!(Input, "{what} cannot be shared among several ranks");
        }
        Ok(())
    }
}
