//! Takes a device through a plan, with its checkpoints and its table.

mod delivery;
mod driver;
mod effort;
mod errands;
mod reach;
mod rehearsal;
mod run;
mod saving;
mod spilling;
mod steps;
mod tables;
mod trial;

pub use errands::Sink;
pub use rehearsal::rehearse;
pub use run::{DenseRun, Swept};
pub use steps::Sweep;
pub use trial::Specimen;
