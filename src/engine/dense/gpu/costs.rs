//! What the kernel asks of a device's memory, by count. The plan's small tables are taken to come
//! from cache, and so is a word that the same invocation has just read or written.

use super::{
    Layout,
    blocks::{UNIT, UNIT_BYTES, units},
    ladders::Ladders,
    records::{GAP, Rung, TERM_BITS},
};
use crate::{
    engine::dense::plan::{
        GroupId, Plan,
        links::{Link, Tap},
        shapes::Shape,
    },
    game::Pile,
};
use itertools::Itertools;
use std::collections::BTreeMap;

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

/// The bytes of labels that are read and written to label a group and to audit it, in whole units.
pub fn bytes_moved(plan: &Plan, id: GroupId) -> u64 {
    let own = units(plan, id);
    let read = exits(plan, id).map(|(link, slabs, child)| {
        let units = units(plan, child).min(if link.is_aligned() { own } else { u32::MAX });
        u64::from(slabs) * u64::from(units)
    });
    UNIT_BYTES * (2 * u64::from(plan.group(id).slabs) * u64::from(own) + read.sum::<u64>())
}

/// The most times that any one invocation waits for the ladders, the lists or labels. Loads that are
/// issued together make one wait. They are bounds: a slab is taken to have every link that any of
/// its group has, and every walk to be the longest there is.
#[derive(Default)]
pub struct Chains {
    /// Before its first load of labels.
    pub locating: u64,
    pub whole: u64,
}

pub fn chains(plan: &Plan, layout: &Layout) -> Chains {
    let ladders = Ladders::new(&plan.prefixes);
    let unranking = unranking_waits(&ladders.rungs);
    let set = |id| ladders.set(plan.group(id).root);
    // A band has about one extent, and two are tried at once.
    let extents = |id| plan.bands(id).count().div_ceil(2) as u64;
    let search = u64::from(layout.lists.jobs.ilog(9)) + 1;

    let mut longest = Chains::default();
    for id in plan.all_groups() {
        let exits = exits(plan, id).collect_vec();
        let walk = |child| 2 + u64::from(set(child) % (1 << TERM_BITS)) + extents(child);
        let child = exits.iter().map(|&(.., child)| walk(child)).max().unwrap_or(0);
        let own = u64::from(unranking[(set(id) >> TERM_BITS) as usize]) + extents(id);
        let locating = search + 2 + own + exits.len().div_ceil(4) as u64 * child;

        let links = exits.iter().map(|&(link, ..)| link);
        longest.locating = longest.locating.max(locating);
        longest.whole = longest.whole.max(locating + gathering_waits(plan, layout, id, links));
    }
    longest
}

/// By rung, the most waits from there to the end of a walk that looks for a slab's prefix.
fn unranking_waits(rungs: &[Rung]) -> Vec<u32> {
    let mut waits = vec![0; rungs.len()];
    // A ladder leads only to earlier ones, and along itself to later rungs.
    let mut first = 1;
    for ladder in rungs[1..].split_inclusive(|rung| rung.after == 0) {
        for (nth, four) in (0..ladder.len()).map(|nth| (nth, &ladder[nth..])).rev() {
            let found = four.iter().take(4).filter(|rung| rung.rest < GAP);
            let lower = found.map(|rung| waits[(rung.rest >> TERM_BITS) as usize]).max();
            let skipped = four.get(3).filter(|rung| rung.after > 0);
            let stride = skipped.map(|rung| 3 + rung.rest.checked_sub(GAP).unwrap_or(1) as usize);
            let further = stride.map(|stride| waits[first + nth + stride]);
            waits[first + nth] = 1 + lower.max(further).unwrap_or(0);
        }
        first += ladder.len();
    }
    waits
}

fn gathering_waits<'p>(
    plan: &Plan,
    layout: &Layout,
    id: GroupId,
    links: impl Iterator<Item = &'p Link>,
) -> u64 {
    let (aligned, shifted): (Vec<_>, Vec<_>) = links.partition(|link| link.is_aligned());
    let taps: usize = shifted.iter().map(|link| link.taps.len()).sum();
    let span = u64::from(units(plan, id).min(layout.span));

    // The row before is read back from memory if it may reach past the unit before.
    let shape = plan.shape(id);
    let long = shape.rows(true).take_while(|row| row.words.len() >= UNIT - 1);
    let far = long.last().map_or(0, |row| (shape.words() - row.words.start).div_ceil(UNIT));
    span * (aligned.len().div_ceil(4) + taps) as u64
        + span.min(far as u64) * plan.links.inner.len() as u64
}

/// The most loads of labels that one shifted tap takes for a unit, in the longest slabs.
pub fn loads_per_tap(plan: &Plan) -> u64 {
    const SHAPES: usize = 64;
    let mut pairs = BTreeMap::new();
    for id in plan.all_groups() {
        for (index, link) in plan.links.outer.iter().enumerate().skip(plan.links.aligned) {
            if let Some(child) = plan.child(id, plan.links.hops[link.hop]) {
                pairs.insert((plan.group(id).remainder, index), (id, link, child));
            }
        }
    }

    let longest = pairs.into_values().rev().take(SHAPES).flat_map(|(id, link, child)| {
        link.taps.iter().map(move |tap| most_loads(plan.shape(id), tap, plan.shape(child)))
    });
    longest.max().unwrap_or(0)
}

/// As `read_joined` goes about it: four loads for sixteen words, from the first source that is left.
fn most_loads(own: Shape<'_>, tap: &Tap, child: Shape<'_>) -> u64 {
    let sources = own.rows(false).flat_map(|row| {
        let theirs = child.row(i64::from(row.third) + tap.third);
        (0..row.words.len() as i64).rev().map(move |column| {
            [tap.left, tap.right].map(|offset| theirs.as_ref()?.word(column + offset))
        })
    });

    let mut most = 0;
    for unit in &sources.chunks(UNIT) {
        let mut loads = 0;
        let mut end = 0;
        for word in unit.flatten().flatten().sorted() {
            if word >= end {
                loads += 4;
                end = word / 4 * 4 + 2 * UNIT;
            }
        }
        most = most.max(loads);
    }
    most
}
