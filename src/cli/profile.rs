//! `profile`: all that the authors need to know of a card, as one JSON document.

use super::{
    args::{Machine, seconds},
    numbers::number,
    session::{Session, print},
};
use crate::{
    PROGRAM,
    bytes::Bytes,
    engine::{options::Device, profile::Profile},
    error::{Error, Result},
};
use clap::Args;
use serde::Serialize;
use serde_json::json;
use std::{env::consts, time::Duration};

/// Test and measure a GPU on the largest n that it holds, and report in JSON
#[derive(Args)]
#[command(after_help = "Examples:
  zeckgame profile > my-gpu.json
  zeckgame profile 1000 --adapter 1 --time-limit 60")]
pub struct ProfileGpu {
    /// The n to run [default: the largest that fits]
    #[arg(value_parser = number, allow_negative_numbers = true)]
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

#[derive(Serialize)]
struct Document {
    program: &'static str,
    system: String,
    adapter: serde_json::Value,
    #[serde(flatten)]
    profile: Profile,
    error: Option<String>,
}

impl ProfileGpu {
    pub fn run(self, session: &Session) -> Result<()> {
        let Self { n, time_limit, adapter, threads, memory, gpu_memory } = self;
        let machine = Machine { adapter, threads, memory, gpu_memory, ..Machine::default() };
        let solver = session.solver(&Machine { device: Device::Gpu, ..machine })?;
        let (gpu, mut profile) = (solver.gpu()?, Profile::default());
        let outcome = solver.pool.install(|| solver.profile(n, time_limit, &mut profile));
        // The report of a card that fails is the one most wanted. A refusal tells nothing of it.
        if let Err(Error::Input(_) | Error::TooLarge(_)) = outcome {
            return outcome;
        }
        let document = Document {
            program: PROGRAM,
            system: format!("{} on {}", consts::OS, consts::ARCH),
            adapter: json!({
                "name": gpu.adapter.info.name,
                "kind": gpu.adapter.kind(),
                "backend": gpu.adapter.info.backend.to_string(),
                "driver": gpu.adapter.driver(),
                "binding_bytes": gpu.limits.binding,
                "storage_buffers": gpu.limits.storage_buffers,
                "binding_array_elements": gpu.limits.array_elements,
            }),
            profile,
            error: outcome.as_ref().err().map(Error::to_string),
        };
        let text = serde_json::to_string_pretty(&document).expect("a profile is plain data");
        session.console.clear();
        outcome.and(print(format!("{text}\n").as_bytes()))
    }
}
