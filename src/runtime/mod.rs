//! What a run has around it: the machine, the other ranks, and whoever watches its progress.

mod cgroups;
pub mod host;
mod limits;
#[cfg(test)]
mod mishap;
mod monitor;
#[cfg(feature = "mpi")]
mod mpi;
pub mod pace;
pub mod peers;
mod progress;
mod ranks;
mod wait;

pub use monitor::{Event, Monitor, SILENT};
pub use progress::{Place, Progress, Share, Work};
pub use ranks::Ranks;
pub use wait::block_on;
