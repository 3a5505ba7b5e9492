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

use super::attempts::carry_out;
use crate::{
    engine::{frontier::Solved, journal::Journal},
    error::Result,
    game::{Layer, LayersBy},
    router::{Engine, Route},
};

pub fn layers(route: Route, by: LayersBy, journal: Option<&mut Journal>) -> Result<Vec<Layer>> {
    carry_out(route, journal, |route, journal| {
        // Lists have no other layers than by pieces.
        if let Some(run) = route.ordered() {
            return Ok(run
                .solve(journal)?
                .layers_by_pieces(&route.problem, &route.router.monitor)?);
        }
        if route.engine() == Engine::Reference {
            return Ok(pieces::by_reference(&route.problem, route.resources())?);
        }

        let Some(run) = &route.dense() else {
            let resources = route.resources();
            if by == LayersBy::Grundy {
                return Ok(grundy::by_frontier(&route.problem, resources)?);
            }
            let Solved { graph, losing } = Solved::new(&route.problem, resources)?;
            return Ok(match by {
                LayersBy::Depth => sets::depths(&graph, Some(&losing), resources)?,
                _ => pieces::by_frontier(&graph, Some(&losing)),
            });
        };

        match by {
            _ if run.plan.purpose.counting.is_some() => Ok(gauged::labelled(run, journal)?),
            LayersBy::Depth => ranges::depths(run, Some(&run.keep()?)),
            LayersBy::Pieces => Ok(pieces::by_sweep(run)?),
            LayersBy::Grundy => grundy::by_sweep(run),
        }
    })
}
