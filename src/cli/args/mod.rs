//! The flags that several commands share.

mod figure;
mod game;
mod keeping;
mod machine;
mod output;
mod teams;

pub use figure::{DrawingArgs, FigureArgs, Plot, unwritable};
pub use game::{GameArgs, RulesFile, Subject, describe_start, note_other_reading};
pub use keeping::Keeping;
pub use machine::Machine;
pub use output::Output;
pub use teams::Teams;

use crate::{Error, Result};
use std::time::Duration;

pub fn seconds(text: &str) -> Result<Duration> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.ok_or_else(|| Error::Input("expected a number of seconds, 0 or more".into()))
}
