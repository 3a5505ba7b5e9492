//! Every position of a game, as columns.

use crate::worker::Caller;
use numpy::IntoPyArray;
use pyo3::{prelude::*, types::PyDict};
use zeckgame::{Bytes, Error, Labels, PositionTable, Problem, Result};

/// Text for each row.
#[derive(Default)]
struct Texts {
    all: String,
    ends: Vec<usize>,
}

impl Texts {
    fn push(&mut self, text: &str) {
        self.all += text;
        self.ends.push(self.all.len());
    }

    /// As NumPy keeps strings: code points, padded to one width, which comes second.
    fn padded(&self) -> (Vec<u32>, usize) {
        let rows = || {
            [0].iter().chain(&self.ends).zip(&self.ends).map(|(&start, &end)| &self.all[start..end])
        };
        let width = rows().map(str::len).fold(1, usize::max);
        let mut points = vec![0; width * self.ends.len()];
        for (place, row) in points.chunks_mut(width).zip(rows()) {
            for (point, c) in place.iter_mut().zip(row.chars()) {
                *point = c.into();
            }
        }
        (points, width)
    }
}

pub struct Columns {
    numbers: Vec<(String, Vec<i64>)>,
    texts: [(&'static str, (Vec<u32>, usize)); 2],
}

/// Refuses more rows than the memory holds.
pub fn check_room(rows: u128, terms: usize, memory: Bytes) -> Result<()> {
    let bytes = rows.saturating_mul(48 + 28 * terms as u128).try_into().unwrap_or(u64::MAX);
    if Bytes(bytes) > memory {
        return Err(Error::TooLarge(format!(
            "{rows} positions need about {} as columns, but the budget is {memory}; raise `memory`, or have the program stream them",
            Bytes(bytes)
        )));
    }
    Ok(())
}

impl Columns {
    pub fn new(
        labels: &Labels,
        table: &PositionTable,
        with_moves: bool,
        memory: Bytes,
        caller: &Caller,
    ) -> Result<Self> {
        let count_names = table.count_names();
        let terms = count_names.len();
        let mut counts = vec![Vec::new(); terms];
        let [mut winners, mut grundy, mut turns_left] = <[Vec<i64>; 3]>::default();
        let [mut positions, mut winning] = <[Texts; 2]>::default();
        for position in labels.positions() {
            caller.check().and_then(|()| check_room(winners.len() as u128, terms, memory))?;
            if !table.keeps(labels, &position)? {
                continue;
            }

            positions.push(&position.to_string());
            winners.push(labels.winner(&position)?.number() as i64);
            for (column, count) in counts.iter_mut().zip(table.counts(&position)) {
                column.push(count);
            }

            if let Some(value) = labels.value(&position)? {
                grundy.push(value.grundy.into());
                turns_left.push(value.turns_left.into());
            }
            if with_moves {
                winning.push(&names(&labels.winning_moves(&position)?).join(" "));
            }
        }

        let named = [("winner", winners), ("grundy", grundy), ("turns_left", turns_left)]
            .map(|(name, all)| (name.into(), all));
        let counts = count_names.into_iter().zip(counts);
        Ok(Self {
            numbers: named.into_iter().chain(counts).collect(),
            texts: [("position", positions.padded()), ("winning_moves", winning.padded())],
        })
    }

    pub fn into_dict(self, py: Python<'_>) -> PyResult<Bound<'_, PyDict>> {
        let dict = PyDict::new(py);
        for (name, all) in self.numbers {
            dict.set_item(name, all.into_pyarray(py))?;
        }
        for (name, (points, width)) in self.texts {
            dict.set_item(
                name,
                points.into_pyarray(py).call_method1("view", (format!("U{width}"),))?,
            )?;
        }
        Ok(dict)
    }
}

pub fn names(moves: &[zeckgame::Move]) -> Vec<String> {
    moves.iter().map(ToString::to_string).collect()
}

/// Those that get a column.
pub fn terms(problem: &Problem) -> Vec<u64> {
    problem.game().terms().take_while(|&term| term <= problem.n()).collect()
}
