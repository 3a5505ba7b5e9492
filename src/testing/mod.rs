//! What the unit tests share.

pub mod shaders;
pub mod wires;

use crate::{
    Event, Game, Job, Options, Outcome, Problem, Solution, Solver, Variant,
    engine::baseline::reference,
    gpu::{self, Gpu, Limits, Sabotage},
    router::{Gpus, Verdicts},
    runtime::SILENT,
};
use proptest::{
    prelude::*,
    test_runner::{Config, RngSeed},
};
use std::{
    ops::ControlFlow,
    sync::{Arc, LazyLock, Mutex},
};
use wgpu::DeviceType;

/// The same cases on every run. `MOST_CASES` shortens them for a slow driver.
pub fn seeded(cases: u32) -> Config {
    let most = std::env::var("MOST_CASES").map_or(cases, |most| most.parse().unwrap());
    let cases = cases.min(most);
    Config { cases, rng_seed: RngSeed::Fixed(1597), failure_persistence: None, ..Config::default() }
}

/// Within some of the adapter's limits. Fails, and never skips, if there is no adapter.
pub fn open_gpu(within: impl FnOnce(Limits) -> Limits) -> Gpu {
    let chosen = gpu::choose(None, 0);
    let adapter =
        chosen.expect("the tests need an adapter; scripts/test.sh installs one").remove(0);
    let limits = within(adapter.limits());
    Gpu::open_within(adapter, limits).unwrap()
}

/// Shared, so that each shader is compiled once.
pub static GPU: LazyLock<Gpu> = LazyLock::new(|| open_gpu(|limits| limits));

pub fn problem(c: u32, k: u32, variant: Variant, n: u64) -> Problem {
    Problem::new(Game::new(c, k).unwrap(), variant, n).unwrap()
}

pub fn by_reference(problem: &Problem) -> Solution {
    reference::solution(
        problem,
        &reference::label(problem, crate::engine::resources::Resources::on_host(u64::MAX, &SILENT))
            .unwrap(),
    )
}

/// Games of up to about `positions`, with shifts below, at and beyond a word.
pub fn dense_problems(positions: f64) -> impl Strategy<Value = Problem> {
    let c = prop_oneof![4 => Just(1), 3 => 2..9u32, 2 => 30..34u32, 1 => 63..70u32];
    let variant = prop_oneof![Just(Variant::Standard), Just(Variant::Reversed)];
    (c, 1..5u32, variant, 0.0..1.0f64).prop_map(move |(c, k, variant, share)| {
        let largest = problem(c, k, variant, 250_000).largest_n_within(positions).unwrap();
        problem(c, k, variant, 1 + (largest as f64 * share.sqrt()) as u64)
    })
}

/// Keeps the notes and warnings.
#[derive(Default)]
pub struct Transcript(Mutex<String>);

impl Transcript {
    pub fn take(&self) -> String {
        std::mem::take(&mut self.0.lock().unwrap())
    }
}

/// The adapter, playing a card of this kind with this flaw.
pub fn card(kind: DeviceType, sabotage: Option<Sabotage>) -> crate::Result<Gpu> {
    let mut gpu = open_gpu(|limits| limits);
    gpu.adapter.info.device_type = kind;
    gpu.sabotage = sabotage;
    Ok(gpu)
}

/// A solver on a machine whose GPU is what `open` gives, which is told how often it was asked
/// before. It takes the GPU on trust, so that only the job itself meets a flaw.
pub fn solver_with(
    options: Options,
    open: impl Fn(usize) -> crate::Result<Gpu> + Send + Sync + 'static,
) -> (Solver, Arc<Transcript>) {
    solver_on(options, Verdicts::trusting(), move |earlier| Ok(vec![open(earlier)?]))
}

/// The same with any number of GPUs, of which so much is known.
pub fn solver_on(
    options: Options,
    verdicts: Arc<Verdicts>,
    open: impl Fn(usize) -> crate::Result<Vec<Gpu>> + Send + Sync + 'static,
) -> (Solver, Arc<Transcript>) {
    let transcript = Arc::new(Transcript::default());
    let opened = Mutex::new(0..);
    let heard = transcript.clone();
    let mut solver = Solver::new(options).unwrap().with_callback(move |event| {
        if let Event::Note(message) | Event::Warning(message) = event {
            *heard.0.lock().unwrap() += &format!("{message}\n");
        }
        ControlFlow::Continue(())
    });

    let opener = move |_: &_, _: &_| open(opened.lock().unwrap().next().unwrap());
    solver.router.gpus = Gpus::opened_by(|| true, verdicts, opener).into();
    (solver, transcript)
}

pub fn outcomes(solver: &Solver, job: &Job) -> crate::Result<Vec<Outcome>> {
    let mut all = Vec::new();
    solver.run(job, |_, finished| {
        all.push(finished.outcome.clone());
        Ok(())
    })?;
    Ok(all)
}
