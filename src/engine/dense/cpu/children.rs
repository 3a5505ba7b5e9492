//! The slabs that each link leads to from a strip, in the order in which it reaches them.

use super::{
    pairing::{blocks_at, clipped},
    simd::{LANES, list_lanes},
    store::Opened,
};
use crate::engine::dense::plan::{GroupId, Plan, links::MAX_OUTER_MOVES, shapes::Shape};
use smallvec::SmallVec;

pub struct Children<'a> {
    /// The words of each block that has entries, after an empty one.
    pub blocks: Vec<&'a [u32]>,
    /// Link after link, each entry's *place*: sixteen times its block's index, plus its lane. A zero comes before them
    /// all, and a vector to spare after.
    pub places: &'a [u32],
    /// By link, where its next entry is listed, and where its last ends.
    pub next: [usize; MAX_OUTER_MOVES],
    ends: [usize; MAX_OUTER_MOVES],
}

impl<'a> Children<'a> {
    /// Tells each of the opened strips how much will be read of it. `places` is working memory, which only grows.
    #[inline(always)]
    pub fn new(plan: &Plan, opened: &'a [Opened<'a>], places: &'a mut Vec<u32>) -> Self {
        let spans: SmallVec<[_; 64]> =
            opened.iter().map(|opened| opened.strip.places(opened.remainders)).collect();
        let most = |(Opened { strip, links, .. }, span): (&Opened<'_>, _)| {
            blocks_at(span, strip.width).len() * links.count_ones() as usize
        };
        let mut blocks = Vec::with_capacity(1 + opened.iter().zip(&spans).map(most).sum::<usize>());
        blocks.push(&[][..]);
        let [mut next, mut ends] = [[0; _]; 2];
        let mut listed = 1;
        for link in 0..plan.links.outer.len() {
            next[link] = listed;
            for (Opened { strip, links, read, .. }, span) in opened.iter().zip(&spans) {
                if links >> link & 1 == 0 {
                    continue;
                }
                places.resize(places.len().max(listed + span.len() + LANES), 0);
                let before = listed;
                let entries = clipped(strip.entries(link), span, strip.width);
                for (block, entries) in blocks_at(span, strip.width).zip(entries) {
                    if entries != 0 {
                        let words = strip.words(block);
                        assert!(!words.is_empty(), "only what is held is read");
                        listed += list_lanes(entries, blocks.len(), &mut places[listed..]);
                        blocks.push(words);
                    }
                }
                read.set(read.get() + (listed - before) as u32);
            }
            ends[link] = listed;
        }
        Self { blocks, places, next, ends }
    }

    /// Where blocks are one slab wide: the shape and the words of the next child by this link from a group.
    pub fn next_slab(
        &mut self,
        plan: &'a Plan,
        id: GroupId,
        link: usize,
    ) -> (Shape<'a>, &'a [u32]) {
        let words = self.blocks[self.places[self.next[link]] as usize / LANES];
        self.next[link] += 1;
        (plan.shape(plan.child_by(id, link).expect("each exit has its entry")), words)
    }

    pub fn finish(self) {
        assert_eq!(self.next, self.ends, "exits and entries pair off");
    }
}
