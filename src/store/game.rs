//! Games in files: a rules file, and how checkpoints and tables name their game.

use crate::{
    error::{At, Error, Result, bail},
    game::{Game, MAX_RULES_BYTES},
};
use serde::{Deserialize, Serialize};
use std::{fs::File, io::Read, ops::Not, path::Path};

/// The game of a rules file; see [`Game::from_rules`].
pub fn read_rules(path: impl AsRef<Path>) -> Result<Game> {
    read_rules_by(path.as_ref(), Game::from_rules)
}

pub(super) fn read_rules_by(path: &Path, parse: impl FnOnce(&str) -> Result<Game>) -> Result<Game> {
    let mut bytes = Vec::new();
    // Twice the limit, for UTF-16.
    let most = 2 * MAX_RULES_BYTES as u64 + 4;
    File::open(path).and_then(|file| file.take(most).read_to_end(&mut bytes)).at(path)?;

    let name = path.display();
    let (text, _, is_garbled) = encoding_rs::UTF_8.decode(&bytes);
    if is_garbled && text.len() <= MAX_RULES_BYTES {
        bail!(Input, "{name} is not UTF-8 text; save it as that");
    }
    parse(&text).map_err(|error| match error {
        Error::TooLarge(fault) => Error::TooLarge(format!("{name}: {fault}")),
        fault => Error::Input(format!("{name}: {fault}")),
    })
}

/// A game, as the fields of a header.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StoredGame {
    /// Both are 0 unless it is a (c,k) game.
    pub c: u32,
    pub k: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rules: Option<String>,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub misere: bool,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub ordered: bool,
}

impl StoredGame {
    pub fn new(game: &Game) -> Self {
        Self {
            c: game.c().unwrap_or(0),
            k: game.k().unwrap_or(0),
            rules: game.rules().map(String::from),
            misere: game.is_misere(),
            ordered: game.is_ordered(),
        }
    }

    /// Without the fields that had no part in making this game of it.
    pub fn as_understood(&self, game: &Game) -> Self {
        Self { rules: self.rules.clone(), ..Self::new(game) }
    }

    pub fn game(&self) -> Result<Game> {
        let game = match &self.rules {
            Some(rules) => Game::from_stored_rules(rules)?,
            None if self.ordered => Game::ORDERED,
            None => Game::new(self.c, self.k)?,
        };
        Ok(game.misere(self.misere))
    }
}
