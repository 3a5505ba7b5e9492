//! Layers from one dense sweep, which counts the losing positions by its plan's gauges.

use super::totals::{ByDepth, Totals};
use crate::{
    engine::{
        dense::{
            plan::{
                census::Gauge,
                unlabelled::{self, Unlabelled},
            },
            sweep::{Run, Swept},
        },
        journal::Journal,
    },
    error::{Result, bail},
    game::Layer,
};
use rayon::prelude::*;

pub fn layers(run: &Run<'_>, journal: Option<&mut Journal>) -> Result<Vec<Layer>> {
    let swept = run.sweep_after(&[], journal)?;
    let gauges = run.plan.gauges.par_iter().map(|gauge| totals(run, &swept, gauge));
    let gauges: Vec<_> = gauges.collect::<Result<_>>()?;

    let by_pieces = &gauges[0];
    let Some(by_greatest_depth) = gauges.get(1) else {
        let layers = (0..).zip(by_pieces).map(|(pieces, totals)| totals.layer(pieces));
        return Ok(layers.filter(|layer| layer.states > 0).collect());
    };

    // The least depth is n less the pieces.
    let mut depths = ByDepth::default();
    for (least, &totals) in by_pieces.iter().rev().enumerate() {
        depths.enter(least, totals);
    }
    for (greatest, &totals) in by_greatest_depth.iter().enumerate() {
        depths.leave(greatest, totals);
    }
    Ok(ByDepth::layers(&[depths]))
}

/// For each reading of a gauge. Only the losing positions took a sweep to count.
fn totals(run: &Run<'_>, swept: &Swept, gauge: &Gauge) -> Result<Vec<Totals>> {
    let plan = run.plan;
    let unlabelled = unlabelled::count(&plan.rules, gauge, run.monitor)?;
    let losing = &swept.counts[gauge.slots.clone()];

    let mut all = Totals::default();
    let mut totals = Vec::new();
    for (Unlabelled { states, edges, terminal }, &losing) in unlabelled.into_iter().zip(losing) {
        let own = Totals([states, edges, losing, terminal]);
        all.add(own);
        totals.push(own);
    }

    if all.0[..3] != [plan.states(), plan.edges(), swept.tally.losing] {
        bail!(Check, "the layers of {} do not add up to its totals", run.problem);
    }
    Ok(totals)
}
