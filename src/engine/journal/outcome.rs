//! What a job has found for one problem.

use crate::{
    engine::method::{Methods, Stints, Trail},
    game::{Layer, LayersBy, Seating, Solution},
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::fmt;

/// What a [`Job`](crate::Job) finds for one problem.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Outcome {
    /// Who wins the two-player game.
    Solution(Solution),
    /// The winning team of each seating.
    Teams(Vec<Option<String>>),
    /// The totals at each depth, or for each number of pieces.
    Layers(Vec<Layer>),
}

impl Outcome {
    /// As a [`Record`](crate::Record) has them, with the program's columns. The seatings, or what a layer counts, are those of its job.
    pub fn rows(&self, n: u64, seatings: &[Seating], by: LayersBy) -> Vec<Value> {
        match self {
            Self::Solution(found) => vec![json!({
                "n": n, "winner": found.winner.number(), "states": found.states, "edges": found.edges,
                "losing": found.losing, "fingerprint": found.fingerprint.to_string(),
            })],
            Self::Teams(winners) => {
                let rows = seatings.iter().zip(winners).map(|(seats, winner)| {
                    let winner = winner.as_deref().unwrap_or("none");
                    json!({ "n": n, "seats": seats.to_string(), "winner": winner })
                });
                rows.collect()
            }
            Self::Layers(layers) => {
                let rows = layers.iter().map(|layer| {
                    json!({
                        "n": n, by.name(): layer.index, "states": layer.states, "edges": layer.edges,
                        "losing": layer.losing, "terminal": layer.terminal,
                    })
                });
                rows.collect()
            }
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Solution(Solution { winner, losing, fingerprint, .. }) => {
                write!(f, "winner {}, {losing} losing, fingerprint {fingerprint}", winner.number())
            }
            Self::Layers(layers) => {
                let losing: u128 = layers.iter().map(|layer| u128::from(layer.losing)).sum();
                write!(f, "{} layers with {losing} losing", layers.len())
            }
            Self::Teams(winners) => winners
                .iter()
                .try_for_each(|winner| write!(f, "[{}]", winner.as_deref().unwrap_or("none"))),
        }
    }
}

/// One problem of a [`Job`](crate::Job), done.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Finished {
    /// What was found.
    pub outcome: Outcome,
    /// The second engine or device that agreed.
    pub confirmed_by: Option<String>,
    #[serde(default)]
    pub(crate) computed_by: Methods,
    /// What `confirmed_by` names.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) witness: Option<Methods>,
    /// Whether it is known that no table was written with it.
    #[serde(default)]
    pub(crate) without_table: bool,
    #[serde(default)]
    pub(crate) runs: Stints,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) witness_runs: Stints,
}

impl Finished {
    pub(crate) fn new(outcome: Outcome, trail: &Trail) -> Self {
        Self {
            outcome,
            confirmed_by: None,
            computed_by: trail.methods(),
            witness: None,
            without_table: true,
            runs: trail.stints(),
            witness_runs: Vec::new(),
        }
    }
}
