//! The native part of the Python package. `zeckgame/_native.pyi` has its types.

#![forbid(unsafe_code)]

mod call;
mod columns;
mod labels;
mod settings;
mod worker;

#[pyo3::pymodule]
mod _native {
    use crate::worker::raise;
    use pyo3::prelude::*;
    use std::{ffi::OsString, path::PathBuf};
    use zeckgame::FigureFile;

    #[pymodule_export]
    use crate::{call::Call, labels::KeptLabels};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pyfunction]
    fn main(py: Python<'_>, launcher: Vec<OsString>, words: Vec<OsString>) -> u8 {
        py.detach(|| zeckgame::main_as(launcher, words))
    }

    #[pyfunction]
    fn save_picture(py: Python<'_>, svg: String, path: PathBuf, force: bool) -> PyResult<()> {
        py.detach(|| FigureFile::picture(&path, force)?.write(svg)).map_err(raise)
    }
}
