//! Counts by depth, by number of pieces, or by Grundy value.
//!
//! A position lies in the layer of every depth at which some game reaches it.

mod counts;
mod gauged;
mod grundy;
mod pieces;
mod ranges;
mod sets;
mod totals;
pub mod unlabelled;

pub use counts::{LayerCount, LayerSummary};

use super::attempts::{Diary, carry_out};
use crate::{
    engine::frontier::{Solved, explore},
    error::Result,
    game::{Layer, LayersBy},
    router::{Route, Run},
};

pub fn layers(route: Route, by: LayersBy, diary: Diary<'_>) -> Result<Vec<Layer>> {
    carry_out(route, diary, |route, journal| {
        let problem = &route.problem;
        Ok(match (route.run(), by) {
            (Run::Dense(run), _) if run.plan.purpose.counting.is_some() => {
                gauged::labelled(&run, journal)?
            }
            (Run::Dense(run), LayersBy::Depth) => ranges::depths(&run, Some(&run.keep()?))?,
            (Run::Dense(run), LayersBy::Pieces) => pieces::by_sweep(&run)?,
            (Run::Dense(run), LayersBy::Grundy) => grundy::by_sweep(&run)?,

            (Run::Frontier(resources), LayersBy::Depth) => {
                let Solved { graph, losing } = Solved::new(problem, resources)?;
                sets::depths(&graph, Some(&losing), resources)?
            }
            (Run::Frontier(resources), LayersBy::Pieces) => {
                let Solved { graph, losing } = Solved::new(problem, resources)?;
                pieces::by_frontier(&graph, Some(&losing))
            }
            (Run::Frontier(resources), LayersBy::Grundy) => {
                grundy::by_frontier(problem, resources)?
            }

            // Lists have no other layers than by pieces.
            (Run::Ordered(run), _) => {
                run.solve(journal)?.layers_by_pieces(problem, run.resources.monitor)?
            }
            (Run::Reference(resources), _) => pieces::by_reference(problem, resources)?,
        })
    })
}

/// The same with no labels, by a visit to each position.
fn visit(route: Route, by: LayersBy) -> Result<Vec<LayerCount>> {
    let layers = carry_out(route, Diary::default(), |route, _| match route.run() {
        Run::Dense(run) => ranges::depths(&run, None),
        Run::Frontier(resources) => {
            let graph = explore(&route.problem, resources)?;
            Ok(match by {
                LayersBy::Depth => sets::depths(&graph, None, resources)?,
                LayersBy::Pieces | LayersBy::Grundy => pieces::by_frontier(&graph, None),
            })
        }
        Run::Ordered(_) | Run::Reference(_) => unreachable!("they are not routed for this"),
    })?;
    Ok(layers.iter().map(|layer| LayerCount { losing: None, ..layer.into() }).collect())
}
