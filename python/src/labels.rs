//! Solved labels, which answer queries.

use crate::worker;
use numpy::{IntoPyArray, PyArray1, PyReadonlyArray2};
use pyo3::{
    exceptions::{PyOSError, PyValueError},
    prelude::*,
};
use std::path::PathBuf;
use zeckgame::{Error, Labels, Move, Position, Problem, Result};

/// The rows between two looks for Ctrl-C.
const ROWS_AT_ONCE: usize = 4096;

#[pyclass(frozen, module = "zeckgame._native")]
pub struct KeptLabels(pub Labels);

/// Those that get a column.
pub fn terms(problem: &Problem) -> Vec<u64> {
    problem.game().terms().take_while(|&term| term <= problem.n()).collect()
}

/// The only check that labels can fail is that of a damaged file.
fn raise(fault: Error) -> PyErr {
    match fault {
        Error::Check(why) => PyOSError::new_err(why),
        other => worker::raise(other),
    }
}

#[derive(FromPyObject)]
enum Typed {
    Text(String),
    Counts(Vec<u64>),
}

#[pymethods]
impl KeptLabels {
    #[staticmethod]
    fn open(py: Python<'_>, path: PathBuf) -> PyResult<Self> {
        py.detach(|| Labels::open(path)).map(Self).map_err(raise)
    }

    #[getter]
    fn n(&self) -> u64 {
        self.0.problem().n()
    }

    #[getter]
    fn terms(&self) -> Vec<u64> {
        terms(self.0.problem())
    }

    /// Takes an array in C's order, with at least one column.
    fn losing<'py>(
        &self,
        py: Python<'py>,
        counts: PyReadonlyArray2<'py, u64>,
    ) -> PyResult<Bound<'py, PyArray1<bool>>> {
        let game = self.0.problem().game();
        let width = counts.as_array().ncols().max(1);
        let mut losing = Vec::new();
        for some in counts.as_slice()?.chunks(width * ROWS_AT_ONCE) {
            let answer = |row| {
                losing.push(self.0.is_losing(&Position::from_counts(game.clone(), row)?)?);
                Ok(())
            };
            py.detach(|| some.chunks(width).try_for_each(answer)).map_err(|fault| match fault {
                Error::Input(why) => PyValueError::new_err(format!("row {}: {why}", losing.len())),
                other => raise(other),
            })?;
            py.check_signals()?;
        }
        Ok(losing.into_pyarray(py))
    }

    /// Each move's name, equation and result, and whether it wins.
    fn moves(&self, position: Typed) -> PyResult<Vec<(String, String, String, bool)>> {
        let problem = self.0.problem();
        let position = match position {
            Typed::Text(text) => Position::parse(problem.game(), &text),
            Typed::Counts(list) if problem.game().is_ordered() => {
                Position::parse(problem.game(), &format!("{list:?}"))
            }
            Typed::Counts(counts) => Position::from_counts(problem.game(), &counts),
        };
        let position = position
            .and_then(|position| self.0.is_losing(&position).map(|_| position))
            .map_err(raise)?;
        let describe = |one: Move| {
            let result = position.play(&one)?;
            Ok((one.to_string(), one.equation(), result.to_string(), self.0.is_losing(&result)?))
        };
        position.moves(problem.variant()).map(describe).collect::<Result<_>>().map_err(raise)
    }
}
