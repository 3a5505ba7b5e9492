//! An open device, whose every failure becomes an error.

use super::{
    Adapter, Buffer, LEAST_BUFFER, Limits, Shader,
    closing::Closing,
    kernel::Kernel,
    panics::quietly,
    waiting::{self, Ticket},
};
use crate::{
    bytes::Bytes,
    error::{Error, Result, bail},
    runtime::block_on,
};
use futures_channel::oneshot;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::{
    collections::BTreeMap,
    pin::pin,
    sync::{
        Arc, Mutex, MutexGuard, OnceLock, PoisonError,
        atomic::{AtomicBool, AtomicU64, Ordering},
    },
    task::{Context, Poll, Waker},
    thread,
    time::Duration,
};
use web_time::Instant;
use wgpu::{BufferUsages as Usage, CommandBuffer, Features};

/// A sound device has little left to do when it is closed.
const PATIENCE_TO_CLOSE: Duration = Duration::from_secs(10);
/// Each game has kernels of its own, and one process may go through any number of games.
const MOST_KERNELS: usize = 256;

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
    #[serde(default)]
    pub drains: u64,
    /// In all buffers, whether or not they have been freed since.
    pub bytes_allocated: u64,
    /// Those of them that lie with the host, to be read back into.
    #[serde(default)]
    pub bytes_mapped: u64,
    /// The most bytes that one stream had on their way to the device.
    pub most_staged: u64,
    /// Inside the driver's calls that submit work or wait for it.
    pub waiting: Duration,
}

impl Traffic {
    /// That of two devices together.
    pub(crate) fn plus(self, other: Self) -> Self {
        Self {
            bytes_sent: self.bytes_sent + other.bytes_sent,
            bytes_read: self.bytes_read + other.bytes_read,
            dispatches: self.dispatches + other.dispatches,
            submissions: self.submissions + other.submissions,
            drains: self.drains + other.drains,
            bytes_allocated: self.bytes_allocated + other.bytes_allocated,
            bytes_mapped: self.bytes_mapped + other.bytes_mapped,
            most_staged: self.most_staged.max(other.most_staged),
            waiting: self.waiting + other.waiting,
        }
    }
}

/// What the dispatches of one kernel took together.
#[derive(Clone, Copy, Default, Serialize)]
pub struct KernelTime {
    pub dispatches: u64,
    pub seconds: f64,
}

/// By the kernel's name.
pub type KernelTimes = BTreeMap<&'static str, KernelTime>;

pub struct Gpu {
    pub adapter: Adapter,
    pub limits: Limits,
    /// How often this process has had to open the card anew.
    pub earlier_faults: u32,
    kernels: Mutex<FxHashMap<Shader, Kernel>>,
    /// After all that was made from them, so that they are the last to be dropped.
    handles: Closing<(wgpu::Device, wgpu::Queue)>,
    /// The first thing that went wrong. A device is not trusted again after it.
    fault: Arc<OnceLock<String>>,
    /// The bytes that the last probe got.
    pub(super) granted: AtomicU64,
    traffic: Mutex<Traffic>,
    timed: AtomicBool,
    kernel_times: Mutex<KernelTimes>,
    #[cfg(test)]
    pub sabotage: Option<super::Sabotage>,
}

/// A browser would keep the device until JavaScript next collects its garbage.
#[cfg(target_family = "wasm")]
impl Drop for Gpu {
    fn drop(&mut self) {
        self.device().destroy();
    }
}

impl Gpu {
    pub fn open(adapter: Adapter) -> Result<Self> {
        let limits = adapter.limits();
        Self::open_within(adapter, limits)
    }

    /// Asks for these limits, and otherwise for no more than every device has.
    pub fn open_within(adapter: Adapter, limits: Limits) -> Result<Self> {
        block_on(Self::request(adapter, limits))
    }

    async fn request(adapter: Adapter, limits: Limits) -> Result<Self> {
        let offered = adapter.inner.limits();
        let required_limits = wgpu::Limits {
            max_storage_buffer_binding_size: limits.binding,
            max_storage_buffers_per_shader_stage: limits.storage_buffers,
            max_buffer_size: offered.max_buffer_size,
            max_buffers_and_acceleration_structures_per_shader_stage: offered
                .max_buffers_and_acceleration_structures_per_shader_stage,
            ..wgpu::Limits::downlevel_defaults()
        };

        let mut required_features = Features::empty();
        required_features.set(Features::TIMESTAMP_QUERY, adapter.has_clock());

        let descriptor = wgpu::DeviceDescriptor {
            required_limits,
            required_features,
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };

        let (device, queue) = adapter
            .inner
            .request_device(&descriptor)
            .await
            .map_err(|error| Error::NoAdapter(format!("cannot open {adapter}: {error}")))?;

        let fault = Arc::new(OnceLock::new());
        let on_error = fault.clone();
        let on_loss = fault.clone();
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
            earlier_faults: 0,
            kernels: Mutex::default(),
            handles: Closing::new((device, queue), PATIENCE_TO_CLOSE),
            fault,
            granted: AtomicU64::new(0),
            traffic: Mutex::default(),
            timed: AtomicBool::new(false),
            kernel_times: Mutex::default(),
            #[cfg(test)]
            sabotage: None,
        })
    }

    pub(super) fn device(&self) -> &wgpu::Device {
        &self.handles.0
    }

    pub(super) fn queue(&self) -> &wgpu::Queue {
        &self.handles.1
    }

    /// By how much to divide the work of one submission. A watchdog may have caused a fault, and
    /// would kill the same submission again.
    pub fn caution(&self) -> u32 {
        8u32.pow(self.earlier_faults.min(3))
    }

    pub fn traffic(&self) -> MutexGuard<'_, Traffic> {
        self.traffic.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Has later streams time their dispatches. Returns false if the device has no clock.
    pub fn time_kernels(&self) -> bool {
        let able = self.adapter.has_clock();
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
        self.checked(quietly(calls))
    }

    fn checked<T>(&self, outcome: thread::Result<T>) -> Result<T> {
        match (outcome, self.fault.get()) {
            (_, Some(fault)) => bail!(Gpu, "{fault}"),
            (Ok(value), None) => Ok(value),
            (Err(panic), None) => {
                bail!(Gpu, "{}", panic.downcast_ref::<String>().map_or("no reason given", |s| s))
            }
        }
    }

    /// Tries an allocation, which may fail without harm to the device.
    pub(super) fn allocate(&self, bytes: u64, usage: Usage) -> Result<Option<Buffer>> {
        self.guarded(|| {
            let scope = self.device().push_error_scope(wgpu::ErrorFilter::OutOfMemory);
            let descriptor = wgpu::BufferDescriptor {
                label: None,
                size: bytes,
                usage,
                mapped_at_creation: false,
            };
            let buffer = self.device().create_buffer(&descriptor);

            // A browser answers only later. There, the first use of a failed buffer is the fault.
            let answer = pin!(scope.pop()).poll(&mut Context::from_waker(Waker::noop()));
            (!matches!(answer, Poll::Ready(Some(_)))).then(|| buffer.into())
        })
    }

    pub(super) fn buffer(&self, bytes: u64, usage: Usage) -> Result<Buffer> {
        self.traffic().bytes_allocated += bytes;
        if usage.contains(Usage::MAP_READ) {
            self.traffic().bytes_mapped += bytes;
        }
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
            let needed = Bytes(bytes);
            let limit = Bytes(self.limits.binding);
            bail!(
                TooLarge,
                "a buffer of {needed} is needed, but this GPU binds {limit}; use `device = cpu`"
            );
        }
        self.buffer(bytes.max(LEAST_BUFFER), Usage::STORAGE | Usage::COPY_SRC | Usage::COPY_DST)
    }

    pub(super) fn submit(&self, commands: Option<CommandBuffer>) -> Result<Ticket> {
        self.traffic().submissions += 1;
        #[cfg(test)]
        let commands = commands.filter(|_| !self.drops_submission());

        let began = Instant::now();
        let index = self.guarded(|| self.queue().submit(commands))?;
        self.traffic().waiting += began.elapsed();
        waiting::ticket(index).ok_or_else(|| Error::Gpu("it refused a submission".into()))
    }

    pub(super) async fn wait_for(&self, ticket: Ticket) -> Result<()> {
        let began = Instant::now();
        let waited = waiting::until_done(self.device(), ticket).await;
        self.traffic().waiting += began.elapsed();
        self.checked(waited)?.map_err(|error| Error::Gpu(error.to_string()))
    }

    /// The same for the last submission, where no results are mapped to show a browser that it is done.
    pub(super) async fn finish(&self, last: Ticket) -> Result<()> {
        let (notify, done) = oneshot::channel();
        self.guarded(|| self.queue().on_submitted_work_done(move || _ = notify.send(())))?;
        self.wait_for(last).await?;
        waiting::until_told(self.queue(), done)
            .await
            .map_err(|_| Error::Gpu("it dropped its work".into()))
    }

    /// Compiles a shader now, which its first use would otherwise do.
    pub fn compile(&self, shader: &Shader) -> Result<()> {
        self.guarded(|| drop(self.kernel(shader)))
    }

    pub(super) fn kernel(&self, shader: &Shader) -> Kernel {
        let mut kernels = self.kernels.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(kernel) = kernels.get(shader) {
            return kernel.clone();
        }
        if kernels.len() == MOST_KERNELS {
            kernels.clear();
        }

        let entry = kernels.entry(shader.clone());
        #[cfg(test)]
        let shader = &self.sabotage_shader(shader);
        entry.or_insert(Kernel::compile(self.device(), shader)).clone()
    }
}
