//! What the machine has.

use crate::{
    error::Result,
    gpu::{self, Adapter},
    runtime::host,
    solver::Solver,
};
use serde::Serialize;
use std::fmt;

/// A GPU, as one backend offers it.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct AdapterInfo {
    /// Its place among [`adapters`].
    #[serde(skip)]
    pub index: usize,
    /// As the driver gives it.
    pub name: String,
    /// `discrete`, `integrated`, `virtual`, `software` or `other`.
    pub kind: &'static str,
    /// `vulkan`, `metal` or `dx12`.
    pub backend: String,
    /// Its name and version.
    pub driver: String,
    /// The most bytes in one buffer.
    pub binding_bytes: u64,
    /// The most buffers that a shader can bind one by one.
    pub storage_buffers: u32,
    /// The most in a binding array, or 0 if there are none.
    pub binding_array_elements: u32,
    /// Whether it may belong to another Slurm job, or a variable such as `CUDA_VISIBLE_DEVICES` rules it out.
    #[serde(skip)]
    pub is_barred: bool,
    /// What to know before using it.
    #[serde(skip)]
    pub warning: Option<String>,
    #[serde(skip)]
    title: String,
    #[serde(skip)]
    info: wgpu::AdapterInfo,
}

impl AdapterInfo {
    pub(super) fn of(adapter: &Adapter) -> Self {
        let limits = adapter.limits();
        Self {
            index: adapter.index,
            name: adapter.info.name.clone(),
            kind: adapter.kind(),
            backend: adapter.info.backend.to_string(),
            driver: adapter.driver(),
            binding_bytes: limits.binding,
            storage_buffers: limits.storage_buffers,
            binding_array_elements: adapter.array_elements(),
            is_barred: adapter.is_barred(),
            warning: adapter.warning(),
            title: adapter.to_string(),
            info: adapter.info.clone(),
        }
    }
}

impl PartialEq for AdapterInfo {
    fn eq(&self, other: &Self) -> bool {
        self.info == other.info
    }
}

impl fmt::Display for AdapterInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.title)
    }
}

/// Every adapter, in the order by which [`Options::adapter`](crate::Options::adapter) counts.
pub fn adapters() -> Vec<AdapterInfo> {
    gpu::adapters().iter().map(AdapterInfo::of).collect()
}

/// What to do about a card that is in the machine but is none of these adapters.
pub fn advice(adapters: &[AdapterInfo]) -> Option<String> {
    gpu::advice(adapters.iter().map(|adapter| &adapter.info))
}

/// Opens the solver's GPU, which may be a software adapter. It must have only one.
pub fn adapter(solver: &Solver) -> Result<AdapterInfo> {
    solver.router.gpu().map(|gpu| AdapterInfo::of(&gpu.adapter))
}

/// Opens all the GPUs that the solver's options name, or else the best one.
pub fn chosen(solver: &Solver) -> Result<Vec<AdapterInfo>> {
    Ok(solver.router.open_gpus()?.iter().map(|gpu| AdapterInfo::of(&gpu.adapter)).collect())
}

/// The solver's threads, and the vector instructions that they use.
pub fn cpu(solver: &Solver) -> String {
    solver.router.describe_cpu()
}

/// The processor and the system, in a line.
pub fn description() -> String {
    host::description()
}
