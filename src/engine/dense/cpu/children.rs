//! The blocks that each link leads to from a strip, in the order in which it reaches them.

use super::{
    pairing::{blocks_at, clipped},
    store::Opened,
};
use crate::engine::dense::plan::{GroupId, Plan, links::MAX_OUTER_MOVES, shapes::Shape};
use smallvec::SmallVec;
use std::ops::Range;

/// A block that has entries of some link.
#[derive(Clone, Copy, Default)]
pub struct Child {
    /// Among the opened strips, and then in that one.
    strip: u32,
    block: u32,
    /// Those that are yet to be read.
    pub entries: u16,
    /// Whether any has been.
    pub is_begun: bool,
}

pub struct Children<'a> {
    opened: &'a [Opened<'a>],
    /// Link after link.
    all: &'a mut [Child],
    /// By link, from the one being read on.
    left: [Range<usize>; MAX_OUTER_MOVES],
}

impl<'a> Children<'a> {
    /// Tells each of the opened strips how much will be read of it. `all` is working memory, which only grows.
    #[inline(always)]
    pub fn new(plan: &Plan, opened: &'a [Opened<'a>], all: &'a mut Vec<Child>) -> Self {
        let places: SmallVec<[_; 64]> =
            opened.iter().map(|opened| opened.strip.places(opened.remainders)).collect();
        let mut left = [const { 0..0 }; _];
        let mut kept = 0;
        for (link, left) in left.iter_mut().enumerate().take(plan.links.outer.len()) {
            let first = kept;
            for (nth, (Opened { strip, links, read, .. }, places)) in
                opened.iter().zip(&places).enumerate()
            {
                if links >> link & 1 == 0 {
                    continue;
                }
                let blocks = blocks_at(places, strip.width);
                all.resize(all.len().max(kept + blocks.len()), Child::default());

                let all = &mut all[..];
                let mut count = 0;
                for (block, entries) in
                    blocks.zip(clipped(strip.entries(link), places, strip.width))
                {
                    all[kept] =
                        Child { strip: nth as u32, block: block as u32, entries, is_begun: false };
                    kept += usize::from(entries != 0);
                    count += entries.count_ones();
                }
                read.set(read.get() + count);
            }
            *left = first..kept;
        }
        Self { opened, all, left }
    }

    /// The first block that has entries of this link left, and its words.
    #[inline(always)]
    pub fn next(&mut self, link: usize) -> (&mut Child, &'a [u32]) {
        let left = &mut self.left[link % MAX_OUTER_MOVES];
        left.start += usize::from(self.all[left.start].entries == 0);
        assert!(left.start < left.end, "each exit has its entry");
        let child = &mut self.all[left.start];
        let words = self.opened[child.strip as usize].strip.words(child.block as usize);
        assert!(!words.is_empty(), "only what is held is read");
        (child, words)
    }

    /// Where blocks are one slab wide: the shape and the words of the next child by this link from a group.
    pub fn next_slab(
        &mut self,
        plan: &'a Plan,
        id: GroupId,
        link: usize,
    ) -> (Shape<'a>, &'a [u32]) {
        let (child, words) = self.next(link);
        child.entries = 0;
        (plan.shape(plan.child_by(id, link).expect("each exit has its entry")), words)
    }

    pub fn finish(self) {
        let mut left = self.left.into_iter().flat_map(|left| &self.all[left]);
        assert!(left.all(|child| child.entries == 0), "each entry has its exit");
    }
}
