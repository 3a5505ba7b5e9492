//! Finds child slabs without searching.
//!
//! A link pairs the slabs of a strip that hold what it takes (its *exits*) with the slabs of the
//! child groups that hold what it gives (its *entries*), and keeps their order. So a bit for each
//! slab and link is enough: the n-th exit leads to the n-th entry.

use super::{
    cuts::Run,
    simd::{LANES, Simd, Vector, ZERO},
    summaries::{self, Summaries, Summary},
};
use crate::engine::dense::plan::{Plan, links::MAX_OUTER_MOVES};
use smallvec::{SmallVec, smallvec};
use std::{num::Wrapping, ops::Range};

/// For each link and each block of a strip, a bit for each slab that the link leads to.
#[derive(Clone, Default)]
pub struct Entries {
    blocks: usize,
    bits: SmallVec<[u16; 16]>,
}

impl Entries {
    /// Every slab, for one link.
    pub fn all(blocks: usize, width: usize) -> Self {
        Self { blocks, bits: smallvec![u16::MAX >> (LANES - width); blocks] }
    }

    /// By block.
    #[inline(always)]
    pub fn of(&self, link: usize) -> &[u16] {
        &self.bits[link * self.blocks..][..self.blocks]
    }

    /// A change to any one bit changes it.
    #[inline(always)]
    pub fn sum(&self) -> Wrapping<u32> {
        let mut sum = Wrapping(self.blocks as u32);
        for &bits in &self.bits {
            sum += u32::from(bits);
        }
        sum
    }

    #[cfg(test)]
    pub fn bytes_mut(&mut self) -> &mut [u8] {
        bytemuck::cast_slice_mut(&mut self.bits)
    }
}

/// The slabs of a block that each link leaves.
#[derive(Clone, Copy, Default)]
pub struct Exits {
    pub lanes: [u16; MAX_OUTER_MOVES],
    /// The links that leave any.
    pub links: u32,
}

/// For sixteen ends of links, the low and the high bits of `Summary::holds` that a prefix needs.
type Needs = [Vector; 2];

pub struct Pairer<'a> {
    plan: &'a Plan,
    summaries: Summaries<'a>,
    /// Of each link's exits, and then of each link's entries.
    needs: Vec<Needs>,
}

/// What is known of the slabs of a strip.
#[derive(Default)]
pub struct Pairing {
    listing: summaries::Scratch,
    /// By block.
    pub exits: Vec<Exits>,
    pub entries: Entries,
    /// The fingerprint's factor for each slab.
    pub factors: Vec<u64>,
    /// The words of each slab, in all planes, and zeros to the end of the last block.
    pub lengths: Vec<u32>,
}

impl Pairing {
    /// The bytes that it takes for each slab, in blocks of this width.
    pub fn bytes_per_slab(width: usize) -> u64 {
        summaries::SCRATCH_PER_SLAB
            + (size_of::<u64>() + size_of::<u32>() + 4 * MAX_OUTER_MOVES / width) as u64
    }
}

impl<'a> Pairer<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        let summaries = Summaries::new(plan);
        let links = &plan.links.outer;
        let ends = links.iter().map(|link| &link.takes).chain(links.iter().map(|link| &link.gives));

        let mut needs = vec![[ZERO; 2]; (2 * links.len()).div_ceil(LANES)];
        for (end, piles) in ends.enumerate() {
            for bit in piles.iter().map(|&pile| summaries.bit(pile)) {
                needs[end / LANES][bit / 32][end % LANES] |= 1 << (bit % 32);
            }
        }
        Self { plan, summaries, needs }
    }

    /// Pairs these slabs of each group, in blocks of this width.
    #[inline(always)]
    pub fn pair(&self, simd: impl Simd, runs: &[Run], width: usize, pairing: &mut Pairing) {
        let Pairing { listing, exits, entries, factors, lengths } = pairing;
        let slabs = self.summaries.list(simd, self.plan, runs, listing);
        factors.resize(slabs.len(), 0);
        for (factor, slab) in factors.iter_mut().zip(slabs) {
            *factor = slab.hash.factor();
        }

        let links = self.plan.links.outer.len();
        let blocks = slabs.len().div_ceil(width);
        lengths.clear();
        for Run { group, slabs } in runs {
            lengths.resize(lengths.len() + slabs.len(), self.plan.slab_words(*group) as u32);
        }
        lengths.resize(blocks * width, 0);

        // A link does not leave the last slabs if it takes more than their remainders, whatever their prefixes hold.
        let mut leaving = [slabs.len(); MAX_OUTER_MOVES];
        for (link, leaving) in leaving.iter_mut().enumerate().take(links) {
            let least = -self.plan.links.hop(link).remainder;
            let is_too_small = |run: &&Run| i64::from(self.plan.group(run.group).remainder) < least;
            let too_small = runs.iter().rev().take_while(is_too_small);
            *leaving -= too_small.map(|run| run.slabs.len()).sum::<usize>();
        }

        exits.clear();
        entries.blocks = blocks;
        entries.bits.resize(links * blocks, 0);
        for (block, slabs) in slabs.chunks(width).enumerate() {
            let mut ends = [ZERO; 2 * MAX_OUTER_MOVES / LANES];
            for (ends, needs) in ends.iter_mut().zip(&self.needs) {
                *ends = holders(simd, slabs, needs);
            }
            let ends = ends.as_flattened();
            let mut own = Exits::default();
            for link in 0..links {
                let within = leaving[link].saturating_sub(block * width).min(width);
                own.lanes[link] = (ends[link] & ((1 << within) - 1)) as u16;
                own.links |= u32::from(own.lanes[link] != 0) << link;
                entries.bits[link * blocks + block] = ends[links + link] as u16;
            }
            exits.push(own);
        }
    }
}

/// For each of sixteen needs, a bit for each slab that holds all of it.
#[inline(always)]
fn holders(simd: impl Simd, slabs: &[Summary], &[low, high]: &Needs) -> Vector {
    let mut lacking = simd.splat(u32::MAX);
    for &Summary { holds, .. } in slabs.iter().rev() {
        let missing =
            simd.lanes(low) & !(holds as u32) | simd.lanes(high) & !((holds >> 32) as u32);
        lacking = lacking << 1 | missing.min(1);
    }
    (!lacking).words
}

/// The blocks, of this width, that have the slabs at these places.
#[inline(always)]
pub fn blocks_at(places: &Range<usize>, width: usize) -> Range<usize> {
    places.start >> width.ilog2()..(places.end + width - 1) >> width.ilog2()
}

/// The lanes of those blocks, less any at other places.
#[inline(always)]
pub fn clipped(lanes: &[u16], places: &Range<usize>, width: usize) -> impl Iterator<Item = u16> {
    let blocks = blocks_at(places, width);
    let head = u16::MAX << (places.start & (width - 1));
    let tail = u16::MAX >> (LANES - width + (places.end.wrapping_neg() & (width - 1)));
    let last = blocks.len().wrapping_sub(1);
    let unless = |is_inner: bool, lanes: u16| if is_inner { u16::MAX } else { lanes };
    let clip = move |(nth, &lanes): (usize, &u16)| {
        lanes & unless(nth > 0, head) & unless(nth < last, tail)
    };
    lanes[blocks].iter().enumerate().map(clip)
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
