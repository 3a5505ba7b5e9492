//! Takes a device through a plan, with its checkpoints and its table.

mod rehearsal;
mod run;
pub(super) mod steps;

pub use rehearsal::rehearse;
pub use run::{Run, Swept};
pub use steps::Sink;
