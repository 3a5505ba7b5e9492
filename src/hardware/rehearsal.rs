//! What predicts speed on a real card, found without one: the host's share of a run, and what the
//! kernel asks of memory.

use crate::{
    engine::dense::{
        gpu::{Blocks, CARD, Cuts, GpuLabeller, Layout, bytes_moved, longest_chain},
        labeller::Labeller,
        memory::sizes::{Place, Timeline},
        plan::Plan,
    },
    error::Result,
    game::Problem,
    gpu::Traffic,
    router::{Engine, Question},
    solver::Solver,
};
use itertools::Itertools;
use std::time::{Duration, Instant};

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
}

/// Goes through a dense run as it would be cut for a large card, but submits no dispatch. Any
/// adapter will do.
pub fn rehearse(solver: &Solver, problem: &Problem) -> Result<Rehearsal> {
    solver.router.with_engine(Engine::Dense).engine(problem, &Question::Winner)?;
    let (rules, gpu) = (&problem.rules, &*solver.router.gpu()?);
    *gpu.traffic() = Traffic::default();
    let began = Instant::now();
    let plan = &Plan::new(rules)?;
    let cuts = Cuts::for_card(CARD, u64::MAX);
    let blocks = Blocks::new(plan, &cuts);
    let layout = Layout::new(plan, cuts, blocks, Timeline::whole(plan, Place::Gpu(blocks)).peak());
    layout.check(plan)?;
    let planning = began.elapsed();

    gpu.compile(layout.rows.shader(), Some(cuts.form(1)))?;
    let began = Instant::now();
    let mut labeller = GpuLabeller::rehearsing(plan, gpu, layout)?;
    for step in 0..plan.steps() {
        labeller.label(&plan.groups(step).collect_vec())?;
        labeller.retire(step);
    }
    let states = labeller.take_tally()?.states;
    Ok(Rehearsal {
        states,
        host: planning + began.elapsed(),
        traffic: *gpu.traffic(),
        kernel_bytes: plan.all_groups().map(|id| bytes_moved(plan, id)).sum(),
        longest_chain: longest_chain(plan, &layout),
    })
}
