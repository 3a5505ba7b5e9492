//! The positions, the memory and the traffic of each rank, or of each card of one machine.

use super::sizes::{Keeper, Timeline};
use crate::engine::dense::{
    plan::Plan,
    ranks::{
        exchange::{self, SharedPart},
        stripes::Stripes,
    },
};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

pub fn shares(plan: &Plan, place: Keeper, stripes: &Stripes) -> Vec<Share> {
    let threads = rayon::current_num_threads().min(4);
    let some_steps = |first| add_up(plan, place, stripes, (first..plan.steps()).step_by(threads));
    let all = (0..threads).into_par_iter().map(some_steps).reduce_with(|mut all, more| {
        for ((timeline, share), (later, other)) in all.iter_mut().zip(more) {
            timeline.merge(&later);
            share.states += other.states;
            share.sent += other.sent;
            share.exchange = share.exchange.max(other.exchange);
            share.halo = share.halo.max(other.halo);
        }
        all
    });

    all.into_iter()
        .flatten()
        .map(|(timeline, share)| Share { window: timeline.peak(), ..share })
        .collect()
}

/// What some steps ask of each rank.
fn add_up(
    plan: &Plan,
    place: Keeper,
    stripes: &Stripes,
    steps: impl Iterator<Item = usize>,
) -> Vec<(Timeline, Share)> {
    let mut ranks: Vec<_> =
        (0..stripes.ranks()).map(|_| (Timeline::new(plan), Share::default())).collect();

    for step in steps {
        for id in plan.groups(step) {
            let (timeline, share) = &mut ranks[stripes.owner(plan, id)];
            timeline.hold(plan, place, id.into(), 0, usize::MAX);
            share.states += plan.positions(id);
        }

        let mut halos = FxHashMap::<usize, u64>::default();
        for parts in exchange::in_rounds(plan, stripes.halo(plan, step).collect()) {
            let mut buffers = FxHashMap::<usize, u64>::default();
            for SharedPart { from, to, part, last_age } in parts {
                let bytes = 4 * plan.words(part);
                ranks[from].1.sent += bytes;
                ranks[to].0.hold(plan, place, part, 1, last_age);
                let stored = place.bytes(plan, part);
                for rank in [from, to] {
                    *buffers.entry(rank).or_default() += bytes;
                    *halos.entry(rank).or_default() += stored;
                }
            }
            for (rank, bytes) in buffers {
                ranks[rank].1.exchange = ranks[rank].1.exchange.max(bytes);
            }
        }

        for (rank, bytes) in halos {
            ranks[rank].1.halo = ranks[rank].1.halo.max(bytes);
        }
    }
    ranks
}

/// What falls to one rank.
#[derive(Clone, Copy, Default)]
pub struct Share {
    pub states: u64,
    /// The most bytes of labels that it holds, halo included.
    pub window: u64,
    /// The most bytes that it sends and receives at once.
    pub exchange: u64,
    /// The most over a whole step, as its device stores them.
    pub halo: u64,
    /// The bytes that it sends over the whole run.
    pub sent: u64,
}
