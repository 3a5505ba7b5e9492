//! How a strip's labels lie in host memory.
//!
//! A *block* has sixteen slabs side by side, word by word, so that one load fills a vector:
//!
//! ```text
//! word 0 of slab 0, 1, … 15 │ word 1 of slab 0, 1, … 15 │ …
//! ```
//!
//! A slab that is shorter than the first ends in zeros. For the plain kernel a block is one slab wide.

use super::{
    cuts::{self, Band, Run},
    page::{Page, checksum},
    pairing::Entries,
    pool::Pool,
    simd::{LANES, Simd},
};
use crate::engine::dense::plan::Plan;
use bytemuck::{Pod, Zeroable, cast_slice};
use smallvec::SmallVec;
use std::{iter, mem, num::Wrapping, ops::Range};

/// Where a block's words start and end in its page.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Extent {
    page: usize,
    words: [usize; 2],
}

/// The slabs that a strip has of one group.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Member {
    pub remainder: u32,
    /// Among those that the group stores.
    first: u32,
    count: u32,
}

/// One band of a strip.
pub struct Strip {
    pub step: usize,
    pub band: Band,
    /// The slabs in a block.
    pub width: usize,
    pub members: SmallVec<[Member; 4]>,
    /// Which slabs each link leads to.
    entries: Entries,
    blocks: SmallVec<[Extent; 8]>,
    pages: SmallVec<[Page; 2]>,
    /// How many of those have been written.
    sealed: usize,
    /// What [`Strip::sum`] was at first.
    seal: Wrapping<u32>,
}

/// What a strip is to hold.
pub struct Outline<'a> {
    pub band: Band,
    /// None is empty.
    pub runs: &'a [Run],
    pub width: usize,
    /// No page is kept beyond this age.
    pub last_age: usize,
}

impl Strip {
    /// Its blocks are yet to be written. `entries` count only in a game without rays.
    pub fn new(plan: &Plan, pool: &Pool, outline: Outline<'_>, entries: &Entries) -> Self {
        let Outline { band, runs, width, last_age } = outline;
        let step = runs.first().map_or(0, |run| run.group.step as usize);
        let member = |Run { group, slabs }: &Run| Member {
            remainder: plan.group(*group).remainder,
            first: slabs.start,
            count: slabs.end - slabs.start,
        };

        let sizes = cuts::blocks(plan, band, runs, width);
        let mut blocks = SmallVec::with_capacity(sizes.len());
        let mut pages = SmallVec::with_capacity(cuts::pages(&sizes).count());
        for sizes in cuts::pages(&sizes) {
            let mut used = 0;
            for size in sizes {
                blocks.push(Extent { page: pages.len(), words: [used, used + size.words] });
                used += size.words;
            }
            let lifetime = sizes.iter().map(|size| size.lifetime).fold(0, usize::max);
            pages.push(Page::new(pool, used, step + lifetime.min(last_age)));
        }

        let entries = match plan.rays {
            None => entries.clone(),
            Some(_) => Entries::all(blocks.len(), width),
        };
        let members = runs.iter().map(member).collect();
        Self { step, band, width, members, entries, blocks, pages, sealed: 0, seal: Wrapping(0) }
    }

    /// Those of a block, or none if it has been freed.
    #[inline(always)]
    pub fn words(&self, block: usize) -> &[u32] {
        let Extent { page, words: [start, end] } = self.blocks[block];
        self.pages[page].words().get(start..end).unwrap_or_default()
    }

    /// Blocks are written in order. Earlier pages are sealed now, while they are in the cache.
    #[inline(always)]
    pub fn words_mut(&mut self, block: usize) -> &mut [u32] {
        let Extent { page, words: [start, end] } = self.blocks[block];
        self.seal_pages(page);
        &mut self.pages[page].words_mut()[start..end]
    }

    /// Where the block after this one starts, or the last.
    #[inline(always)]
    pub fn after(&self, block: usize) -> *const u32 {
        self.words((block + 1).min(self.blocks.len() - 1)).as_ptr()
    }

    /// Fills a block from slabs that lie word after word.
    #[inline(always)]
    pub fn interleave(&mut self, block: usize, slabs: &[&[u32]]) {
        if self.width == 1 {
            return self.words_mut(block).copy_from_slice(slabs[0]);
        }
        let words = self.words_mut(block);
        words.fill(0);
        for (lane, &slab) in (0..LANES).zip(slabs) {
            for (vector, &word) in words.as_chunks_mut::<LANES>().0.iter_mut().zip(slab) {
                vector[lane] = word;
            }
        }
    }

    /// By block. Every ray is an entry of its own link.
    #[inline(always)]
    pub fn entries(&self, link: usize) -> &[u16] {
        self.entries.of(if self.band == Band::Labels { link } else { 0 })
    }

    /// Asks memory for what a reader by this link needs first.
    #[inline(always)]
    pub fn prefetch(&self, simd: impl Simd, link: usize) {
        simd.prefetch_all(&self.members);
        simd.prefetch_all(self.entries(link));
        simd.prefetch_all(&self.blocks);
        simd.prefetch_all(&self.pages);
    }

    /// The places of the slabs with these remainders.
    #[inline(always)]
    pub fn places(&self, remainders: &Range<i64>) -> Range<usize> {
        let mut places = 0..0;
        for &Member { remainder, count, .. } in &self.members {
            places.start += if i64::from(remainder) >= remainders.end { count as usize } else { 0 };
            places.end += if i64::from(remainder) >= remainders.start { count as usize } else { 0 };
        }
        places
    }

    /// The slabs that it was given of the group with this remainder, each with its number there.
    #[inline(always)]
    pub fn slabs(&self, remainder: u32) -> impl Iterator<Item = (u32, Slab<'_>)> {
        let member = self.members.iter().find(|member| member.remainder == remainder);
        let places = self.places(&(remainder.into()..i64::from(remainder) + 1));
        let slab = |place: usize| Slab {
            words: self.words(place / self.width).get(place % self.width..).unwrap_or_default(),
            stride: self.width,
        };
        iter::zip(member.map_or(0, |member| member.first).., places.map(slab))
    }

    /// Of all but the pages.
    #[inline(always)]
    fn sum(&self) -> Wrapping<u32> {
        checksum(cast_slice(&self.members))
            + checksum(cast_slice(&self.blocks))
            + self.entries.sum()
    }

    /// Once it has been written.
    #[inline(always)]
    pub fn seal(&mut self) {
        self.seal = self.sum();
        self.seal_pages(self.pages.len());
    }

    #[inline(always)]
    fn seal_pages(&mut self, end: usize) {
        for page in &mut self.pages[mem::replace(&mut self.sealed, end)..end] {
            page.seal();
        }
    }

    #[inline(always)]
    pub fn is_intact(&self) -> bool {
        let mut is_intact = self.sum() == self.seal;
        for page in &self.pages {
            is_intact &= page.is_intact();
        }
        is_intact
    }

    /// When its next page expires, if it has any left.
    #[inline(always)]
    pub fn due(&self) -> Option<usize> {
        self.pages.iter().filter_map(Page::expires).min()
    }

    /// Frees the pages that expire before this step, and says whether they stayed as they were stored. With the last,
    /// that covers the whole strip.
    #[inline(always)]
    pub fn trim(&mut self, step: usize, pool: &Pool) -> bool {
        let mut were_intact = true;
        for page in &mut self.pages {
            if page.expires().is_some_and(|expires| expires < step) {
                were_intact &= page.is_intact();
                mem::take(page).free(pool);
            }
        }
        were_intact && (self.due().is_some() || self.sum() == self.seal)
    }

    /// All that the guard against flipped bits covers, but for a few words.
    #[cfg(test)]
    pub fn stretches(&mut self) -> impl Iterator<Item = &mut [u8]> {
        use bytemuck::cast_slice_mut as bytes;
        let records =
            [bytes(&mut self.members[..]), bytes(&mut self.blocks[..]), self.entries.bytes_mut()];
        let pages = self.pages.iter_mut().map(|page| bytes(page.words_mut()));
        pages.chain(records).filter(|bytes| !bytes.is_empty())
    }
}

/// One slab of a block. Zeros may follow its last word.
#[derive(Clone, Copy)]
pub struct Slab<'a> {
    words: &'a [u32],
    stride: usize,
}

impl Slab<'_> {
    #[inline(always)]
    pub fn word(self, index: usize) -> u32 {
        self.words[index * self.stride]
    }

    pub fn copy_to(self, out: &mut [u32]) {
        let words = &self.words[..=(out.len() - 1) * self.stride];
        if self.stride == 1 {
            return out.copy_from_slice(words);
        }
        for (out, word) in out.iter_mut().zip(words.chunks(LANES)) {
            *out = word[0];
        }
    }
}
