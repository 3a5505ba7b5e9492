//! What can be asked about a problem.

use crate::game::{LayersBy, Seatings};

/// What is asked about a problem. It decides which engines can answer, and in how much memory.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Question {
    /// [`Solver::solve`](crate::Solver::solve)
    Winner,
    /// [`Solver::teams`](crate::Solver::teams)
    Teams(Seatings),
    /// [`Solver::layers`](crate::Solver::layers)
    Layers,
    /// [`Solver::layers_by_pieces`](crate::Solver::layers_by_pieces)
    LayersByPieces,
    /// [`Solver::layers_by_grundy`](crate::Solver::layers_by_grundy)
    LayersByGrundy,
    /// [`Solver::count_layers`](crate::Solver::count_layers), where it has to visit every position
    UnlabelledLayers(LayersBy),
    /// [`Solver::lengths`](crate::Solver::lengths)
    Lengths,
    /// [`Solver::extremes`](crate::Solver::extremes)
    Extremes,
    /// [`Solver::labels`](crate::Solver::labels)
    Labels,
    /// [`Solver::values`](crate::Solver::values)
    Values,
    /// [`Solver::tree`](crate::Solver::tree) and [`Solver::map`](crate::Solver::map)
    Picture,
}

impl From<LayersBy> for Question {
    fn from(by: LayersBy) -> Self {
        match by {
            LayersBy::Depth => Self::Layers,
            LayersBy::Pieces => Self::LayersByPieces,
            LayersBy::Grundy => Self::LayersByGrundy,
        }
    }
}
