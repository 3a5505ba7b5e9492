//! Timed solves, and the speed of memory to hold them against.

use crate::{
    analysis::attempts::{Diary, carry_out},
    engine::baseline::ranked,
    error::Result,
    game::{Problem, Solution},
    gpu::Traffic,
    router::{Device, Question, refusal},
    solver::Solver,
};
use rayon::prelude::*;
use std::{hint::black_box, time::Duration};
use web_time::Instant;

/// One timed solve.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Timing {
    /// What it found.
    pub solution: Solution,
    /// Without opening a GPU or compiling its shaders.
    pub elapsed: Duration,
    /// The host's share of a run on GPUs.
    pub traffic: Option<Traffic>,
}

/// Times [`Solver::solve`].
pub fn time(solver: &Solver, problem: &Problem) -> Result<Timing> {
    // The trial of the kernels compiles them too.
    let gpus = solver.router.call(|router| -> Result<_> {
        if !router.draft(problem, &Question::Winner)?.is_on_gpu() {
            return Ok(Vec::new());
        }
        let route = router.route(problem, &Question::Winner)?;
        carry_out(route, Diary::default(), |route, _| Ok(route.devices.gpus.clone()))
    })?;

    for gpu in &gpus {
        *gpu.traffic() = Traffic::default();
    }

    let began = Instant::now();
    let solution = solver.solve(problem)?;
    let traffic = gpus.iter().map(|gpu| *gpu.traffic()).reduce(Traffic::plus);
    Ok(Timing { solution, elapsed: began.elapsed(), traffic })
}

/// Times the usual fast way, as a yardstick: one thread numbers the positions and labels them one
/// at a time. It takes the problems that the dense engine takes.
pub fn time_ranked(solver: &Solver, problem: &Problem) -> Result<Timing> {
    let rules = &problem.rules;
    let memory = solver.router.memory;
    solver.router.sweeping_on(Device::Auto).engine(problem, &Question::Winner)?;
    if ranked::bytes(rules) > memory as f64 {
        return Err(refusal::over_memory(rules, memory, ranked::bytes));
    }
    let began = Instant::now();
    let solution = ranked::solve(problem);
    Ok(Timing { solution, elapsed: began.elapsed(), traffic: None })
}

/// How many threads the solver has.
pub fn threads(solver: &Solver) -> usize {
    solver.router.threads()
}

/// Bytes a second that copies within the solver's GPU read and write.
pub fn gpu_bandwidth(solver: &Solver) -> Result<f64> {
    solver.router.gpu()?.bandwidth()
}

/// Bytes a second that the solver's threads read from memory far larger than the caches.
pub fn cpu_bandwidth(solver: &Solver) -> f64 {
    let words = vec![1u64; 32 << 20];
    let timed = |_| {
        let began = Instant::now();
        let parts = black_box(&words).par_chunks(words.len().div_ceil(threads(solver)));
        black_box(parts.map(|part| part.iter().fold(0, |a, b| a | b)).max());
        began.elapsed()
    };
    let least = solver.router.call(|_| (0..4).map(timed).min());
    size_of_val(&words[..]) as f64 / least.unwrap_or_default().as_secs_f64()
}
