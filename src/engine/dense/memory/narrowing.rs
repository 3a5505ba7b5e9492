//! Which m to take in the weights m·A + B, as far as that can be told without a plan.
//!
//! A larger m has a narrower window, but more steps, smaller groups and a larger plan.

use super::fit::{Budget, Fit};
use crate::{
    engine::dense::plan::{Plan, links::Links, prefixes::FIRST},
    game::{Rules, Weights, count},
};

/// Beyond the last, the plan grows by as much as the window shrinks.
const CHOICES: [u32; 7] = [0, 2, 4, 8, 16, 32, 64];

/// From so many slabs on, a game can afford this m. In Fibonacci these are n = 790, 950 and 1440.
const AFFORDED: [(f64, u32); 3] = [(8e7, 8), (3e8, 16), (7e9, 32)];
/// One CPU process gains sooner, by its passes: from n = 590. The accelerated game has no passes.
const QUICKER_ON_A_CPU: (f64, u32) = (1e7, 4);

/// In the games tried, a trimmed window shrinks by no more than this power of what its breadth predicts.
const LUCK: f64 = 1.25;

/// Most of the gain, for a window that must be spilled.
pub const FOR_SPILLING: u32 = 16;

fn slabs(rules: &Rules) -> f64 {
    count::up_to(rules.terms.get(FIRST..).unwrap_or_default(), rules.n)
}

/// That of a job on CPUs with memory to spare. A GPU waits at every step, and takes the least that fits.
pub fn usual(rules: &Rules, budget: &Budget) -> u32 {
    let has_passes = budget.gpus.is_empty() && budget.ranks == 1 && rules.repeat_limit() == 1;
    let thresholds = has_passes.then_some(&QUICKER_ON_A_CPU).into_iter().chain(&AFFORDED);
    let slabs = slabs(rules);
    thresholds.filter(|&&(least, _)| slabs >= least).map(|&(_, m)| m).max().unwrap_or(0)
}

/// Those whose plans leave most of the host's memory to the labels, rising from 0.
pub fn choices(rules: &Rules, budget: &Budget) -> impl Iterator<Item = u32> {
    // A GPU's copy of the plan is made on the host.
    let room = budget.host as f64 / if budget.gpus.is_empty() { 3.0 } else { 6.0 };
    CHOICES.into_iter().take_while(move |&m| m == 0 || plan_bytes(rules, m) <= room)
}

/// By measurement, about 100 for each group. A level has groups at a quarter of all remainders, or fewer.
pub fn plan_bytes(rules: &Rules, m: u32) -> f64 {
    plan_bytes_under(rules, &Weights::narrow(rules, m))
}

pub fn plan_bytes_under(rules: &Rules, weights: &Weights) -> f64 {
    let levels = (1 + weights.top_level(rules)) as f64;
    let with_rays = if rules.repeat_limit() > 1 { 2.0 } else { 1.0 };
    with_rays * (25.0 * levels * rules.n as f64).min(40.0 * slabs(rules)) + 100.0 * levels
}

/// About how large the window is, beside that of m = 0.
pub fn breadth(rules: &Rules, m: u32) -> f64 {
    Weights::narrow(rules, m).breadth(rules)
}

/// What a run that spills nothing would take at best under this m, going by one under wider weights.
pub fn forecast(plan: &Plan, whole: &Fit, budget: &Budget, m: u32) -> Fit {
    let rules = &plan.rules;
    let weights = Weights::narrow(rules, m);
    if budget.gpus.is_empty() {
        let shrinking = weights.breadth(rules) / plan.weights.breadth(rules);
        let held = (whole.held as f64 * shrinking.powf(LUCK)) as u64;
        return Fit { host: held + plan.bytes(), ..Fit::default() };
    }

    // The same labels lie on more levels, and the ring is longer.
    let thinning =
        (1 + plan.weights.top_level(rules)) as f64 / (1 + weights.top_level(rules)) as f64;
    let levels = 1 + Links::new(rules, &weights).depth();
    let mut fit = Fit { host: whole.host, ..Fit::default() };
    for (gpu, &wide) in budget.gpus.iter().zip(&whole.layouts) {
        let mut narrow = wide;
        narrow.levels = levels;
        narrow.level_bytes = (wide.level_bytes as f64 * thinning) as u64;
        fit.host = fit.host + gpu.hosted(&narrow) - gpu.hosted(&wide);
        fit.layouts.push(narrow);
    }
    fit
}
