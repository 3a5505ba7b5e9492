//! Decides where the window will live, or says why it cannot.

use super::{
    cpu,
    gpu::{Grain, Layout},
    plan::Plan,
    sizes::{self, Place},
    stripes::{Share, Stripes},
    tiles::Tiling,
};
use crate::{
    bytes::Bytes,
    engine::refusal,
    error::{Error, Result},
    game::Rules,
};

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
    pub grain: Grain,
    /// Whether it comes out of the host's budget too.
    pub shared: bool,
}

/// How a run will use its budget.
pub struct Fit {
    /// The most bytes of labels on the device that labels.
    pub held: u64,
    pub host: u64,
    pub disk: u64,
    pub layout: Option<Layout>,
    pub spill: Option<Spill>,
}

pub struct Spill {
    pub tiling: Tiling,
    /// How much of the shelf stays in host memory.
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
    fn place(&self) -> Place {
        if self.gpu.is_some() { Place::Gpu } else { Place::Cpu }
    }

    /// Host memory for all but the labels.
    fn overhead(&self, plan: &Plan) -> u64 {
        let (each, shared) = cpu::scratch_bytes(plan);
        plan.bytes() + shared + each * self.threads as u64
    }

    pub fn shares(&self, plan: &Plan) -> Vec<Share> {
        Stripes::new(plan, self.ranks).shares(plan, self.place())
    }

    /// A run that takes on a share and spills nothing, whether or not it fits.
    pub fn whole(&self, plan: &Plan, Share { window, mail, .. }: Share) -> Result<Fit> {
        let layout = self.gpu.map(|gpu| Layout::new(plan, gpu.grain, window)).transpose()?;
        let host = self.overhead(plan)
            + mail
            + layout.map_or(with_waste(window), |layout| self.hosted(layout));
        Ok(Fit { held: window, host, disk: 0, layout, spill: None })
    }

    fn hosted(&self, layout: Layout) -> u64 {
        if self.gpu.is_some_and(|gpu| gpu.shared) { layout.bytes() } else { 0 }
    }

    pub fn unspilled(&self, plan: &Plan) -> Result<Fit> {
        let most = |a: Share, b: Share| Share {
            window: a.window.max(b.window),
            mail: a.mail.max(b.mail),
            ..a
        };
        self.whole(plan, self.shares(plan).into_iter().fold(Share::default(), most))
    }

    /// Refuses, without a plan, what plainly cannot fit.
    pub fn screen(&self, rules: &Rules) -> Result<()> {
        let floor = sizes::floor(rules) / self.ranks as f64;
        if floor > self.total() as f64 {
            return Err(self.refusal(rules, floor));
        }
        Ok(())
    }

    /// A rough fit for a small game on the CPU, for which the exact sums would be a real cost.
    pub fn quick_fit(&self, plan: &Plan) -> Option<Fit> {
        const SMALL: u64 = 64 << 20;
        let all = plan.all_groups().map(|id| 4 * plan.words(id) + 256).sum::<u64>();
        let host = 2 * all + self.overhead(plan);
        let fit = Fit { held: all / 4, host, disk: 0, layout: None, spill: None };
        (self.gpu.is_none() && all <= SMALL && host <= self.host).then_some(fit)
    }

    /// For a run that starts at the step `first`.
    pub fn fit(&self, plan: &Plan, first: usize) -> Result<Fit> {
        let whole = self.unspilled(plan)?;
        if whole.host <= self.host
            && whole.layout.zip(self.gpu).is_none_or(|(layout, gpu)| layout.bytes() <= gpu.bytes)
        {
            return Ok(whole);
        }
        let can_spill = self.ranks == 1
            && (self.disk.is_some() || self.gpu.is_some() && whole.held / 2 < self.host);
        match if can_spill { self.spilled(plan, first)? } else { None } {
            Some(fit) => Ok(fit),
            None => Err(self.refusal(&plan.rules, self.needed(&whole) as f64)),
        }
    }

    fn spilled(&self, plan: &Plan, first: usize) -> Result<Option<Fit>> {
        // A transfer is copied once on its way.
        let fixed = self.overhead(plan) + 2 * transfer_bytes(self);
        let (capacity, layout) = match self.gpu {
            // A tile also imports at every step, which leaves more pages part full than usual.
            None => (self.host.saturating_sub(fixed) / 16 * 13, None),
            Some(gpu) => {
                let room = if gpu.shared {
                    gpu.bytes.min(self.host.saturating_sub(fixed))
                } else {
                    gpu.bytes
                };
                let mut layouts = (1..20)
                    .rev()
                    .map(|share| room / 20 * share)
                    .map(|peak| Ok((peak, Layout::new(plan, gpu.grain, peak)?)));
                let fitting = layouts.find(
                    |tried: &Result<_>| !matches!(tried, Ok((_, layout)) if layout.bytes() > room),
                );
                let Some((peak, layout)) = fitting.transpose()? else { return Ok(None) };
                (peak, Some(layout))
            }
        };
        let Some(tiling) = Tiling::new(plan, self.place(), capacity, first) else {
            return Ok(None);
        };
        let host = fixed + layout.map_or(with_waste(capacity), |layout| self.hosted(layout));
        let memory =
            if layout.is_some() { self.host.saturating_sub(host).min(tiling.shelved) } else { 0 };
        let disk = tiling.shelved - memory;
        let fit = Fit {
            held: capacity,
            host: host + memory,
            disk,
            layout,
            spill: Some(Spill { tiling, memory }),
        };
        Ok((fit.host <= self.host && disk <= self.disk.unwrap_or(0)).then_some(fit))
    }

    fn own_gpu_bytes(&self) -> u64 {
        self.gpu.filter(|gpu| !gpu.shared).map_or(0, |gpu| gpu.bytes)
    }

    fn total(&self) -> u64 {
        self.host.saturating_add(self.own_gpu_bytes()).saturating_add(self.disk.unwrap_or(0))
    }

    /// Host and device memory together.
    pub fn needed(&self, fit: &Fit) -> u64 {
        fit.host + fit.layout.map_or(0, |layout| layout.bytes() - self.hosted(layout))
    }

    fn refusal(&self, rules: &Rules, needed: f64) -> Error {
        let mut budget = Bytes(self.host).to_string();
        if let Some(gpu) = self.gpu {
            budget += &format!(" ({} on the GPU)", Bytes(gpu.bytes));
        }
        if let Some(disk) = self.disk {
            budget += &format!(", with {} free for --scratch", Bytes(disk));
        }
        let hint = match (self.ranks, self.disk, self.gpu) {
            (2.., ..) => "Raise the budget, or use more ranks.",
            (_, None, Some(_)) => {
                "Raise --memory or --gpu-memory, or spill to a disk with --scratch."
            }
            (_, None, _) => "Raise --memory, or spill to a disk with --scratch.",
            _ => "Even spilling needs more memory than this, or a larger disk.",
        };
        refusal::too_large(rules.n, needed, &budget, self.largest_unspilled(rules), hint)
    }

    /// About the largest n that needs no spilling.
    fn largest_unspilled(&self, rules: &Rules) -> Option<u64> {
        // The share of the tighter budget that a run would take.
        let load = |rules: &Rules| {
            let Ok(fit) = Plan::new(rules).and_then(|plan| self.unspilled(&plan)) else {
                return f64::INFINITY;
            };
            let device = fit
                .layout
                .zip(self.gpu)
                .map_or(0.0, |(layout, gpu)| layout.bytes() as f64 / gpu.bytes as f64);
            device.max(fit.host as f64 / self.host as f64)
        };
        refusal::largest_by_scaling(rules, load, sizes::floor)
    }
}
