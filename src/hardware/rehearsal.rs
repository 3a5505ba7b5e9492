//! What predicts speed on a real card, found without one: the host's share of a run, and what the
//! kernel asks of memory.

use crate::{
    engine::dense::{
        gpu::{bytes_moved, chains, loads_per_tap},
        memory::{
            fit::{Budget, GpuBudget},
            narrowing,
        },
        sweep,
    },
    error::Result,
    game::Problem,
    gpu::Traffic,
    router::{Engine, Question},
    runtime::block_on,
    solver::Solver,
};
use std::time::Duration;
use web_time::Instant;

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
    /// The bytes of labels that the kernel reads and writes, by count.
    pub kernel_bytes: u64,
    /// The most times that one invocation waits for memory, by count.
    pub longest_chain: u64,
    /// The most of those that come before its first load of labels.
    pub dependent_loads: u64,
    /// The loads of labels that a move to another row of another slab takes for eight words.
    pub loads_per_tap: u64,
    /// The [drains](Traffic::drains) of a run that saves a table.
    pub drains_saving: u64,
    /// Those on a card with room for half of the window, unless the game is too small to be cut so.
    pub drains_spilling: Option<u64>,
}

/// A machine with all the host memory that could be wanted, and a card of so many bytes.
fn with_card(bytes: u64) -> Budget {
    Budget { gpus: vec![GpuBudget::of_card(bytes)], ..Budget::on_host(u64::MAX, 1) }
}

/// Goes through a dense run as it would be cut for a large card, but submits no dispatch. Any
/// adapter will do.
pub fn rehearse(solver: &Solver, problem: &Problem) -> Result<Rehearsal> {
    solver.router.with_engine(Engine::Dense).engine(problem, &Question::Winner)?;
    let gpu = &*solver.router.gpu()?;

    let began = Instant::now();
    let ample = &with_card(u64::MAX);
    let plan = &narrowing::usual_plan(&problem.rules, ample)?;
    let whole = &ample.unspilled(plan);
    let layout = whole.layouts[0];
    layout.check(plan)?;
    let planning = began.elapsed();

    let run = |budget, fit: &_, saves| block_on(sweep::rehearse(plan, gpu, budget, fit, saves));
    gpu.compile(layout.rows.labelling().shader(), Some(layout.cuts.form(1)))?;
    let began = Instant::now();
    let traffic = run(ample, whole, false)?;
    let host = planning + began.elapsed();

    let saving = run(ample, whole, true)?;
    let tight = &with_card(layout.bytes() - whole.held / 2);
    let tiled = tight.fit(plan).filter(|fit| fit.spill.is_some());
    let spilling = tiled.map(|fit| run(tight, &fit, false)).transpose()?;

    let chains = chains(plan, &layout);
    Ok(Rehearsal {
        states: plan.states(),
        host,
        traffic,
        kernel_bytes: plan.all_groups().map(|id| bytes_moved(plan, id)).sum(),
        longest_chain: chains.whole,
        dependent_loads: chains.locating,
        loads_per_tap: loads_per_tap(plan),
        drains_saving: saving.drains,
        drains_spilling: spilling.map(|traffic| traffic.drains),
    })
}
