//! Counts by depth, by number of pieces, or by Grundy value.
//!
//! A position lies in the layer of every depth at which some game reaches it.

mod census;
mod grundy;
mod pieces;
mod ranges;
mod sets;
mod totals;

use super::attempts::carry_out;
use crate::{
    engine::journal::Journal,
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
            let by_frontier = match by {
                LayersBy::Depth => sets::depths,
                LayersBy::Pieces => pieces::by_frontier,
                LayersBy::Grundy => grundy::by_frontier,
            };
            return Ok(by_frontier(&route.problem, route.resources())?);
        };

        match by {
            _ if run.plan.purpose.counting.is_some() => Ok(census::layers(run, journal)?),
            LayersBy::Depth => ranges::depths(run),
            LayersBy::Pieces => Ok(pieces::by_sweep(run)?),
            LayersBy::Grundy => grundy::by_sweep(run),
        }
    })
}
