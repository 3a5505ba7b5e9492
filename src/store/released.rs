//! All that is here only to open what earlier releases wrote. docs/formats.md has the versions.
//!
//! Each version of a table or a checkpoint has only added fields to its header, and one that is absent has its
//! default. Beyond that, the checks of rules files have grown stricter.

use super::{
    checkpoint,
    game::{StoredGame, read_rules_by},
};
use crate::{
    error::Result,
    game::{Game, Rules, Weights},
};
use serde::Deserialize;
use std::path::Path;

/// [`read_rules`](crate::read_rules), for a job with a checkpoint in this folder. If that was made with these very rules, they
/// pass even with a move whose index does not exist, or with no move at all.
pub fn read_rules_to_resume(path: impl AsRef<Path>, folder: impl AsRef<Path>) -> Result<Game> {
    #[derive(Deserialize)]
    struct Opening {
        job: StoredGame,
    }

    let is_stored = |game: &Game| {
        let header = checkpoint::newest_header(folder.as_ref());
        let header = header.and_then(|text| serde_json::from_str::<Opening>(&text).ok());
        header.is_some_and(|header| header.job.rules.as_deref() == game.rules())
    };
    read_rules_by(path.as_ref(), |text| {
        Game::from_rules(text)
            .or_else(|fault| Game::from_stored_rules(text).ok().filter(is_stored).ok_or(fault))
    })
}

/// Those of a checkpoint that names none, as before its format 3.
pub fn unnamed_weights(rules: &Rules) -> Weights {
    Weights::least(rules)
}

/// What stands before a position where a checkpoint names its job's starts.
pub const OTHER_START: &str = "--from ";
