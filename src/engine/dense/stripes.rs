//! Shares a sweep among ranks: stripes of remainders are dealt round-robin, because the busy
//! remainders drift over the levels. A move changes the remainder only a little, so a rank needs
//! just a *halo* of the groups beside its stripes.

use super::{
    plan::{GroupId, Part, Plan},
    sizes::{Place, Timeline},
};
use smallvec::SmallVec;

#[derive(Clone, Copy)]
pub struct Stripes {
    width: u64,
    ranks: usize,
    /// The greatest age at which a group is read from another remainder.
    pub halo_depth: usize,
}

impl Stripes {
    pub fn new(plan: &Plan, ranks: usize) -> Self {
        let across = || plan.links.hops.iter().filter(|hop| hop.remainder != 0);
        let halo = across().map(|hop| hop.remainder.unsigned_abs()).max().unwrap_or(1);
        // Wide stripes have less halo, and many stripes balance better.
        let width = (plan.rules.n / (8 * ranks as u64)).max(halo);
        Self { width, ranks, halo_depth: across().map(|hop| hop.age).max().unwrap_or(0) }
    }

    pub fn owner(&self, plan: &Plan, id: GroupId) -> usize {
        match self.ranks {
            1 => 0,
            ranks => (u64::from(plan.group(id).remainder) / self.width) as usize % ranks,
        }
    }

    /// The other ranks that read a group, each with the part that it needs.
    pub fn readers(&self, plan: &Plan, id: GroupId) -> SmallVec<[(usize, Part); 4]> {
        let mut readers = SmallVec::<[(usize, Part); 4]>::new();
        for hop in plan.links.hops.iter().filter(|hop| hop.remainder != 0 && self.ranks > 1) {
            let remainder = i64::from(plan.group(id).remainder) - hop.remainder;
            if let Some(parent) = plan.find(id.step as usize + hop.age, remainder)
                && let rank = self.owner(plan, parent)
                && rank != self.owner(plan, id)
                && let Some(part) = plan.part(id, hop.age)
            {
                match readers.iter_mut().find(|(known, _)| *known == rank) {
                    Some((_, known)) => known.first = known.first.min(part.first),
                    None => readers.push((rank, part)),
                }
            }
        }
        readers
    }

    pub fn shares(&self, plan: &Plan, place: Place) -> Vec<Share> {
        let mut ranks: Vec<_> =
            (0..self.ranks).map(|_| (Timeline::new(plan), Share::default())).collect();
        for id in plan.all_groups() {
            let owner = self.owner(plan, id);
            ranks[owner].0.hold(plan, place, id.into(), 0, usize::MAX);
            ranks[owner].1.states += plan.positions(id);
            for (reader, part) in self.readers(plan, id) {
                ranks[owner].1.sent += 4 * plan.words(part);
                ranks[reader].0.hold(plan, place, part, 0, self.halo_depth);
            }
        }
        ranks
            .into_iter()
            .map(|(timeline, share)| Share { window: timeline.peak(), ..share })
            .collect()
    }
}

/// What falls to one rank.
#[derive(Clone, Copy, Default)]
pub struct Share {
    pub states: u64,
    /// The most bytes of labels that it holds, halo included.
    pub window: u64,
    /// The bytes that it sends over the whole run.
    pub sent: u64,
}
