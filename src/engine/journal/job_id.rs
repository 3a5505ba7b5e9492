//! Which job a checkpoint is of.

use crate::{
    game::{LayersBy, Problems, Variant},
    store::{game::StoredGame, released::OTHER_START},
};
use serde::{Deserialize, Serialize};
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
    /// That of finding who wins.
    pub fn new(problems: &Problems) -> Self {
        let problem = problems.largest();
        let starts = match (problems.numbers(), problems.family_start()) {
            (Some(numbers), Some(start)) => format!("{numbers} {OTHER_START}{start}"),
            (Some(numbers), None) => numbers.to_string(),
            (None, _) => format!("{OTHER_START}{}", problem.start()),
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
        match self.starts.split_once(OTHER_START) {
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
