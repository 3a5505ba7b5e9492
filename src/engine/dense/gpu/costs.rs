//! What the kernel asks of a device's memory, by count. The plan's small tables are taken to come
//! from cache, and so is a word that the same invocation has just read or written.

use super::{
    Layout,
    blocks::{UNIT, UNIT_BYTES, units},
    tables::shifted_taps,
};
use crate::{
    engine::dense::plan::{GroupId, Plan, links::Link},
    game::Pile,
};
use itertools::Itertools;

/// The links that some slab of a group has, each with how many have it, and with its child.
fn exits(plan: &Plan, id: GroupId) -> impl Iterator<Item = (&Link, u32, GroupId)> {
    plan.links.outer.iter().filter_map(move |link| {
        // The slabs that hold what a link takes are as many as the prefixes without it.
        let sum = |of: &dyn Fn(usize) -> i64| {
            link.takes.iter().map(|&Pile { term, count }| of(term) * count as i64).sum::<i64>()
        };
        let level = plan.step_of(id.step as usize) as i64 - sum(&|term| plan.weights[term] as i64);
        let remainder =
            i64::from(plan.group(id).remainder) + sum(&|term| plan.rules.terms[term] as i64);
        let without = plan.find(plan.step_of(level.try_into().ok()?), remainder)?;
        Some((link, plan.group(without).slabs, plan.child(id, plan.links.hops[link.hop])?))
    })
}

/// The bytes of labels that are read and written to label a group, in whole units.
pub fn bytes_moved(plan: &Plan, id: GroupId) -> u64 {
    let own = units(plan, id);
    let read = exits(plan, id).map(|(link, slabs, child)| {
        let units = units(plan, child).min(if link.is_aligned() { own } else { u32::MAX });
        u64::from(slabs) * u64::from(units)
    });
    UNIT_BYTES * (u64::from(plan.group(id).slabs) * u64::from(own) + read.sum::<u64>())
}

/// The most times that any one invocation waits for the diagram, the lists or labels. Loads that
/// are issued together make one wait. It is a bound: a slab is taken to have every link that any
/// of its group has, and every walk to be the longest there is.
pub fn chains(plan: &Plan, layout: &Layout) -> [u64; 2] {
    let mut heights = vec![0u32; plan.prefixes.nodes.len()];
    for (id, node) in plan.prefixes.nodes.iter().enumerate().skip(1) {
        let skip = if node.skipped > 0 { heights[node.skip as usize] } else { 0 };
        heights[id] = 1 + skip.max(heights[node.take as usize]);
    }
    // A walk down the diagram, and then one along the extents, of which a band has about one.
    let walk =
        |id| u64::from(heights[plan.group(id).root as usize]) + plan.bands(id).count() as u64;
    let search = u64::from(layout.lists.jobs.ilog2()) + 1;
    let inner_taps = plan.links.inner.len() as u64;
    let chain = |id| {
        let exits = exits(plan, id).collect_vec();
        let child = exits.iter().map(|&(.., child)| 2 + walk(child)).max().unwrap_or(0);
        let locate = search + 2 + walk(id) + exits.len().div_ceil(4) as u64 * child;
        let (aligned, shifted): (Vec<_>, Vec<_>) =
            exits.iter().map(|&(link, ..)| link).partition(|link| link.is_aligned());
        let taps: usize = shifted.iter().map(|link| link.taps.len()).sum();
        // The row before is read back from memory if it may reach past the unit before.
        let shape = plan.shape(id);
        let long = shape.rows(true).take_while(|row| row.words.len() >= UNIT - 1);
        let far = long.last().map_or(0, |row| (shape.words() - row.words.start).div_ceil(UNIT));
        let span = u64::from(units(plan, id).min(layout.span));
        let gather =
            span * (aligned.len().div_ceil(4) + taps) as u64 + span.min(far as u64) * inner_taps;
        [locate, locate + gather]
    };
    plan.all_groups().map(chain).fold([0; 2], |a, b| [a[0].max(b[0]), a[1].max(b[1])])
}

/// The most loads of labels that one shifted tap takes for a unit.
pub fn loads_per_tap(plan: &Plan) -> u64 {
    let loads = shifted_taps(plan).map(|(.., tap)| if tap.shift == 0 { UNIT } else { 2 * UNIT });
    loads.max().unwrap_or(0) as u64
}
