//! What can go wrong, sorted by what the caller can do about it.

use std::{io, path::PathBuf};

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a request was refused or a run failed.
///
/// A message that points to a setting names it in backticks, as `memory` or `device = cpu`.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The input is malformed, or its parts do not go together.
    #[error("{0}")]
    Input(String),
    /// The job passes a memory budget or a stated limit.
    #[error("{0}")]
    TooLarge(String),
    /// No GPU adapter fits the request.
    #[error("{0}")]
    NoAdapter(String),
    /// The GPU was lost, ran out of memory or left work undone. Another try may succeed.
    #[error("the GPU failed: {0}")]
    Gpu(String),
    /// Labels, or the plan for them, changed while they were held, in the place that this names. Another try may succeed.
    #[error("data changed in {0} after it was computed, as when a bit flips")]
    Corrupted(String),
    /// A result or a file did not pass a check.
    #[error("{0}")]
    Check(String),
    /// A file could not be read or written.
    #[error("{}: {source}", path.display())]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        source: io::Error,
    },
    /// The run was asked to stop, and did.
    #[error("interrupted")]
    Interrupted,
}

/// Attaches a path to an I/O error.
pub(crate) trait At<T> {
    fn at(self, path: impl Into<PathBuf>) -> Result<T>;
}

impl<T> At<T> for io::Result<T> {
    fn at(self, path: impl Into<PathBuf>) -> Result<T> {
        self.map_err(|source| Error::Io { path: path.into(), source })
    }
}

/// Returns early with an [`Error`] of the given kind and a formatted message.
macro_rules! bail {
    ($kind:ident, $($message:tt)*) => {
        return Err($crate::Error::$kind(format!($($message)*)))
    };
}
pub(crate) use bail;
