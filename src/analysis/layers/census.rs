//! Layers from one dense sweep, which counts the losing positions by its plan's gauges.

use super::totals::{ByDepth, Totals};
use crate::{
    engine::{
        dense::{
            plan::{
                census::Gauge,
                unlabelled::{self, Unlabelled},
            },
            sweep::Run,
        },
        journal::Journal,
    },
    error::{Result, bail},
    game::Layer,
};
use rayon::prelude::*;

pub fn layers(run: &Run<'_>, journal: Option<&mut Journal>) -> Result<Vec<Layer>> {
    let (plan, swept) = (&**run.plan, run.sweep_after(&[], journal)?);
    let totals = |gauge: &Gauge| {
        let both = unlabelled::count(&plan.rules, gauge, run.monitor)?
            .into_iter()
            .zip(&swept.counts[gauge.slots.clone()]);
        let totals: Vec<_> = both
            .map(|(Unlabelled { states, edges, terminal }, &losing)| {
                Totals([states, edges, losing, terminal])
            })
            .collect();
        let mut all = Totals::default();
        totals.iter().for_each(|&some| all.add(some));
        if all.0[..3] != [plan.states(), plan.edges(), swept.tally.losing] {
            bail!(Check, "the layers of {} do not add up to its totals", run.problem);
        }
        Ok(totals)
    };
    let gauges: Vec<_> = plan.gauges.par_iter().map(totals).collect::<Result<_>>()?;
    let by_pieces = (0..).zip(&gauges[0]).map(|(pieces, totals)| totals.layer(pieces));
    let Some(by_greatest_depth) = gauges.get(1) else {
        return Ok(by_pieces.filter(|layer| layer.states > 0).collect());
    };
    let mut depths = ByDepth::default();
    // The least depth is n less the pieces.
    gauges[0].iter().rev().enumerate().for_each(|(least, &totals)| depths.enter(least, totals));
    by_greatest_depth
        .iter()
        .enumerate()
        .for_each(|(greatest, &totals)| depths.leave(greatest, totals));
    Ok(ByDepth::layers(&[depths]))
}
