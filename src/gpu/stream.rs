//! An ordered stream of work. Each dispatch must count exactly the work that was expected of it,
//! and data moves to and from the device in pieces of a bounded size.

use super::{
    Arenas, Gpu, Shader,
    kernel::Kernel,
    mirror,
    timer::{Stamps, Timer},
};
use crate::error::{Error, Result, bail};
use bytemuck::Pod;
use itertools::Itertools;
use std::{
    collections::{HashMap, VecDeque},
    mem,
    ops::Range,
    sync::mpsc,
    time::{Duration, Instant},
};
use wgpu::{Buffer, BufferUsages as Usage};

const MAX_DISPATCHES: usize = 64;
/// Enough to keep the device busy while the host prepares more.
const IN_FLIGHT: usize = 3;
/// The bytes between two dispatches' parameters: the alignment that every device accepts.
const PARAMS: usize = 256;
/// Workgroups add to this many sets of counters in turn, so that they seldom wait for each other.
pub const COUNTER_SETS: usize = 32;
const COUNTERS: usize = COUNTER_SETS * size_of::<Counters>();
const RESULTS: usize = MAX_DISPATCHES * (COUNTERS + size_of::<Stamps>());
/// No submission is meant to take a second. This ends the wait for a device that hangs.
const PATIENCE: Duration = Duration::from_secs(600);

mirror! {
    struct Counters {
        sums: [u64; 2],
        work: u32,
        _padding: [u32; 3],
    }
}

pub struct Dispatch<'a, Params> {
    pub shader: &'static Shader,
    pub buffers: &'a [&'a Buffer],
    pub arenas: Option<&'a Arenas>,
    pub params: Params,
    /// The workgroups in a row, and the rows.
    pub grid: [u32; 2],
    /// What the invocations must count, modulo 2³².
    pub work: u32,
}

/// Some bytes of a buffer.
pub type Slice<'a> = (&'a Buffer, Range<u64>);

struct Recorded {
    kernel: Kernel,
    bindings: wgpu::BindGroup,
    arenas: Option<wgpu::BindGroup>,
    grid: [u32; 2],
    work: u32,
}

/// A submission, which ends by copying its counters, and then any timestamps, to `results`.
struct Flight {
    index: wgpu::SubmissionIndex,
    results: Buffer,
    dispatches: Vec<Recorded>,
    /// The bytes of the writes that it carries out. wgpu holds a copy of them until it ends.
    staged: u64,
}

pub struct Stream<'g> {
    gpu: &'g Gpu,
    /// The most bytes on their way to the device, and the most on their way back.
    piece: u64,
    params: Buffer,
    counters: Buffer,
    timer: Option<Timer>,
    bindings: HashMap<(&'static str, Vec<Buffer>), wgpu::BindGroup>,
    recorded: Vec<Recorded>,
    recorded_params: Vec<u8>,
    /// The bytes written since the last submission.
    staged: u64,
    flights: VecDeque<Flight>,
    spare_results: Vec<Buffer>,
    readback: Option<Buffer>,
    sums: [u64; 2],
    /// Encodes everything but submits nothing, to measure the host alone.
    pub rehearsal: bool,
}

impl<'g> Stream<'g> {
    /// The device memory that a stream takes for itself.
    pub const BYTES: u64 = (MAX_DISPATCHES * (PARAMS + COUNTERS)) as u64;

    /// The size of a piece that suits a budget of device memory.
    pub fn piece_for(budget: u64) -> u64 {
        1 << (budget / 64).clamp(1 << 16, 32 << 20).ilog2()
    }

    /// The most memory that a stream has the driver map for the host.
    pub fn mapped_bytes(piece: u64) -> u64 {
        // A buffer to read back into is replaced by ones of twice the size, up to a piece.
        3 * piece + (IN_FLIGHT * RESULTS) as u64
    }

    pub fn new(gpu: &'g Gpu, piece: u64) -> Result<Self> {
        let params = (MAX_DISPATCHES * PARAMS) as u64;
        Ok(Self {
            gpu,
            piece,
            params: gpu.buffer(params, Usage::UNIFORM | Usage::COPY_DST)?,
            counters: gpu.storage((MAX_DISPATCHES * COUNTERS) as u64)?,
            timer: gpu.is_timed().then(|| Timer::new(gpu, MAX_DISPATCHES)).transpose()?,
            bindings: HashMap::new(),
            recorded: Vec::new(),
            recorded_params: Vec::new(),
            staged: 0,
            flights: VecDeque::new(),
            spare_results: Vec::new(),
            readback: None,
            sums: [0; 2],
            rehearsal: false,
        })
    }

    /// Writes from the byte `at` on: after all that is submitted, and before all that is merely
    /// recorded.
    pub fn write<T: Pod>(&mut self, buffer: &Buffer, mut at: u64, items: &[T]) -> Result<()> {
        for bytes in bytemuck::cast_slice::<T, u8>(items).chunks(self.piece as usize) {
            self.stage(bytes.len() as u64)?;
            self.gpu.guarded(|| self.gpu.queue.write_buffer(buffer, at, bytes))?;
            at += bytes.len() as u64;
        }
        Ok(())
    }

    /// Waits until so many more bytes may be on their way. Past its memory, a device is lost.
    fn stage(&mut self, bytes: u64) -> Result<()> {
        let held = |this: &Self| {
            this.staged + this.flights.iter().map(|flight| flight.staged).sum::<u64>()
        };
        while held(self) + bytes > self.piece && !self.flights.is_empty() {
            self.land()?;
        }
        if self.staged + bytes > self.piece {
            self.wait_for(self.send(None)?)?;
            self.staged = 0;
        }
        self.staged += bytes;
        let mut traffic = self.gpu.traffic();
        traffic.bytes_sent += bytes;
        traffic.most_staged = traffic.most_staged.max(held(self));
        Ok(())
    }

    /// A new storage buffer that holds these items.
    pub fn upload<T: Pod>(&mut self, items: &[T]) -> Result<Buffer> {
        let buffer = self.gpu.storage(size_of_val(items).max(size_of::<T>()) as u64)?;
        self.write(&buffer, 0, items).map(|()| buffer)
    }

    pub fn dispatch<Params: Pod>(&mut self, dispatch: Dispatch<'_, Params>) -> Result<()> {
        const { assert!(size_of::<Params>() <= PARAMS) };
        if self.recorded.len() == MAX_DISPATCHES {
            self.submit()?;
        }
        let Dispatch { shader, buffers, arenas, params, grid, work } = dispatch;
        self.gpu.traffic().dispatches += 1;
        #[cfg(test)]
        let grid = self.gpu.sabotage_dispatch(grid);
        let kernel = self.gpu.guarded(|| self.gpu.kernel(shader, arenas.map(|all| all.form)))?;
        let key = (shader.name, buffers.iter().copied().cloned().collect());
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
        let arenas = arenas.map(|all| all.bindings.clone());
        self.recorded.push(Recorded { kernel, bindings, arenas, grid, work });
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
        self.gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &kernel.groups[0],
            entries: &(0..).zip(resources).map(entry).collect_vec(),
        })
    }

    /// Starts what is recorded, without waiting for it.
    pub fn submit(&mut self) -> Result<()> {
        if self.recorded.is_empty() { Ok(()) } else { self.launch(&[]) }
    }

    /// Finishes all work, and returns these slices, one after another.
    pub fn read<T: Pod>(&mut self, slices: &[Slice<'_>]) -> Result<Vec<T>> {
        let length = |slices: &[Slice<'_>]| slices.iter().map(|(_, at)| at.end - at.start).sum();
        let total: u64 = length(slices);
        let mut items = vec![T::zeroed(); total as usize / size_of::<T>()];
        let needed = total.max(1 << 12).next_power_of_two().min(self.piece);
        let readback = match self.readback.take().filter(|buffer| buffer.size() >= needed) {
            Some(buffer) => buffer,
            None => self.gpu.buffer(needed, Usage::MAP_READ | Usage::COPY_DST)?,
        };
        self.readback = Some(readback.clone());
        let places = bytemuck::cast_slice_mut(&mut items).chunks_mut(self.piece as usize);
        for (piece, place) in in_pieces(slices, self.piece).iter().zip(places) {
            self.launch(piece)?;
            self.finish()?;
            self.fetch(&readback, place)?;
        }
        self.finish().map(|()| items)
    }

    /// What moving so many bytes would ask of the host, in a rehearsal.
    pub fn rehearse_read(&mut self, bytes: u64) -> Result<()> {
        for _ in 0..bytes.div_ceil(self.piece) {
            self.launch(&[])?;
            self.finish()?;
        }
        Ok(())
    }

    pub fn rehearse_write(&mut self, bytes: u64) -> Result<()> {
        let piece = self.piece;
        (0..bytes).step_by(piece as usize).try_for_each(|at| self.stage(piece.min(bytes - at)))
    }

    /// Finishes all work, and returns what it added up since the last call.
    pub fn take_sums(&mut self) -> Result<[u64; 2]> {
        #[cfg(test)]
        if let Some(super::Sabotage::Miscount) = self.gpu.sabotage {
            self.sums[1] = self.sums[1].wrapping_add(1);
        }
        self.finish().map(|()| mem::take(&mut self.sums))
    }

    fn finish(&mut self) -> Result<()> {
        self.submit()?;
        while !self.flights.is_empty() {
            self.land()?;
        }
        Ok(())
    }

    /// Submits what is recorded, and then copies of these slices to `readback`.
    fn launch(&mut self, slices: &[Slice<'_>]) -> Result<()> {
        if self.flights.len() == IN_FLIGHT {
            self.land()?;
        }
        let (gpu, dispatches) = (self.gpu, mem::take(&mut self.recorded));
        let params = mem::take(&mut self.recorded_params);
        self.write(&self.params.clone(), 0, &params)?;
        let results = match self.spare_results.pop() {
            Some(spare) => spare,
            None => gpu.buffer(RESULTS as u64, Usage::MAP_READ | Usage::COPY_DST)?,
        };
        let commands = gpu.guarded(|| {
            let mut encoder = gpu.device.create_command_encoder(&Default::default());
            if !dispatches.is_empty() {
                self.encode(&mut encoder, &dispatches, &results);
            }
            let mut at = 0;
            for ((buffer, bytes), readback) in slices.iter().cartesian_product(&self.readback) {
                let length = bytes.end - bytes.start;
                encoder.copy_buffer_to_buffer(buffer, bytes.start, readback, at, length);
                at += length;
            }
            encoder.finish()
        })?;
        let index = self.send((!self.rehearsal).then_some(commands))?;
        let staged = mem::take(&mut self.staged);
        self.flights.push_back(Flight { index, results, dispatches, staged });
        Ok(())
    }

    fn encode(&self, encoder: &mut wgpu::CommandEncoder, all: &[Recorded], results: &Buffer) {
        let counted = (all.len() * COUNTERS) as u64;
        encoder.clear_buffer(&self.counters, 0, Some(counted));
        // Timestamps are taken only at the ends of a pass.
        let per_pass = if self.timer.is_some() { 1 } else { all.len() };
        for (first, dispatches) in (0..).step_by(per_pass).zip(all.chunks(per_pass)) {
            let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor {
                label: None,
                timestamp_writes: self.timer.as_ref().map(|timer| timer.around(first)),
            });
            for (slot, dispatch) in (first..).zip(dispatches) {
                let offsets = [PARAMS, COUNTERS].map(|bytes| (slot * bytes) as u32);
                pass.set_pipeline(&dispatch.kernel.pipeline);
                pass.set_bind_group(0, &dispatch.bindings, &offsets);
                pass.set_bind_group(1, dispatch.arenas.as_ref(), &[]);
                pass.dispatch_workgroups(dispatch.grid[0], dispatch.grid[1], 1);
            }
        }
        encoder.copy_buffer_to_buffer(&self.counters, 0, results, 0, counted);
        if let Some(timer) = &self.timer {
            timer.copy(encoder, all.len(), results, counted);
        }
    }

    /// Waits for the oldest submission, and checks it.
    fn land(&mut self) -> Result<()> {
        let Some(Flight { index, results, dispatches, .. }) = self.flights.pop_front() else {
            return Ok(());
        };
        self.wait_for(index)?;
        let timed = if self.timer.is_some() { dispatches.len() } else { 0 };
        let counted = dispatches.len() * COUNTERS / size_of::<u64>();
        let mut numbers = vec![0u64; counted + 2 * timed];
        self.fetch(&results, bytemuck::cast_slice_mut(&mut numbers))?;
        self.spare_results.push(results);
        let (counters, stamps) = numbers.split_at(counted);
        let counters: &[[Counters; COUNTER_SETS]] = bytemuck::cast_slice(counters);
        for (Recorded { kernel, work, .. }, sets) in dispatches.iter().zip(counters) {
            let done = sets.iter().fold(0, |done, counted| counted.work.wrapping_add(done));
            if done != *work && !self.rehearsal {
                let name = kernel.name;
                bail!(Gpu, "a dispatch of {name} did not finish: it counted {done} of {work}");
            }
            for counted in sets {
                self.sums = [0, 1].map(|which| self.sums[which].wrapping_add(counted.sums[which]));
            }
        }
        for (dispatch, &stamps) in dispatches.iter().zip(bytemuck::cast_slice(stamps)) {
            Timer::record(self.gpu, dispatch.kernel.name, stamps);
        }
        Ok(())
    }

    /// Copies the start of a buffer that no submission is using.
    fn fetch(&self, buffer: &Buffer, place: &mut [u8]) -> Result<()> {
        if place.is_empty() {
            return Ok(());
        }
        let (gpu, bytes, (notify, mapped)) = (self.gpu, ..place.len() as u64, mpsc::channel());
        let on_mapped = move |outcome: Result<(), _>| _ = notify.send(outcome.is_ok());
        gpu.guarded(|| {
            buffer.map_async(wgpu::MapMode::Read, bytes, on_mapped);
            drop(gpu.device.poll(wgpu::PollType::Poll));
        })?;
        if mapped.recv_timeout(PATIENCE) != Ok(true) {
            bail!(Gpu, "its results could not be read");
        }
        gpu.traffic().bytes_read += bytes.end;
        gpu.guarded(|| {
            let copied = buffer.get_mapped_range(bytes).map(|view| place.copy_from_slice(&view));
            buffer.unmap();
            copied.map_err(|error| Error::Gpu(error.to_string()))
        })?
    }

    fn send(&self, commands: Option<wgpu::CommandBuffer>) -> Result<wgpu::SubmissionIndex> {
        self.gpu.traffic().submissions += 1;
        let index = self.waiting(|| self.gpu.queue.submit(commands))?;
        index.ok_or_else(|| Error::Gpu("it refused a submission".into()))
    }

    fn wait_for(&self, index: wgpu::SubmissionIndex) -> Result<()> {
        self.gpu.traffic().drains += u64::from(self.flights.is_empty());
        let wait = wgpu::PollType::Wait { submission_index: Some(index), timeout: Some(PATIENCE) };
        let waited = self.waiting(|| self.gpu.device.poll(wait))?;
        waited.map(drop).map_err(|error| Error::Gpu(error.to_string()))
    }

    fn waiting<T>(&self, call: impl FnOnce() -> T) -> Result<T> {
        let began = Instant::now();
        let outcome = self.gpu.guarded(call);
        self.gpu.traffic().waiting += began.elapsed();
        outcome
    }
}

/// Cuts slices into lists of exactly `piece` bytes, but for the last.
fn in_pieces<'a>(slices: &[Slice<'a>], piece: u64) -> Vec<Vec<Slice<'a>>> {
    let (mut pieces, mut before) = (Vec::<Vec<_>>::new(), 0);
    for (buffer, mut rest) in slices.iter().cloned() {
        while !rest.is_empty() {
            let end = rest.end.min(rest.start + piece - before % piece);
            pieces.resize_with((before / piece) as usize + 1, Vec::new);
            pieces[(before / piece) as usize].push((buffer, rest.start..end));
            before += end - rest.start;
            rest.start = end;
        }
    }
    pieces
}
