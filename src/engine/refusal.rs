//! Tells of a job that is too large: how much it needs, and what would fit.

use crate::{
    bytes::Bytes,
    error::{Error, Result},
    game::{Problem, Rules, count},
};

/// Refuses a game from the usual start whose `need` of bytes, a lower bound, passes the budget.
pub fn screen(problem: &Problem, memory: u64, need: impl Fn(&Rules) -> f64) -> Result<()> {
    let needed = if problem.has_usual_start() { need(&problem.rules) } else { 0.0 };
    if needed <= memory as f64 {
        return Ok(());
    }
    let fits = largest_n(&problem.rules, |rules| 1.25 * need(rules) <= memory as f64);
    Err(too_large(
        problem.n(),
        needed,
        &Bytes(memory).to_string(),
        fits,
        "Raise --memory for more.",
    ))
}

pub fn too_large(n: u64, needed: f64, budget: &str, fits: Option<u64>, hint: &str) -> Error {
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
pub fn largest_by_scaling(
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

/// The largest n, up to that of `rules`, for which `fits` holds, if it holds for all below.
pub fn largest_n(rules: &Rules, fits: impl Fn(&Rules) -> bool) -> Option<u64> {
    let fits = |n| fits(&Rules::new(rules.game, rules.variant, n));
    // Doubling first keeps the trials near the answer, where they are cheap.
    let (mut good, mut bad) = (0, 1);
    while bad <= rules.n && fits(bad) {
        (good, bad) = (bad, (2 * bad).min(rules.n + 1));
    }
    while bad - good > 1 + good / 1000 {
        let middle = good.midpoint(bad);
        *(if fits(middle) { &mut good } else { &mut bad }) = middle;
    }
    (good > 0).then_some(good)
}
