//! `profile`: all that the authors need to know of a card, as one JSON document.

use super::{
    args::seconds,
    session::{Session, print},
};
use crate::{Bytes, Numbers, Options, Result, hardware};
use clap::Args;
use std::time::Duration;

/// Test and measure a GPU on the largest n that it holds, and report in JSON
#[derive(Args)]
#[command(after_help = "Examples:
  zeckgame profile > my-gpu.json
  zeckgame profile 1000 --adapter 1 --time-limit 60")]
pub struct ProfileGpu {
    /// The n to run [default: the largest that fits]
    #[arg(value_parser = Numbers::parse_one, allow_negative_numbers = true)]
    n: Option<u64>,
    /// About the longest that all of it should take; a device that is slower does part of the job
    #[arg(long, value_name = "SECONDS", default_value = "240", value_parser = seconds)]
    time_limit: Duration,
    /// One GPU, by its index in `devices` or a part of its name [default: the best]
    #[arg(long, value_name = "INDEX|NAME")]
    adapter: Option<String>,
    /// CPU threads [default: all cores]
    #[arg(long)]
    threads: Option<usize>,
    /// The budget of host memory, such as 512MiB or 8G [default: 4/5 of what is free]
    #[arg(long, value_name = "SIZE")]
    memory: Option<Bytes>,
    /// The budget of video memory [default: 9/10 of what the driver grants]
    #[arg(long, value_name = "SIZE")]
    gpu_memory: Option<Bytes>,
}

impl ProfileGpu {
    pub fn run(self, session: &Session) -> Result<()> {
        let Self { n, time_limit, adapter, threads, memory, gpu_memory } = self;
        let solver = session.solver(Options {
            adapter,
            threads,
            memory,
            gpu_memory,
            ..Options::default()
        })?;

        let profile = hardware::profile(&solver, n, time_limit)?;
        let text = serde_json::to_string_pretty(&profile).expect("a profile is plain data");
        session.console.clear();
        let printed = print(format!("{text}\n").as_bytes());
        profile.outcome().and(printed)
    }
}
