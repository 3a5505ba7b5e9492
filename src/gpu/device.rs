//! An open device, whose every failure becomes an error.

use super::{Adapter, Form, Limits, Shader, kernel::Kernel};
use crate::{
    bytes::Bytes,
    error::{Error, Result, bail},
};
use serde::{Deserialize, Serialize};
use std::{
    cell::Cell,
    collections::{BTreeMap, HashMap},
    panic::{self, AssertUnwindSafe},
    sync::{
        Arc, Mutex, MutexGuard, OnceLock, PoisonError,
        atomic::{AtomicBool, Ordering},
    },
    time::{Duration, Instant},
};
use wgpu::{Buffer, BufferUsages as Usage, Features};

thread_local!(static EXPECTED: Cell<bool> = const { Cell::new(false) });

/// Whether a panic on this thread would be caught, and returned as [`Error::Gpu`]. wgpu panics when
/// a device is lost, so a program's panic hook may ask this in order to stay quiet.
pub fn panic_is_expected() -> bool {
    EXPECTED.get()
}

/// What the host has spent on a device.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Traffic {
    /// To the device.
    pub bytes_sent: u64,
    /// Back from it.
    pub bytes_read: u64,
    /// Runs of a kernel.
    pub dispatches: u64,
    /// Batches of those.
    pub submissions: u64,
    /// The times that the host waited for the device with no further work queued on it.
    pub drains: u64,
    /// In all buffers, whether or not they have been freed since.
    pub bytes_allocated: u64,
    /// The most bytes that one stream had on their way to the device.
    pub most_staged: u64,
    /// Inside the driver's calls that submit work or wait for it.
    pub waiting: Duration,
}

/// What the dispatches of one kernel took together.
#[derive(Clone, Copy, Default, Serialize)]
pub struct KernelTime {
    pub dispatches: u64,
    pub seconds: f64,
}

/// By the kernel's name.
pub type KernelTimes = BTreeMap<&'static str, KernelTime>;

/// A failure to be staged.
#[cfg(test)]
#[derive(Clone, Copy)]
pub enum Sabotage {
    /// At the dispatch with this number, as is the next.
    DropWorkgroup(u64),
    LoseDevice(u64),
    /// A probe finds only this many bytes.
    Grant(u64),
    /// Every sum comes back wrong.
    Miscount,
}

pub struct Gpu {
    pub adapter: Adapter,
    pub limits: Limits,
    pub(super) device: wgpu::Device,
    pub(super) queue: wgpu::Queue,
    kernels: Mutex<HashMap<(&'static str, Option<Form>), Kernel>>,
    /// The first thing that went wrong. A device is not trusted again after it.
    fault: Arc<OnceLock<String>>,
    traffic: Mutex<Traffic>,
    timed: AtomicBool,
    kernel_times: Mutex<KernelTimes>,
    #[cfg(test)]
    pub sabotage: Option<Sabotage>,
}

impl Gpu {
    pub fn open(adapter: Adapter) -> Result<Self> {
        let limits = adapter.limits();
        Self::open_within(adapter, limits)
    }

    /// Asks for these limits, and otherwise for no more than every device has.
    pub fn open_within(adapter: Adapter, limits: Limits) -> Result<Self> {
        let offered = adapter.inner.limits();
        let required_limits = wgpu::Limits {
            max_storage_buffer_binding_size: limits.binding,
            max_storage_buffers_per_shader_stage: limits.storage_buffers,
            max_binding_array_elements_per_shader_stage: limits.array_elements,
            max_buffer_size: offered.max_buffer_size,
            max_buffers_and_acceleration_structures_per_shader_stage: offered
                .max_buffers_and_acceleration_structures_per_shader_stage,
            ..wgpu::Limits::downlevel_defaults()
        };
        let mut required_features = adapter.inner.features() & Features::TIMESTAMP_QUERY;
        required_features.set(Limits::BINDING_ARRAYS, limits.array_elements > 0);
        let descriptor = wgpu::DeviceDescriptor {
            required_limits,
            required_features,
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
            limits,
            device,
            queue,
            kernels: Mutex::default(),
            fault,
            traffic: Mutex::default(),
            timed: AtomicBool::new(false),
            kernel_times: Mutex::default(),
            #[cfg(test)]
            sabotage: None,
        })
    }

    pub fn traffic(&self) -> MutexGuard<'_, Traffic> {
        self.traffic.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Has later streams time their dispatches. Returns false if the device has no clock.
    pub fn time_kernels(&self) -> bool {
        let able = self.device.features().contains(Features::TIMESTAMP_QUERY);
        self.timed.store(able, Ordering::Relaxed);
        able
    }

    pub(super) fn is_timed(&self) -> bool {
        self.timed.load(Ordering::Relaxed)
    }

    pub fn kernel_times(&self) -> MutexGuard<'_, KernelTimes> {
        self.kernel_times.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Runs calls into wgpu, which panics in several of them once a device is lost.
    pub(super) fn guarded<T>(&self, calls: impl FnOnce() -> T) -> Result<T> {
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
        self.traffic().bytes_allocated += bytes;
        self.allocate(bytes, usage)?.ok_or_else(|| {
            Error::Gpu(format!(
                "out of memory for {} more; a lower `gpu_memory` may help",
                Bytes(bytes)
            ))
        })
    }

    /// A storage buffer of zeros.
    pub fn storage(&self, bytes: u64) -> Result<Buffer> {
        if bytes > self.limits.binding {
            let (needed, limit) = (Bytes(bytes), Bytes(self.limits.binding));
            bail!(
                TooLarge,
                "a buffer of {needed} is needed, but this GPU binds {limit}; use `device = cpu`"
            );
        }
        self.buffer(bytes.max(32), Usage::STORAGE | Usage::COPY_SRC | Usage::COPY_DST)
    }

    /// How much of `wanted` the device will grant. wgpu cannot be asked, so this tries.
    pub fn probe(&self, wanted: u64) -> Result<u64> {
        #[cfg(test)]
        if let Some(Sabotage::Grant(bytes)) = self.sabotage {
            return Ok(wanted.min(bytes));
        }
        let piece = self.limits.binding.min(256 << 20);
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
        let bytes = self.limits.binding.min(256 << 20);
        let (from, to) = (self.storage(bytes)?, self.storage(bytes)?);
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

    /// Compiles a shader now, which its first use would otherwise do.
    pub fn compile(&self, shader: &Shader, form: Option<Form>) -> Result<()> {
        self.guarded(|| drop(self.kernel(shader, form)))
    }

    pub(super) fn kernel(&self, shader: &Shader, form: Option<Form>) -> Kernel {
        let mut kernels = self.kernels.lock().unwrap_or_else(PoisonError::into_inner);
        let compile = || Kernel::compile(&self.device, shader, form, &shader.text(form));
        kernels.entry((shader.name, form)).or_insert_with(compile).clone()
    }

    #[cfg(test)]
    pub(super) fn sabotage_dispatch(&self, [columns, rows]: [u32; 2]) -> [u32; 2] {
        let number = self.traffic().dispatches;
        match self.sabotage {
            Some(Sabotage::DropWorkgroup(at)) if at == number => return [columns - 1, rows],
            Some(Sabotage::LoseDevice(at)) if at == number => self.device.destroy(),
            _ => {}
        }
        [columns, rows]
    }
}
