//! The OEIS's b-file format: one line for each term, its index and then its value.

use super::row::{Cell, Column};
use crate::error::{Error, Result, bail};
use itertools::Itertools;
use std::str::FromStr;

/// Keeps the rows in which a column has, or lacks, a value.
#[derive(Clone, Debug)]
pub struct Filter {
    column: String,
    equal: bool,
    value: String,
}

impl FromStr for Filter {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.split_once('=').map(|(column, value)| (column.trim(), value.trim())) {
            Some((column, value)) if !value.is_empty() && !value.starts_with('=') => Ok(Self {
                column: column.trim_end_matches('!').trim().into(),
                equal: !column.ends_with('!'),
                value: value.into(),
            }),
            _ => bail!(Input, "expected COLUMN=VALUE or COLUMN!=VALUE, such as winner=2"),
        }
    }
}

pub struct BFile {
    value: (usize, &'static str),
    filter: Option<(usize, Filter)>,
    /// The column that holds the index. With none, the lines are numbered from 1.
    index: Option<usize>,
    lines: u64,
    /// Values to list ahead of the rows.
    leading: Vec<u64>,
}

impl BFile {
    /// `index` names the column that tells the rows apart, if one does.
    pub fn new(
        columns: &[Column],
        index: Option<&str>,
        value: Option<&str>,
        filter: Option<Filter>,
        leading: &[u64],
    ) -> Result<Self> {
        let find = |name: &str| {
            let known = || columns.iter().map(|column| column.name).join(", ");
            let found = columns.iter().position(|column| column.name == name);
            found.ok_or_else(|| {
                Error::Input(format!("there is no column {name:?}; the columns are {}", known()))
            })
        };
        let Some(value) = value.or(index.filter(|_| filter.is_some())) else {
            bail!(Input, "`format = bfile` needs `column`, to say which value to list");
        };
        let value = find(value)?;
        if !columns[value].whole {
            bail!(
                Input,
                "a b-file lists whole numbers, and the column {} has others",
                columns[value].name
            );
        }
        Ok(Self {
            value: (value, columns[value].name),
            index: index.filter(|_| filter.is_none()).map(find).transpose()?,
            filter: filter
                .map(|filter| find(&filter.column).map(|column| (column, filter)))
                .transpose()?,
            lines: 0,
            leading: leading.to_vec(),
        })
    }

    pub(super) fn head(&mut self) -> String {
        self.lines = self.leading.len() as u64;
        (1..).zip(&self.leading).map(|(index, value)| format!("{index} {value}\n")).join("")
    }

    pub(super) fn line(&mut self, row: &[Cell]) -> Result<String> {
        if self
            .filter
            .as_ref()
            .is_some_and(|(column, filter)| (row[*column].plain() == filter.value) != filter.equal)
        {
            return Ok(String::new());
        }
        let (value, name) = (row[self.value.0].plain(), self.value.1);
        if value.is_empty() {
            bail!(Input, "a row has no {name}, so it cannot go in a b-file");
        }
        self.lines += 1;
        Ok(format!(
            "{} {value}\n",
            self.index.map_or(self.lines.to_string(), |index| row[index].plain().into())
        ))
    }
}
