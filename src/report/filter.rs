//! Keeps the rows in which a column compares with a value as asked.

use super::row::{Cell, Column};
use crate::error::{Error, Result, bail};
use std::{cmp::Ordering, str::FromStr};

type Test = fn(Ordering) -> bool;

const SIGNS: [(&str, Test); 7] = [
    ("!=", Ordering::is_ne),
    ("<=", Ordering::is_le),
    (">=", Ordering::is_ge),
    ("==", Ordering::is_eq),
    ("=", Ordering::is_eq),
    ("<", Ordering::is_lt),
    (">", Ordering::is_gt),
];

#[derive(Clone, Debug)]
pub struct Filter {
    column: String,
    passes: Test,
    value: String,
}

impl FromStr for Filter {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (column, rest) = text.split_at(text.find(['!', '<', '>', '=']).unwrap_or(0));
        let rest = rest.replacen("! =", "!=", 1);
        match SIGNS
            .iter()
            .find_map(|&(sign, passes)| Some((rest.strip_prefix(sign)?.trim(), passes)))
        {
            Some((value, passes)) if !value.is_empty() && !value.starts_with(['<', '>', '=']) => {
                Ok(Self { column: column.trim().into(), passes, value: value.into() })
            }
            _ => bail!(
                Input,
                "expected a column, one of = != < <= > >=, and a value, such as winner=2"
            ),
        }
    }
}

impl Filter {
    /// The test on rows with these columns.
    pub fn bind(self, columns: &[Column]) -> Result<impl Fn(&[Cell]) -> bool + Send + use<>> {
        let (index, Self { column, passes, value }) = (Column::find(columns, &self.column)?, self);
        let (whole, real) =
            (value.parse::<i128>().ok(), value.parse::<f64>().ok().filter(|real| real.is_finite()));
        let is_order = passes(Ordering::Less) != passes(Ordering::Greater);
        if is_order && (real.is_none() || !columns[index].right) {
            bail!(
                Input,
                "only numbers can be put in order, so {column} cannot be compared with {value} in that way"
            );
        }
        Ok(move |row: &[Cell]| {
            let own = row[index].plain();
            let exact = || Some(own.parse::<i128>().ok()?.cmp(&whole?));
            let rounded = || own.parse::<f64>().ok()?.partial_cmp(&real?);
            match is_order {
                true => exact().or_else(rounded).is_some_and(passes),
                false => passes(own.cmp(&value)),
            }
        })
    }
}
