//! The columns of a table, and the values in its rows.

use std::fmt::Display;

#[derive(Clone, Copy)]
pub struct Column {
    pub name: &'static str,
    /// Whether every value is a whole number.
    pub whole: bool,
    pub(super) right: bool,
    /// The room to leave for rows yet to come.
    pub(super) width: usize,
}

impl Column {
    pub const fn whole(name: &'static str) -> Self {
        Self { name, whole: true, right: true, width: 0 }
    }

    pub const fn real(name: &'static str) -> Self {
        Self { whole: false, ..Self::whole(name) }
    }

    pub const fn text(name: &'static str) -> Self {
        Self { right: false, ..Self::real(name) }
    }

    pub const fn wide(self, width: usize) -> Self {
        Self { width, ..self }
    }
}

/// A value, which knows its JSON type.
#[derive(Clone, Debug)]
pub enum Cell {
    Number(String),
    Text(String),
    Missing,
}

impl Cell {
    pub fn text(value: impl Display) -> Self {
        Self::Text(value.to_string())
    }

    pub fn number(value: impl Display) -> Self {
        Self::Number(value.to_string())
    }

    pub fn real(value: f64, decimals: usize) -> Self {
        if value.is_finite() { Self::Number(format!("{value:.decimals$}")) } else { Self::Missing }
    }

    pub fn plain(&self) -> &str {
        match self {
            Self::Number(text) | Self::Text(text) => text,
            Self::Missing => "",
        }
    }

    pub(super) fn json(&self) -> String {
        match self {
            Self::Number(digits) => digits.clone(),
            Self::Text(text) => serde_json::Value::from(text.as_str()).to_string(),
            Self::Missing => "null".into(),
        }
    }
}

impl From<u64> for Cell {
    fn from(value: u64) -> Self {
        Self::number(value)
    }
}

impl<T: Into<Cell>> From<Option<T>> for Cell {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Missing, Into::into)
    }
}

pub type Row = Vec<Cell>;
