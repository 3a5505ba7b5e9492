//! How much memory a device has, and how fast it is. wgpu can be asked for neither.

use super::{Gpu, adapter, recovery};
use crate::{error::Result, runtime::block_on};
use std::sync::atomic::Ordering::Relaxed;
use web_time::Instant;
use wgpu::{Backend, BufferUsages as Usage};

const PIECE: u64 = 256 << 20;

impl Gpu {
    /// How much of `wanted` the driver will grant.
    pub fn probe(&self, wanted: u64) -> Result<u64> {
        #[cfg(test)]
        if let Some(super::Sabotage::Grant(bytes)) = self.sabotage {
            return Ok(wanted.min(bytes));
        }

        // A browser tells of a refusal only when the buffer is used.
        if self.adapter.is_a_browsers() {
            return Ok(wanted);
        }
        // Metal pages in place of failing, so trying tells nothing. A card's largest buffer is
        // within its own memory.
        if self.adapter.info.backend == Backend::Metal && !self.adapter.shares_memory() {
            return Ok(wanted.min(self.adapter.inner.limits().max_buffer_size));
        }
        if wanted <= self.granted.load(Relaxed) {
            return Ok(wanted);
        }

        let granted = self.strict_twin()?.fill(wanted)?;
        self.granted.store(granted, Relaxed);
        Ok(wanted.min(granted))
    }

    /// The same card, on which an allocation past the driver's budget fails where it would otherwise
    /// page. wgpu holds its own staging buffers to that threshold too, and loses the device if one
    /// is refused, so no job may run under it.
    fn strict_twin(&self) -> Result<Self> {
        let mut descriptor = adapter::descriptor();
        descriptor.memory_budget_thresholds.for_resource_creation = Some(100);
        let all = adapter::enumerate(descriptor);
        Self::open_within(recovery::find(&all, &self.adapter.identity())?, self.limits)
    }

    /// Allocates until it has `wanted` bytes or is refused, and returns how many it got.
    fn fill(self, wanted: u64) -> Result<u64> {
        let piece = self.limits.binding.min(PIECE);
        let mut held = Vec::new();
        while (held.len() as u64) < wanted.div_ceil(piece) {
            let Some(buffer) = self.allocate(piece, Usage::STORAGE)? else { break };
            held.push(buffer);
        }
        Ok(held.len() as u64 * piece)
    }

    /// Bytes a second that copies within the device read and write.
    pub fn bandwidth(&self) -> Result<f64> {
        const COPIES: u32 = 8;
        let bytes = self.limits.binding.min(PIECE);
        let from = self.storage(bytes)?;
        let to = self.storage(bytes)?;

        let timed = || -> Result<f64> {
            let began = Instant::now();
            let commands = self.guarded(|| {
                let mut encoder = self.device().create_command_encoder(&Default::default());
                for _ in 0..COPIES {
                    encoder.copy_buffer_to_buffer(&from, 0, &to, 0, bytes);
                }
                encoder.finish()
            })?;
            block_on(self.finish(self.submit(Some(commands))?))?;
            Ok(began.elapsed().as_secs_f64() / f64::from(COPIES))
        };
        // The first round also clears the buffers.
        Ok(2.0 * bytes as f64 / timed()?.min(timed()?).min(timed()?))
    }
}
