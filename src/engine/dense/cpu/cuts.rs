//! Which slabs lie together: in strips, blocks and pages.
//!
//! A slab is the start of every longer one with the same remainder modulo S3. So the groups of a step that share that
//! residue can share vectors too, and lie in *strips*: by falling remainder, the longest slabs first. A link keeps
//! that order, since it changes all remainders alike.

use crate::engine::dense::plan::{GroupId, Plan};
use std::{iter, ops::Range};

/// The last block of a strip is half empty on average, so a strip should have at least so many slabs.
// The games of the unit tests are tiny, and must still have many strips.
pub const ENOUGH_SLABS: u64 = if cfg!(test) { 5 } else { 64 };

/// A strip costs some bookkeeping, and starts with no children in the cache. So it should have the most of this work,
/// or less to give each thread so many strips of a step.
pub const WORK: Range<u64> = if cfg!(test) { 0..1 << 15 } else { 1 << 13..1 << 16 };
const STRIPS_PER_THREAD: u64 = 4;

pub fn work(plan: &Plan, groups: &[GroupId]) -> u64 {
    groups.iter().map(|&id| plan.work(id).time).sum()
}

/// The work at which a strip may end, in a step that has this total.
pub fn enough_work(total: u64, threads: usize) -> u64 {
    (total / (STRIPS_PER_THREAD * threads as u64)).clamp(WORK.start, WORK.end)
}

/// What a group stores of its slabs.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Band {
    Labels,
    /// Of this link.
    Rays(usize),
}

impl Band {
    pub fn all(plan: &Plan) -> impl Iterator<Item = Self> + use<> {
        let rays = if plan.rays.is_some() { plan.links.outer.len() } else { 0 };
        iter::once(Self::Labels).chain((0..rays).map(Self::Rays))
    }

    /// Its slabs, among those that a group stores from `first` on.
    pub fn run(self, plan: &Plan, group: GroupId, first: u32) -> Run {
        let all = match (self, &plan.rays) {
            (Self::Rays(link), Some(rays)) => rays.of(group, link),
            _ => 0..plan.group(group).slabs,
        };
        Run { group, slabs: first.clamp(all.start, all.end)..all.end }
    }
}

/// Stored slabs of one group that follow each other.
#[derive(Clone)]
pub struct Run {
    pub group: GroupId,
    pub slabs: Range<u32>,
}

/// Cuts groups into strips, for blocks of so many slabs. A strip ends once it has `enough` work, and where the list
/// skips a group.
pub fn strips(plan: &Plan, groups: &[GroupId], width: usize, enough: u64) -> Vec<Vec<GroupId>> {
    #[derive(Clone, Copy)]
    struct Open {
        strip: usize,
        work: u64,
        slabs: u64,
    }

    if width == 1 {
        return groups.iter().map(|&id| vec![id]).collect();
    }

    let mut strips = Vec::<Vec<GroupId>>::new();
    let mut by_residue = vec![None; plan.shapes.third as usize];
    for (place, &id) in groups.iter().enumerate().rev() {
        if groups.get(place + 1) != Some(&GroupId { index: id.index + 1, ..id }) {
            by_residue.fill(None);
        }

        let group = plan.group(id);
        let latest = &mut by_residue[(group.remainder % plan.shapes.third) as usize];
        latest.take_if(|open: &mut Open| open.work >= enough && open.slabs >= ENOUGH_SLABS);
        let open = latest.get_or_insert_with(|| {
            strips.push(Vec::new());
            Open { strip: strips.len() - 1, work: 0, slabs: 0 }
        });
        strips[open.strip].push(id);
        open.work += plan.work(id).time;
        open.slabs += u64::from(group.slabs);
    }
    strips
}

/// The words of a block, and the last age that can read it.
#[derive(Clone, Copy)]
pub struct BlockSize {
    pub words: usize,
    pub lifetime: usize,
}

/// A block's length is a multiple of so many words, which are gathered together.
pub const CHUNK: usize = 4;

/// The words of a block whose first slab has so many.
pub fn block_words(length: usize, width: usize) -> usize {
    if width == 1 { length } else { length.next_multiple_of(CHUNK) * width }
}

/// Cuts one band of a strip into blocks.
pub fn blocks(plan: &Plan, band: Band, runs: &[Run], width: usize) -> Vec<BlockSize> {
    let mut blocks =
        Vec::with_capacity(runs.iter().map(|run| run.slabs.len()).sum::<usize>().div_ceil(width));
    let mut place = 0;
    for &Run { group, ref slabs } in runs {
        let size = BlockSize { words: block_words(plan.slab_words(group), width), lifetime: 0 };
        blocks.resize((place + slabs.len()).div_ceil(width), size);

        let mut prolong = |some: Range<u32>, age: usize| {
            let first = place + some.start.saturating_sub(slabs.start) as usize;
            let end = place + (some.end - slabs.start) as usize;
            for block in &mut blocks[first / width..end.div_ceil(width)] {
                block.lifetime = block.lifetime.max(age);
            }
        };
        if let Band::Rays(link) = band {
            prolong(slabs.clone(), plan.links.age(link));
        } else if plan.rays.is_none() {
            for (some, age) in plan.bands(group).take_while(|(some, _)| some.end > slabs.start) {
                prolong(some, age);
            }
        }
        place += slabs.len();
    }
    blocks
}

/// A page ends where the lifetime changes, once it has so many words, and in any case before it has more than these.
pub const PAGE: Range<usize> = if cfg!(test) { 1 << 7..1 << 9 } else { 1 << 14..1 << 16 };

/// Cuts blocks into pages.
pub fn pages(blocks: &[BlockSize]) -> impl Iterator<Item = &[BlockSize]> {
    let mut words = 0;
    blocks.chunk_by(move |last, next| {
        words += last.words;
        let goes_on = words + next.words <= PAGE.end
            && (words < PAGE.start || next.lifetime == last.lifetime);
        if !goes_on {
            words = 0;
        }
        goes_on
    })
}
