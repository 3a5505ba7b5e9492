//! What a checkpoint's header says: the job, its finished results, and how far the next has got.

use super::{job_id::JobId, outcome::Finished};
use crate::{
    engine::method::{Methods, Stints},
    game::{Rules, Weights, fingerprint::Tally},
    store::released,
};
use serde::{Deserialize, Serialize};

/// How far a sweep has got.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Midway {
    /// What its steps go by.
    #[serde(default)]
    pub weights: Option<Weights>,
    /// The next step to label or, in the ordered game, the next place.
    pub step: usize,
    pub tally: Tally,
    /// Whether every label so far is in an unfinished table.
    pub with_table: bool,
    /// The losing positions so far, by the slots of the plan's gauges.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub counts: Vec<u64>,
    /// For teams: the start's label in each contest before this sweep's.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub earlier: Vec<u64>,
    /// The journal fills in this and the next.
    #[serde(default)]
    pub computed_by: Methods,
    #[serde(default)]
    pub runs: Stints,
}

impl Midway {
    pub fn weights(&self, rules: &Rules) -> Weights {
        self.weights.clone().unwrap_or_else(|| released::unnamed_weights(rules))
    }
}

/// The header of a checkpoint.
#[derive(Serialize, Deserialize)]
pub struct Ledger {
    pub program: String,
    pub job: JobId,
    pub finished: Vec<Finished>,
    pub midway: Option<Midway>,
}
