//! What predicts speed on a real card, found without one: the host's share of a run, and what the
//! kernel asks of memory.

use super::{Blocks, Cuts, GpuLabeller, Layout, blocks::UNIT_BYTES, costs};
use crate::{
    engine::dense::{
        plan::Plan,
        sizes::{Place, Timeline},
        window::Labeller,
    },
    error::Result,
    game::Rules,
    gpu::{Gpu, Limits, MAX_BINDING, Traffic},
};
use itertools::Itertools;
use std::time::{Duration, Instant};

/// What Vulkan offers on a card.
pub const CARD: Limits = Limits { binding: MAX_BINDING, storage_buffers: 32, array_elements: 1024 };

pub struct Rehearsal {
    pub states: u64,
    /// To plan, schedule and encode everything. Compiling the shader is left out.
    pub host: Duration,
    pub traffic: Traffic,
    pub kernel_bytes: u64,
    pub longest_chain: u64,
}

/// Goes through a run as it would be cut for a large card, but submits no dispatch.
pub fn rehearse(rules: &Rules, gpu: &Gpu) -> Result<Rehearsal> {
    let began = Instant::now();
    let plan = &Plan::new(rules)?;
    let cuts = Cuts::for_card(CARD, u64::MAX);
    let blocks = Blocks::new(plan, &cuts);
    let layout = Layout::new(plan, cuts, blocks, Timeline::whole(plan, Place::Gpu(blocks)).peak());
    layout.check(plan)?;
    let planning = began.elapsed();

    gpu.compile(layout.rows.shader(), Some(cuts.form(1)))?;
    let began = Instant::now();
    let mut labeller = GpuLabeller::with_arenas(plan, gpu, layout, &[UNIT_BYTES])?;
    labeller.stream.rehearsal = true;
    for step in 0..plan.steps() {
        labeller.label(&plan.groups(step).collect_vec())?;
        labeller.retire(step);
    }
    let states = labeller.take_tally()?.states;
    Ok(Rehearsal {
        states,
        host: planning + began.elapsed(),
        traffic: *gpu.traffic(),
        kernel_bytes: plan.all_groups().map(|id| costs::bytes_moved(plan, id)).sum(),
        longest_chain: costs::longest_chain(plan, &layout),
    })
}
