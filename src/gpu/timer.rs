//! Times dispatches by the device's own clock.

use super::{Buffer, Gpu};
use crate::error::Result;
use wgpu::BufferUsages as Usage;

/// The clock's ticks at the start and at the end of a dispatch.
pub type Stamps = [u64; 2];

pub struct Timer {
    queries: wgpu::QuerySet,
    resolved: Buffer,
}

impl Timer {
    pub fn new(gpu: &Gpu, dispatches: usize) -> Result<Self> {
        let descriptor = wgpu::QuerySetDescriptor {
            label: None,
            ty: wgpu::QueryType::Timestamp,
            count: 2 * dispatches as u32,
        };
        let bytes = (dispatches * size_of::<Stamps>()) as u64;
        Ok(Self {
            queries: gpu.guarded(|| gpu.device().create_query_set(&descriptor))?,
            resolved: gpu.buffer(bytes, Usage::QUERY_RESOLVE | Usage::COPY_SRC)?,
        })
    }

    /// For a pass that holds only the dispatch in this slot.
    pub fn around(&self, slot: usize) -> wgpu::ComputePassTimestampWrites<'_> {
        wgpu::ComputePassTimestampWrites {
            query_set: &self.queries,
            beginning_of_pass_write_index: Some(2 * slot as u32),
            end_of_pass_write_index: Some(2 * slot as u32 + 1),
        }
    }

    /// Copies the stamps of the first `slots` dispatches to `results`, from the byte `at` on.
    pub fn copy(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        slots: usize,
        results: &Buffer,
        at: u64,
    ) {
        encoder.resolve_query_set(&self.queries, 0..2 * slots as u32, &self.resolved, 0);
        let bytes = (slots * size_of::<Stamps>()) as u64;
        encoder.copy_buffer_to_buffer(&self.resolved, 0, results, at, bytes);
    }

    pub fn record(gpu: &Gpu, kernel: &'static str, [began, ended]: Stamps) {
        let tick = f64::from(gpu.queue().get_timestamp_period()) / 1e9;
        let mut times = gpu.kernel_times();
        let time = times.entry(kernel).or_default();
        time.dispatches += 1;
        time.seconds += ended.saturating_sub(began) as f64 * tick;
    }
}
