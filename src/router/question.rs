//! What can be asked about a problem, and what each question needs of the engines.

use super::holding::Holding;
use crate::{
    engine::dense::plan::Plan,
    game::{Problem, Seatings, Variant},
};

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
    /// [`Solver::lengths`](crate::Solver::lengths)
    Lengths,
    /// [`Solver::extremes`](crate::Solver::extremes)
    Extremes,
    /// [`Solver::labels`](crate::Solver::labels)
    Labels,
    /// [`Solver::grundy_values`](crate::Solver::grundy_values)
    GrundyValues,
    /// [`Solver::tree`](crate::Solver::tree)
    Tree,
}

/// Why the dense engine cannot take a problem, if it cannot.
pub fn not_dense(problem: &Problem) -> Option<&'static str> {
    match problem.rules.variant {
        Variant::Accelerated => Some("the accelerated variant"),
        _ if !problem.has_usual_start() => Some("another start than the usual one"),
        _ => None,
    }
}

/// Whether a game may be too long for cells of 16 bits. One that the dense engine cannot plan stays
/// with it, to be refused in its terms.
pub fn outruns_cells(problem: &Problem) -> bool {
    problem.rules.length_bound(&problem.start) >= u128::from(u16::MAX - 1)
        && Plan::check_limits(&problem.rules).is_ok()
}

impl Question {
    /// What the question is called, if only the frontier engine answers it.
    pub(super) fn frontier_only(&self) -> Option<&'static str> {
        match self {
            Self::Lengths => Some("the number of games of each length"),
            Self::GrundyValues => Some("Grundy values"),
            _ => None,
        }
    }

    /// What the dense engine holds in order to answer.
    pub(super) fn dense_holding(&self) -> Holding {
        match self {
            Self::Teams(_) => Holding::Cells(size_of::<u64>()),
            Self::Extremes => Holding::Cells(size_of::<[u16; 2]>()),
            Self::Layers => Holding::LabelsAndCells(size_of::<[u16; 2]>()),
            Self::Labels => Holding::Labels,
            _ => Holding::Window,
        }
    }

    /// Why the dense engine cannot answer, if it cannot, as the rest of a sentence about it.
    pub(super) fn dense_obstacle(&self, problem: &Problem, on_gpu: bool) -> Option<String> {
        let needs_cpu = (on_gpu && self.dense_holding().has_cells()).then_some("this on a GPU");
        match not_dense(problem).or(needs_cpu) {
            Some(what) => Some(format!("cannot do {what}")),
            // The reversed game's depths have gaps, from n = 7 on.
            None if *self == Self::Layers
                && (problem.rules.is_reversed() || outruns_cells(problem)) =>
            {
                Some(format!("counts depths only from n ones, and up to {}", u16::MAX))
            }
            None => None,
        }
    }
}
