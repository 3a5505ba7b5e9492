//! What one thread does with some groups of a step: it pairs them, opens their children, runs a kernel,
//! counts, and stores them.

use super::{
    builder::Builder,
    census::{Counters, Totals},
    held::Held,
    lanes::{self, FastKernel},
    pairing::{Cursor, Pairer, Pairing, ones},
    rays,
    reader::Reader,
    rows,
    settle::TwoPlayers,
    simd::{Isa, Kernel, Simd},
    store::{Child, Store},
    task::Task,
};
use crate::{
    engine::dense::{
        labeller::Import,
        plan::{GroupId, Plan, program::Programs},
    },
    error::Result,
    game::fingerprint::Tally,
};
use itertools::{Itertools, izip};
use std::{cmp::Reverse, sync::atomic::AtomicU64};

/// What all threads share.
pub struct Workshop<'a> {
    pub plan: &'a Plan,
    pub pairer: Pairer<'a>,
    pub programs: Option<Programs>,
    pub isa: Isa,
    pub store: Store<'a>,
    /// The links whose children are too far off in memory to wait for.
    pub distant: u32,
    /// Stands in for the entries of a link whose children are rays, which follow each other with no gap.
    pub every_slab: Vec<u32>,
    /// By the gauges' slots.
    pub counts: Vec<AtomicU64>,
}

/// What each thread keeps to itself, on cache lines of its own.
#[derive(Default)]
#[repr(align(128))]
pub struct Worker {
    pairings: Vec<Pairing>,
    builders: Vec<Builder>,
    listing: super::summaries::Scratch,
    scratch: lanes::Scratch,
    /// For each gauge.
    counters: [Counters; 2],
    pub tally: Tally,
}

impl Workshop<'_> {
    fn totals(&self) -> impl Iterator<Item = Totals<'_>> {
        let reversed = self.plan.rules.is_reversed();
        let counts = &self.counts[..];
        self.plan.gauges.iter().map(move |gauge| Totals { gauge, reversed, counts })
    }
}

impl Worker {
    pub fn label(
        &mut self,
        shop: &Workshop<'_>,
        groups: impl Iterator<Item = GroupId>,
    ) -> Result<()> {
        let plan = shop.plan;
        let is_fast = |id| shop.programs.is_some() && !plan.has_special_end(id);
        let mut groups = groups.collect_vec();
        groups.sort_by_cached_key(|&id| {
            (!is_fast(id), plan.group(id).remainder % plan.shapes.third, Reverse(id.index))
        });

        let fast = groups.partition_point(|&id| is_fast(id));
        let outcome = shop.isa.run(Labelling { shop, worker: self, groups: &groups, fast });
        for id in groups.into_iter().rev() {
            let held = self.builders.pop().expect("each group has one").finish();
            if !plan.gauges.is_empty() {
                shop.isa.run(Counting { shop, worker: self, id, held: &held });
            }
            shop.store.put(id, held);
        }
        outcome
    }

    /// Stores a part that was labelled elsewhere.
    pub fn import(&mut self, shop: &Workshop<'_>, import: &Import<'_>) {
        let held = shop.isa.run(Importing { shop, worker: self, import });
        shop.store.put(import.part.group, held);
    }

    /// Adds what it has counted to the workshop's counts.
    pub fn flush(&mut self, shop: &Workshop<'_>) {
        for (totals, counters) in shop.totals().zip(&mut self.counters) {
            counters.flush(totals);
        }
    }
}

struct Labelling<'a> {
    shop: &'a Workshop<'a>,
    worker: &'a mut Worker,
    groups: &'a [GroupId],
    /// So many of them, which come first, suit the fast kernel.
    fast: usize,
}

impl Kernel for Labelling<'_> {
    type Output = Result<()>;

    #[inline(always)]
    fn run(self, simd: impl Simd) -> Result<()> {
        let &Workshop { plan, ref pairer, ref programs, ref store, distant, .. } = self.shop;
        let Worker { pairings, builders, listing, scratch, tally, .. } = self.worker;
        let groups = self.groups;
        pairings.resize_with(pairings.len().max(groups.len()), Pairing::default);

        // The children are locked for as long as they are read.
        let mut children = Vec::with_capacity(groups.len() * plan.links.outer.len());
        let mut counts = Vec::with_capacity(groups.len());
        for (&id, pairing) in groups.iter().zip(pairings.iter_mut()) {
            pairer.pair(simd, id, listing, pairing);
            let held = Held::new(plan, &store.pool, id.into(), &pairing.entries, usize::MAX);
            let mut builder = Builder::new(held);
            if let Some(rays) = &plan.rays {
                builder.expect_rays((0..plan.links.outer.len()).map(|link| rays.of(id, link)));
            }
            builders.push(builder);

            let before = children.len();
            for link in ones(pairing.links) {
                if let Some(child) = plan.child_by(id, link) {
                    children.push((link, child, store.child(child, link)));
                }
            }
            counts.push(children.len() - before);
        }

        let mut readers = Vec::with_capacity(children.len());
        for &(link, id, ref child) in &children {
            readers.push(match child {
                Child::Labels(held) => {
                    let cursor = Cursor::new(&held.entries, held.chunks, link);
                    Reader::new(simd, link, held.words, &held.extents, cursor)
                }
                Child::Rays(extents) => {
                    let cursor = Cursor::among(&self.shop.every_slab, extents[0].slabs.start);
                    Reader::new(simd, link, plan.slab_words(id), extents, cursor)
                }
            });
        }

        let mut tasks = Vec::with_capacity(groups.len());
        let mut rest = &mut readers[..];
        for (&id, pairing, out, count) in izip!(groups, pairings.iter(), builders, counts) {
            let readers = rest.split_off_mut(..count).expect("they were just counted");
            tasks.push(Task { id, pairing, readers, out });
        }

        let (fast, plain) = tasks.split_at_mut(self.fast);
        if let Some(programs) = programs {
            let labelled = if plan.planes.are_two_players() {
                FastKernel { simd, settler: TwoPlayers, plan, programs, distant }
                    .label(fast, scratch)
            } else {
                FastKernel { simd, settler: &plan.planes, plan, programs, distant }
                    .label(fast, scratch)
            };
            *tally = *tally + labelled;
        }
        let label = if plan.rays.is_some() { rays::label_plainly } else { rows::label };
        for task in plain {
            *tally = *tally + label(plan, task);
        }

        for (_, _, child) in children {
            store.free(simd, child)?;
        }
        Ok(())
    }
}

/// Counts the losing positions of one group that has just been labelled.
struct Counting<'a> {
    shop: &'a Workshop<'a>,
    worker: &'a mut Worker,
    id: GroupId,
    held: &'a Held,
}

impl Kernel for Counting<'_> {
    type Output = ();

    #[inline(always)]
    fn run(self, _: impl Simd) {
        let Self { shop, worker, id, held } = self;
        for (totals, counters) in shop.totals().zip(&mut worker.counters) {
            let labels = held.slabs().take(shop.plan.group(id).slabs as usize);
            counters.count(shop.plan, id, labels, totals);
        }
    }
}

struct Importing<'a> {
    shop: &'a Workshop<'a>,
    worker: &'a mut Worker,
    import: &'a Import<'a>,
}

impl Kernel for Importing<'_> {
    type Output = Held;

    #[inline(always)]
    fn run(self, simd: impl Simd) -> Held {
        let Workshop { plan, pairer, store, .. } = self.shop;
        let &Import { part, labels, mut entries, last_age } = self.import;
        let mut pairing = Pairing::default();
        if entries.is_empty() {
            pairer.pair(simd, part.group, &mut self.worker.listing, &mut pairing);
            entries = &pairing.entries;
        }

        let mut builder = Builder::new(Held::new(plan, &store.pool, part, entries, last_age));
        builder.push(labels);
        builder.finish()
    }
}
