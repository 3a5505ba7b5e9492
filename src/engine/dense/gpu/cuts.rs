//! How the work and the memory are cut up for a device.

use super::records::HEAD_BYTES;
use crate::gpu::{Gpu, Limits, MAX_BINDING, Stream};
use std::{num::NonZero, thread};
use wgpu::DeviceType;

/// What Vulkan offers on a card.
pub const CARD: Limits = Limits { binding: MAX_BINDING, storage_buffers: 32 };

/// Results do not depend on any of this.
#[derive(Clone, Copy, Debug)]
pub struct Cuts {
    pub limits: Limits,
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
    /// The fewest rows in the grid of a dispatch. A software adapter gives each thread a run of them.
    pub rows: u32,
    /// The most bytes that one submission carries to the device, or back.
    pub piece: u64,
}

impl Cuts {
    /// For a discrete card with this budget of bytes.
    pub fn for_card(limits: Limits, budget: u64) -> Self {
        // A job takes less than a kibibyte.
        let list = (budget / 32).min(limits.binding);
        Self {
            limits,
            width: 32,
            padding: 1.0 / 16.0,
            programs: (budget / 16).min(64 << 20),
            // Some 1.5e10 positions, which should take tens of milliseconds.
            words: 1 << 29,
            jobs: (list / 1024).clamp(16, 1 << 13) as usize,
            span: u32::MAX,
            // At a wait or two for memory each, that is tens of milliseconds, however little else the
            // device has to do.
            serial: 1 << 15,
            rows: 1,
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
        let threads = gpu.adapter.is_software().then(thread::available_parallelism);
        let rows = threads.and_then(Result::ok).map_or(1, NonZero::get) as u32;
        Self { words, serial, span: serial, rows, ..card }
    }

    /// The most bytes of labels in one level.
    pub fn largest_level(&self) -> u64 {
        self.limits.binding.saturating_sub(HEAD_BYTES)
    }
}
