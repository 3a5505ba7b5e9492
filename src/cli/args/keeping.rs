//! The flags of a long run.

use crate::{CrossCheck, request::Keeping};
use clap::Args;
use std::{path::PathBuf, time::Duration};

#[derive(Args)]
#[command(next_help_heading = "Long runs")]
pub struct KeepingArgs {
    /// Save progress here; the same command resumes from it
    #[arg(long, value_name = "DIR")]
    pub checkpoint: Option<PathBuf>,
    /// Save this often [default: often enough to cost under 5 %]
    #[arg(long, value_name = "SECONDS", requires = "checkpoint", value_parser = super::seconds, allow_negative_numbers = true)]
    checkpoint_every: Option<Duration>,
    /// Solve again on the other device or engine, and compare
    #[arg(long, value_name = "OTHER", num_args = 0..=1, require_equals = true, default_missing_value = "auto")]
    cross_check: Option<CrossCheck>,
    /// Append a line of JSON for each result, with how it was obtained; `verify` computes those again
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
}

impl KeepingArgs {
    pub fn keeping(self) -> Keeping {
        let Self { checkpoint, checkpoint_every, cross_check, record } = self;
        Keeping { checkpoint, checkpoint_every, cross_check, record, ..Keeping::default() }
    }
}
