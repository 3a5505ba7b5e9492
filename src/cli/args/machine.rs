//! The flags that say how a job is run.

use crate::{Bytes, Device, Engine, Options};
use clap::Args;
use std::path::PathBuf;

#[derive(Args)]
#[command(next_help_heading = "Machine")]
pub struct Machine {
    /// The method
    #[arg(long, value_enum, default_value_t)]
    pub engine: Engine,
    /// What does the work
    #[arg(long, value_enum, default_value_t)]
    pub device: Device,
    /// A GPU, by its index in `devices` or a part of its name; a list such as 0,2, or all, shares the job
    #[arg(long, value_name = "INDEX|NAME")]
    pub adapter: Option<String>,
    /// CPU threads [default: all cores]
    #[arg(long)]
    pub threads: Option<usize>,
    /// The budget of host memory, such as 512MiB or 8G [default: 4/5 of what is free]
    #[arg(long, value_name = "SIZE")]
    pub memory: Option<Bytes>,
    /// The budget of video memory, for each GPU [default: 9/10 of what the driver grants]
    #[arg(long, value_name = "SIZE")]
    pub gpu_memory: Option<Bytes>,
    /// Spill what does not fit in memory to this folder
    #[arg(long, value_name = "DIR")]
    pub scratch: Option<PathBuf>,
}

impl Machine {
    pub fn options(&self) -> Options {
        let Self { engine, device, threads, memory, gpu_memory, .. } = *self;
        Options {
            engine,
            device,
            adapter: self.adapter.clone(),
            threads,
            memory,
            gpu_memory,
            scratch: self.scratch.clone(),
            disk: None,
        }
    }
}
