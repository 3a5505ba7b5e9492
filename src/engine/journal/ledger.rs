//! What a checkpoint's header says: the job, its finished results, and how far the next has got.

use crate::{
    engine::method::{Methods, Stints, Trail},
    game::{
        Layer, LayersBy, Problems, Rules, Seating, Solution, Variant, Weights, fingerprint::Tally,
    },
    store::game::StoredGame,
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::fmt;

/// All that decides a job's results.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct JobId {
    #[serde(flatten)]
    pub game: StoredGame,
    pub variant: Variant,
    /// The list of n, or the start, or both.
    pub starts: String,
    pub seats: Option<String>,
    /// What a layer counts, for a job of layers.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub layers: Option<LayersBy>,
}

impl JobId {
    /// In `starts`, this comes before a position.
    const OTHER_START: &str = "--from ";

    /// That of finding who wins.
    pub fn new(problems: &Problems) -> Self {
        let problem = problems.largest();
        let starts = match (problems.numbers(), problems.family_start()) {
            (Some(numbers), Some(start)) => format!("{numbers} {}{start}", Self::OTHER_START),
            (Some(numbers), None) => numbers.to_string(),
            (None, _) => format!("{}{}", Self::OTHER_START, problem.start()),
        };
        Self {
            game: StoredGame::new(&problem.game()),
            variant: problem.variant(),
            starts,
            seats: None,
            layers: None,
        }
    }
}

impl fmt::Display for JobId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.layers.is_some() { "layers " } else { "solve " })?;
        match self.starts.split_once(Self::OTHER_START) {
            Some((numbers, start)) => write!(f, "{numbers}`from = {start}`")?,
            None => f.write_str(&self.starts)?,
        }

        match (&self.game.rules, self.game.game()) {
            (Some(_), Ok(game)) => {
                write!(f, " with its own rules for the {} game,", game.misere(false))?
            }
            _ if self.game.ordered => f.write_str(" `game = ordered`")?,
            _ => write!(f, " `game = {},{}`", self.game.c, self.game.k)?,
        }

        write!(
            f,
            " `variant = {}`{}",
            self.variant,
            if self.game.misere { " `misere`" } else { "" }
        )?;
        if let Some(by) = self.layers {
            write!(f, " `by = {}`", by.name())?;
        }

        if let Some(seats) = &self.seats {
            write!(f, " `seats = {seats}`")?;
        }
        Ok(())
    }
}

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
    /// As JSON objects with the program's columns. The seatings, or what a layer counts, are those of its job.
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

/// How far a sweep has got.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Midway {
    /// What its steps go by. Before format 3, always the least.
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
        self.weights.clone().unwrap_or_else(|| Weights::least(rules))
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
