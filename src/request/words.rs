//! Settings as a user writes them, and how they are read.

use super::{
    Subject,
    values::{named, named_or_default, parsed},
};
use crate::{
    analysis::labels::Labels,
    error::{Error, Result, bail},
    game::{Game, Numbers, Seating, Seatings},
    router::Options,
    store::{game::read_rules, released::read_rules_to_resume},
};
use itertools::Itertools;
use serde::Deserialize;
use std::{path::PathBuf, sync::Arc};

/// What is played, from where, and by whom. Each is as the flag of its name.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Words {
    pub game: Option<String>,
    /// What a rules file would hold.
    pub rules: Option<String>,
    pub variant: Option<String>,
    pub misere: bool,
    pub n: Option<String>,
    pub from: Option<String>,
    pub players: Option<String>,
    pub seats: Option<String>,
    #[serde(skip)]
    pub rules_file: Option<PathBuf>,
    /// The folder of a checkpoint, which may vouch for that file.
    #[serde(skip)]
    pub checkpoint: Option<PathBuf>,
    /// A saved table, which names the game where nothing else does.
    #[serde(skip)]
    pub table: Option<PathBuf>,
}

/// The same for [`Options`].
#[derive(Clone, Default, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct MachineWords {
    pub engine: Option<String>,
    pub device: Option<String>,
    pub adapter: Option<String>,
    pub threads: Option<String>,
    pub memory: Option<String>,
    pub gpu_memory: Option<String>,
    pub disk: Option<String>,
    #[serde(skip)]
    pub scratch: Option<PathBuf>,
}

impl Words {
    pub fn read(&self) -> Result<Subject> {
        let named_game = self.game()?;
        let variant = self.variant.as_deref().map(|text| named("variants", text)).transpose()?;
        let mut subject = Subject {
            game: named_game.clone().unwrap_or(Game::FIBONACCI).misere(self.misere),
            variant: variant.unwrap_or_default(),
            n: self.n.as_deref().map(str::parse).transpose()?,
            from: self.from.clone(),
            seatings: self.seatings()?,
            table: None,
        };
        let Some(path) = &self.table else { return Ok(subject) };

        let labels = Labels::open(path)?;
        let path = path.display();
        let held = labels.problem();
        let game = held.game();
        subject.game = named_game.unwrap_or(game.clone()).misere(self.misere || game.is_misere());
        subject.variant = variant.unwrap_or(held.variant());
        if subject.game != game || subject.variant != held.variant() {
            bail!(Input, "{path} is a table of the {} {game} game", held.variant());
        }
        if subject.n.is_some() || subject.from.is_some() {
            let n = subject.problems()?.largest().n();
            if n != held.n() {
                bail!(Input, "{path} holds the positions with total {}, not {n}", held.n());
            }
        }
        Ok(Subject { table: Some(Arc::new(labels)), ..subject })
    }

    /// For a front that takes one n here, and so must not advise a range.
    pub fn read_single(&self) -> Result<Subject> {
        self.n.as_deref().map(Numbers::parse_one).transpose()?;
        self.read()
    }

    fn game(&self) -> Result<Option<Game>> {
        let from_rules = match (&self.game, &self.rules_file, &self.rules) {
            (name, None, None) => return parsed("game", name),
            (None, Some(path), None) => match &self.checkpoint {
                Some(folder) => read_rules_to_resume(path, folder),
                None => read_rules(path),
            },
            (None, None, Some(text)) => Game::from_rules(text),
            _ => bail!(Input, "`game` and `rules` do not go together"),
        };
        // Whatever is wrong with a rules file, its user is the one to mend it.
        from_rules.map(Some).map_err(|fault| Error::Input(fault.to_string()))
    }

    fn seatings(&self) -> Result<Option<Seatings>> {
        match (parsed::<Numbers>("players", &self.players)?, &self.seats) {
            (None, Some(seats)) if seats.trim().parse::<u64>().is_ok() => {
                bail!(Input, "a number alone is no seating such as AAB; give it as `players`")
            }
            (None, seats) => parsed("seats", seats),
            (Some(players), None) => {
                let all = players.iter().unique().map(|seats| Seating::players(seats as usize));
                Ok(Some(all.collect::<Result<Vec<_>>>()?.into()))
            }
            (Some(_), Some(_)) => bail!(Input, "`players` and `seats` do not go together"),
        }
    }
}

impl MachineWords {
    pub fn read(&self) -> Result<Options> {
        let threads = self.threads.as_deref().map(Numbers::parse_one).transpose()?;
        Ok(Options {
            engine: named_or_default("engines", &self.engine)?,
            device: named_or_default("devices", &self.device)?,
            adapter: self.adapter.clone(),
            threads: threads.map(|threads| threads.try_into().unwrap_or(usize::MAX)),
            memory: parsed("memory", &self.memory)?,
            gpu_memory: parsed("gpu_memory", &self.gpu_memory)?,
            scratch: self.scratch.clone(),
            disk: parsed("disk", &self.disk)?,
        })
    }
}
