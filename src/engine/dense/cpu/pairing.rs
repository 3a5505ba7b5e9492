//! Finds child slabs without searching.
//!
//! A link pairs the slabs of a group that hold what it takes (its *exits*) with the slabs of the
//! child group that hold what it gives (its *entries*), and keeps their order. So a bit for each
//! slab and link is enough: the n-th exit leads to the n-th entry.

use super::{
    simd::{LANES, Simd, Vector, zip},
    summaries::{self, Summaries},
};
use crate::{
    engine::dense::plan::{GroupId, Plan},
    game::Pile,
};
use smallvec::SmallVec;
use std::ops::Range;

/// Slabs are taken this many at a time, a bit each. It is also the most links there can be.
pub const CHUNK: usize = 32;

/// The bytes that a pairing takes for each slab: to list it, and for its factor, exits and entries.
pub const SCRATCH_PER_SLAB: u64 = summaries::SCRATCH_PER_SLAB + 8 + 4 + 4;

/// The bits of a summary that a prefix needs for a link to leave it, or to arrive.
type Needs = SmallVec<[u8; 16]>;

pub struct Pairer<'a> {
    plan: &'a Plan,
    summaries: Summaries<'a>,
    /// By link: for an exit, and for an entry.
    needs: Vec<[Needs; 2]>,
}

/// What is known of the group that is being labelled.
#[derive(Default)]
pub struct Pairing {
    /// By chunk, then by link.
    pub exits: Vec<[u32; CHUNK]>,
    /// By link, then by chunk. The group's parents will need these.
    pub entries: Vec<u32>,
    /// The links that leave some slab.
    pub links: u32,
    /// The fingerprint's factor for each slab.
    pub factors: Vec<u64>,
    scratch: summaries::Scratch,
}

/// The length of a group's [`Pairing::entries`].
pub fn entry_words(plan: &Plan, id: GroupId) -> usize {
    (plan.group(id).slabs as usize).div_ceil(CHUNK) * plan.links.outer.len()
}

impl<'a> Pairer<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        let summaries = Summaries::new(plan);
        let bits = |piles: &Vec<Pile>| piles.iter().map(|&pile| summaries.bit(pile)).collect();
        let needs = plan.links.outer.iter().map(|link| [&link.takes, &link.gives].map(bits));
        Self { plan, needs: needs.collect(), summaries }
    }

    #[inline(always)]
    pub fn pair(&self, simd: impl Simd, id: GroupId, pairing: &mut Pairing) {
        let group = self.plan.group(id);
        let Pairing { exits, entries, links, factors, scratch } = pairing;
        let chunks = (group.slabs as usize).div_ceil(CHUNK);
        factors.resize(group.slabs as usize, 0);
        exits.resize(chunks, [0; CHUNK]);
        entries.resize(entry_words(self.plan, id), 0);
        *links = 0;

        let mut summaries = self.summaries.list(simd, group, scratch);
        for (chunk, (factors, exits)) in factors.chunks_mut(CHUNK).zip(exits).enumerate() {
            // For each slab, the piles that its prefix holds.
            let mut holds = [0; CHUNK];
            let mut hashes = [Default::default(); CHUNK];
            for (slab, summary) in (0..factors.len()).zip(&mut summaries) {
                holds[slab] = summary.holds;
                hashes[slab] = summary.hash;
            }
            for (factor, hash) in factors.iter_mut().zip(&hashes) {
                *factor = hash.factor();
            }

            // For each pile, the slabs that hold it. A link needs all of its piles.
            transpose(simd, &mut holds);
            let holders = |bit: u8| (holds[usize::from(bit) % CHUNK] >> (bit & 32)) as u32;
            let all = !without(u32::MAX, factors.len());
            for (link, needs) in self.needs.iter().enumerate() {
                let [exit, entry] = needs
                    .each_ref()
                    .map(|bits| bits.iter().fold(all, |all, &bit| all & holders(bit)));
                exits[link] = exit;
                entries[link * chunks + chunk] = entry;
                *links |= u32::from(exit != 0) << link;
            }
        }
    }
}

/// Transposes the low and the high 32 x 32 bits at once, by swapping ever smaller corners.
#[inline(always)]
fn transpose(simd: impl Simd, rows: &mut [u64; CHUNK]) {
    /// Rows that are `SIDE` apart must lie in the same lane, `apart` vectors apart.
    #[inline(always)]
    fn swap_corners<const SIDE: u32>(simd: impl Simd, rows: &mut [Vector; LANES], apart: usize) {
        let low_halves = [u32::MAX / ((1 << SIDE) + 1); LANES];
        for pair in 0..LANES / 2 {
            let row = pair + pair / apart * apart;
            let differ = zip(rows[row], rows[row + apart], |a, b| a >> SIDE ^ b);
            let differ = simd.and(differ, low_halves);
            rows[row] = zip(rows[row], differ, |a, b| a ^ b << SIDE);
            rows[row + apart] = zip(rows[row + apart], differ, |a, b| a ^ b);
        }
    }

    let rows: &mut [Vector; LANES] = bytemuck::cast_mut(rows);
    swap_corners::<16>(simd, rows, 4);
    swap_corners::<8>(simd, rows, 2);
    swap_corners::<4>(simd, rows, 1);
    // The last corners lie within vectors, until the words are transposed.
    *rows = simd.transpose(rows.each_ref());
    swap_corners::<2>(simd, rows, 4);
    swap_corners::<1>(simd, rows, 2);
    *rows = simd.transpose(rows.each_ref());
}

/// Goes through one link's entries.
pub struct Cursor<'a> {
    chunks: &'a [u32],
    next_chunk: usize,
    bits: u32,
}

impl<'a> Cursor<'a> {
    /// `entries` starts with those of a group of so many slabs.
    #[inline(always)]
    pub fn new(entries: &'a [u32], slabs: u32, link: usize) -> Self {
        let chunks = (slabs as usize).div_ceil(CHUNK);
        Self { chunks: &entries[link * chunks..][..chunks], next_chunk: 0, bits: 0 }
    }

    #[inline(always)]
    pub fn prefetch(&self, simd: impl Simd) {
        simd.prefetch(self.chunks.as_ptr());
    }

    /// The next entries: at least one, and up to `most(first)` if they are consecutive. There is
    /// one for each exit.
    #[inline(always)]
    pub fn advance(&mut self, most: impl FnOnce(usize) -> usize) -> Range<usize> {
        while self.bits == 0 {
            self.bits = self.chunks[self.next_chunk];
            self.next_chunk += 1;
        }
        let skipped = self.bits.trailing_zeros() as usize;
        let first = (self.next_chunk - 1) * CHUNK + skipped;
        let count = most(first).min((self.bits >> skipped).trailing_ones() as usize);
        self.bits = without(self.bits, skipped + count);
        first..first + count
    }
}

/// `bits` less the lowest `count`, which may be all 32.
#[inline(always)]
pub fn without(bits: u32, count: usize) -> u32 {
    bits & (u64::MAX << count) as u32
}

/// The indices of the set bits, rising.
#[inline(always)]
pub fn ones(mut bits: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let index = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(index)
    })
}
