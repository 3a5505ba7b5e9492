//! Carries labels between ranks: in each round, one message to each, through two reused buffers.

use crate::{
    engine::dense::{
        labeller::{Export, Import},
        plan::{Part, Plan},
    },
    error::Result,
    runtime::peers::Peers,
    sorting::Sorting,
};

/// A step's halo goes in up to this many rounds, which keeps the buffers small.
const ROUNDS: u64 = 4;
/// A message is not worth splitting into fewer words than this.
const SMALL_MESSAGE: u64 = 1 << 13;

/// Labels that one rank has and another needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SharedPart {
    pub from: usize,
    pub to: usize,
    pub part: Part,
    /// The greatest age at which the receiver reads them.
    pub last_age: usize,
}

/// Spreads parts over rounds. Where one goes depends only on those between the same two
/// ranks, so both ends agree, and no rank waits for one that is at a later round.
pub fn in_rounds(plan: &Plan, mut parts: Vec<SharedPart>) -> Vec<Vec<SharedPart>> {
    let mut rounds = vec![Vec::new(); ROUNDS as usize];
    parts = parts.into_iter().in_order_by(|shared| (shared.from, shared.to)).collect();
    for pair in parts.chunk_by(|a, b| (a.from, a.to) == (b.from, b.to)) {
        let total: u64 = pair.iter().map(|shared| plan.words(shared.part)).sum();
        let pieces = (total / SMALL_MESSAGE).clamp(1, ROUNDS);
        let mut before = 0;
        for &shared in pair {
            let words = plan.words(shared.part);
            rounds[((before + words / 2) * pieces / total) as usize].push(shared);
            before += words;
        }
    }
    rounds.retain(|parts| !parts.is_empty());
    rounds
}

#[derive(Default)]
pub struct Exchange {
    outgoing: Messages,
    incoming: Messages,
}

impl Exchange {
    /// Sends those parts that are from this rank, and returns those that are for it, by sender.
    /// `fill` gets the former by receiver, which is the order that [`in_rounds`] gives them.
    pub async fn round(
        &mut self,
        plan: &Plan,
        peers: &dyn Peers,
        parts: &[SharedPart],
        fill: impl AsyncFnOnce(Vec<Export<'_>>) -> Result<()>,
    ) -> Result<Vec<Import<'_>>> {
        let Self { outgoing, incoming } = self;
        let me = peers.rank();
        let slot = |rank, shared: SharedPart| Slot {
            rank,
            words: plan.words(shared.part) as usize,
            shared,
        };
        outgoing.lay_out(parts.iter().filter(|p| p.from == me).map(|&p| slot(p.to, p)));
        incoming.lay_out(parts.iter().filter(|p| p.to == me).map(|&p| slot(p.from, p)));

        let exports = outgoing.parts().map(|(shared, labels)| Export { part: shared.part, labels });
        fill(exports.collect()).await?;
        peers.exchange(outgoing.messages(), incoming.messages());

        let imports = incoming.parts().map(|(SharedPart { part, last_age, .. }, labels)| Import {
            part,
            labels,
            last_age,
        });
        Ok(imports.collect())
    }
}

/// The parts that go one way, by the rank at their other end.
#[derive(Default)]
struct Messages {
    slots: Vec<Slot>,
    words: Vec<u32>,
}

struct Slot {
    rank: usize,
    words: usize,
    shared: SharedPart,
}

impl Messages {
    fn lay_out(&mut self, slots: impl Iterator<Item = Slot>) {
        self.slots = slots.in_order_by(|slot| slot.rank).collect();
        let words = self.slots.iter().map(|slot| slot.words).sum();
        if self.words.len() < words {
            self.words.resize(words, 0);
        }
    }

    fn parts(&mut self) -> impl Iterator<Item = (SharedPart, &mut [u32])> {
        cut(&mut self.words, self.slots.iter().map(|slot| (slot.shared, slot.words)))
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
        (item, words.split_off_mut(..length).expect("room was made for every part"))
    })
}
