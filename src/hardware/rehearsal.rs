//! What can be told of a real card without one: the host's share of a run, and the shaders that it takes.

use crate::{
    bytes::Bytes,
    engine::dense::{
        gpu,
        memory::fit::{Budget, GpuBudget},
        sweep::{self, DenseRun},
    },
    error::Result,
    game::Problem,
    gpu::Traffic,
    router::{Device, Options, Question, Route, Router},
    runtime::block_on,
    solver::Solver,
};
use std::time::Duration;
use web_time::Instant;

/// More memory than any job can use, on the host and on the card.
const AMPLE: u64 = 1 << 50;

/// What a run would ask of the host and of a large card.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Rehearsal {
    /// The positions.
    pub states: u64,
    /// To plan, schedule and encode everything. Compiling the shader is left out.
    pub host: Duration,
    /// What passes between the host and the device.
    pub traffic: Traffic,
    /// The bytes of labels that a sweep must read and write, by count.
    pub kernel_bytes: u64,
    /// The [drains](Traffic::drains) of a run that saves a table.
    pub drains_saving: u64,
    /// Those on a card with room for half of the window, unless the game is too small to be cut so.
    pub drains_spilling: Option<u64>,
}

fn on_a_large_card(solver: &Solver, problem: &Problem, question: &Question) -> Result<Route> {
    let options = Options::default();
    let assumed_card = Some(Bytes(AMPLE));
    let router = Router { options, memory: AMPLE, assumed_card, ..solver.router.clone() };
    router.sweeping_on(Device::Gpu).route(problem, question)
}

/// Goes through a dense run as it would be cut for a large card, but submits no dispatch. Any
/// adapter will do, though one that binds few buffers at once takes more dispatches.
pub fn rehearse(solver: &Solver, problem: &Problem) -> Result<Rehearsal> {
    let began = Instant::now();
    let route = on_a_large_card(solver, problem, &Question::Winner)?;
    let DenseRun { plan, budget, fit, .. } = route.require_dense("a rehearsal")?;
    let planning = began.elapsed();

    let gpu = &*solver.router.gpu()?;
    let run = |budget, fit: &_, saves| block_on(sweep::rehearse(plan, gpu, budget, fit, saves));
    let (traffic, encoding) = run(budget, fit, false)?;
    let (saving, _) = run(budget, fit, true)?;

    let half = GpuBudget::of_card(fit.layouts[0].bytes() - fit.held / 2);
    let tight = &Budget { gpus: vec![half], ..budget.clone() };
    let tiled = tight.fit(plan).filter(|fit| fit.spill.is_some());
    let spilling = tiled.map(|fit| run(tight, &fit, false)).transpose()?;

    Ok(Rehearsal {
        states: plan.states(),
        host: planning + encoding,
        traffic,
        kernel_bytes: plan.all_groups().map(|id| plan.bytes_moved(id)).sum(),
        drains_saving: saving.drains,
        drains_spilling: spilling.map(|(traffic, _)| traffic.drains),
    })
}

/// The name and the WGSL of each kernel that a large card would compile for a dense job. It needs no adapter.
pub fn shaders(
    solver: &Solver,
    problem: &Problem,
    question: &Question,
) -> Result<Vec<(&'static str, String)>> {
    let route = on_a_large_card(solver, problem, question)?;
    let DenseRun { plan, fit, .. } = route.require_dense("a rehearsal")?;
    let all = fit.layouts.iter().flat_map(|layout| gpu::shaders(plan, layout));
    Ok(all.map(|shader| (shader.name, shader.source.into())).collect())
}
