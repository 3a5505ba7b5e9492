//! The flags that several commands share.

mod figure;
mod game;
mod keeping;
mod machine;
mod output;

pub use figure::{DrawingArgs, FigureArgs, Plot, unwritable};
pub use game::{GameArgs, StartArgs, TeamArgs};
pub use keeping::KeepingArgs;
pub use machine::Machine;
pub use output::Output;

use crate::{Error, Result};
use clap::ValueEnum;
use std::time::Duration;

pub fn seconds(text: &str) -> Result<Duration> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.ok_or_else(|| Error::Input("expected a number of seconds, 0 or more".into()))
}

/// A named value, as the library reads it.
pub fn word(value: impl ValueEnum) -> String {
    value.to_possible_value().expect("no value is hidden").get_name().into()
}
