//! The keywords of the package's functions, read as the command line would read them.

use clap::ValueEnum;
use pyo3::prelude::*;
use std::path::PathBuf;
use zeckgame::{Error, Figure, Game, Numbers, Options, Position, Problems, Result, read_rules};

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Settings {
    n: Option<String>,
    /// Whether `n` may be a list, as the command line would write it.
    is_list: bool,
    start: Option<String>,
    game: Option<String>,
    rules: Option<PathBuf>,
    /// What a rules file would hold.
    rules_text: Option<String>,
    variant: String,
    misere: bool,
    engine: String,
    device: String,
    adapter: Option<String>,
    threads: Option<String>,
    memory: Option<String>,
    gpu_memory: Option<String>,
    scratch: Option<PathBuf>,
    disk: Option<String>,
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Looks {
    title: Option<String>,
    size: Option<String>,
    notation: String,
    move_names: bool,
}

pub fn named<T: ValueEnum>(keyword: &str, text: &str) -> Result<T> {
    T::from_str(text.trim(), true).map_err(|_| {
        let all = T::value_variants().iter().filter_map(T::to_possible_value);
        let all: Vec<_> = all.map(|value| value.get_name().to_owned()).collect();
        Error::Input(format!("`{keyword}` must be one of {}, not {text:?}", all.join(", ")))
    })
}

fn as_bad_input(fault: Error) -> Error {
    match fault {
        Error::TooLarge(_) | Error::Io { .. } => Error::Input(fault.to_string()),
        other => other,
    }
}

impl Settings {
    fn game(&self) -> Result<Game> {
        let game = match (&self.game, &self.rules, &self.rules_text) {
            (None, None, None) => Game::FIBONACCI,
            (Some(name), None, None) => name.parse()?,
            (None, Some(path), _) => read_rules(path).map_err(as_bad_input)?,
            (None, None, Some(text)) => Game::from_rules(text).map_err(as_bad_input)?,
            (Some(_), ..) => {
                return Err(Error::Input("`game` and `rules` do not go together".into()));
            }
        };
        Ok(game.misere(self.misere))
    }

    pub fn problems(&self) -> Result<Problems> {
        let game = self.game()?;
        let variant = named("variant", &self.variant)?;
        if let Some(n) = self.n.as_ref().filter(|_| !self.is_list) {
            Numbers::parse_one(n)?;
        }
        match (&self.n, &self.start) {
            (Some(n), None) => Problems::new(game, variant, n.parse()?),
            (Some(n), Some(start)) => Problems::family(game, variant, n.parse()?, start),
            (None, Some(start)) => {
                Ok(Problems::starting_at(&Position::parse(game, start)?, variant))
            }
            (None, None) => Err(Error::Input("give either n or `start`".into())),
        }
    }

    pub fn options(&self) -> Result<Options> {
        let mut options = Options::default();
        options.engine = named("engine", &self.engine)?;
        options.device = named("device", &self.device)?;
        options.adapter = self.adapter.clone();
        let threads = self.threads.as_deref().map(Numbers::parse_one).transpose()?;
        options.threads = threads.map(|threads| threads as usize);
        options.memory = self.memory.as_deref().map(str::parse).transpose()?;
        options.gpu_memory = self.gpu_memory.as_deref().map(str::parse).transpose()?;
        options.scratch = self.scratch.clone();
        options.disk = self.disk.as_deref().map(str::parse).transpose()?;
        Ok(options)
    }
}

impl Looks {
    pub fn figure(self) -> Result<Figure> {
        let mut figure = Figure::default();
        figure.size = self.size.as_deref().map(str::parse).transpose()?;
        figure.notation = named("notation", &self.notation)?;
        figure.title = self.title;
        figure.move_names = self.move_names;
        Ok(figure)
    }
}
