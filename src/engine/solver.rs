//! Runs a two-player job on the route chosen for it, and tries again if a GPU fails.

use super::{
    Solution,
    dense::{
        fit::Budget,
        labels::for_each_row,
        plan::{GroupId, Plan},
        run::{Run, Sink},
    },
    frontier::{self, Solved},
    host,
    journal::Journal,
    options::{Device, Engine, Options},
    peers::{Alone, Peers},
    reference,
    route::{GpuState, Route, Work, not_dense},
    watch::{Observer, Unobserved},
};
use crate::{
    error::{Error, Result, bail},
    game::Problem,
};
use itertools::Itertools;
use std::{
    path::Path,
    sync::{Arc, Mutex},
    time::Duration,
};

const MAX_THREADS: usize = 1024;
const RETRIES: usize = 2;
const SPOT_CHECKS: Duration = Duration::from_secs(2);

/// Answers questions about [`Problem`]s. It owns a pool of threads and, once a job needs one, a
/// GPU, so one solver should serve many problems.
pub struct Solver {
    pub(crate) options: Options,
    /// The budget of host memory.
    pub(crate) memory: u64,
    pub(crate) pool: rayon::ThreadPool,
    pub(crate) observer: Arc<dyn Observer>,
    pub(crate) peers: Arc<dyn Peers>,
    pub(super) gpu: Mutex<GpuState>,
}

/// Receives the counts of a losing position.
pub type Listener<'a> = dyn FnMut(&[u64]) -> Result<()> + Send + 'a;

/// What a run keeps besides its result.
#[derive(Default)]
pub struct Extras<'a> {
    pub journal: Option<&'a mut Journal>,
    pub table: Option<&'a Path>,
    pub losing: Option<&'a mut Listener<'a>>,
}

impl Solver {
    /// Fails if the options contradict each other.
    pub fn new(options: Options) -> Result<Self> {
        Self::among(options, Arc::new(Unobserved), Arc::new(Alone))
    }

    pub(crate) fn among(
        options: Options,
        observer: Arc<dyn Observer>,
        peers: Arc<dyn Peers>,
    ) -> Result<Self> {
        if options.device == Device::Cpu
            && (options.adapter.is_some() || options.gpu_memory.is_some())
        {
            bail!(Input, "--adapter and --gpu-memory do not go with --device cpu");
        }
        if options.engine == Engine::Reference
            && (options.device == Device::Gpu || options.adapter.is_some())
        {
            bail!(Input, "the reference solver runs only on the CPU");
        }
        let neighbours = peers.on_node().1;
        let threads = options.threads.unwrap_or_else(|| host::cores(neighbours).min(MAX_THREADS));
        if !(1..=MAX_THREADS).contains(&threads) {
            bail!(Input, "the number of threads must be from 1 to {MAX_THREADS}");
        }
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        let pool =
            pool.map_err(|error| Error::Input(format!("cannot start {threads} threads: {error}")))?;
        let share = || host::free_memory().map(|free| free / 5 * 4 / neighbours as u64);
        let Some(memory) = options.memory.map(|bytes| bytes.0).or_else(share) else {
            bail!(Input, "this system does not say how much memory is free; set --memory");
        };
        Ok(Self { options, memory, pool, observer, peers, gpu: Mutex::default() })
    }

    /// Labels every position, and says who wins the two-player game.
    pub fn solve(&self, problem: &Problem) -> Result<Solution> {
        self.solve_with(problem, Extras::default())
    }

    pub(crate) fn solve_with(&self, problem: &Problem, mut extras: Extras<'_>) -> Result<Solution> {
        self.pool.install(|| {
            // What is listed cannot be taken back, and ranks cannot go back alone.
            let mut retries = if extras.losing.is_some() || self.peers.ranks() > 1 { 0 } else { RETRIES };
            loop {
                let fault = match self.attempt(problem, &mut extras) {
                    Err(Error::Gpu(fault)) => fault,
                    outcome => return outcome,
                };
                *self.gpu_state() = GpuState::default();
                if retries == 0 {
                    match extras.journal {
                        Some(journal) => bail!(Gpu, "{fault}. Run the same command again to resume from {}; --device cpu can take over", journal.path.display()),
                        None => bail!(Gpu, "{fault}. With --checkpoint DIR, a run resumes when it is started again"),
                    }
                }
                retries -= 1;
                self.observer.warn(&format!("the GPU failed: {fault}; trying again from the last good state"));
            }
        })
    }

    /// Refuses a problem that [`Solver::solve`] would refuse before it starts.
    pub(crate) fn screen(&self, problem: &Problem) -> Result<()> {
        self.pool.install(|| {
            let mut route = self.choose(problem, Work::Labels)?;
            match route.engine {
                Engine::Dense => self
                    .plan(problem, &mut route)
                    .and_then(|(plan, budget)| budget.fit(&plan, 0).map(drop)),
                Engine::Reference => reference::screen(problem, self.memory),
                _ => frontier::screen(problem, self.memory, route.gpu.is_some()),
            }
        })
    }

    pub(crate) fn run<'a>(
        &'a self,
        problem: &'a Problem,
        plan: &'a Plan,
        budget: Budget,
        route: &'a Route,
    ) -> Run<'a> {
        Run {
            problem,
            plan,
            budget,
            gpu: route.gpu.as_deref(),
            scratch: self.options.scratch.as_deref(),
            peers: &*self.peers,
            observer: &*self.observer,
            spot_checks: SPOT_CHECKS,
        }
    }

    fn attempt(&self, problem: &Problem, extras: &mut Extras<'_>) -> Result<Solution> {
        let mut route = self.choose(problem, Work::Labels)?;
        if route.engine == Engine::Dense {
            let (plan, budget) = self.plan(problem, &mut route)?;
            let budget = self.begin(problem, budget, &mut route)?;
            let (run, journal) =
                (self.run(problem, &plan, budget, &route), extras.journal.as_deref_mut());
            return match (extras.table, &mut extras.losing) {
                (Some(path), _) => run.save(journal, path, &route.device()),
                (_, Some(listener)) => {
                    run.solve(journal, Some(&mut lister(&plan, listener) as &mut Sink<'_>))
                }
                _ => run.solve(journal, None),
            };
        }
        let dense_only = [
            (extras.table.is_some(), "--save"),
            (self.options.scratch.is_some(), "--scratch"),
            (self.peers.ranks() > 1, "MPI"),
        ];
        if let Some((_, what)) = dense_only.into_iter().find(|&(asked, _)| asked) {
            let reason = not_dense(problem)
                .map_or(String::new(), |what| format!(", which cannot do {what}"));
            bail!(Input, "{what} needs the dense engine{reason}");
        }
        if route.engine == Engine::Reference {
            self.announce(problem, &route)?;
            let labels = reference::label(problem, self.memory, &*self.observer)?;
            if let Some(listener) = &mut extras.losing {
                labels
                    .iter()
                    .filter(|(_, losing)| **losing)
                    .sorted()
                    .try_for_each(|(counts, _)| listener(counts))?;
            }
            return Ok(reference::solution(problem, &labels));
        }
        let solved = self.solve_frontier(problem, &route)?;
        if let Some(listener) = &mut extras.losing {
            let mut counts = Vec::new();
            for index in solved.losing.iter().positions(|&losing| losing) {
                solved.graph.unpack(index, &mut counts);
                listener(&counts)?;
            }
        }
        Ok(solved.solution())
    }

    pub(crate) fn solve_frontier(&self, problem: &Problem, route: &Route) -> Result<Solved> {
        frontier::screen(problem, self.memory, route.gpu.is_some())?;
        self.announce(problem, route)?;
        Solved::new(problem, self.resources(route)?)
    }
}

/// Passes on the losing positions among a dense run's labels.
fn lister<'a>(
    plan: &'a Plan,
    listener: &'a mut Listener<'_>,
) -> impl FnMut(GroupId, Vec<u32>) -> Result<()> {
    move |id, labels| {
        let mut outcome = Ok(());
        for_each_row(plan, id, &labels, |row| {
            if outcome.is_ok() {
                outcome = (0..row.degrees.len())
                    .filter(|&t| row.is_losing(t))
                    .try_for_each(|t| listener(&row.counts(t)));
            }
        });
        outcome
    }
}
