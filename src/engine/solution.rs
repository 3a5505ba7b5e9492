//! What solving a game gives.

use crate::{
    game::{Fingerprint, Player, Problem, Rules, fingerprint::Tally},
    store::table::Header,
};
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
        let (Tally { states, losing, fingerprint }, winner) =
            (tally, Player::winning(start_is_losing));
        Self {
            n: problem.n(),
            winner,
            states,
            edges,
            losing,
            fingerprint: Fingerprint(fingerprint),
        }
    }

    /// The header of a table that holds this solution's labels.
    pub(crate) fn header(&self, rules: &Rules, device: &str) -> Header {
        let Self { n, winner, states, edges, losing, fingerprint } = *self;
        Header {
            c: rules.game.c(),
            k: rules.game.k(),
            variant: rules.variant,
            n,
            winner: winner.number(),
            states,
            edges,
            losing,
            fingerprint: fingerprint.to_string(),
            program: crate::PROGRAM.into(),
            device: device.into(),
        }
    }
}
