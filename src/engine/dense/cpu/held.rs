//! A group's labels in host memory. Each band of slabs is freed as soon as nothing can read it.

use super::{
    pages::{Address, Pages, Writer},
    pairing::{Cursor, entry_words},
    simd::Simd,
};
use crate::engine::dense::{
    labeller::Export,
    plan::{GroupId, Part, Plan, links::Link, shapes::Shape},
};
use smallvec::SmallVec;
use std::ops::Range;

/// A group with fewer words than this is kept whole: trimming it would cost more than it saves.
const MIN_TRIMMED_WORDS: u64 = 1024;

/// Slabs that lie side by side.
struct Extent {
    slabs: Range<u32>,
    address: Address,
}

pub struct Held {
    /// Which slabs each link leads to; see [`Cursor`].
    entries: Address,
    /// In the order of slabs. The first ones may have been freed, and are then not asked for.
    extents: SmallVec<[Extent; 2]>,
}

/// The plan's bands within `part`, last first.
fn bands(plan: &Plan, part: Part) -> impl Iterator<Item = (Range<u32>, usize)> {
    let whole = plan.words(part) < MIN_TRIMMED_WORDS;
    let bands = plan.bands(part.group).take(if whole { 1 } else { usize::MAX });
    bands.take_while(move |(slabs, _)| slabs.end > part.first).map(move |(slabs, lifetime)| {
        (if whole { part.first } else { slabs.start.max(part.first) }..slabs.end, lifetime)
    })
}

/// The memory that holds `part`: so many bytes, each until such an age.
pub fn footprint(plan: &Plan, part: Part) -> impl Iterator<Item = (u64, usize)> {
    let words = plan.slab_words(part.group);
    // The entries and the records stay as long as the last band.
    let mut records = 4 * entry_words(plan, part.group) + 256;
    bands(plan, part).map(move |(slabs, lifetime)| {
        ((4 * slabs.len() * words + std::mem::take(&mut records)) as u64, lifetime)
    })
}

impl Held {
    /// The slabs of a group that has just been labelled, each of so many words.
    pub fn slabs<'a>(&'a self, pages: &'a Pages, words: usize) -> impl Iterator<Item = &'a [u32]> {
        let slabs = move |extent: &Extent| {
            pages.read(extent.address).chunks(words).take(extent.slabs.len())
        };
        self.extents.iter().flat_map(slabs)
    }

    pub fn export(&self, plan: &Plan, pages: &Pages, export: Export<'_>) {
        let Export { part, labels: out, entries } = export;
        entries.copy_from_slice(&pages.read(self.entries)[..entries.len()]);
        let words = plan.slab_words(part.group);
        for Extent { slabs, address } in
            self.extents.iter().filter(|extent| extent.slabs.end > part.first)
        {
            let skipped = part.first.saturating_sub(slabs.start) as usize;
            let labels = &pages.read(*address)[skipped * words..slabs.len() * words];
            let place = slabs.start.saturating_sub(part.first) as usize * words;
            out[place..][..labels.len()].copy_from_slice(labels);
        }
    }
}

/// Stores a group, slab by slab.
pub struct Builder<'a> {
    pages: &'a Pages,
    writer: &'a mut Writer,
    words: usize,
    /// The slabs yet to come, last first, with the step at which they expire.
    bands: SmallVec<[(Range<u32>, usize); 16]>,
    stored: Held,
}

impl<'a> Builder<'a> {
    /// Nothing is kept beyond the age `last_age`.
    #[inline(always)]
    pub fn new(
        plan: &Plan,
        pages: &'a Pages,
        writer: &'a mut Writer,
        part: Part,
        entries: &[u32],
        last_age: usize,
    ) -> Self {
        let mut expiries = SmallVec::<[_; 16]>::new();
        for (slabs, lifetime) in bands(plan, part) {
            expiries.push((slabs, part.group.step as usize + lifetime.min(last_age)));
        }
        let (entries, _) = writer.write(pages, expiries[0].1, entries, entries.len().max(1));
        let stored = Held { entries, extents: SmallVec::new() };
        Self { pages, writer, words: plan.slab_words(part.group), bands: expiries, stored }
    }

    /// Appends whole slabs.
    #[inline(always)]
    pub fn push(&mut self, mut labels: &[u32]) {
        while !labels.is_empty()
            && let Some((slabs, expires)) = self.bands.last_mut()
        {
            let offered = &labels[..labels.len().min(slabs.len() * self.words)];
            let (address, taken) = self.writer.write(self.pages, *expires, offered, self.words);
            let written = slabs.start..slabs.start + taken as u32 / self.words as u32;
            slabs.start = written.end;
            labels = &labels[taken..];
            if slabs.start == slabs.end {
                self.bands.pop();
            }

            match self.stored.extents.last_mut() {
                Some(last)
                    if last.address.is_followed_by(last.slabs.len() * self.words, address) =>
                {
                    last.slabs.end = written.end
                }
                _ => self.stored.extents.push(Extent { slabs: written, address }),
            }
        }
    }

    pub fn finish(self) -> Held {
        assert!(self.bands.is_empty());
        self.stored
    }
}

/// Hands out, in order, the child slabs that one link leads to.
pub struct Reader<'a> {
    /// The link, and its place among the plan's.
    pub index: usize,
    pub link: &'a Link,
    pub shape: Shape<'a>,
    pub words: usize,
    pages: &'a Pages,
    children: Cursor<'a>,
    /// The extent being read, and those after it.
    slabs: Range<usize>,
    labels: &'a [u32],
    later: &'a [Extent],
}

impl<'a> Reader<'a> {
    #[inline(always)]
    pub fn new(
        simd: impl Simd,
        plan: &'a Plan,
        pages: &'a Pages,
        index: usize,
        child: GroupId,
        stored: &'a Held,
    ) -> Self {
        let link = &plan.links.outer[index];
        let shape = plan.shape(child);
        let children = Cursor::new(pages.read(stored.entries), plan.group(child).slabs, index);

        // Asked for now, the records of all of a group's readers arrive together.
        children.prefetch(simd);
        simd.prefetch(stored.extents.as_ptr().cast());
        Self {
            index,
            link,
            shape,
            words: plan.slab_words(child),
            pages,
            children,
            slabs: 0..0,
            labels: &[],
            later: &stored.extents,
        }
    }

    /// The next children, up to `most` if they lie side by side: how many they are, and their
    /// labels followed by at least a line of other words.
    #[inline(always)]
    pub fn advance(&mut self, most: usize) -> (usize, &'a [u32]) {
        let slabs = self.children.advance(
            #[inline(always)]
            |first| {
                if first >= self.slabs.end {
                    let skipped = self
                        .later
                        .iter()
                        .take_while(|extent| first >= extent.slabs.end as usize)
                        .count();
                    let Extent { slabs, address } = &self.later[skipped];
                    self.slabs = slabs.start as usize..slabs.end as usize;
                    self.labels = self.pages.read(*address);
                    self.later = &self.later[skipped + 1..];
                }
                most.min(self.slabs.end - first)
            },
        );
        (slabs.len(), &self.labels[(slabs.start - self.slabs.start) * self.words..])
    }
}
