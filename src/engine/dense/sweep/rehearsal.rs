//! A sweep that schedules and encodes all its work and all its transfers, but labels nothing.

use super::steps::{Sink, Spilling, Sweep};
use crate::{
    engine::dense::{
        gpu::GpuLabeller,
        memory::fit::{self, Budget, Fit},
        plan::Plan,
        ranks::{
            exchange::{Contents, Exchange},
            stripes::Stripes,
        },
    },
    error::Result,
    game::fingerprint::Tally,
    gpu::{Gpu, Traffic},
    runtime::{SILENT, peers::Alone},
    store::spill::SpillStore,
};

pub fn rehearse(
    plan: &Plan,
    gpu: &Gpu,
    budget: &Budget,
    fit: &Fit,
    saves: bool,
) -> Result<Traffic> {
    *gpu.traffic() = Traffic::default();
    let mut store = SpillStore::new(0, None)?;
    store.rehearsal = true;
    let mut sweep = Sweep {
        plan,
        labeller: Box::new(GpuLabeller::rehearsing(plan, gpu, fit.layout.expect("a GPU's"))?),
        peers: &Alone,
        stripes: Stripes::new(plan, 1),
        exchange: Exchange::new(Contents::Labels),
        monitor: &SILENT,
        spilling: fit.spill.map(|spill| Spilling { tiling: spill.tiling, store }),
        spot_checks: None,
        transfer: fit::transfer_bytes(budget),
        step: 0,
        tally: Tally::default(),
        counts: Vec::new(),
        start: None,
    };
    let mut discard = |_, _| Ok(());
    let mut sink = saves.then_some(&mut discard as &mut Sink<'_>);
    while !sweep.is_done() {
        sweep.advance(&mut sink)?;
    }
    sweep.totals()?;
    Ok(*gpu.traffic())
}
