//! A group's labels in host memory. Each page is freed as soon as nothing can read it.

use super::{
    lookahead::Lookahead,
    pages::{self, Page, Pool, checksum},
    pairing::{CHUNK, entry_words},
    simd::Simd,
};
use crate::engine::dense::{
    labeller::Export,
    plan::{Part, Plan},
};
use smallvec::SmallVec;
use std::{iter, mem, num::Wrapping, ops::Range};

/// Slabs that lie side by side.
pub struct Extent {
    pub slabs: Range<u32>,
    /// The last step that reads them.
    expires: usize,
    pub page: Page,
    /// What [`Extent::sum`] was at first.
    seal: usize,
}

pub type Extents = SmallVec<[Extent; 1]>;

impl Extent {
    fn new(slabs: Range<u32>, expires: usize, page: Page) -> Self {
        let unsealed = Self { slabs, expires, page, seal: 0 };
        Self { seal: unsealed.sum(), ..unsealed }
    }

    #[inline(always)]
    fn sum(&self) -> usize {
        self.expires.wrapping_add(self.slabs.start as usize).wrapping_add(self.slabs.end as usize)
    }

    #[inline(always)]
    fn is_intact(&self, simd: impl Simd) -> bool {
        self.seal == self.sum() && self.page.is_intact(simd)
    }

    /// Gives its page back, and says whether it stayed as it was stored.
    #[inline(always)]
    pub fn free(self, simd: impl Simd, pool: &Pool) -> bool {
        let is_intact = self.is_intact(simd);
        pool.give_back(self.page);
        is_intact
    }
}

/// Empty until the group is labelled, and again once it has expired.
#[derive(Default)]
pub struct Held {
    /// In each slab.
    pub words: usize,
    /// In the order of slabs, which is also the order in which they expire.
    pub extents: Extents,
    /// Which slabs each link leads to, in so many chunks for each; see `Cursor`.
    pub entries: SmallVec<[u32; 20]>,
    pub chunks: usize,
    /// What [`Held::sum`] was at first.
    seal: Wrapping<u32>,
}

/// A part's pages, last first, in runs that expire together: the slabs of each run, and the last age that
/// can read any of them. Only the very first page may be less than full, or with rays the first of each
/// band, since those are written side by side.
fn runs(plan: &Plan, part: Part) -> impl Iterator<Item = (Range<u32>, usize)> {
    let per_page = pages::slabs_per_page(plan.slab_words(part.group));
    let grain = if plan.rays.is_some() { 1 } else { per_page };
    let mut end = plan.stored(part.group);
    let mut bands = plan.bands(part.group);
    iter::from_fn(move || {
        if end <= part.first {
            return None;
        }
        let (band, lifetime) = bands.find(|(band, _)| band.start < end)?;
        let start = end.saturating_sub((end - band.start).next_multiple_of(grain));
        Some((start.max(part.first)..mem::replace(&mut end, start), lifetime))
    })
}

/// The memory that holds `part`: so many bytes, each until such an age.
pub fn footprint(plan: &Plan, part: Part) -> impl Iterator<Item = (u64, usize)> {
    let words = plan.slab_words(part.group);
    let per_page = pages::slabs_per_page(words);
    let page = move |slabs: u32| {
        (4 * pages::capacity(slabs as usize * words) + size_of::<Extent>()) as u64
    };

    // The entries and the records stay as long as the last page.
    let spare = if plan.rays.is_some() { plan.links.outer.len() * size_of::<Extent>() } else { 0 };
    let mut records = (4 * entry_words(plan, part.group) + 2 * size_of::<Held>() + spare) as u64;
    runs(plan, part).map(move |(slabs, lifetime)| {
        let slabs = slabs.end - slabs.start;
        let full = u64::from(slabs / per_page) * page(per_page);
        let rest = if slabs % per_page > 0 { page(slabs % per_page) } else { 0 };
        (full + rest + mem::take(&mut records), lifetime)
    })
}

impl Held {
    /// With empty pages, of which none is kept beyond the age `last_age`.
    #[inline(always)]
    pub fn new(plan: &Plan, pool: &Pool, part: Part, entries: &[u32], last_age: usize) -> Self {
        let words = plan.slab_words(part.group);
        let per_page = pages::slabs_per_page(words);
        let slabs = plan.group(part.group).slabs;

        let pages = (plan.stored(part.group) - part.first).div_ceil(per_page);
        let rays = if plan.rays.is_some() { plan.links.outer.len() } else { 0 };
        let mut extents = SmallVec::with_capacity(pages as usize + rays);
        for (mut run, lifetime) in runs(plan, part) {
            let expires = part.group.step as usize + lifetime.min(last_age);
            while !run.is_empty() {
                let slabs = run.end.saturating_sub(per_page).max(run.start)..run.end;
                run.end = slabs.start;
                let page = pool.take(slabs.len() * words);
                extents.push(Extent::new(slabs, expires, page));
            }
        }
        extents.reverse();

        let entries = SmallVec::from_slice(entries);
        let chunks = (slabs as usize).div_ceil(CHUNK);
        let mut held = Self { words, extents, entries, chunks, seal: Wrapping(0) };
        held.seal = held.sum();
        held
    }

    /// Of all but the extents.
    #[inline(always)]
    fn sum(&self) -> Wrapping<u32> {
        let [words, chunks] =
            [self.words, self.chunks].map(|size| (size as u64 ^ size as u64 >> 32) as u32);
        checksum(&self.entries) + Wrapping(words) + Wrapping(chunks)
    }

    /// The slabs of a group that has just been labelled.
    pub fn slabs(&self) -> impl Iterator<Item = &[u32]> {
        let words = self.words;
        let extents = self.extents.iter();
        extents.flat_map(move |extent| extent.page.words().chunks(words).take(extent.slabs.len()))
    }

    /// Takes away the pages of these slabs, which begin and end with pages. An export then skips them.
    pub fn take(&mut self, slabs: Range<u32>) -> Extents {
        let first = self.extents.partition_point(|extent| extent.slabs.start < slabs.start);
        let wanted = self.extents[first..].iter_mut().take_while(|own| own.slabs.end <= slabs.end);
        let taken = |own: &mut Extent| Extent {
            slabs: own.slabs.clone(),
            page: mem::take(&mut own.page),
            ..*own
        };
        wanted.map(taken).collect()
    }

    pub fn export(&self, export: Export<'_>) {
        let Export { part, labels: out, entries } = export;
        let first_held = self.extents.first().map(|extent| extent.slabs.start);
        assert!(
            first_held.is_some_and(|first| first <= part.first),
            "only what is held is exported"
        );

        entries.copy_from_slice(&self.entries[..entries.len()]);
        let words = self.words;
        let is_wanted = |own: &&Extent| own.slabs.end > part.first && !own.page.words().is_empty();
        for Extent { slabs, page, .. } in self.extents.iter().filter(is_wanted) {
            let skipped = part.first.saturating_sub(slabs.start) as usize;
            let labels = &page.words()[skipped * words..slabs.len() * words];
            let place = slabs.start.saturating_sub(part.first) as usize * words;
            out[place..][..labels.len()].copy_from_slice(labels);
        }
    }

    #[inline(always)]
    pub fn is_intact(&self, simd: impl Simd) -> bool {
        let mut is_intact = self.sum() == self.seal;
        for extent in &self.extents {
            is_intact &= extent.is_intact(simd);
        }
        is_intact
    }

    /// Whether it has a page that no step after `step` reads.
    #[inline(always)]
    pub fn is_due(&self, step: usize) -> bool {
        self.extents.first().is_some_and(|extent| extent.expires <= step)
    }

    /// Gives those pages back, and says whether they stayed as they were stored.
    #[inline(always)]
    pub fn trim(&mut self, simd: impl Simd, step: usize, pool: &Pool) -> bool {
        let count = self.extents.partition_point(|extent| extent.expires <= step);
        let mut were_intact = true;
        for extent in self.extents.drain(..count) {
            were_intact &= extent.free(simd, pool);
        }

        if self.extents.is_empty() {
            were_intact &= mem::take(self).is_intact(simd);
        }
        were_intact
    }

    /// All that the guard against flipped bits covers, but for a few words.
    #[cfg(test)]
    pub fn stretches(&mut self) -> impl Iterator<Item = &mut [u32]> {
        use std::slice::from_mut;
        let extents = self.extents.iter_mut().flat_map(|Extent { slabs, page, .. }| {
            [page.labels_mut(), from_mut(&mut slabs.start), from_mut(&mut slabs.end)]
        });
        extents.chain([&mut self.entries[..]]).filter(|words| !words.is_empty())
    }
}

/// Asks memory for these slabs. The first of them lies in the first extent.
#[inline(always)]
pub fn ask_for(extents: &[Extent], wanted: Range<usize>, words: usize, lookahead: &mut Lookahead) {
    for Extent { slabs, page, .. } in extents {
        let start = slabs.start as usize;
        let from = wanted.start.saturating_sub(start);
        let to = wanted.end.min(slabs.end as usize) - start;
        lookahead.add(&page.words()[from * words..to * words]);
        if wanted.end <= slabs.end as usize {
            break;
        }
    }
}
