//! What a run has to work with, unless it is the dense engine's.

use crate::{
    bytes::Bytes,
    error::{Result, bail},
    gpu::Gpu,
    runtime::Monitor,
};

/// A GPU, and the bytes of it that may be used.
#[derive(Clone, Copy)]
pub struct GpuShare<'a> {
    pub gpu: &'a Gpu,
    pub bytes: u64,
}

#[derive(Clone, Copy)]
pub struct Resources<'a> {
    pub memory: u64,
    pub gpu: Option<GpuShare<'a>>,
    pub monitor: &'a Monitor,
}

impl<'a> Resources<'a> {
    pub fn on_host(memory: u64, monitor: &'a Monitor) -> Self {
        Self { memory, gpu: None, monitor }
    }

    /// Ends a run that has come to use more than its memory, for so many positions.
    pub fn check(&self, used: u64, positions: usize) -> Result<()> {
        if used > self.memory {
            bail!(
                TooLarge,
                "the job outgrew the memory budget of {} at {positions} positions; raise `memory`",
                Bytes(self.memory)
            );
        }
        Ok(())
    }
}
