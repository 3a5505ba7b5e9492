//! Hands out, in order, the child slabs that one link leads to.

use super::{
    held::{Extent, ask_for},
    lookahead::Lookahead,
    pairing::{CHUNK, Cursor, without},
    simd::{LANES, Simd},
};

pub struct Reader<'a> {
    /// Among the plan's outer links.
    pub link: usize,
    /// In each child.
    pub words: usize,
    children: Cursor<'a>,
    /// From the one being read on.
    extents: &'a [Extent],
}

impl<'a> Reader<'a> {
    #[inline(always)]
    pub fn new(
        simd: impl Simd,
        link: usize,
        words: usize,
        extents: &'a [Extent],
        children: Cursor<'a>,
    ) -> Self {
        // Asked for now, the records of all of a group's readers arrive together.
        children.prefetch(simd);
        simd.prefetch(extents.as_ptr().cast());
        Self { link, words, children, extents }
    }

    /// The extent of a child.
    #[inline(always)]
    fn turn_to(&mut self, child: usize) -> &'a Extent {
        while child >= self.extents[0].slabs.end as usize {
            self.extents = &self.extents[1..];
        }
        &self.extents[0]
    }

    /// The next child's labels, followed by at least a vector of other words.
    pub fn advance(&mut self) -> &'a [u32] {
        let child = self.children.advance();
        let Extent { slabs, page, .. } = self.turn_to(child);
        &page.words()[(child - slabs.start as usize) * self.words..]
    }

    /// Puts the next children in these lanes, in the same form.
    #[inline(always)]
    pub fn fill<'b>(&mut self, mut lanes: u32, labels: &mut [&'b [u32]; LANES])
    where
        'a: 'b,
    {
        let words = self.words;
        while lanes != 0 {
            // One round takes the children that lie near each other, which are mostly all.
            let mut entries = self.children.seek();
            let first = self.children.slab;
            let Extent { slabs, page, .. } = self.turn_to(first);
            entries &= !without(u32::MAX, CHUNK.min(slabs.end as usize - first));
            let near = &page.words()[(first - slabs.start as usize) * words..];

            let mut entry = 0;
            for _ in 0..entries.count_ones().min(lanes.count_ones()) {
                entry = entries.trailing_zeros() as usize;
                labels[lanes.trailing_zeros() as usize % LANES] = &near[entry * words..];
                entries &= entries - 1;
                lanes &= lanes - 1;
            }
            self.children.slab = first + entry + 1;
        }
    }

    /// Asks for so many slabs from the next child on.
    #[inline(always)]
    pub fn look_ahead(&mut self, count: usize, lookahead: &mut Lookahead) {
        self.children.seek();
        let first = self.children.slab;
        self.turn_to(first);
        ask_for(self.extents, first..first + count, self.words, lookahead);
    }
}
