//! Carries labels between ranks: in each delivery, one message to each, through two reused buffers.

use super::{
    plan::{Part, Plan},
    survey::entry_words,
    window::{Export, Import, Labeller},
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

/// What every parcel holds.
#[derive(Clone, Copy)]
pub enum Contents {
    Labels,
    /// Spares the receiver a survey. Only a CPU has entries.
    LabelsAndEntries,
}

impl Contents {
    pub fn words(self, plan: &Plan, part: Part) -> usize {
        match self {
            Self::Labels => plan.words(part) as usize,
            Self::LabelsAndEntries => plan.words(part) as usize + entry_words(plan, part.group),
        }
    }
}

pub struct Mail {
    contents: Contents,
    outgoing: Bag,
    incoming: Bag,
}

impl Mail {
    pub fn new(contents: Contents) -> Self {
        Self { contents, outgoing: Bag::default(), incoming: Bag::default() }
    }

    /// Sends those parcels that are from this rank, and returns those that are for it, by sender.
    pub fn deliver(
        &mut self,
        plan: &Plan,
        peers: &dyn Peers,
        labeller: &mut dyn Labeller,
        parcels: &[Parcel],
    ) -> Result<Vec<Import<'_>>> {
        let (Self { contents, outgoing, incoming }, me) = (self, peers.rank());
        let slot =
            |rank, parcel: Parcel| Slot { rank, words: contents.words(plan, parcel.part), parcel };
        outgoing.lay_out(parcels.iter().filter(|p| p.from == me).map(|&p| slot(p.to, p)));
        incoming.lay_out(parcels.iter().filter(|p| p.to == me).map(|&p| slot(p.from, p)));
        let exports = outgoing.parcels().map(|(Parcel { part, .. }, words)| {
            let (labels, entries) = words.split_at_mut(plan.words(part) as usize);
            Export { part, labels, entries }
        });
        labeller.export_into(exports.collect())?;
        peers.exchange(outgoing.messages(), incoming.messages());
        let imports = incoming.parcels().map(|(Parcel { part, last_age, .. }, words)| {
            let (labels, entries) = words.split_at(plan.words(part) as usize);
            Import { part, labels, entries, last_age }
        });
        Ok(imports.collect())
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
    fn lay_out(&mut self, slots: impl Iterator<Item = Slot>) {
        self.slots = slots.sorted_by_key(|slot| slot.rank).collect();
        let words = self.slots.iter().map(|slot| slot.words).sum();
        if self.words.len() < words {
            self.words.resize(words, 0);
        }
    }

    fn parcels(&mut self) -> impl Iterator<Item = (Parcel, &mut [u32])> {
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
