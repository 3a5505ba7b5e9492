//! What a run has around it: the machine, the other ranks, and whoever watches its progress.

#[cfg(target_family = "wasm")]
mod browser;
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

#[cfg(target_family = "wasm")]
pub use browser::block_on;
pub use monitor::{Event, Monitor, SILENT};
#[cfg(not(target_family = "wasm"))]
pub use pollster::block_on;
pub use progress::{Progress, Share, Stretch, Work};
pub use ranks::Ranks;
