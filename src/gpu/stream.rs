//! An ordered stream of work. Each dispatch must count exactly the work that was expected of it.

use super::{Gpu, Shader};
use crate::error::{Error, Result, bail};
use bytemuck::{Pod, Zeroable};
use std::{
    collections::{HashMap, VecDeque},
    mem,
    ops::Range,
    sync::mpsc,
    time::{Duration, Instant},
};
use wgpu::{Buffer, BufferUsages as Usage};

const MAX_DISPATCHES: usize = 256;
/// Enough to keep the device busy while the host prepares more.
const IN_FLIGHT: usize = 3;
/// The words between two dispatches' parameters: the alignment that every device accepts.
const PARAMS: usize = 64;
/// No submission is meant to take a second. This ends the wait for a device that hangs.
const PATIENCE: Duration = Duration::from_secs(600);

pub struct Dispatch<'a> {
    pub shader: &'static Shader,
    pub buffers: &'a [&'a Buffer],
    /// The shader's `Params`, from the field after `slot`.
    pub params: &'a [u32],
    pub workgroups: u32,
    pub work: u32,
}

/// `Counters` of `shaders/common.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Counters {
    work: u32,
    losing: u32,
    fingerprint: [u32; 2],
}

/// The sums of the dispatches' other two counters.
#[derive(Default)]
pub struct Totals {
    pub losing: u64,
    pub fingerprint: u64,
}

struct Recorded {
    shader: &'static Shader,
    bindings: wgpu::BindGroup,
    workgroups: u32,
    work: u32,
}

/// A submission that ends by copying the counters, and whatever else was asked for, to `results`.
struct Flight {
    index: wgpu::SubmissionIndex,
    results: Buffer,
    bytes: u64,
    mapped: mpsc::Receiver<bool>,
    dispatches: Vec<Recorded>,
}

pub struct Stream<'g> {
    gpu: &'g Gpu,
    params: Buffer,
    counters: Buffer,
    bindings: HashMap<(&'static str, Vec<Buffer>), wgpu::BindGroup>,
    recorded: Vec<Recorded>,
    recorded_params: Vec<u32>,
    flights: VecDeque<Flight>,
    spare_results: Vec<Buffer>,
    totals: Totals,
    /// Encodes everything but submits nothing, to measure the host alone.
    pub rehearsal: bool,
}

impl<'g> Stream<'g> {
    pub fn new(gpu: &'g Gpu) -> Result<Self> {
        Ok(Self {
            gpu,
            params: gpu
                .buffer((4 * PARAMS * MAX_DISPATCHES) as u64, Usage::UNIFORM | Usage::COPY_DST)?,
            counters: gpu.storage((size_of::<Counters>() / 4 * MAX_DISPATCHES) as u64)?,
            bindings: HashMap::new(),
            recorded: Vec::new(),
            recorded_params: Vec::new(),
            flights: VecDeque::new(),
            spare_results: Vec::new(),
            totals: Totals::default(),
            rehearsal: false,
        })
    }

    /// Writes words after all that is submitted, and before all that is merely recorded.
    pub fn write(&self, buffer: &Buffer, at: u64, words: &[u32]) -> Result<()> {
        self.gpu.traffic().bytes_sent += 4 * words.len() as u64;
        self.gpu
            .guarded(|| self.gpu.queue.write_buffer(buffer, 4 * at, bytemuck::cast_slice(words)))
    }

    /// A new storage buffer that holds these words.
    pub fn upload(&self, words: &[u32]) -> Result<Buffer> {
        let buffer = self.gpu.storage(words.len() as u64)?;
        self.write(&buffer, 0, words).map(|()| buffer)
    }

    pub fn dispatch(&mut self, dispatch: Dispatch<'_>) -> Result<()> {
        if self.recorded.len() == MAX_DISPATCHES {
            self.submit()?;
        }
        let Dispatch { shader, buffers, params, workgroups, work } = dispatch;
        self.gpu.traffic().dispatches += 1;
        #[cfg(test)]
        let workgroups = self.sabotage(workgroups);
        let key = (shader.name, buffers.iter().copied().cloned().collect());
        let bindings = match self.bindings.get(&key) {
            Some(bindings) => bindings.clone(),
            None => {
                let bindings = self.gpu.guarded(|| self.bind(shader, buffers))?;
                self.bindings.insert(key, bindings.clone());
                bindings
            }
        };
        self.recorded_params.resize(PARAMS * self.recorded.len(), 0);
        self.recorded_params.push(self.recorded.len() as u32);
        self.recorded_params.extend(params);
        self.recorded.push(Recorded { shader, bindings, workgroups, work });
        Ok(())
    }

    #[cfg(test)]
    fn sabotage(&self, workgroups: u32) -> u32 {
        use super::device::Sabotage;
        let number = self.gpu.traffic().dispatches;
        match self.gpu.sabotage {
            Some(Sabotage::DropWorkgroup(at)) if at == number => return workgroups - 1,
            Some(Sabotage::LoseDevice(at)) if at == number => self.gpu.device.destroy(),
            _ => {}
        }
        workgroups
    }

    /// Lets go of the buffers that earlier dispatches bound, so that dropping them frees them.
    pub fn forget_bindings(&mut self) {
        self.bindings.clear();
    }

    fn bind(&self, shader: &Shader, buffers: &[&Buffer]) -> wgpu::BindGroup {
        let size = wgpu::BufferSize::new(4 * PARAMS as u64);
        let params = wgpu::BindingResource::Buffer(wgpu::BufferBinding {
            buffer: &self.params,
            offset: 0,
            size,
        });
        let storage = [&self.counters].into_iter().chain(buffers.iter().copied());
        let resources = [params].into_iter().chain(storage.map(Buffer::as_entire_binding));
        let entries: Vec<_> = (0..)
            .zip(resources)
            .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
            .collect();
        let layout = &self.gpu.pipeline(shader).1;
        self.gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout,
            entries: &entries,
        })
    }

    /// Starts what is recorded, without waiting for it.
    pub fn submit(&mut self) -> Result<()> {
        if self.recorded.is_empty() { Ok(()) } else { self.launch(&[]) }
    }

    /// Finishes all work, and returns these ranges of words, one after another.
    pub fn read(&mut self, ranges: &[(&Buffer, Range<u64>)]) -> Result<Vec<u32>> {
        self.launch(ranges)?;
        let mut words = Vec::new();
        while !self.flights.is_empty() {
            words = self.land()?;
        }
        Ok(words)
    }

    /// Finishes all work, and returns what it counted since the last call.
    pub fn take_totals(&mut self) -> Result<Totals> {
        self.read(&[])?;
        Ok(mem::take(&mut self.totals))
    }

    fn launch(&mut self, ranges: &[(&Buffer, Range<u64>)]) -> Result<()> {
        if self.flights.len() == IN_FLIGHT {
            self.land()?;
        }
        let (gpu, dispatches) = (self.gpu, mem::take(&mut self.recorded));
        self.write(&self.params, 0, &self.recorded_params)?;
        self.recorded_params.clear();
        let counted =
            (&self.counters, 0..(dispatches.len().max(1) * size_of::<Counters>() / 4) as u64);
        let ranges = || [&counted].into_iter().chain(ranges).filter(|(_, range)| !range.is_empty());
        let bytes: u64 = ranges().map(|(_, range)| 4 * (range.end - range.start)).sum();
        let results = match self.spare_results.pop().filter(|spare| spare.size() >= bytes) {
            Some(spare) => spare,
            None => {
                gpu.buffer(bytes.next_multiple_of(1 << 16), Usage::MAP_READ | Usage::COPY_DST)?
            }
        };
        let commands = gpu.guarded(|| {
            let mut encoder = gpu.device.create_command_encoder(&Default::default());
            encoder.clear_buffer(&self.counters, 0, None);
            let mut pass = encoder.begin_compute_pass(&Default::default());
            for (slot, dispatch) in dispatches.iter().enumerate() {
                pass.set_pipeline(&gpu.pipeline(dispatch.shader).0);
                pass.set_bind_group(0, &dispatch.bindings, &[(4 * PARAMS * slot) as u32]);
                pass.dispatch_workgroups(dispatch.workgroups, 1, 1);
            }
            drop(pass);
            ranges().fold(0, |at, (buffer, range)| {
                let bytes = 4 * (range.end - range.start);
                encoder.copy_buffer_to_buffer(buffer, 4 * range.start, &results, at, bytes);
                at + bytes
            });
            encoder.finish()
        })?;
        gpu.traffic().submissions += 1;
        let index = self.waiting(|| gpu.queue.submit((!self.rehearsal).then_some(commands)))?;
        let Some(index) = index else { bail!(Gpu, "it refused a submission") };
        let (notify, mapped) = mpsc::channel();
        let on_mapped = move |outcome: Result<(), _>| _ = notify.send(outcome.is_ok());
        gpu.guarded(|| results.map_async(wgpu::MapMode::Read, ..bytes, on_mapped))?;
        self.flights.push_back(Flight { index, results, bytes, mapped, dispatches });
        Ok(())
    }

    fn waiting<T>(&self, call: impl FnOnce() -> T) -> Result<T> {
        let began = Instant::now();
        let outcome = self.gpu.guarded(call);
        self.gpu.traffic().waiting += began.elapsed();
        outcome
    }

    /// Waits for the oldest submission and checks it. Returns the other words that it read.
    fn land(&mut self) -> Result<Vec<u32>> {
        let Some(Flight { index, results, bytes, mapped, dispatches }) = self.flights.pop_front()
        else {
            return Ok(Vec::new());
        };
        let wait = wgpu::PollType::Wait { submission_index: Some(index), timeout: Some(PATIENCE) };
        let waited = self.waiting(|| self.gpu.device.poll(wait))?;
        waited.map_err(|error| Error::Gpu(error.to_string()))?;
        if mapped.recv_timeout(PATIENCE) != Ok(true) {
            bail!(Gpu, "its results could not be read");
        }
        let mut words: Vec<u32> = self.gpu.guarded(|| {
            let words =
                results.get_mapped_range(..bytes).map(|view| bytemuck::pod_collect_to_vec(&view));
            results.unmap();
            words.map_err(|error| Error::Gpu(error.to_string()))
        })??;
        self.gpu.traffic().bytes_read += bytes;
        self.spare_results.push(results);
        let counted = dispatches.len().max(1) * size_of::<Counters>() / 4;
        let counters: &[Counters] = bytemuck::cast_slice(&words[..counted]);
        for (Recorded { shader, work, .. }, counters) in dispatches.iter().zip(counters) {
            if counters.work != *work && !self.rehearsal {
                bail!(
                    Gpu,
                    "a dispatch of {} did not finish: it counted {} of {work}",
                    shader.name,
                    counters.work
                );
            }
            let [low, high] = counters.fingerprint.map(u64::from);
            self.totals.losing += u64::from(counters.losing);
            self.totals.fingerprint = self.totals.fingerprint.wrapping_add(high << 32 | low);
        }
        words.drain(..counted);
        Ok(words)
    }
}
