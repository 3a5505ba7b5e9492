//! What one thread does with a strip: it pairs it, opens its children, runs a kernel, counts, and stores it.

use super::{
    census::{Counters, Totals},
    children::Children,
    cuts::{Band, Run},
    lanes::{self, CacheLine},
    pairing::{Pairer, Pairing},
    program::Programs,
    rows,
    simd::{Isa, Kernel, LANES, Simd},
    store::Store,
    strip::{Outline, Strip},
    task::{Output, Task},
};
use crate::{
    engine::dense::{
        labeller::{Export, Import},
        plan::{GroupId, Plan},
    },
    error::Result,
    game::fingerprint::Tally,
};
use itertools::Itertools;
use std::{iter, sync::atomic::AtomicU64};

/// What all threads share.
pub struct Workshop<'a> {
    pub plan: &'a Plan,
    pub pairer: Pairer<'a>,
    /// Only the fast kernel has them.
    pub programs: Option<Programs>,
    pub isa: Isa,
    pub store: Store<'a>,
    /// The links whose children are too far off in memory to wait for.
    pub distant: u32,
    /// By the gauges' slots.
    pub counts: Vec<AtomicU64>,
}

/// What each thread keeps to itself, on cache lines of its own.
#[derive(Default)]
#[repr(align(128))]
pub struct Worker {
    pairing: Pairing,
    places: Vec<u32>,
    space: Vec<CacheLine>,
    /// For each gauge.
    counters: [Counters; 2],
    pub tally: Tally,
}

impl Workshop<'_> {
    /// The slabs in a block.
    pub fn width(&self) -> usize {
        if self.programs.is_some() { LANES } else { 1 }
    }

    fn totals(&self) -> impl Iterator<Item = Totals<'_>> {
        let reversed = self.plan.rules.is_reversed();
        let counts = &self.counts[..];
        self.plan.gauges.iter().map(move |gauge| Totals { gauge, reversed, counts })
    }

    /// For one band of these runs. `pairing` is that of their labels.
    fn strip(&self, band: Band, runs: &[Run], pairing: &Pairing, last_age: usize) -> Strip {
        let outline = Outline { band, runs, width: self.width(), last_age };
        Strip::new(self.plan, &self.store.pool, outline, &pairing.entries)
    }

    /// Copies labels out, slab after slab.
    pub fn export(&self, Export { part, labels }: Export<'_>) {
        let plan = self.plan;
        let words = plan.slab_words(part.group);
        let remainder = plan.group(part.group).remainder;
        let mut copied = 0;
        for band in Band::all(plan) {
            self.store.with_strip(part.group, band, |strip| {
                for (nth, slab) in strip.slabs(remainder).skip_while(|&(nth, _)| nth < part.first) {
                    slab.copy_to(&mut labels[(nth - part.first) as usize * words..][..words]);
                    copied += words;
                }
            });
        }
        assert_eq!(copied, labels.len(), "only what is held is exported");
    }
}

impl Worker {
    pub fn label(&mut self, shop: &Workshop<'_>, groups: &[GroupId]) -> Result<()> {
        shop.isa.run(Job { shop, worker: self, strip: groups })
    }

    /// Stores a strip that was labelled elsewhere.
    pub fn import(&mut self, shop: &Workshop<'_>, imports: &[&Import<'_>]) -> Result<()> {
        shop.isa.run(Job { shop, worker: self, strip: imports })
    }

    /// Adds what it has counted to the workshop's counts.
    pub fn flush(&mut self, shop: &Workshop<'_>) {
        for (totals, counters) in shop.totals().zip(&mut self.counters) {
            counters.flush(totals);
        }
    }
}

/// A worker with the groups to label, or the labels to import.
struct Job<'a, T> {
    shop: &'a Workshop<'a>,
    worker: &'a mut Worker,
    strip: &'a [T],
}

impl Kernel for Job<'_, &Import<'_>> {
    type Output = Result<()>;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Result<()> {
        let Self { shop, worker: Worker { pairing, .. }, strip: imports } = self;
        let plan = shop.plan;
        for band in Band::all(plan) {
            let mut runs = Vec::new();
            let mut slabs = Vec::new();
            for &&Import { part, labels, .. } in imports {
                let run = band.run(plan, part.group, part.first);
                if !run.slabs.is_empty() {
                    let all = labels.chunks(plan.slab_words(part.group));
                    slabs.extend(
                        all.skip((run.slabs.start - part.first) as usize).take(run.slabs.len()),
                    );
                    runs.push(run);
                }
            }

            if plan.rays.is_none() {
                shop.pairer.pair(simd, &runs, shop.width(), pairing);
            }
            let mut strip = shop.strip(band, &runs, pairing, imports[0].last_age);
            for (block, slabs) in slabs.chunks(shop.width()).enumerate() {
                strip.interleave(block, slabs);
            }
            shop.store.put(strip)?;
        }
        Ok(())
    }
}

impl Kernel for Job<'_, GroupId> {
    type Output = Result<()>;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Result<()> {
        let Self { shop, worker, strip: groups } = self;
        let Workshop { plan, store, .. } = shop;
        let Worker { pairing, places, space, counters, tally } = worker;
        let runs = |band: Band| {
            let all = groups.iter().map(|&id| band.run(plan, id, 0));
            all.filter(|run| !run.slabs.is_empty()).collect_vec()
        };

        let found = store.find_children(groups);
        let opened = store.open(simd, &found);
        shop.pairer.pair(simd, &runs(Band::Labels), shop.width(), pairing);
        let mut bands =
            Band::all(plan).map(|band| shop.strip(band, &runs(band), pairing, usize::MAX));
        let labels = bands.next().expect("the labels come first");
        let mut out = Output { labels, rays: bands.collect() };

        let mut children = Children::new(plan, &opened, places);
        let task = Task { groups, pairing, children: &mut children, out: &mut out };
        let labelled = match &shop.programs {
            Some(programs) => lanes::label(simd, plan, programs, shop.distant, task, space),
            None => rows::label(plan, task),
        };
        children.finish();
        let states = groups.iter().map(|&id| plan.positions(id)).sum();
        *tally = *tally + Tally { states, ..labelled };

        for (totals, counters) in shop.totals().zip(counters) {
            for &id in groups {
                let remainder = plan.group(id).remainder;
                let slabs = out.labels.slabs(remainder);
                counters.count(plan, id, slabs.map(|(_, slab)| slab), totals);
            }
        }

        for strip in iter::once(out.labels).chain(out.rays) {
            store.put(strip)?;
        }
        store.close(&found, opened)
    }
}
