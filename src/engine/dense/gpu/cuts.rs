//! How the work and the memory are cut up for a device.

use super::kernels::{Kernels, Labelling};
use crate::gpu::{Form, Gpu, Limits, MAX_BINDING, MAX_WORKGROUPS, Stream};
use wgpu::DeviceType;

/// The storage buffers that the kernel binds besides its arenas, the counters among them.
pub const OTHER_BUFFERS: u32 = 6;

/// What Vulkan offers on a card.
pub const CARD: Limits = Limits { binding: MAX_BINDING, storage_buffers: 32, array_elements: 1024 };

/// Results do not depend on any of this.
#[derive(Clone, Copy, Debug)]
pub struct Cuts {
    pub limits: Limits,
    /// The labels are spread over this many arenas, even if fewer could hold them.
    pub arenas: u32,
    /// The most slabs in a block: a power of two, up to 32.
    pub width: u32,
    /// The share by which whole blocks may swell the labels.
    pub padding: f64,
    /// The most bytes of programs. A game whose programs would be larger does without.
    pub programs: u64,
    /// About the most words, and the most groups, that one submission labels.
    pub words: u64,
    pub jobs: usize,
    /// The most units of a slab that one dispatch labels.
    pub span: u32,
    /// About the most units that a submission sweeps one after another.
    pub serial: u32,
    /// The most workgroups in a row of a dispatch.
    pub row: u32,
    /// The most bytes that one submission carries to the device, or back.
    pub piece: u64,
}

impl Cuts {
    /// For a discrete card with this budget of bytes.
    pub fn for_card(limits: Limits, budget: u64) -> Self {
        // The lists of a job take about 500 bytes, in three buffers.
        let lists = (budget / 32).min(limits.binding);
        Self {
            limits,
            arenas: 1,
            width: 32,
            padding: 1.0 / 16.0,
            programs: (budget / 16).min(64 << 20),
            // Some 1.5e10 positions, which should take tens of milliseconds.
            words: 1 << 29,
            jobs: (lists / 512).clamp(16, 1 << 14) as usize,
            span: u32::MAX,
            // At a few waits for memory each, that is tens of milliseconds, however little else the
            // device has to do.
            serial: 1 << 14,
            row: MAX_WORKGROUPS,
            piece: Stream::piece_for(budget),
        }
    }

    /// Slower kinds of device get smaller submissions, to stay clear of their watchdogs. So does one
    /// that has failed before.
    pub fn new(gpu: &Gpu, budget: u64) -> Self {
        let card = Self::for_card(gpu.limits, budget);
        let slowness = match gpu.adapter.info.device_type {
            DeviceType::DiscreteGpu => 1,
            DeviceType::Cpu => 32,
            _ => 4,
        };
        let serial = card.serial / gpu.caution();
        let words = card.words / u64::from(slowness * gpu.caution());
        Self { words, serial, span: serial, ..card }
    }

    /// Cuts under which a small game takes the same kernels as some large one.
    pub fn for_kernels(self, kernels: Kernels) -> Self {
        let programs = if kernels.labelling == Labelling::ShortRows { self.programs } else { 0 };
        let (arenas, array_elements) = match kernels.form {
            Form::Array(count) => (count, count),
            Form::Bindings(count) => (count, 0),
        };
        Self { limits: Limits { array_elements, ..self.limits }, arenas, programs, ..self }
    }

    /// The next best, for a device that gets this form wrong: plain bindings in place of an array,
    /// and then a single arena.
    pub fn without(self, form: Form) -> Option<Self> {
        let limits = Limits { array_elements: 0, ..self.limits };
        match form {
            Form::Array(_) => Some(Self { limits, ..self }),
            Form::Bindings(2..) => {
                let limits = Limits { storage_buffers: OTHER_BUFFERS + 1, ..limits };
                Some(Self { limits, arenas: 1, ..self })
            }
            Form::Bindings(_) => None,
        }
    }

    fn plain_arenas(&self) -> u32 {
        self.limits.storage_buffers.saturating_sub(OTHER_BUFFERS)
    }

    /// The most arenas that can be bound at once.
    pub fn most_arenas(&self) -> u32 {
        self.plain_arenas().max(self.limits.array_elements)
    }

    pub fn form(&self, arenas: u32) -> Form {
        if (2..=self.limits.array_elements).contains(&arenas) {
            Form::Array(arenas)
        } else {
            Form::Bindings(arenas)
        }
    }
}
