//! Reads the value of one setting.

use crate::error::{Error, Result};
use serde::de::{self, DeserializeOwned, value::StrDeserializer};
use std::{fmt::Display, str::FromStr};

/// A fault names the setting.
pub(super) fn parsed<T: FromStr<Err = Error>>(
    setting: &str,
    text: &Option<String>,
) -> Result<Option<T>> {
    let value = text.as_deref().map(str::parse).transpose();
    value.map_err(|fault| Error::Input(format!("`{setting}`: {fault}")))
}

/// One of some things, such as "variants", by its name in any letter case.
pub fn named<T: DeserializeOwned>(things: &str, text: &str) -> Result<T> {
    let name = text.trim().to_lowercase();
    T::deserialize(StrDeserializer::new(&name))
        .map_err(|names: Names| Error::Input(format!("the {things} are {names}, and not {text:?}")))
}

pub(super) fn named_or_default<T: DeserializeOwned + Default>(
    things: &str,
    text: &Option<String>,
) -> Result<T> {
    text.as_deref().map_or_else(|| Ok(T::default()), |text| named(things, text))
}

/// Those that would have been understood.
#[derive(Debug, thiserror::Error)]
#[error("{}", .0.join(", "))]
struct Names(&'static [&'static str]);

impl de::Error for Names {
    fn custom<T: Display>(_: T) -> Self {
        Self(&[])
    }

    fn unknown_variant(_: &str, names: &'static [&'static str]) -> Self {
        Self(names)
    }
}
