//! What can be asked about a problem, and what each question needs of the engines.

use super::holding::{Holding, Load, Stored};
use crate::{
    engine::dense::plan::{
        Plan, Purpose,
        census::{self, Counting},
        links::MAX_OUTER_MOVES,
    },
    error::{Result, bail},
    game::{Problem, Seating, Seatings, Variant, contest::Tournament, depths, slabs},
};
use itertools::Itertools;

/// The dense engine takes as many seatings in one sweep as have this many planes together. More would
/// save little, and cost memory. Checkpoints depend on it.
pub const PLANES_AT_ONCE: u32 = 16;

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

/// Why the dense engine cannot take a problem, if it cannot.
pub fn not_dense(problem: &Problem) -> Option<String> {
    let rules = &problem.rules;
    // A (c,k) game with so many moves is refused as too large, as it would be by any engine.
    let is_crowded = rules.game.rules().is_some() && !Plan::has_few_moves(rules);
    let crowded = || format!("more than {MAX_OUTER_MOVES} moves on terms past the third");
    slabs::obstacle(problem).or_else(|| is_crowded.then(crowded))
}

/// Whether a game may be too long for cells of 16 bits. One that the dense engine cannot plan stays
/// with it, to be refused in its terms.
pub fn outruns_cells(problem: &Problem) -> bool {
    outruns(problem, u16::MAX)
}

fn outruns(problem: &Problem, turns: u16) -> bool {
    problem.rules.length_bound(&problem.start) >= u128::from(turns - 1)
        && Plan::check_limits(&problem.rules).is_ok()
}

fn counts_depths(problem: &Problem) -> bool {
    problem.n() <= census::MAX_N && depths::follow_from_counts(&problem.rules)
}

impl Question {
    /// Refuses a question that has no meaning for a problem.
    pub(super) fn check(&self, problem: &Problem) -> Result<()> {
        let has_many_sides = |seating: &&Seating| seating.teams().iter().unique().count() > 2;
        if let (Self::Teams(seatings), true) = (self, problem.game().is_misere())
            && let Some(seating) = seatings.iter().find(has_many_sides)
        {
            bail!(Input, "misère play says which of two sides loses, and {seating} has more sides");
        }
        problem.check()
    }

    /// What the question is called, if only the frontier engine answers it.
    pub(super) fn frontier_only(&self) -> Option<&'static str> {
        (*self == Self::Lengths).then_some("the number of games of each length")
    }

    /// What the dense engine holds in order to answer.
    pub(super) fn dense_holding(&self, problem: &Problem) -> Holding {
        let counting =
            |counting| Holding::Window(Purpose { counting: Some(counting), ..Purpose::WINNER });
        match self {
            Self::Teams(seatings) => {
                let contests = Tournament::new(seatings, PLANES_AT_ONCE).contests.into_iter();
                let widest = contests.max_by_key(|contest| contest.bits());
                widest.map_or(Holding::WINNER, |contest| {
                    Holding::Window(Purpose { contest, counting: None })
                })
            }
            Self::Extremes | Self::LayersByGrundy => Holding::Cells(size_of::<[u16; 2]>()),
            Self::Values => Holding::AllCells(size_of::<[u16; 2]>()),
            Self::Layers if counts_depths(problem) => counting(Counting::Depths),
            Self::Layers => Holding::LabelsAndCells(size_of::<[u16; 2]>()),
            Self::LayersByPieces if problem.n() <= census::MAX_N => counting(Counting::Pieces),
            Self::Labels => Holding::Labels,
            _ => Holding::WINNER,
        }
    }

    /// About how long each of its passes takes, against the others.
    pub(super) fn passes(&self, problem: &Problem, holding: Holding) -> Vec<f64> {
        let (on_gpu, load) = match holding {
            Holding::Positions(Stored::Keys { on_gpu, load }) => (on_gpu, load),
            Holding::LabelsAndCells(_) => return vec![1.0, 30.0],
            _ => return Vec::new(),
        };
        let labelling = if load == Load::Pairs || on_gpu { 2.0 } else { 0.7 };
        let folds = match self {
            // The fingerprint takes a pass of its own.
            Self::Winner => vec![labelling, 0.15],
            Self::Layers => vec![1.0, 9.0],
            Self::Lengths => vec![150.0],
            Self::Teams(seatings) => {
                vec![labelling; Tournament::new(seatings, u64::BITS).contests.len()]
            }
            _ => vec![labelling],
        };
        // Exploring plays each move once, and folding plays it as often as a turn may.
        let turns = if problem.variant() == Variant::Accelerated { 10.0 } else { 1.0 };
        [1.0].into_iter().chain(folds.into_iter().map(|time| time * turns)).collect()
    }

    /// Why the dense engine cannot answer, if it cannot, as the rest of a sentence about it.
    pub(super) fn dense_obstacle(&self, problem: &Problem, on_gpu: bool) -> Option<String> {
        let has_cells = matches!(self, Self::Extremes | Self::Values | Self::LayersByGrundy);
        let needs_cpu = (on_gpu && has_cells).then(|| "this on a GPU".into());
        match not_dense(problem).or(needs_cpu) {
            Some(what) => Some(format!("cannot do {what}")),
            // A cell tells who wins as well.
            None if has_cells && *self != Self::Extremes && outruns(problem, u16::MAX / 2) => {
                Some(format!("keeps values only in games of up to {} turns", u16::MAX / 2))
            }
            // The reversed game's depths have gaps, from n = 7 on.
            None if *self == Self::Layers
                && (problem.rules.is_reversed() || outruns_cells(problem)) =>
            {
                Some(format!("counts depths only from n ones, and up to {}", u16::MAX))
            }
            // The second sweep runs through the reversed game.
            None if *self == Self::Layers
                && Problem::new(problem.game(), Variant::Reversed, problem.n()).is_err()
                && !counts_depths(problem) =>
            {
                Some("counts depths only in games with one final position".into())
            }
            None => None,
        }
    }
}
