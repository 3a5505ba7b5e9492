//! Which m to take in the weights m·A + B, as far as that can be told without a plan.
//!
//! A larger m has a narrower window, but more steps, smaller groups and a larger plan.

use super::fit::Budget;
use crate::{
    engine::dense::plan::{Plan, Purpose, prefixes::FIRST},
    error::Result,
    game::{Rules, Weights, count},
};

/// Beyond the last, the plan grows by as much as the window shrinks.
const CHOICES: [u32; 7] = [0, 2, 4, 8, 16, 32, 64];

/// From so many slabs on, a game can afford this m. In Fibonacci these are n = 790, 950 and 1440.
const AFFORDED: [(f64, u32); 3] = [(8e7, 8), (3e8, 16), (7e9, 32)];
/// One CPU process gains sooner, by its passes: from n = 590 and 690.
const QUICKER_ON_A_CPU: [(f64, u32); 2] = [(1e7, 2), (3e7, 4)];

/// Most of the gain, for a window that must be spilled.
pub const FOR_SPILLING: u32 = 16;

fn slabs(rules: &Rules) -> f64 {
    count::up_to(rules.terms.get(FIRST..).unwrap_or_default(), rules.n)
}

/// That of a job with memory to spare.
pub fn usual(rules: &Rules, budget: &Budget) -> u32 {
    let has_passes = budget.gpus.is_empty() && budget.ranks == 1;
    let thresholds = QUICKER_ON_A_CPU.iter().filter(|_| has_passes).chain(&AFFORDED);
    let slabs = slabs(rules);
    thresholds.filter(|&&(least, _)| slabs >= least).map(|&(_, m)| m).max().unwrap_or(0)
}

/// For who wins.
pub fn usual_plan(rules: &Rules, budget: &Budget) -> Result<Plan> {
    Plan::new(rules, Weights::narrow(rules, usual(rules, budget)), Purpose::WINNER)
}

/// Those whose plans leave most of the host's memory to the labels, rising from 0.
pub fn choices(rules: &Rules, budget: &Budget) -> impl Iterator<Item = u32> {
    // A GPU's copy of the plan is made on the host.
    let room = budget.host as f64 / if budget.gpus.is_empty() { 3.0 } else { 6.0 };
    CHOICES.into_iter().take_while(move |&m| m == 0 || plan_bytes(rules, m) <= room)
}

/// By measurement, about 100 for each group. A level has groups at a quarter of all remainders, or fewer.
pub fn plan_bytes(rules: &Rules, m: u32) -> f64 {
    let levels = (1 + Weights::narrow(rules, m).top_level(rules)) as f64;
    (25.0 * levels * rules.n as f64).min(40.0 * slabs(rules)) + 100.0 * levels
}

/// About how large the window is, beside that of m = 0.
pub fn breadth(rules: &Rules, m: u32) -> f64 {
    Weights::narrow(rules, m).breadth(rules)
}
