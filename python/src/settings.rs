//! The keywords of the package's functions, on their way to the library.

use pyo3::prelude::*;
use serde::de::DeserializeOwned;
use std::path::PathBuf;
use zeckgame::{
    Error, Figure, Options, Result,
    request::{MachineWords, Subject, Words, named},
};

/// Paths need not be text, so they come apart from the JSON.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Settings {
    words: String,
    /// Whether its n may be a list, as the command line would write it.
    is_list: bool,
    rules_file: Option<PathBuf>,
    machine: String,
    scratch: Option<PathBuf>,
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Looks {
    title: Option<String>,
    size: Option<String>,
    notation: String,
    move_names: bool,
}

pub fn from_json<T: DeserializeOwned>(json: &str) -> Result<T> {
    serde_json::from_str(json)
        .map_err(|fault| Error::Input(format!("a keyword has a value that is not text: {fault}")))
}

impl Settings {
    pub fn read(self) -> Result<(Subject, Options)> {
        let words = Words { rules_file: self.rules_file, ..from_json(&self.words)? };
        let machine = MachineWords { scratch: self.scratch, ..from_json(&self.machine)? };
        Ok((if self.is_list { words.read() } else { words.read_single() }?, machine.read()?))
    }
}

impl Looks {
    pub fn figure(self) -> Result<Figure> {
        let mut figure = Figure::default();
        figure.size = self.size.as_deref().map(str::parse).transpose()?;
        figure.notation = named("notations", &self.notation)?;
        figure.title = self.title;
        figure.move_names = self.move_names;
        Ok(figure)
    }
}
