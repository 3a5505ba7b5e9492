//! What a run has around it: the machine, the other ranks, and whoever watches its progress.

pub mod host;
mod monitor;
#[cfg(feature = "mpi")]
mod mpi;
pub mod pace;
pub mod peers;
mod ranks;

pub use monitor::{Event, Monitor, Progress, SILENT};
pub use ranks::Ranks;
