//! Counts by depth, by number of pieces, or by Grundy value.
//!
//! A position lies in the layer of every depth at which some game reaches it.

mod census;
mod grundy;
mod ranges;
mod sets;
mod totals;

pub use grundy::by_grundy;

use super::retry::retrying;
use crate::{
    engine::{dense::plan::positions::for_each_row, frontier::Solved, journal::Journal},
    error::{Result, bail},
    game::{Layer, Problem},
    router::{Engine, Question, Router},
};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use totals::Totals;

pub fn by_depth(
    router: &Router,
    problem: &Problem,
    journal: Option<&mut Journal>,
) -> Result<Vec<Layer>> {
    retrying(router, journal, |journal| try_by_depth(router, problem, journal))
}

pub fn by_pieces(
    router: &Router,
    problem: &Problem,
    journal: Option<&mut Journal>,
) -> Result<Vec<Layer>> {
    retrying(router, journal, |journal| try_by_pieces(router, problem, journal))
}

fn try_by_depth(
    router: &Router,
    problem: &Problem,
    journal: Option<&mut Journal>,
) -> Result<Vec<Layer>> {
    let job = router.start(problem, &Question::Layers)?;
    let Some(run) = job.dense() else { return sets::depths(problem, job.resources()) };
    if !run.plan.gauges.is_empty() {
        return census::layers(&run, journal);
    }
    let gap =
        "some position's depths are not an unbroken range, which the dense engine cannot count";
    match ranges::depths(&run)? {
        Some(layers) => Ok(layers),
        None if router.options.engine == Engine::Dense => bail!(Check, "{gap}"),
        None => {
            router.monitor.warn(&format!("{gap}; using the frontier engine"));
            try_by_depth(&router.with_engine(Engine::Frontier), problem, None)
        }
    }
}

fn try_by_pieces(
    router: &Router,
    problem: &Problem,
    journal: Option<&mut Journal>,
) -> Result<Vec<Layer>> {
    let job = router.start(problem, &Question::LayersByPieces)?;
    let mut all = FxHashMap::<u64, Totals>::default();
    if let Some(run) = job.dense() {
        if !run.plan.gauges.is_empty() {
            return census::layers(&run, journal);
        }
        // So large an n has few of all the numbers of pieces up to it.
        let mut count = |id, labels: Vec<u32>| {
            for_each_row(run.plan, id, |row| {
                for (t, (pieces, &degree)) in row.pieces().zip(row.degrees).enumerate() {
                    all.entry(pieces)
                        .or_default()
                        .add(Totals::of(degree.into(), row.is_losing(&labels, t)));
                }
            });
            Ok(())
        };
        run.solve(None, Some(&mut count))?;
    } else {
        let (Solved { graph, losing }, mut counts) =
            (Solved::new(problem, job.resources())?, vec![]);
        for (index, losing) in losing.into_iter().enumerate() {
            graph.unpack(index, &mut counts);
            let totals = Totals::of(problem.rules.degree(&counts), losing);
            all.entry(counts.iter().sum()).or_default().add(totals);
        }
    }
    let layers = all.into_iter().map(|(pieces, totals)| totals.layer(pieces));
    Ok(layers.sorted_by_key(|layer| layer.index).collect())
}
