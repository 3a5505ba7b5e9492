//! A sweep that schedules and encodes all its work and all its transfers, but labels nothing.

use super::steps::{Spilling, Sweep};
use crate::{
    engine::dense::{
        gpu::{GpuLabeller, shaders},
        memory::fit::{self, Budget, Fit},
        plan::Plan,
    },
    error::Result,
    gpu::{Gpu, Traffic},
    store::spill::SpillStore,
};
use std::time::Duration;
use web_time::Instant;

/// What a run that fits one GPU in this way would ask of it, with or without a table to save,
/// and the time that the host takes over that, but for compiling.
pub async fn rehearse(
    plan: &Plan,
    gpu: &Gpu,
    budget: &Budget,
    fit: &Fit,
    saves: bool,
) -> Result<(Traffic, Duration)> {
    *gpu.traffic() = Traffic::default();
    let mut layout = fit.layouts[0];
    let limits = &mut layout.cuts.limits;
    limits.storage_buffers = limits.storage_buffers.min(gpu.limits.storage_buffers);
    let began = Instant::now();
    layout.check(plan)?;
    shaders(plan, &layout).iter().try_for_each(|shader| gpu.compile(shader))?;
    let compiling = began.elapsed();

    let labeller = Box::new(GpuLabeller::rehearsing(plan, gpu, layout).await?);
    let mut sweep = Sweep::new(plan, labeller, fit::transfer_bytes(budget));
    sweep.spilling =
        fit.spill.map(|spill| Spilling { tiling: spill.tiling, store: SpillStore::rehearsing() });
    if saves {
        sweep.sink = Some(Box::new(|_, _| Ok(())));
    }

    while !sweep.is_done() {
        sweep.advance().await?;
    }
    sweep.totals().await?;
    Ok((*gpu.traffic(), began.elapsed() - compiling))
}
