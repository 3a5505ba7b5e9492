//! What predicts speed on a real card, measured without one: the host's share of a run, and the
//! bytes that the kernels move.

use super::{GpuLabeller, Grain, Layout, schedule::LOCATED_FIELDS};
use crate::{
    engine::dense::{
        plan::{GroupId, Plan},
        sizes::{self, Place},
        window::Labeller,
    },
    error::Result,
    game::{Pile, Rules},
    gpu::{Gpu, MAX_BINDING, Traffic},
};
use itertools::Itertools;
use std::time::{Duration, Instant};

pub struct Rehearsal {
    pub states: u64,
    /// To plan, schedule and encode everything. Compiling the shaders is left out.
    pub host: Duration,
    pub traffic: Traffic,
    /// Counts each word once for each invocation that reads or writes it. The plan's tables, and
    /// the second look at a word just read or written, are taken to come from cache.
    pub kernel_bytes: u64,
}

/// Goes through a run with buffers of 1 GiB, but submits no dispatch.
pub fn rehearse(rules: &Rules, gpu: &Gpu) -> Result<Rehearsal> {
    run(&Plan::new(&Rules::new(rules.game, rules.variant, 1))?, gpu)?;
    *gpu.traffic() = Traffic::default();
    let began = Instant::now();
    let plan = Plan::new(rules)?;
    let repeated = run(&plan, gpu)?;
    let (host, traffic) = (began.elapsed(), *gpu.traffic());
    let words = repeated + plan.all_groups().map(|id| words_moved(&plan, id)).sum::<u64>();
    Ok(Rehearsal { states: plan.states(), host, traffic, kernel_bytes: 4 * words })
}

/// Returns the words that gathers beyond a batch's first read and write again.
fn run(plan: &Plan, gpu: &Gpu) -> Result<u64> {
    let peak = sizes::window(plan, Place::Gpu, |_| true);
    let mut labeller =
        GpuLabeller::new(plan, gpu, Layout::new(plan, Grain::new(MAX_BINDING, u64::MAX), peak)?)?;
    labeller.stream.rehearsal = true;
    for step in 0..plan.steps() {
        labeller.label(&plan.groups(step).collect_vec())?;
        labeller.retire(step);
    }
    labeller.take_tally()?;
    Ok(2 * labeller.regathered)
}

fn words_moved(plan: &Plan, id: GroupId) -> u64 {
    let (group, words) = (plan.group(id), plan.shape(id).words() as u64);
    let spans = words.div_ceil(Grain::new(MAX_BINDING, u64::MAX).gather_span.into());
    // The gather writes each word. If the slab is long, the sweep reads and writes it again.
    let own = if spans > 1 { 3 * words } else { words };
    let mut moved = u64::from(group.slabs) * (own + LOCATED_FIELDS * (2 + spans));
    for link in &plan.links.outer {
        // The slabs that hold what a link takes are as many as the prefixes without it.
        let sum = |of: &dyn Fn(usize) -> i64| {
            link.takes.iter().map(|&Pile { term, count }| of(term) * count as i64).sum::<i64>()
        };
        let level = plan.step_of(id.step as usize) as i64 - sum(&|term| plan.weights[term] as i64);
        let remainder = i64::from(group.remainder) + sum(&|term| plan.rules.terms[term] as i64);
        if let Ok(level) = usize::try_from(level)
            && let Some(without) = plan.find(plan.step_of(level), remainder)
            && let Some(child) = plan.child(id, plan.links.hops[link.hop])
        {
            let child_words = plan.shape(child).words() as u64;
            let read = if link.is_aligned() { child_words.min(words) } else { child_words };
            moved += u64::from(plan.group(without).slabs) * (read + 1 + spans);
        }
    }
    moved
}
