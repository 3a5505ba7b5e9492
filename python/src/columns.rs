//! Gathers rows into NumPy's columns.

use crate::worker::Caller;
use numpy::IntoPyArray;
use pyo3::{
    IntoPyObjectExt,
    prelude::*,
    types::{PyDict, PyInt},
};
use zeckgame::{
    BigUint, Bytes, Error, Result,
    request::{Answer, Show},
    rows::{
        Cell, Column, Head, Kind, Row,
        filter::{Filter, RowTest},
    },
};

/// About what a cell takes, with a position's text spread over the columns of its counts.
const BYTES_PER_CELL: u128 = 28;

/// The values of one column. An `odd` one is kept apart, and makes the column one of Python's objects.
struct Values {
    column: Column,
    plain: Plain,
    odd: Vec<(usize, Cell)>,
}

enum Plain {
    Whole(Vec<i64>),
    /// Their digits, which may be too small for a float.
    Real(Vec<Cell>),
    Text {
        all: String,
        ends: Vec<usize>,
    },
}

impl Values {
    fn new(column: Column) -> Self {
        let plain = match column.kind {
            Kind::Real | Kind::Probability => Plain::Real(Vec::new()),
            ref kind if kind.is_whole() => Plain::Whole(Vec::new()),
            _ => Plain::Text { all: String::new(), ends: Vec::new() },
        };
        Self { column, plain, odd: Vec::new() }
    }

    fn push(&mut self, nth: usize, cell: &Cell) {
        let is_plain = match &mut self.plain {
            Plain::Whole(numbers) => {
                // A count that comes as text may be of any size.
                let number =
                    if let Cell::Number(digits) = cell { digits.parse().ok() } else { None };
                numbers.push(number.unwrap_or(0));
                number.is_some()
            }
            Plain::Real(cells) => return cells.push(cell.clone()),
            Plain::Text { all, ends } => {
                all.push_str(cell.plain());
                ends.push(all.len());
                !matches!(cell, Cell::Missing)
            }
        };
        if !is_plain {
            self.odd.push((nth, cell.clone()));
        }
    }

    fn into_array(self, py: Python<'_>) -> PyResult<Bound<'_, PyAny>> {
        let array = match self.plain {
            Plain::Whole(numbers) => numbers.into_pyarray(py).into_any(),
            Plain::Real(cells) => reals(py, &cells)?,
            Plain::Text { all, ends } => texts(py, &all, &ends)?,
        };
        if self.odd.is_empty() {
            return Ok(array);
        }

        let objects = array.call_method1("astype", ("object",))?;
        let int = py.get_type::<PyInt>();
        for (nth, cell) in self.odd {
            // Python refuses to read more than some thousand digits.
            let number = cell.plain().parse::<BigUint>().ok();
            let number =
                number.map(|it| int.call_method1("from_bytes", (it.to_bytes_le(), "little")));
            objects.set_item(nth, number.transpose()?)?;
        }
        Ok(objects)
    }
}

/// Floats, unless one of them would be rounded to nothing.
fn reals<'py>(py: Python<'py>, cells: &[Cell]) -> PyResult<Bound<'py, PyAny>> {
    let floats: Vec<f64> =
        cells.iter().map(|cell| cell.plain().parse().unwrap_or(f64::NAN)).collect();
    let is_lost = |(float, cell): (&f64, &Cell)| {
        float.abs() < f64::MIN_POSITIVE && cell.plain().contains("e-")
    };
    if !floats.iter().zip(cells).any(is_lost) {
        return Ok(floats.into_pyarray(py).into_any());
    }

    let decimal = py.import("decimal")?.getattr("Decimal")?;
    let exact = cells.iter().map(|cell| decimal.call1((cell.plain(),))?.into_py_any(py));
    Ok(exact.collect::<PyResult<Vec<_>>>()?.into_pyarray(py).into_any())
}

/// As NumPy keeps strings: code points, padded to one width.
fn texts<'py>(py: Python<'py>, all: &str, ends: &[usize]) -> PyResult<Bound<'py, PyAny>> {
    let rows = || [0].iter().chain(ends).zip(ends).map(|(&start, &end)| &all[start..end]);
    let width = rows().map(str::len).fold(1, usize::max);
    let mut points = vec![0u32; width * ends.len()];
    for (place, row) in points.chunks_mut(width).zip(rows()) {
        for (point, c) in place.iter_mut().zip(row.chars()) {
            *point = c.into();
        }
    }
    points.into_pyarray(py).call_method1("view", (format!("U{width}"),))
}

/// The package's end of a request.
pub struct Gathering {
    caller: Caller,
    memory: Bytes,
    conditions: Vec<Filter>,
    tests: Vec<RowTest>,
    values: Vec<Values>,
    rows: usize,
    pub map: Option<zeckgame::Map>,
}

impl Gathering {
    /// It keeps the rows that meet all conditions.
    pub fn new(caller: &Caller, memory: Bytes, conditions: &[String]) -> Result<Self> {
        Ok(Self {
            caller: caller.clone(),
            memory,
            conditions: conditions.iter().map(|one| one.parse()).collect::<Result<_>>()?,
            tests: Vec::new(),
            values: Vec::new(),
            rows: 0,
            map: None,
        })
    }

    fn check_room(&self, rows: u128) -> Result<()> {
        let bytes = rows.saturating_mul(BYTES_PER_CELL * self.values.len() as u128);
        let bytes = Bytes(bytes.try_into().unwrap_or(u64::MAX));
        if bytes > self.memory {
            return Err(Error::TooLarge(format!(
                "{rows} rows need about {bytes} as columns, but the budget is {}; raise `memory`, or have the program stream them",
                self.memory
            )));
        }
        Ok(())
    }

    pub fn into_dict(self, py: Python<'_>) -> PyResult<Bound<'_, PyDict>> {
        let dict = PyDict::new(py);
        for values in self.values {
            dict.set_item(values.column.name.to_string(), values.into_array(py)?)?;
        }
        Ok(dict)
    }
}

impl Show for Gathering {
    fn head(&mut self, Head { columns, rows, .. }: Head) -> Result<()> {
        let tests = self.conditions.iter().map(|condition| condition.bind(&columns, None));
        self.tests = tests.collect::<Result<_>>()?;
        self.values = columns.into_iter().map(Values::new).collect();
        self.check_room(rows.filter(|_| self.tests.is_empty()).unwrap_or(0))
    }

    fn rows(&mut self, rows: &[Row]) -> Result<()> {
        self.caller.check()?;
        for row in rows.iter().filter(|row| self.tests.iter().all(|passes| passes(row))) {
            for (values, cell) in self.values.iter_mut().zip(row) {
                values.push(self.rows, cell);
            }
            self.rows += 1;
        }
        self.check_room(self.rows as u128)
    }

    fn answer(&mut self, answer: Answer<'_>) -> Result<()> {
        if let Answer::Map(map) = answer {
            self.map = Some(map);
        }
        Ok(())
    }
}
