//! Tells of a job that is too large: how much it needs, and what would fit.

use super::holding::Holding;
use crate::{
    bytes::Bytes,
    engine::dense::memory::fit::Budget,
    error::Error,
    game::{
        Rules,
        count::{self, largest_n},
    },
};

/// For a job from the usual start that has `needed` more bytes than its budget allows.
pub(super) fn explain(rules: &Rules, holding: Holding, budget: &Budget, needed: f64) -> Error {
    if let Holding::Positions(_) = holding {
        return over_memory(rules, budget.host, |rules| holding.floor(rules));
    }
    // The share of the tighter budget that a run would take without spilling.
    let load = |rules: &Rules| {
        let Ok(plan) = holding.plan(rules) else { return f64::INFINITY };
        if let Some(bytes) = holding.host_bytes(&plan) {
            return bytes as f64 / budget.host as f64;
        }
        let fit = budget.unspilled(&plan);
        let on_gpu = fit.layout.zip(budget.gpu);
        let device =
            on_gpu.map_or(0.0, |(layout, gpu)| layout.bytes() as f64 / gpu.usable() as f64);
        device.max(fit.host as f64 / budget.host as f64)
    };
    let fits = largest_by_scaling(rules, load, |rules| holding.floor(rules));
    match holding {
        Holding::Window(_) => too_large(rules.n, needed, &describe(budget), fits, remedy(budget)),
        _ => too_large(rules.n, needed, &Bytes(budget.host).to_string(), fits, MORE_MEMORY),
    }
}

const MORE_MEMORY: &str = "Raise `memory` for more.";

/// For a job whose `need` of bytes, a lower bound, passes the host's memory.
pub fn over_memory(rules: &Rules, memory: u64, need: impl Fn(&Rules) -> f64) -> Error {
    let fits = largest_n(rules, |rules| 1.25 * need(rules) <= memory as f64);
    too_large(rules.n, need(rules), &Bytes(memory).to_string(), fits, MORE_MEMORY)
}

fn describe(budget: &Budget) -> String {
    let mut text = Bytes(budget.host).to_string();
    if let Some(gpu) = budget.gpu {
        let limit = if gpu.usable() < gpu.bytes { ", which binds no more" } else { "" };
        text += &format!(" ({} on the GPU{limit})", Bytes(gpu.usable()));
    }
    if let Some(disk) = budget.disk {
        text += &format!(", with {} free for `scratch`", Bytes(disk));
    }
    text
}

fn remedy(budget: &Budget) -> &'static str {
    match (budget.ranks, budget.disk, budget.gpu) {
        (2.., ..) => "Raise the budget, or use more ranks.",
        (_, None, Some(_)) => "Raise `memory` or `gpu_memory`, or spill to a disk with `scratch`.",
        (_, None, _) => "Raise `memory`, or spill to a disk with `scratch`.",
        _ => "Even spilling needs more memory than this, or a larger disk.",
    }
}

fn too_large(n: u64, needed: f64, budget: &str, fits: Option<u64>, hint: &str) -> Error {
    let needed = if needed < 1e19 {
        Bytes(needed as u64).to_string()
    } else {
        format!("{:.0e} bytes", needed.min(1e300))
    };
    let fits = fits.map_or("No n would fit.".into(), |n| format!("Up to about n = {n} would fit."));
    Error::TooLarge(format!(
        "n = {n} needs at least {needed} of memory, but the budget is {budget}. {fits} {hint}"
    ))
}

/// About the largest n whose `load`, its share of the budget, is at most 1. That is slow to find
/// for a large n, so it is scaled from a small one, by a quick `measure` that grows as it does.
fn largest_by_scaling(
    rules: &Rules,
    load: impl Fn(&Rules) -> f64,
    measure: impl Fn(&Rules) -> f64,
) -> Option<u64> {
    const SMALL: f64 = 4e9;
    let small = largest_n(rules, |rules| count::positions_at_least(rules) <= SMALL)?;
    let small = Rules::new(rules.game, rules.variant, small);
    match load(&small) {
        heavy if heavy > 1.0 => largest_n(&small, |rules| load(rules) <= 1.0),
        light => largest_n(rules, |rules| light * measure(rules) / measure(&small) <= 0.9),
    }
}
