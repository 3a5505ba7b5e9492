//! An ordered stream of work. Each dispatch must count exactly the work that was expected of it,
//! and data moves to and from the device in pieces of a bounded size.
//!
//! A few submissions are in flight at once. The host waits for the oldest, so the device has the
//! others to work on meanwhile. Whatever may have to wait is `async`, and blocks no thread.

mod flight;
#[cfg(test)]
mod tests;
mod transfer;

#[cfg(test)]
pub use flight::{COUNTER_SETS, MIRRORS};
pub use transfer::Download;

use super::{Buffer, Gpu, Shader, kernel::Kernel, timer::Timer};
use crate::error::Result;
use bytemuck::Pod;
use flight::{COUNTERS, Flight, IN_FLIGHT, MAX_DISPATCHES, PARAMS, REPORT, Recorded};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use std::{
    collections::{HashMap, VecDeque},
    mem,
    num::Wrapping,
    ops::Range,
};
use wgpu::BufferUsages as Usage;

pub struct Dispatch<'a, Params> {
    pub shader: &'a Shader,
    pub buffers: &'a [&'a Buffer],
    pub params: Params,
    /// The workgroups in a row, and the rows.
    pub grid: [u32; 2],
    /// What the invocations must count, modulo 2³².
    pub work: u32,
}

/// Some bytes of a buffer.
pub type Slice<'a> = (&'a Buffer, Range<u64>);

pub struct Stream<'g> {
    pub gpu: &'g Gpu,
    /// The most bytes that one submission carries to the device, and the most that it brings back.
    piece: u64,
    params: Buffer,
    counters: Buffer,
    /// Holds the number of the latest submission.
    seal: Buffer,
    timer: Option<Timer>,
    bindings: FxHashMap<(wgpu::BindGroupLayout, Vec<Buffer>), wgpu::BindGroup>,
    recorded: Vec<Recorded>,
    recorded_params: Vec<u8>,
    /// The bytes written since the last submission.
    staged: u64,
    /// How many submissions there have been.
    launched: u64,
    flights: VecDeque<Flight>,
    spare_landings: Vec<Buffer>,
    /// What has arrived of each download, by the number of its last submission.
    arrivals: HashMap<u64, Vec<u32>>,
    sums: [u64; 2],
    checksum: Wrapping<u32>,
    is_rehearsal: bool,
}

impl<'g> Stream<'g> {
    /// The device memory that a stream takes for itself.
    pub const BYTES: u64 = (MAX_DISPATCHES * (PARAMS + COUNTERS) + 32) as u64;

    /// The size of a piece that suits a budget of device memory.
    pub fn piece_for(budget: u64) -> u64 {
        1 << (budget / 128).clamp(1 << 15, 16 << 20).ilog2()
    }

    /// The most memory that a stream has the driver map for the host: two pieces on their way to
    /// the device, and for each flight a landing with room for a piece and one without.
    pub fn mapped_bytes(piece: u64) -> u64 {
        2 * piece + IN_FLIGHT as u64 * (piece + 2 * REPORT)
    }

    pub fn new(gpu: &'g Gpu, piece: u64) -> Result<Self> {
        let params = (MAX_DISPATCHES * PARAMS) as u64;
        Ok(Self {
            gpu,
            piece,
            params: gpu.buffer(params, Usage::UNIFORM | Usage::COPY_DST)?,
            counters: gpu.storage((MAX_DISPATCHES * COUNTERS) as u64)?,
            seal: gpu.storage(size_of::<u64>() as u64)?,
            timer: gpu.is_timed().then(|| Timer::new(gpu, MAX_DISPATCHES)).transpose()?,
            bindings: FxHashMap::default(),
            recorded: Vec::new(),
            recorded_params: Vec::new(),
            staged: 0,
            launched: 0,
            flights: VecDeque::new(),
            spare_landings: Vec::new(),
            arrivals: HashMap::new(),
            sums: [0; 2],
            checksum: Wrapping(0),
            is_rehearsal: false,
        })
    }

    /// One that encodes its dispatches and schedules its downloads, but runs none of them, to
    /// measure the host alone. Its downloads arrive empty.
    pub fn rehearsing(gpu: &'g Gpu, piece: u64) -> Result<Self> {
        Ok(Self { is_rehearsal: true, ..Self::new(gpu, piece)? })
    }

    pub fn is_rehearsal(&self) -> bool {
        self.is_rehearsal
    }

    pub async fn dispatch<Params: Pod>(&mut self, dispatch: Dispatch<'_, Params>) -> Result<()> {
        const { assert!(size_of::<Params>() <= PARAMS) };
        if self.recorded.len() == MAX_DISPATCHES {
            self.submit().await?;
        }
        let Dispatch { shader, buffers, params, grid, work } = dispatch;
        self.gpu.traffic().dispatches += 1;
        #[cfg(test)]
        let grid = self.gpu.sabotage_dispatch(grid);

        let kernel = self.gpu.guarded(|| self.gpu.kernel(shader))?;
        let owned = buffers.iter().copied().cloned().collect_vec();
        let key = (kernel.layout.clone(), owned.clone());
        let bindings = match self.bindings.get(&key) {
            Some(bindings) => bindings.clone(),
            None => {
                let bindings = self.gpu.guarded(|| self.bind(&kernel, buffers))?;
                self.bindings.insert(key, bindings.clone());
                bindings
            }
        };

        self.recorded_params.resize(PARAMS * self.recorded.len(), 0);
        self.recorded_params.extend(bytemuck::bytes_of(&params));
        self.recorded.push(Recorded { kernel, bindings, _buffers: owned, grid, work });
        Ok(())
    }

    /// Lets go of the buffers that earlier dispatches bound, so that dropping them frees them.
    pub fn forget_bindings(&mut self) {
        self.bindings.clear();
    }

    fn bind(&self, kernel: &Kernel, buffers: &[&Buffer]) -> wgpu::BindGroup {
        let slots = [(&self.params, PARAMS), (&self.counters, COUNTERS)].map(|(buffer, bytes)| {
            let size = wgpu::BufferSize::new(bytes as u64);
            wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer, offset: 0, size })
        });
        let resources = slots.into_iter().chain(buffers.iter().map(|all| all.as_entire_binding()));
        let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
        self.gpu.device().create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &kernel.layout,
            entries: &(0..).zip(resources).map(entry).collect_vec(),
        })
    }

    /// Starts what is recorded, without waiting for it.
    pub async fn submit(&mut self) -> Result<()> {
        if self.recorded.is_empty() {
            return Ok(());
        }
        let params = mem::take(&mut self.recorded_params);
        self.write(&self.params.clone(), 0, &params).await?;
        let dispatches = mem::take(&mut self.recorded);
        self.launch(dispatches, None).await
    }

    /// Finishes all work, and returns what it added up since the last call.
    pub async fn take_sums(&mut self) -> Result<[u64; 2]> {
        #[cfg(test)]
        if let Some(super::Sabotage::Miscount) = self.gpu.sabotage {
            self.sums[1] = self.sums[1].wrapping_add(1);
        }
        self.submit().await?;
        self.land_up_to(self.launched).await?;
        Ok(mem::take(&mut self.sums))
    }

    /// The same for the checksum.
    pub async fn take_checksum(&mut self) -> Result<Wrapping<u32>> {
        self.submit().await?;
        self.land_up_to(self.launched).await?;
        Ok(mem::take(&mut self.checksum))
    }
}
