//! About how much memory a group takes, without knowing where its strips will be cut.

use super::{
    cuts::{ENOUGH_SLABS, PAGE, WORK, block_words},
    lanes,
};
use crate::engine::dense::plan::{Part, Plan};
use std::{iter, mem};

/// The bytes that say where things lie: for a block, beside its entries, and for a run of pages.
const PER_BLOCK: usize = 24;
const PER_RUN: u64 = 128;

/// So many bytes, each until such an age. A part that `is_alone` shares its strip with no other group.
pub fn footprint(plan: &Plan, part: Part, is_alone: bool) -> impl Iterator<Item = (u64, usize)> {
    let Part { group, first } = part;
    let width = lanes::width(plan);
    let records = PER_BLOCK + size_of::<u16>() * plan.links.outer.len();
    let per_slab = (4 * block_words(plan.slab_words(group), width) + records).div_ceil(width);

    // A strip wastes as much as if its first group had blocks of its own. The last groups of a step are sure to be first.
    let later = plan.groups(group.step as usize).len() as u32 - 1 - group.index;
    let by_slabs = f64::from(plan.group(group).slabs) / ENOUGH_SLABS as f64;
    let by_work = plan.work(group).time as f64 / WORK.start as f64;
    let chance =
        if is_alone || later < plan.shapes.third { 1.0 } else { by_slabs.min(by_work).min(1.0) };
    let padding = move |slabs: u32| {
        (chance * (slabs.wrapping_neg() as usize % width * per_slab) as f64) as u64
    };

    // Rays have strips of their own. Labels share pages, which keep some slabs for as long as later ones.
    let has_rays = plan.rays.is_some();
    let grain = if has_rays { 1 } else { (2 * PAGE.start).div_ceil(per_slab) as u32 };
    let mut end = plan.stored(group);
    let mut shared = padding(end - first);
    let mut bands = plan.bands(group);
    iter::from_fn(move || {
        let (band, lifetime) = bands.find(|(band, _)| band.start < end && first < end)?;
        let start = band.start.min(end.saturating_sub(grain)).max(first);
        let slabs = mem::replace(&mut end, start) - start;
        let padding = if has_rays { padding(slabs) } else { mem::take(&mut shared) };
        Some((u64::from(slabs) * per_slab as u64 + padding + PER_RUN, lifetime))
    })
}
