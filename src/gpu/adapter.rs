//! Finding and choosing adapters.

use super::MAX_BINDING;
use crate::error::{Result, bail};
use itertools::Itertools;
use std::{fmt, path::Path};
use wgpu::DeviceType;

/// Past this share of the driver's own budget an allocation fails, where it would otherwise page.
const BUDGET_PERCENT: u8 = 90;

#[derive(Clone)]
pub struct Adapter {
    pub(super) inner: wgpu::Adapter,
    pub info: wgpu::AdapterInfo,
}

impl Adapter {
    pub fn is_software(&self) -> bool {
        self.info.device_type == DeviceType::Cpu
    }

    /// Whether its memory is the host's.
    pub fn shares_memory(&self) -> bool {
        self.info.device_type != DeviceType::DiscreteGpu
            || self.info.backend == wgpu::Backend::Metal
    }

    pub fn kind(&self) -> &'static str {
        match self.info.device_type {
            DeviceType::DiscreteGpu => "discrete",
            DeviceType::IntegratedGpu => "integrated",
            DeviceType::VirtualGpu => "virtual",
            DeviceType::Other => "other",
            DeviceType::Cpu => "software",
        }
    }

    /// The most bytes that one buffer will hold.
    pub fn binding(&self) -> u64 {
        let limits = self.inner.limits();
        limits.max_storage_buffer_binding_size.min(limits.max_buffer_size).min(MAX_BINDING)
    }
}

impl fmt::Display for Adapter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({} adapter, {})", self.info.name, self.kind(), self.info.backend)
    }
}

/// Every adapter, the most powerful kind first.
pub fn adapters() -> Vec<Adapter> {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
    descriptor.memory_budget_thresholds.for_resource_creation = Some(BUDGET_PERCENT);
    let found = pollster::block_on(
        wgpu::Instance::new(descriptor).enumerate_adapters(wgpu::Backends::all()),
    );
    let adapters = found.into_iter().map(|inner| Adapter { info: inner.get_info(), inner });
    adapters
        .sorted_by_key(|a| (a.is_software(), a.info.device_type != DeviceType::DiscreteGpu))
        .collect()
}

/// Whether some adapter is real hardware.
pub fn has_hardware() -> bool {
    // Looking loads every driver, and the software one alone takes 50 MiB. On Linux a card has a
    // device file, so a machine with none is spared that.
    let files = ["/dev/dri", "/dev/nvidiactl", "/dev/dxg", "/dev/mali0"];
    let possible = !cfg!(target_os = "linux") || files.iter().any(|file| Path::new(file).exists());
    possible && !adapters().iter().all(Adapter::is_software)
}

/// The adapter with this index, or the first with this in its name. With no wish, the processes of
/// one machine take the best adapters in turn.
pub fn choose(wish: Option<&str>, process: usize) -> Result<Adapter> {
    let all = adapters();
    let Some(best) = all.first() else {
        bail!(NoAdapter, "no GPU adapter was found; install a Vulkan driver, or use --device cpu");
    };
    let Some(wish) = wish else {
        // A card that two backends offer counts once.
        let alike = |a: &&Adapter| (a.kind(), a.info.backend) == (best.kind(), best.info.backend);
        let alike = all.iter().filter(alike).collect_vec();
        return Ok(alike[process % alike.len()].clone());
    };
    let by_index = wish.parse().ok().filter(|_| wish.len() <= 2);
    let by_name =
        || all.iter().position(|a| a.info.name.to_lowercase().contains(&wish.to_lowercase()));
    match by_index.or_else(by_name).and_then(|index| all.get(index)) {
        Some(adapter) => Ok(adapter.clone()),
        None => {
            let known = all.iter().enumerate().map(|(index, a)| format!("{index}: {a}")).join("; ");
            bail!(NoAdapter, "no adapter matches {wish:?}; this machine has {known}")
        }
    }
}
