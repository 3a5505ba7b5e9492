//! Finds child slabs without searching.
//!
//! A link pairs the slabs of a group that hold what it takes (its *exits*) with the slabs of the
//! child group that hold what it gives (its *entries*), and keeps their order. So a bit for each
//! slab and link is enough: the n-th exit leads to the n-th entry.

use super::{
    plan::{GroupId, MAX_TERMS, Plan},
    prefixes::{FIRST, NodeId},
    simd::{LANES, Simd, Vector, zip},
};
use crate::game::fingerprint::PrefixHash;
use std::{array::from_fn, ops::Range};

/// Slabs are taken this many at a time, a bit each. It is also the most links there can be.
pub const CHUNK: usize = 32;

/// Prefixes in the terms below this one are listed ahead of time, memory permitting. Walking them
/// over and over would be most of a survey's work.
const LISTED: usize = FIRST + 4;

/// What a survey needs to know of a prefix, or of some of its terms.
#[derive(Clone, Copy, Default)]
struct Summary {
    /// Bit j is set if link j cannot leave this prefix, and bit 32 + j if it cannot arrive.
    barred: u64,
    hash: PrefixHash,
}

#[derive(Clone, Copy, Default)]
struct Term {
    /// What is barred by holding fewer than 1, c and c + 1 copies. No link asks for other counts.
    bars: [(u32, u64); 3],
    hash: PrefixHash,
}

pub struct Surveyor {
    links: usize,
    terms: [Term; MAX_TERMS],
    /// `lacking[end][start]` is what is barred by holding none of the terms in `start..end`.
    lacking: [[u64; MAX_TERMS + 1]; MAX_TERMS + 1],
    /// Node i has the prefixes `listed[starts[i]..starts[i + 1]]`, in the terms below `listed_end`.
    starts: Vec<u32>,
    listed: Vec<Summary>,
    listed_end: usize,
}

/// What is known of the group that is being labelled.
#[derive(Default)]
pub struct Survey {
    /// By chunk, then by link.
    pub exits: Vec<[u32; CHUNK]>,
    /// By link, then by chunk. The group's parents will need these.
    pub entries: Vec<u32>,
    /// The links that leave some slab.
    pub links: u32,
    /// The fingerprint's factor for each slab.
    pub factors: Vec<u64>,
    summaries: Vec<Summary>,
}

impl Surveyor {
    /// Its lists take up to `bytes`.
    pub fn new(plan: &Plan, bytes: u64) -> Self {
        let c = plan.rules.game.c();
        let mut terms: [Term; MAX_TERMS] = from_fn(|term| Term {
            bars: [1, c, c.saturating_add(1)].map(|count| (count, 0)),
            hash: PrefixHash::of(term),
        });
        for (index, link) in plan.links.outer.iter().enumerate() {
            for (piles, bit) in [(&link.takes, index), (&link.gives, CHUNK + index)] {
                for pile in piles {
                    let bars = terms[pile.term].bars.iter_mut();
                    bars.filter(|bar| u64::from(bar.0) <= pile.count)
                        .for_each(|bar| bar.1 |= 1 << bit);
                }
            }
        }
        let lacking =
            from_fn(|end| from_fn(|start| (start..end).fold(0, |all, i| all | terms[i].bars[0].1)));
        let (links, starts, listed) =
            (plan.links.outer.len(), vec![0, 1], vec![Summary::default()]);
        let mut surveyor = Self { links, terms, lacking, starts, listed, listed_end: FIRST };
        for end in FIRST + 1..=LISTED {
            let (mut starts, mut listed) = (vec![0], vec![]);
            for node in 0..plan.prefixes.first_node(end) {
                surveyor.list(plan, node, end, &mut listed);
                starts.push(listed.len() as u32);
                if (size_of_val(&listed[..]) + size_of_val(&starts[..])) as u64 > bytes {
                    return surveyor;
                }
            }
            (surveyor.starts, surveyor.listed, surveyor.listed_end) = (starts, listed, end);
        }
        surveyor
    }

    /// Appends the prefixes of a node, as far as the terms below `end` go.
    #[inline(always)]
    fn list(&self, plan: &Plan, root: NodeId, end: usize, all: &mut Vec<Summary>) {
        let add = |(Summary { barred, hash }, end): (Summary, usize), index: usize, count: u32| {
            let term = &self.terms[index];
            let [_, few, fewer] =
                term.bars.map(|(least, bars)| if count < least { bars } else { 0 });
            let barred = barred | self.lacking[end][index + 1] | few | fewer;
            (Summary { barred, hash: hash.plus(term.hash, count) }, index)
        };
        let stop = self.starts.len() as NodeId - 1;
        plan.prefixes.walk(
            root,
            stop,
            (Summary::default(), end),
            &add,
            &mut |(high, end), node| {
                let barred = high.barred | self.lacking[end][self.listed_end];
                for i in self.starts[node as usize]..self.starts[node as usize + 1] {
                    let low = self.listed[i as usize];
                    all.push(Summary {
                        barred: barred | low.barred,
                        hash: high.hash.plus(low.hash, 1),
                    });
                }
            },
        );
    }

    #[inline(always)]
    pub fn survey(&self, simd: impl Simd, plan: &Plan, id: GroupId, survey: &mut Survey) {
        let Survey { exits, entries, links, factors, summaries } = survey;
        summaries.clear();
        self.list(plan, plan.group(id).root, MAX_TERMS, summaries);
        factors.resize(summaries.len(), 0);
        *links = 0;
        for (factor, summary) in factors.iter_mut().zip(&*summaries) {
            *factor = summary.hash.factor();
            *links |= !summary.barred as u32;
        }
        *links &= !without(u32::MAX, self.links);
        let chunks = summaries.len().div_ceil(CHUNK);
        entries.resize(chunks * self.links, 0);
        exits.clear();
        for (chunk, summaries) in summaries.chunks(CHUNK).enumerate() {
            let mut open = [0; CHUNK];
            open.iter_mut().zip(summaries).for_each(|(open, summary)| *open = !summary.barred);
            transpose(simd, &mut open);
            exits.push(from_fn(|link| open[link] as u32));
            for (link, both) in open[..self.links].iter().enumerate() {
                entries[link * chunks + chunk] = (both >> CHUNK) as u32;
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
