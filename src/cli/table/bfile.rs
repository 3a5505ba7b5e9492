//! The OEIS's b-file format: one line for each term, its index and then its value.

use crate::{
    Result,
    error::bail,
    rows::{Cell, Column},
};
use itertools::Itertools;

pub struct BFile {
    /// The column that holds the value, and its name.
    value: usize,
    name: String,
    /// The column that holds the index. With none, the lines are numbered in turn.
    index: Option<usize>,
    /// The index that the next line should have, once that is known.
    next: Option<i128>,
    /// Values to list ahead of the rows.
    leading: Vec<u64>,
    /// The first index that does not follow the one before it.
    gap: Option<[i128; 2]>,
}

impl BFile {
    /// `index` names the column that has the indices. Otherwise they run from `first`.
    pub fn new(
        columns: &[Column],
        index: Option<&str>,
        first: i64,
        value: &str,
        leading: &[u64],
    ) -> Result<Self> {
        let value = Column::find(columns, value)?;
        if !columns[value].kind.is_whole() {
            bail!(
                Input,
                "a b-file lists whole numbers, and the column {} has others",
                columns[value].name
            );
        }
        Ok(Self {
            value,
            name: columns[value].name.to_string(),
            index: index.map(|name| Column::find(columns, name)).transpose()?,
            next: index.is_none().then_some(first.into()),
            leading: leading.to_vec(),
            gap: None,
        })
    }

    pub(super) fn head(&mut self) -> String {
        std::mem::take(&mut self.leading)
            .iter()
            .map(|value| self.numbered(None, &value.to_string()))
            .join("")
    }

    fn numbered(&mut self, own: Option<i128>, value: &str) -> String {
        let index = own.or(self.next).unwrap_or(1);
        self.gap =
            self.gap.or(self.next.filter(|&next| next != index).map(|next| [next - 1, index]));
        self.next = Some(index + 1);
        format!("{index} {value}\n")
    }

    pub(super) fn line(&mut self, row: &[Cell]) -> Result<String> {
        let value = row[self.value].plain();
        if value.is_empty() {
            bail!(Input, "a row has no {}, so it cannot go in a b-file", self.name);
        }
        Ok(self.numbered(self.index.and_then(|index| row[index].plain().parse().ok()), value))
    }

    pub(super) fn warning(&self) -> Option<String> {
        self.gap.map(|[before, index]| {
            format!("index {index} follows {before}, and the OEIS takes only consecutive ones; `offset` numbers the lines anew")
        })
    }
}
