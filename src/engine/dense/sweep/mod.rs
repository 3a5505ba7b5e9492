//! Takes a device through a plan, with its checkpoints and its table.

mod errands;
mod rehearsal;
mod run;
mod saving;
pub(super) mod steps;

pub use errands::Sink;
pub use rehearsal::rehearse;
pub use run::{Run, Swept};
