//! What solving a game gives.

use super::{Fingerprint, Player, Problem, fingerprint::Tally};
use serde::{Deserialize, Serialize};

/// Who wins, with totals that are the same for every engine, device and budget.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Solution {
    /// The sum of every position.
    pub n: u64,
    /// Who can force the last move.
    pub winner: Player,
    /// The positions that play can reach, the start among them.
    pub states: u64,
    /// The legal turns out of those positions.
    pub edges: u64,
    /// The positions that the player to move loses.
    pub losing: u64,
    /// A digest of which positions those are.
    pub fingerprint: Fingerprint,
}

impl Solution {
    pub(crate) fn new(problem: &Problem, start_is_losing: bool, tally: Tally, edges: u64) -> Self {
        let Tally { states, losing, fingerprint } = tally;
        let winner = Player::winning(start_is_losing);
        Self {
            n: problem.n(),
            winner,
            states,
            edges,
            losing,
            fingerprint: Fingerprint(fingerprint),
        }
    }
}

/// What the positions of a [`Layer`] have in common.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum LayersBy {
    /// The positions that some game reaches in that many turns
    #[default]
    Depth,
    /// The positions with that many pieces, each once
    Pieces,
    /// The positions with that Grundy value
    Grundy,
}

impl LayersBy {
    /// What a layer's index is called: `depth`, `pieces` or `grundy`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Depth => "depth",
            Self::Pieces => "pieces",
            Self::Grundy => "grundy",
        }
    }
}

/// Totals over the positions at one depth, with one number of pieces, or with one Grundy value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Layer {
    /// The depth, the number of pieces, or the Grundy value.
    pub index: u64,
    /// How many positions there are.
    pub states: u64,
    /// The legal turns out of them.
    pub edges: u64,
    /// How many of them the player to move loses.
    pub losing: u64,
    /// How many of them have no move.
    pub terminal: u64,
}
