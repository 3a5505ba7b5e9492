//! An open device, whose every failure becomes an error.

use super::{Access, Adapter, Shader};
use crate::{
    bytes::Bytes,
    error::{Error, Result, bail},
};
use serde::{Deserialize, Serialize};
use std::{
    cell::Cell,
    collections::HashMap,
    panic::{self, AssertUnwindSafe},
    sync::{Arc, Mutex, MutexGuard, Once, OnceLock, PoisonError},
    time::{Duration, Instant},
};
use wgpu::{Buffer, BufferUsages as Usage};

/// What the host has spent on a device.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Traffic {
    pub bytes_sent: u64,
    pub bytes_read: u64,
    pub dispatches: u64,
    pub submissions: u64,
    /// Inside the driver's calls that submit work or wait for it.
    pub waiting: Duration,
}

/// A failure to be staged at the dispatch with this number.
#[cfg(test)]
#[derive(Clone, Copy)]
pub enum Sabotage {
    DropWorkgroup(u64),
    LoseDevice(u64),
}

pub struct Gpu {
    pub adapter: Adapter,
    /// The most bytes in one buffer.
    pub binding: u64,
    pub(super) device: wgpu::Device,
    pub(super) queue: wgpu::Queue,
    pipelines: Mutex<HashMap<&'static str, (wgpu::ComputePipeline, wgpu::BindGroupLayout)>>,
    /// The first thing that went wrong. A device is not trusted again after it.
    fault: Arc<OnceLock<String>>,
    traffic: Mutex<Traffic>,
    #[cfg(test)]
    pub sabotage: Option<Sabotage>,
}

impl Gpu {
    pub fn open(adapter: Adapter) -> Result<Self> {
        let binding = adapter.binding();
        Self::open_with_binding(adapter, binding)
    }

    /// Asks for no more than every device has (8 storage buffers among that), but for the size of
    /// a binding.
    pub fn open_with_binding(adapter: Adapter, binding: u64) -> Result<Self> {
        let required_limits = wgpu::Limits {
            max_storage_buffer_binding_size: binding,
            max_buffer_size: adapter.inner.limits().max_buffer_size,
            max_storage_buffers_per_shader_stage: 8,
            ..wgpu::Limits::downlevel_defaults()
        };
        let descriptor = wgpu::DeviceDescriptor {
            required_limits,
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.inner.request_device(&descriptor))
            .map_err(|error| Error::NoAdapter(format!("cannot open {adapter}: {error}")))?;
        let fault = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (fault.clone(), fault.clone());
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            drop(on_error.set(error.to_string()))
        }));
        device.set_device_lost_callback(move |reason, message| {
            drop(
                on_loss
                    .set(format!("the device was lost ({reason:?}) {message}").trim_end().into()),
            );
        });
        Ok(Self {
            adapter,
            binding,
            device,
            queue,
            pipelines: Mutex::default(),
            fault,
            traffic: Mutex::default(),
            #[cfg(test)]
            sabotage: None,
        })
    }

    pub fn traffic(&self) -> MutexGuard<'_, Traffic> {
        self.traffic.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Runs calls into wgpu, which panics in several of them once a device is lost.
    pub(super) fn guarded<T>(&self, calls: impl FnOnce() -> T) -> Result<T> {
        thread_local!(static EXPECTED: Cell<bool> = const { Cell::new(false) });
        static HOOK: Once = Once::new();
        HOOK.call_once(|| {
            let usual = panic::take_hook();
            panic::set_hook(Box::new(move |info| {
                if !EXPECTED.get() {
                    usual(info)
                }
            }));
        });
        let outer = EXPECTED.replace(true);
        let outcome = panic::catch_unwind(AssertUnwindSafe(calls));
        EXPECTED.set(outer);
        match (outcome, self.fault.get()) {
            (_, Some(fault)) => bail!(Gpu, "{fault}"),
            (Ok(value), None) => Ok(value),
            (Err(panic), None) => {
                bail!(Gpu, "{}", panic.downcast_ref::<String>().map_or("no reason given", |s| s))
            }
        }
    }

    /// Tries an allocation, which may fail without harm to the device.
    fn allocate(&self, bytes: u64, usage: Usage) -> Result<Option<Buffer>> {
        self.guarded(|| {
            let scope = self.device.push_error_scope(wgpu::ErrorFilter::OutOfMemory);
            let descriptor = wgpu::BufferDescriptor {
                label: None,
                size: bytes,
                usage,
                mapped_at_creation: false,
            };
            let buffer = self.device.create_buffer(&descriptor);
            pollster::block_on(scope.pop()).is_none().then_some(buffer)
        })
    }

    pub(super) fn buffer(&self, bytes: u64, usage: Usage) -> Result<Buffer> {
        self.allocate(bytes, usage)?.ok_or_else(|| {
            Error::Gpu(format!(
                "out of memory for {} more; a lower --gpu-memory may help",
                Bytes(bytes)
            ))
        })
    }

    /// A storage buffer of zeros.
    pub fn storage(&self, words: u64) -> Result<Buffer> {
        if 4 * words > self.binding {
            let (needed, limit) = (Bytes(4 * words), Bytes(self.binding));
            bail!(
                TooLarge,
                "a buffer of {needed} is needed, but this GPU binds {limit}; use --device cpu"
            );
        }
        self.buffer(4 * words.max(4), Usage::STORAGE | Usage::COPY_SRC | Usage::COPY_DST)
    }

    /// How much of `wanted` the device will grant. wgpu cannot be asked, so this tries.
    pub fn probe(&self, wanted: u64) -> Result<u64> {
        let piece = self.binding.min(256 << 20);
        let mut held = Vec::new();
        while (held.len() as u64) < wanted.div_ceil(piece) {
            let Some(buffer) = self.allocate(piece, Usage::STORAGE)? else { break };
            held.push(buffer);
        }
        held.iter().for_each(Buffer::destroy);
        self.guarded(|| drop(self.device.poll(wgpu::PollType::wait_indefinitely())))?;
        Ok(wanted.min(held.len() as u64 * piece))
    }

    /// Bytes a second that copies within the device read and write.
    pub fn bandwidth(&self) -> Result<f64> {
        const COPIES: u32 = 8;
        let bytes = self.binding.min(256 << 20);
        let (from, to) = (self.storage(bytes / 4)?, self.storage(bytes / 4)?);
        let timed = || {
            let (began, mut encoder) =
                (Instant::now(), self.device.create_command_encoder(&Default::default()));
            (0..COPIES).for_each(|_| encoder.copy_buffer_to_buffer(&from, 0, &to, 0, bytes));
            self.queue.submit([encoder.finish()]);
            drop(self.device.poll(wgpu::PollType::wait_indefinitely()));
            began.elapsed() / COPIES
        };
        // The first round also clears the buffers.
        self.guarded(|| 2.0 * bytes as f64 / timed().min(timed()).min(timed()).as_secs_f64())
    }

    pub(super) fn pipeline(
        &self,
        shader: &Shader,
    ) -> (wgpu::ComputePipeline, wgpu::BindGroupLayout) {
        let mut pipelines = self.pipelines.lock().unwrap_or_else(PoisonError::into_inner);
        pipelines.entry(shader.name).or_insert_with(|| self.compile(shader)).clone()
    }

    fn compile(&self, shader: &Shader) -> (wgpu::ComputePipeline, wgpu::BindGroupLayout) {
        let storage =
            |&access| wgpu::BufferBindingType::Storage { read_only: access == Access::Read };
        let kinds = [wgpu::BufferBindingType::Uniform, storage(&Access::Write)];
        let entry = |(binding, ty)| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::COMPUTE,
            ty: wgpu::BindingType::Buffer {
                ty,
                has_dynamic_offset: binding == 0,
                min_binding_size: None,
            },
            count: None,
        };
        let entries: Vec<_> = (0..)
            .zip(kinds.into_iter().chain(shader.buffers.iter().map(storage)))
            .map(entry)
            .collect();
        let (device, label) = (&self.device, Some(shader.name));
        let bindings = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label,
            entries: &entries,
        });
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label,
            bind_group_layouts: &[Some(&bindings)],
            immediate_size: 0,
        });
        // Bounds checks stay on: a card that corrupts an index must not reach other memory.
        let source = wgpu::ShaderSource::Wgsl(shader.source.into());
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label,
            layout: Some(&layout),
            module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source }),
            entry_point: Some(shader.entry_point),
            compilation_options: Default::default(),
            cache: None,
        });
        (pipeline, bindings)
    }
}
