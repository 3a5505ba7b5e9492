//! The memory that a run takes, and the size of its steps.

use super::cpu;
use crate::{
    game::{Rules, count},
    gpu::Stream,
};

/// The most that the block of one step is worth. Its 8·10⁸ places fit a `u32`, and any GPU's binding.
const LARGEST_STEP: u64 = 33;
/// A step's block is worth this much less than n, so that it is under a tenth of the run.
const STEPS: u64 = 4;
/// A game up to this n takes a moment, and is one step.
const ONE_STEP: u64 = 26;
const SMALLEST_STEP: u64 = 12;
/// The tables of parents and links, and the lists of one step's small blocks.
const TABLES: u64 = 2 << 20;

#[derive(Clone, Copy)]
pub struct Stride {
    /// The most that a step's block is worth.
    pub step: u64,
    pub host: u64,
    /// On the GPU, if there is one.
    pub device: u64,
}

impl Stride {
    /// The largest steps that fit, or else the smallest.
    pub fn new(rules: &Rules, threads: usize, host: u64, device: Option<u64>) -> Self {
        let bytes = |worth: u64| (count::positions_at_least(&rules.at(worth)) / 8.0) as u64 + 64;
        let table = bytes(rules.n);
        let fixed = table.saturating_add(TABLES.min(table.saturating_add(1 << 17)));
        let largest = rules.n.saturating_sub(STEPS).clamp(ONE_STEP, LARGEST_STEP).min(rules.n);

        let Some(budget) = device else {
            let patches = table.min(threads as u64 * 2 * bytes(cpu::LARGEST));
            return Self { step: largest, host: fixed.saturating_add(patches), device: 0 };
        };

        // A block is on the host twice as it comes back. A device may have its memory there too.
        let with_steps = |step| {
            let device = bytes(step) + Stream::BYTES + (1 << 17);
            let piece = Stream::piece_for(budget.min(16 * bytes(step)));
            let passing = 2 * bytes(step) + Stream::mapped_bytes(piece);
            Self { step, host: fixed.saturating_add(passing + device), device }
        };
        let smallest = SMALLEST_STEP.min(largest);
        let mut fits = (smallest..=largest).rev().map(with_steps);
        fits.find(|fit| fit.host <= host && fit.device <= budget)
            .unwrap_or_else(|| with_steps(smallest))
    }
}
