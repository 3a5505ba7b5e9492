//! The native part of the Python package. `zeckgame/_native.pyi` has its types.

#![forbid(unsafe_code)]

mod columns;
mod job;
mod table;
mod worker;

#[pyo3::pymodule]
mod _native {
    use crate::worker::raise;
    use pyo3::prelude::*;
    use std::ffi::OsString;
    use zeckgame::convert;

    #[pymodule_export]
    use crate::{job::Job, table::Table};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pyfunction]
    fn main(py: Python<'_>, launcher: Vec<OsString>, words: Vec<OsString>) -> u8 {
        py.detach(|| zeckgame::main_as(launcher, words))
    }

    #[pyfunction]
    fn pdf(py: Python<'_>, svg: &str) -> PyResult<Vec<u8>> {
        py.detach(|| convert::pdf(svg)).map_err(raise)
    }

    #[pyfunction]
    fn png(py: Python<'_>, svg: &str) -> PyResult<Vec<u8>> {
        py.detach(|| convert::png(svg)).map_err(raise)
    }
}
