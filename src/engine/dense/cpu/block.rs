//! A group's labels in host memory, in bands that are freed as soon as nothing can read them.

use super::simd::LANES;
use crate::engine::dense::{
    links::Link,
    plan::{Part, Plan},
    shapes::Shape,
    survey::{Cursor, Entries},
};
use smallvec::SmallVec;
use std::ops::Range;

/// A band with fewer words than this is not worth an allocation of its own.
const MIN_BAND_WORDS: usize = 512;

/// Consecutive slabs that are freed together.
struct Band {
    slabs: Range<u32>,
    lifetime: usize,
    /// Ends with a vector's worth of padding, so that any slab can be read in whole vectors.
    words: Vec<u32>,
}

/// Small groups, which are most, have one band.
type Bands = SmallVec<[Band; 1]>;

pub struct Block {
    entries: Entries,
    /// The last slabs, which live longest, come first.
    bands: Bands,
}

/// The plan's bands within `part`, each joined by the ones before it until it is large enough.
fn bands(plan: &Plan, part: Part) -> impl Iterator<Item = (Range<u32>, usize)> {
    let words = plan.shape(part.group).words();
    let mut bands = plan.bands(part.group).take_while(move |(slabs, _)| slabs.end > part.first);
    std::iter::from_fn(move || {
        let (mut slabs, lifetime) = bands.next()?;
        if (slabs.end - part.first) as usize * words < 2 * MIN_BAND_WORDS {
            slabs.start = bands.by_ref().last().map_or(slabs.start, |(first, _)| first.start);
        }
        while slabs.len() * words < MIN_BAND_WORDS
            && let Some((earlier, _)) = bands.next()
        {
            slabs.start = earlier.start;
        }
        Some((slabs.start.max(part.first)..slabs.end, lifetime))
    })
}

/// The allocations that hold `part`: the bytes of each, and the last age at which it exists.
pub fn footprint(plan: &Plan, part: Part) -> impl Iterator<Item = (u64, usize)> {
    let words = plan.shape(part.group).words();
    // The entries and the records stay as long as the first band.
    let mut records = 256 + plan.group(part.group).slabs as usize * plan.links.outer.len() / 8;
    bands(plan, part).map(move |(slabs, lifetime)| {
        let bytes = 4 * (slabs.len() * words + LANES) + size_of::<Band>();
        ((bytes + std::mem::take(&mut records)) as u64, lifetime)
    })
}

impl Block {
    pub fn export(&self, plan: &Plan, part: Part) -> Vec<u32> {
        let words = plan.shape(part.group).words();
        let mut all = Vec::with_capacity(plan.words(part) as usize);
        for band in self.bands.iter().rev().filter(|band| band.slabs.end > part.first) {
            let skipped = part.first.saturating_sub(band.slabs.start) as usize;
            all.extend_from_slice(&band.words[skipped * words..band.slabs.len() * words]);
        }
        assert_eq!(all.len() as u64, plan.words(part), "a freed band was asked for");
        all
    }

    /// Frees what nothing reads after `age`.
    pub fn trim(slot: &mut Option<Self>, age: usize) {
        let Some(block) = slot else { return };
        while block.bands.last().is_some_and(|band| band.lifetime <= age) {
            block.bands.pop();
        }
        if block.bands.is_empty() {
            *slot = None;
        }
    }
}

/// Fills a block, slab by slab.
pub struct Builder {
    bands: Bands,
    /// How many bands are not yet full.
    open: usize,
    words: usize,
}

impl Builder {
    pub fn new(plan: &Plan, part: Part) -> Self {
        let words = plan.shape(part.group).words();
        let band = |(slabs, lifetime): (Range<u32>, usize)| Band {
            words: Vec::with_capacity(slabs.len() * words + LANES),
            slabs,
            lifetime,
        };
        let bands: Bands = bands(plan, part).map(band).collect();
        Self { open: bands.len(), bands, words }
    }

    /// Appends whole slabs.
    #[inline(always)]
    pub fn push(&mut self, mut slabs: &[u32]) {
        while !slabs.is_empty() {
            let band = &mut self.bands[self.open - 1];
            let room = band.slabs.len() * self.words - band.words.len();
            let (fitting, rest) = slabs.split_at(room.min(slabs.len()));
            band.words.extend_from_slice(fitting);
            if fitting.len() == room {
                band.words.extend_from_slice(&[0; LANES]);
                self.open -= 1;
            }
            slabs = rest;
        }
    }

    pub fn finish(self, entries: Entries) -> Block {
        debug_assert_eq!(self.open, 0);
        Block { entries, bands: self.bands }
    }
}

/// Hands out, in order, the child slabs that one link leads to.
pub struct Reader<'a> {
    /// The link, and its place among the plan's.
    pub index: usize,
    pub link: &'a Link,
    pub shape: Shape<'a>,
    pub words: usize,
    children: Cursor<'a>,
    /// The band being read, and the bands after it.
    slabs: Range<usize>,
    labels: &'a [u32],
    later: &'a [Band],
}

impl<'a> Reader<'a> {
    #[inline(always)]
    pub fn new(index: usize, link: &'a Link, block: &'a Block, shape: Shape<'a>) -> Self {
        let (children, words) = (block.entries.cursor(index), shape.words());
        Self { index, link, shape, words, children, slabs: 0..0, labels: &[], later: &block.bands }
    }

    /// The next children, up to `most` if they lie side by side: how many they are, and their
    /// labels followed by at least a vector of other words.
    #[inline(always)]
    pub fn advance(&mut self, most: usize) -> (usize, &'a [u32]) {
        let slabs = self.children.advance(|first| {
            while first >= self.slabs.end {
                let (band, later) = self.later.split_last().expect("every child lies in a band");
                self.slabs = band.slabs.start as usize..band.slabs.end as usize;
                (self.labels, self.later) = (&band.words, later);
            }
            most.min(self.slabs.end - first)
        });
        (slabs.len(), &self.labels[(slabs.start - self.slabs.start) * self.words..])
    }
}
