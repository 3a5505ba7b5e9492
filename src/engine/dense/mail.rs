//! Carries labels between ranks: one message to each, through two buffers that are used again.

use super::{
    plan::{Part, Plan},
    window::{Import, Labeller},
};
use crate::{engine::peers::Peers, error::Result};
use itertools::Itertools;

/// A step's halo goes in up to this many deliveries, which keeps the buffers small.
const DELIVERIES: u64 = 4;
/// A message is not worth splitting into fewer words than this.
const SMALL_MESSAGE: u64 = 1 << 13;

/// Labels that one rank has and another needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Parcel {
    pub from: usize,
    pub to: usize,
    pub part: Part,
    /// The greatest age at which the receiver reads them.
    pub last_age: usize,
}

/// Spreads parcels over deliveries. Where one goes depends only on those between the same two
/// ranks, so both ends agree, and no rank waits for one that is at a later delivery.
pub fn in_deliveries(plan: &Plan, mut parcels: Vec<Parcel>) -> Vec<Vec<Parcel>> {
    let mut deliveries = vec![Vec::new(); DELIVERIES as usize];
    parcels.sort_by_key(|parcel| (parcel.from, parcel.to));
    for route in parcels.chunk_by(|a, b| (a.from, a.to) == (b.from, b.to)) {
        let total: u64 = route.iter().map(|parcel| plan.words(parcel.part)).sum();
        let (pieces, mut before) = ((total / SMALL_MESSAGE).clamp(1, DELIVERIES), 0);
        for &parcel in route {
            let words = plan.words(parcel.part);
            deliveries[((before + words / 2) * pieces / total) as usize].push(parcel);
            before += words;
        }
    }
    deliveries.retain(|parcels| !parcels.is_empty());
    deliveries
}

#[derive(Default)]
pub struct Mail {
    outgoing: Bag,
    incoming: Bag,
}

impl Mail {
    /// Sends those parcels that are from this rank, and returns those that are for it, by sender.
    pub fn deliver(
        &mut self,
        plan: &Plan,
        peers: &dyn Peers,
        labeller: &mut dyn Labeller,
        parcels: &[Parcel],
    ) -> Result<Vec<Import<'_>>> {
        let (Self { outgoing, incoming }, me) = (self, peers.rank());
        outgoing.lay_out(plan, parcels.iter().filter(|p| p.from == me).map(|&p| (p.to, p)));
        incoming.lay_out(plan, parcels.iter().filter(|p| p.to == me).map(|&p| (p.from, p)));
        labeller.export_into(outgoing.contents().map(|(p, labels)| (p.part, labels)).collect())?;
        peers.exchange(outgoing.messages(), incoming.messages());
        let arrived = incoming.contents();
        Ok(arrived
            .map(|(p, labels)| Import { part: p.part, labels, last_age: p.last_age })
            .collect())
    }
}

/// The parcels that go one way, by the rank at their other end.
#[derive(Default)]
struct Bag {
    slots: Vec<Slot>,
    words: Vec<u32>,
}

struct Slot {
    rank: usize,
    words: usize,
    parcel: Parcel,
}

impl Bag {
    fn lay_out(&mut self, plan: &Plan, parcels: impl Iterator<Item = (usize, Parcel)>) {
        let slots = parcels.map(|(rank, parcel)| Slot {
            rank,
            words: plan.words(parcel.part) as usize,
            parcel,
        });
        self.slots = slots.sorted_by_key(|slot| slot.rank).collect();
        let words = self.slots.iter().map(|slot| slot.words).sum();
        if self.words.len() < words {
            self.words.resize(words, 0);
        }
    }

    fn contents(&mut self) -> impl Iterator<Item = (Parcel, &mut [u32])> {
        cut(&mut self.words, self.slots.iter().map(|slot| (slot.parcel, slot.words)))
    }

    fn messages(&mut self) -> Vec<(usize, &mut [u32])> {
        let ranks = self.slots.chunk_by(|a, b| a.rank == b.rank);
        let lengths = ranks.map(|slots| (slots[0].rank, slots.iter().map(|slot| slot.words).sum()));
        cut(&mut self.words, lengths).collect()
    }
}

/// Gives each item so many of the words, in order.
fn cut<T>(
    mut words: &mut [u32],
    lengths: impl Iterator<Item = (T, usize)>,
) -> impl Iterator<Item = (T, &mut [u32])> {
    lengths.map(move |(item, length)| {
        (item, words.split_off_mut(..length).expect("room was made for every parcel"))
    })
}
