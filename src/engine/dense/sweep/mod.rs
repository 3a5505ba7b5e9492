//! Takes a device through a plan, with its checkpoints and its table.

mod run;
pub(super) mod steps;

pub use run::{Run, Swept};
pub use steps::Sink;
