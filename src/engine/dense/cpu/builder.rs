//! Fills a group's pages, slab by slab.

use super::{
    held::{Held, ask_for},
    lookahead::Lookahead,
    pages::Page,
    simd::{Simd, Vector},
};
use std::slice::Chunks;

pub struct Builder {
    held: Held,
    /// The slab that comes next, and its extent.
    slab: usize,
    extent: usize,
}

impl Builder {
    #[inline(always)]
    pub fn new(held: Held) -> Self {
        Self { slab: held.extents[0].slabs.start as usize, extent: 0, held }
    }

    /// Appends whole slabs.
    #[inline(always)]
    pub fn push(&mut self, mut labels: &[u32]) {
        let words = self.held.words;
        while !labels.is_empty() {
            let (page, count) = self.place(labels.len() / words);
            page.append(&labels[..count * words]);
            labels = &labels[count * words..];
        }
    }

    /// Appends a slab from the start of each of so many rows, and returns how many of their bits are set.
    #[inline(always)]
    pub fn push_rows(
        &mut self,
        simd: impl Simd,
        rows: &mut Chunks<'_, Vector>,
        mut slabs: usize,
    ) -> u64 {
        let words = self.held.words;
        let mut ones = 0;
        while slabs > 0 {
            let (page, count) = self.place(slabs);
            ones += page.append_rows(simd, rows.take(count), words);
            slabs -= count;
        }
        ones
    }

    /// The page for the first of the next so many slabs, and how many of them go there.
    #[inline(always)]
    fn place(&mut self, slabs: usize) -> (&mut Page, usize) {
        let extent = &mut self.held.extents[self.extent];
        let count = slabs.min(extent.slabs.end as usize - self.slab);
        self.slab += count;
        self.extent += usize::from(self.slab == extent.slabs.end as usize);
        (&mut extent.page, count)
    }

    /// Asks for the memory that the next so many slabs will go to.
    #[inline(always)]
    pub fn look_ahead(&self, count: usize, lookahead: &mut Lookahead) {
        let wanted = self.slab..self.slab + count;
        ask_for(&self.held.extents[self.extent..], wanted, self.held.words, lookahead);
    }

    pub fn finish(self) -> Held {
        assert!(self.extent == self.held.extents.len());
        self.held
    }
}
