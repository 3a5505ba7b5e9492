//! A sweep that schedules and encodes all its work and all its transfers, but labels nothing.

use super::steps::{Spilling, Sweep};
use crate::{
    engine::dense::{
        gpu::GpuLabeller,
        memory::fit::{self, Budget, Fit},
        plan::Plan,
    },
    error::Result,
    gpu::{Gpu, Traffic},
    store::spill::SpillStore,
};

/// What a run that fits one GPU in this way would ask of it, with or without a table to save.
pub async fn rehearse(
    plan: &Plan,
    gpu: &Gpu,
    budget: &Budget,
    fit: &Fit,
    saves: bool,
) -> Result<Traffic> {
    *gpu.traffic() = Traffic::default();
    let labeller = Box::new(GpuLabeller::rehearsing(plan, gpu, fit.layouts[0]).await?);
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
    Ok(*gpu.traffic())
}
