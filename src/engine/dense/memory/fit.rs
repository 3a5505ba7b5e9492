//! Decides where the window will live.

use super::{
    shares::{Share, shares},
    sizes::{self, Place},
    tiles::Tiling,
};
use crate::{
    engine::dense::{
        cpu,
        gpu::{Blocks, Cuts, Layout},
        plan::Plan,
    },
    game::Rules,
};

/// A census has a few copies of each count, and in the end a layer.
const BYTES_PER_SLOT: u64 = 96;

/// The memory that a run may use, in bytes. With several ranks, that of each.
#[derive(Clone, Copy)]
pub struct Budget {
    pub host: u64,
    pub gpu: Option<GpuBudget>,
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
    fn holds(&self, layout: &Layout) -> bool {
        layout.bytes() <= self.bytes && layout.can_be_bound()
    }

    /// How much of the budget labels can take.
    pub fn usable(&self) -> u64 {
        self.bytes.min(Layout::reach(&self.cuts))
    }
}

/// How a run will use its budget.
#[derive(Clone, Copy, Default)]
pub struct Fit {
    /// The most bytes of labels on the device that labels.
    pub held: u64,
    pub host: u64,
    pub disk: u64,
    pub layout: Option<Layout>,
    pub spill: Option<Spill>,
}

#[derive(Clone, Copy)]
pub struct Spill {
    pub tiling: Tiling,
    /// How much of the spill store stays in host memory.
    pub memory: u64,
}

/// The most bytes in one transfer of labels.
pub fn transfer_bytes(budget: &Budget) -> u64 {
    (budget.gpu.map_or(budget.host, |gpu| gpu.bytes.min(budget.host)) / 64).min(64 << 20)
}

/// What labels take on the CPU, with the pages that are part full. Those count for less in a large
/// window, where pages have reached their greatest size.
fn with_waste(bytes: u64) -> u64 {
    bytes + bytes / 16 + (bytes / 24).min(128 << 20)
}

impl Budget {
    /// For one process on the CPU, with no disk.
    pub const fn on_host(host: u64, threads: usize) -> Self {
        Self { host, gpu: None, disk: None, threads, ranks: 1 }
    }

    pub fn place(&self, plan: &Plan) -> Place {
        self.gpu.map_or(Place::Cpu, |gpu| Place::Gpu(Blocks::new(plan, &gpu.cuts)))
    }

    fn layout(&self, plan: &Plan, place: Place, peak: u64) -> Option<Layout> {
        let (Some(gpu), Place::Gpu(blocks)) = (self.gpu, place) else { return None };
        Some(Layout::new(plan, gpu.cuts, blocks, peak))
    }

    /// Host memory for all but the labels.
    pub fn overhead(&self, plan: &Plan) -> u64 {
        let (each, shared) = cpu::scratch_bytes(plan);
        plan.bytes() + plan.slots() as u64 * BYTES_PER_SLOT + shared + each * self.threads as u64
    }

    /// Each rank's share, and a run that takes it on and spills nothing, whether or not that fits.
    pub fn shares(&self, plan: &Plan) -> impl Iterator<Item = (Share, Fit)> {
        let place = self.place(plan);
        let shares = shares(plan, place, self.ranks);
        shares.into_iter().map(move |share| (share, self.whole(plan, place, share)))
    }

    fn whole(&self, plan: &Plan, place: Place, Share { window, exchange, .. }: Share) -> Fit {
        let layout = self.layout(plan, place, window);
        let host = self.overhead(plan)
            + exchange
            + layout.map_or(with_waste(window), |layout| self.hosted(layout));
        Fit { held: window, host, disk: 0, layout, spill: None }
    }

    /// The host memory that a GPU's run takes.
    fn hosted(&self, layout: Layout) -> u64 {
        layout.host_bytes()
            + if self.gpu.is_some_and(|gpu| gpu.shared) { layout.bytes() } else { 0 }
    }

    /// A run that any rank's share would fit in, with no spilling.
    pub fn unspilled(&self, plan: &Plan) -> Fit {
        let most = |a: Share, b: Share| Share {
            window: a.window.max(b.window),
            exchange: a.exchange.max(b.exchange),
            ..a
        };
        let place = self.place(plan);
        let shares = shares(plan, place, self.ranks);
        self.whole(plan, place, shares.into_iter().fold(Share::default(), most))
    }

    pub fn holds(&self, fit: &Fit) -> bool {
        fit.host <= self.host
            && fit.layout.zip(self.gpu).is_none_or(|(layout, gpu)| gpu.holds(&layout))
    }

    /// Says whether the CPU could hold so many bytes of labels.
    pub fn fits_on_cpu(&self, plan: &Plan) -> impl Fn(&u64) -> bool {
        let room = self.host.saturating_sub(self.overhead(plan));
        move |&bytes| with_waste(bytes) <= room
    }

    /// False if the window is plainly too large for the device that labels. Needs no plan.
    pub fn may_hold(&self, rules: &Rules) -> bool {
        sizes::floor(rules) <= self.gpu.map_or(self.host, |gpu| gpu.usable()) as f64
    }

    /// A rough fit for a small game on the CPU, for which the exact sums would be a real cost.
    fn quick_fit(&self, plan: &Plan) -> Option<Fit> {
        const SMALL: u64 = 64 << 20;
        let all = plan.all_groups().map(|id| 4 * plan.words(id) + 256).sum::<u64>();
        let host = 2 * all + self.overhead(plan);
        let fit = Fit { held: all / 4, host, disk: 0, layout: None, spill: None };
        (self.gpu.is_none() && all <= SMALL && host <= self.host).then_some(fit)
    }

    /// `None` if the budget allows no run.
    pub fn fit(&self, plan: &Plan) -> Option<Fit> {
        if let Some(fit) = self.quick_fit(plan) {
            return Some(fit);
        }
        let whole = self.unspilled(plan);
        let can_spill = self.ranks == 1
            && (self.disk.is_some() || self.gpu.is_some() && whole.held / 2 < self.host);
        if self.holds(&whole) { Some(whole) } else { can_spill.then(|| self.spilled(plan))? }
    }

    fn spilled(&self, plan: &Plan) -> Option<Fit> {
        // A transfer is copied once on its way.
        let (fixed, place) = (self.overhead(plan) + 2 * transfer_bytes(self), self.place(plan));
        let room = self.host.saturating_sub(fixed);
        let (capacity, layout) = match self.gpu {
            // A tile also imports at every step, which leaves more pages part full than usual.
            None => (room / 16 * 13, None),
            Some(gpu) => {
                let most = if gpu.shared { gpu.usable().min(room) } else { gpu.usable() };
                (1..20).rev().map(|share| most / 20 * share).find_map(|peak| {
                    let layout = self.layout(plan, place, peak)?;
                    (gpu.holds(&layout) && self.hosted(layout) <= room)
                        .then_some((peak, Some(layout)))
                })?
            }
        };
        let tiling = Tiling::new(plan, place, capacity)?;
        let host = fixed + layout.map_or(with_waste(capacity), |layout| self.hosted(layout));
        let memory =
            if layout.is_some() { self.host.saturating_sub(host).min(tiling.stored) } else { 0 };
        let disk = tiling.stored - memory;
        let fit = Fit {
            held: capacity,
            host: host + memory,
            disk,
            layout,
            spill: Some(Spill { tiling, memory }),
        };
        (fit.host <= self.host && disk <= self.disk.unwrap_or(0)).then_some(fit)
    }

    fn own_gpu_bytes(&self) -> u64 {
        self.gpu.filter(|gpu| !gpu.shared).map_or(0, |gpu| gpu.bytes)
    }

    /// Host, device and disk together.
    pub fn total(&self) -> u64 {
        self.host.saturating_add(self.own_gpu_bytes()).saturating_add(self.disk.unwrap_or(0))
    }

    /// Host and device memory together.
    pub fn needed(&self, fit: &Fit) -> u64 {
        let apart = fit.layout.filter(|_| self.gpu.is_some_and(|gpu| !gpu.shared));
        fit.host + apart.map_or(0, |layout| layout.bytes())
    }
}
