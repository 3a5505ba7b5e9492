//! Fills a group's pages, slab by slab.

use super::{
    held::{Held, ask_for},
    lookahead::Lookahead,
    pages::Page,
    simd::{Simd, Vector},
};
use std::{ops::Range, slice::Chunks};

pub struct Builder {
    held: Held,
    labels: Band,
    /// By link.
    rays: Vec<Band>,
}

/// Stored slabs that are written in order.
struct Band {
    /// Those that are yet to come, and the extent of the next.
    slabs: Range<u32>,
    extent: usize,
}

impl Band {
    fn new(held: &Held, slabs: Range<u32>) -> Self {
        let extent = held.extents.partition_point(|extent| extent.slabs.end <= slabs.start);
        Self { slabs, extent }
    }

    /// The page for the first of the next so many slabs, and how many of them go there.
    #[inline(always)]
    fn place<'a>(&mut self, held: &'a mut Held, slabs: usize) -> (&'a mut Page, usize) {
        let extent = &mut held.extents[self.extent];
        let count = slabs.min((extent.slabs.end - self.slabs.start) as usize);
        self.slabs.start += count as u32;
        self.extent += usize::from(self.slabs.start == extent.slabs.end);
        (&mut extent.page, count)
    }
}

impl Builder {
    /// For all that is held, in order.
    #[inline(always)]
    pub fn new(held: Held) -> Self {
        let slabs = held.extents[0].slabs.start..held.extents[held.extents.len() - 1].slabs.end;
        Self { held, labels: Band { slabs, extent: 0 }, rays: Vec::new() }
    }

    /// These stored slabs, for each link, will come beside the labels and not after them.
    pub fn expect_rays(&mut self, rays: impl Iterator<Item = Range<u32>>) {
        self.rays = rays.map(|slabs| Band::new(&self.held, slabs)).collect();
        let starts = self.rays.iter().map(|band| band.slabs.start);
        self.labels.slabs.end = starts.fold(self.labels.slabs.end, u32::min);
    }

    #[inline(always)]
    pub fn next_slab(&self) -> usize {
        self.labels.slabs.start as usize
    }

    pub fn push_ray(&mut self, link: usize, ray: &[u32]) {
        self.rays[link].place(&mut self.held, 1).0.append(ray);
    }

    /// Appends so many rays. Each is the OR of a slab's labels and of up to `length` words of what lies beyond them.
    #[inline(always)]
    pub fn push_rays<'a>(
        &mut self,
        simd: impl Simd,
        link: usize,
        mut parts: impl Iterator<Item = [&'a [u32]; 2]>,
        mut rays: usize,
        length: usize,
    ) {
        let words = self.held.words;
        while rays > 0 {
            let (page, count) = self.rays[link].place(&mut self.held, rays);
            page.append_unions(simd, parts.by_ref().take(count), [words, length.clamp(1, words)]);
            rays -= count;
        }
    }

    /// Appends whole slabs.
    #[inline(always)]
    pub fn push(&mut self, mut labels: &[u32]) {
        let words = self.held.words;
        while !labels.is_empty() {
            let (page, count) = self.labels.place(&mut self.held, labels.len() / words);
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
            let (page, count) = self.labels.place(&mut self.held, slabs);
            ones += page.append_rows(simd, rows.take(count), words);
            slabs -= count;
        }
        ones
    }

    /// Asks for the memory that the next so many slabs will go to.
    #[inline(always)]
    pub fn look_ahead(&self, count: usize, lookahead: &mut Lookahead) {
        let wanted = self.next_slab()..self.next_slab() + count;
        ask_for(&self.held.extents[self.labels.extent..], wanted, self.held.words, lookahead);
    }

    pub fn finish(self) -> Held {
        let is_full = |band: &Band| band.slabs.start == band.slabs.end;
        assert!(is_full(&self.labels) && self.rays.iter().all(is_full));
        self.held
    }
}
