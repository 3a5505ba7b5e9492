//! How a job is to be run. No option changes a result.

use crate::{
    bytes::Bytes,
    engine::method::Engine,
    error::{Result, bail},
};
use serde::Deserialize;
use std::path::PathBuf;

/// What does the work.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Device {
    /// A real GPU for large dense jobs, if there is one, and otherwise the CPU
    #[default]
    Auto,
    /// CPU threads
    Cpu,
    /// The compute shaders, or an error: never the CPU in their place
    Gpu,
}

/// The settings of a [`Solver`](crate::Solver). Start from [`Options::default`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The method.
    pub engine: Engine,
    /// The CPU or a GPU.
    pub device: Device,
    /// A GPU's index or a part of its name. Several GPUs share a job if this is a list, such as
    /// `0,2`, or `all` for every GPU of the best kind. Naming any implies [`Device::Gpu`].
    pub adapter: Option<String>,
    /// By default, one for each core.
    pub threads: Option<usize>,
    /// The budget of host memory. By default, four fifths of what is free.
    pub memory: Option<Bytes>,
    /// The budget of video memory, for each GPU. By default, nine tenths of what the driver grants.
    pub gpu_memory: Option<Bytes>,
    /// A folder for the labels that do not fit in memory. Only the dense engine spills.
    pub scratch: Option<PathBuf>,
    /// The room in that folder. By default, what its disk has free, which for a run is also the most.
    pub disk: Option<Bytes>,
}

impl Options {
    pub(crate) fn insists_on_gpu(&self) -> bool {
        self.device == Device::Gpu || self.adapter.is_some()
    }

    pub(crate) fn names_engine(&self) -> bool {
        self.engine != Engine::default()
    }

    pub(super) fn check(&self) -> Result<()> {
        if self.device == Device::Cpu && (self.adapter.is_some() || self.gpu_memory.is_some()) {
            bail!(Input, "`adapter` and `gpu_memory` do not go with `device = cpu`");
        }
        if !self.engine.has_shaders() && self.insists_on_gpu() {
            bail!(Input, "the reference solver runs only on the CPU");
        }
        Ok(())
    }
}
