//! Decides where the window will live.

use super::{
    shares::{Share, shares},
    sizes::{self, Keeper},
    tiles::Tiling,
};
use crate::{
    engine::dense::{
        cpu,
        gpu::{Blocks, CARD, Cuts, Layout, buffers_in_ring},
        plan::Plan,
        ranks::stripes::Stripes,
    },
    game::Rules,
};
use itertools::Itertools;

/// A census has a few copies of each count, and in the end a layer.
const BYTES_PER_SLOT: u64 = 96;

/// The memory that a run may use, in bytes. With several ranks, that of each.
#[derive(Clone)]
pub struct Budget {
    pub host: u64,
    /// One for each card that shares the run. A rank among several has one at most.
    pub gpus: Vec<GpuBudget>,
    /// The free space in the scratch folder, if there is one.
    pub disk: Option<u64>,
    pub threads: usize,
    pub ranks: usize,
}

#[derive(Clone, Copy)]
pub struct GpuBudget {
    pub bytes: u64,
    pub cuts: Cuts,
    /// Whether it comes out of the host's budget too.
    pub shared: bool,
}

impl GpuBudget {
    /// That of a discrete card, with the limits that Vulkan offers there.
    pub fn of_card(bytes: u64) -> Self {
        Self { bytes, cuts: Cuts::for_card(CARD, bytes), shared: false }
    }

    fn holds(&self, layout: &Layout) -> bool {
        layout.bytes() <= self.bytes && layout.can_be_bound()
    }

    /// The host memory that a run on it takes.
    pub fn hosted(&self, layout: &Layout) -> u64 {
        layout.host_bytes() + if self.shared { layout.bytes() } else { 0 }
    }
}

/// How a run will use its budget.
#[derive(Clone, Default)]
pub struct Fit {
    /// The most bytes of labels on the devices that label.
    pub held: u64,
    pub host: u64,
    pub disk: u64,
    /// One for each GPU of the budget.
    pub layouts: Vec<Layout>,
    pub spill: Option<Spill>,
    /// The steps in a pass of the CPU, if it gains by passes and has room for them.
    pub passes: Option<usize>,
}

#[derive(Clone, Copy)]
pub struct Spill {
    pub tiling: Tiling,
    /// How much of the spill store stays in host memory.
    pub memory: u64,
}

/// The most bytes in one transfer of labels.
pub fn transfer_bytes(budget: &Budget) -> u64 {
    (budget.gpus.iter().map(|gpu| gpu.bytes).fold(budget.host, u64::min) / 64).min(64 << 20)
}

/// What labels take on the CPU, with the gaps between their pages.
fn with_waste(bytes: u64) -> u64 {
    bytes + bytes / 64 + gaps(bytes)
}

/// Pages of many sizes leave gaps, which count most in a small window.
fn gaps(bytes: u64) -> u64 {
    (bytes / 3).min((12 << 20) + bytes / 8).min(96 << 20)
}

impl Budget {
    /// For one process on the CPU, with no disk.
    pub const fn on_host(host: u64, threads: usize) -> Self {
        Self { host, gpus: Vec::new(), disk: None, threads, ranks: 1 }
    }

    /// Several cards store their labels alike.
    pub fn place(&self, plan: &Plan) -> Keeper {
        let blocks = self.gpus.iter().map(|gpu| Blocks::new(plan, &gpu.cuts));
        blocks.min_by_key(|blocks| blocks.width).map_or(Keeper::Cpu, Keeper::Gpu)
    }

    /// Each card gets a part of the window in proportion to its memory.
    pub fn stripes_of_cards(&self, plan: &Plan) -> Stripes {
        Stripes::weighted(plan, &self.gpus.iter().map(|gpu| gpu.bytes).collect_vec())
    }

    /// The bytes that labels can take on the devices that label.
    pub fn for_labels(&self) -> u64 {
        self.gpus.iter().map(|gpu| gpu.bytes).reduce(u64::saturating_add).unwrap_or(self.host)
    }

    /// Host memory for all but the labels.
    pub fn overhead(&self, plan: &Plan) -> u64 {
        let (each, shared) = cpu::scratch_bytes(plan);
        plan.bytes() + plan.slots() as u64 * BYTES_PER_SLOT + shared + each * self.threads as u64
    }

    /// Each rank's share, and a run that takes it on and spills nothing, whether or not that fits.
    pub fn shares(&self, plan: &Plan) -> impl Iterator<Item = (Share, Fit)> {
        let place = self.place(plan);
        let shares = shares(plan, place, &Stripes::new(plan, self.ranks));
        shares.into_iter().map(move |share| (share, self.whole(plan, place, &[share])))
    }

    /// With a share for each device.
    fn whole(&self, plan: &Plan, place: Keeper, shares: &[Share]) -> Fit {
        let held = shares.iter().map(|share| share.window).sum();
        let mut fit = Fit { held, host: self.overhead(plan), ..Fit::default() };
        let Keeper::Gpu(blocks) = place else {
            return Fit { host: fit.host + shares[0].exchange + with_waste(held), ..fit };
        };

        for (gpu, share) in self.gpus.iter().zip_eq(shares) {
            let layout = Layout::new(plan, gpu.cuts, blocks, share.window)
                .with_room_for_halo(share.halo, gpu.bytes);
            // A step's halo waits on the host, and each round of it is copied once more.
            fit.host += share.halo + 2 * share.exchange + gpu.hosted(&layout);
            fit.layouts.push(layout);
        }
        fit
    }

    /// A run that spills nothing: one that the cards share, or that any rank's share would fit in.
    pub fn unspilled(&self, plan: &Plan) -> Fit {
        let place = self.place(plan);
        if self.gpus.len() > 1 {
            return self.whole(plan, place, &shares(plan, place, &self.stripes_of_cards(plan)));
        }

        let most = |a: Share, b: Share| Share {
            window: a.window.max(b.window),
            exchange: a.exchange.max(b.exchange),
            halo: a.halo.max(b.halo),
            ..a
        };
        let shares = shares(plan, place, &Stripes::new(plan, self.ranks));
        let fit = self.whole(plan, place, &[shares.into_iter().fold(Share::default(), most)]);

        // Within a pass, the window has grown on one side before it shrinks on the other.
        let host = fit.host + fit.held / 20;
        let may_pass = place == Keeper::Cpu && self.ranks == 1 && host <= self.host;
        match may_pass.then(|| cpu::pass_height(plan)).flatten() {
            Some(height) => Fit { host, passes: Some(height), ..fit },
            None => fit,
        }
    }

    pub fn holds(&self, fit: &Fit) -> bool {
        fit.host <= self.host
            && self.gpus.iter().zip(&fit.layouts).all(|(gpu, layout)| gpu.holds(layout))
    }

    /// Says whether the CPU could hold so many bytes of labels.
    pub fn fits_on_cpu(&self, plan: &Plan) -> impl Fn(&u64) -> bool {
        let room = self.host.saturating_sub(self.overhead(plan));
        move |&bytes| with_waste(bytes) <= room
    }

    /// False if the window is plainly too large for the devices that label. Needs no plan.
    pub fn may_hold(&self, rules: &Rules) -> bool {
        sizes::floor(rules) <= self.for_labels() as f64
    }

    /// A rough fit for a small game on the CPU, for which the exact sums would be a real cost.
    fn quick_fit(&self, plan: &Plan) -> Option<Fit> {
        const SMALL: u64 = 64 << 20;
        let all = plan.all_groups().map(|id| 4 * plan.words(id) + 256).sum::<u64>();
        let host = 2 * all + self.overhead(plan);
        let fit = Fit { held: all / 4, host, ..Fit::default() };
        (self.gpus.is_empty() && all <= SMALL && host <= self.host).then_some(fit)
    }

    /// A run that spills nothing, even if the budget does not hold it.
    pub fn in_memory(&self, plan: &Plan) -> Fit {
        self.quick_fit(plan).unwrap_or_else(|| self.unspilled(plan))
    }

    /// `None` if the budget allows no run.
    pub fn fit(&self, plan: &Plan) -> Option<Fit> {
        let whole = self.in_memory(plan);
        if self.holds(&whole) { Some(whole) } else { self.spilled(plan, whole.held) }
    }

    /// Whether there is anywhere to spill a window of so many bytes.
    pub fn can_spill(&self, window: u64) -> bool {
        self.ranks == 1
            && self.gpus.len() <= 1
            && (self.disk.is_some() || !self.gpus.is_empty() && window / 2 < self.host)
    }

    /// For a window of so many bytes.
    pub fn spilled(&self, plan: &Plan, window: u64) -> Option<Fit> {
        if !self.can_spill(window) {
            return None;
        }

        // A transfer is copied once on its way. With a GPU, a second is under way meanwhile.
        let copies = if self.gpus.is_empty() { 2 } else { 4 };
        let fixed = self.overhead(plan) + copies * transfer_bytes(self);
        let room = self.host.saturating_sub(fixed);
        let place = self.place(plan);

        let mut fit = match (&self.gpus[..], place) {
            ([gpu], Keeper::Gpu(blocks)) => largest_tiles(plan, gpu, blocks, room)?,
            _ => {
                // Each tile has groups of other sizes than the last, which leaves more gaps.
                let held = (room - gaps(room)) / 16 * 13;
                Fit { held, host: with_waste(held), ..Fit::default() }
            }
        };
        fit.host += fixed;

        let tiling = Tiling::new(plan, place, fit.held)?;
        let spare = if self.gpus.is_empty() { 0 } else { self.host.saturating_sub(fit.host) };
        let memory = spare.min(tiling.stored);
        fit.host += memory;
        fit.disk = tiling.stored - memory;
        fit.spill = Some(Spill { tiling, memory });
        (fit.host <= self.host && fit.disk <= self.disk.unwrap_or(0)).then_some(fit)
    }

    /// Host, devices and disk together.
    pub fn total(&self) -> u64 {
        let apart = self.gpus.iter().filter(|gpu| !gpu.shared).map(|gpu| gpu.bytes);
        apart.chain(self.disk).fold(self.host, u64::saturating_add)
    }

    /// Host and device memory together.
    pub fn needed(&self, fit: &Fit) -> u64 {
        let apart = self.gpus.iter().zip(&fit.layouts).filter(|(gpu, _)| !gpu.shared);
        fit.host + apart.map(|(_, layout)| layout.bytes()).sum::<u64>()
    }
}

/// As many labels as a GPU can hold at once, with so much room on the host.
fn largest_tiles(plan: &Plan, gpu: &GpuBudget, blocks: Blocks, room: u64) -> Option<Fit> {
    let bound = gpu.bytes.min(buffers_in_ring(plan) as u64 * gpu.cuts.largest_level());
    let most = if gpu.shared { bound.min(room) } else { bound };
    (1..20).rev().map(|share| most / 20 * share).find_map(|held| {
        let layout = Layout::new(plan, gpu.cuts, blocks, held);
        let host = gpu.hosted(&layout);
        let fit = Fit { held, host, layouts: vec![layout], ..Fit::default() };
        (gpu.holds(&layout) && host <= room).then_some(fit)
    })
}
