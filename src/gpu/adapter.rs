//! Finding and choosing adapters.

use super::{
    MAX_BINDING, nvidia,
    slurm::{self, Allotment},
};
use crate::error::{Result, bail};
use itertools::{Itertools, izip};
use std::{fmt, hash::Hash, path::Path};
use wgpu::{DeviceType, Features};

/// Past this share of the driver's own budget an allocation fails, where it would otherwise page.
const BUDGET_PERCENT: u8 = 90;

#[derive(Clone)]
pub struct Adapter {
    pub(super) inner: wgpu::Adapter,
    pub info: wgpu::AdapterInfo,
    allotment: Allotment,
}

/// What a shader may bind.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// The most bytes in one buffer.
    pub binding: u64,
    pub storage_buffers: u32,
    /// The most buffers in a binding array, or 0 if there is no such thing.
    pub array_elements: u32,
}

impl Limits {
    /// wgpu turns on Vulkan's `shaderStorageBufferArrayDynamicIndexing` only with the arrays of
    /// textures. `spirv` says why the shaders are passed through.
    pub(super) const BINDING_ARRAYS: Features = Features::BUFFER_BINDING_ARRAY
        .union(Features::TEXTURE_BINDING_ARRAY)
        .union(Features::PASSTHROUGH_SHADERS)
        .union(Features::STORAGE_RESOURCE_BINDING_ARRAY)
        .union(Features::SAMPLED_TEXTURE_AND_STORAGE_BUFFER_ARRAY_NON_UNIFORM_INDEXING);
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

    pub fn driver(&self) -> String {
        format!("{} {}", self.info.driver, self.info.driver_info).trim().into()
    }

    pub fn limits(&self) -> Limits {
        let all = self.inner.limits();
        let has_arrays = self.info.backend == wgpu::Backend::Vulkan
            && self.inner.features().contains(Limits::BINDING_ARRAYS);
        // Metal counts the parameters among the buffers.
        let buffers =
            all.max_buffers_and_acceleration_structures_per_shader_stage.saturating_sub(1);
        Limits {
            binding: all.max_storage_buffer_binding_size.min(all.max_buffer_size).min(MAX_BINDING),
            storage_buffers: all.max_storage_buffers_per_shader_stage.min(buffers),
            array_elements: u32::from(has_arrays) * all.max_binding_array_elements_per_shader_stage,
        }
    }

    /// Tells the cards of one machine apart, as far as the driver does.
    pub fn identity(&self) -> impl Hash {
        (&self.info.device_pci_bus_id, self.info.vendor, self.info.device)
    }

    /// Whether Slurm gave this card to some other job.
    pub fn is_barred(&self) -> bool {
        self.allotment == Allotment::Barred
    }

    /// What the user should know before this adapter is used.
    pub fn warning(&self) -> Option<String> {
        match &self.allotment {
            Allotment::Open => None,
            Allotment::Barred => Some(format!("{self} is not in this job's CUDA_VISIBLE_DEVICES")),
            Allotment::Unknown(reason) => Some(format!(
                "CUDA_VISIBLE_DEVICES cannot be honoured, because {reason}; \
                 {self} may belong to another job, so choose one with `adapter`"
            )),
        }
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
    let infos = found.iter().map(wgpu::Adapter::get_info).collect_vec();
    let allotments = slurm::allot(&infos);
    izip!(found, infos, allotments)
        .map(|(inner, info, allotment)| Adapter { inner, info, allotment })
        .sorted_by_key(|a| (a.is_software(), a.info.device_type != DeviceType::DiscreteGpu))
        .collect()
}

/// What to do about a card that is none of these adapters, if there is such a card.
pub fn advice<'a>(mut adapters: impl Iterator<Item = &'a wgpu::AdapterInfo>) -> Option<String> {
    adapters.all(|adapter| adapter.vendor != nvidia::VENDOR).then(nvidia::advice)?
}

/// Whether some adapter is real hardware that this process may use.
pub fn has_hardware() -> bool {
    // Looking loads every driver, and the software one alone takes 50 MiB. On Linux a card has a
    // device file, so a machine with none is spared that.
    let files = ["/dev/dri", "/dev/nvidiactl", "/dev/dxg", "/dev/mali0"];
    let possible = !cfg!(target_os = "linux") || files.iter().any(|file| Path::new(file).exists());
    possible && adapters().iter().any(|a| !a.is_software() && !a.is_barred())
}

/// The adapter with this index, or the first with this in its name. With no wish, the processes of
/// one machine take the best adapters in turn.
pub fn choose(wish: Option<&str>, process: usize) -> Result<Adapter> {
    let all = adapters();
    if all.is_empty() {
        let advice = nvidia::advice();
        let advice = advice.as_deref().unwrap_or("install a Vulkan driver, or use `device = cpu`");
        bail!(NoAdapter, "no GPU adapter was found; {advice}");
    }
    let Some(wish) = wish else {
        let open = all.iter().filter(|a| !a.is_barred()).collect_vec();
        let Some(best) = open.first().filter(|best| all[0].is_software() || !best.is_software())
        else {
            bail!(
                NoAdapter,
                "CUDA_VISIBLE_DEVICES gives this job no card; ask Slurm for one, or use `device = cpu`"
            );
        };
        // A card that two backends offer counts once.
        let alike = |a: &&Adapter| (a.kind(), a.info.backend) == (best.kind(), best.info.backend);
        let alike = open.iter().copied().filter(alike).collect_vec();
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
