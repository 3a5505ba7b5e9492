//! Shares a sweep among ranks: stripes of remainders are dealt round-robin, because the busy
//! remainders drift over the levels. A move changes the remainder only a little, so a rank needs
//! just a *halo* of the groups beside its stripes. The cards of one machine share a sweep in the
//! same way, and each then counts as a rank.

use super::exchange::SharedPart;
use crate::engine::dense::plan::{GroupId, Part, Plan};
use itertools::Itertools;
use smallvec::SmallVec;

/// How many stripes each rank gets. Fewer have less halo, and more balance better.
const ROUNDS: u64 = 6;

pub struct Stripes {
    ranks: usize,
    /// The first remainder of each stripe, and then one that is beyond n.
    starts: Vec<u64>,
    /// The most that a move changes the remainder.
    reach: u64,
}

impl Stripes {
    pub fn new(plan: &Plan, ranks: usize) -> Self {
        Self::weighted(plan, &vec![1; ranks])
    }

    /// Each rank gets about such a part of the whole.
    pub fn weighted(plan: &Plan, weights: &[u64]) -> Self {
        let reach = plan.links.reach();
        // Under narrow weights, the work of a step lies in as much narrower a range of remainders.
        let rounds = (ROUNDS as f64 / plan.weights.breadth(&plan.rules).min(1.0)).round() as u64;
        let count = weights.len() as u64;
        let total: u128 = weights.iter().map(|&weight| u128::from(weight.max(1))).sum();
        let width = |&weight: &u64| {
            let own = u128::from(plan.rules.n) * u128::from(weight.max(1)) / total;
            (own as u64 / rounds).max(reach)
        };

        // The work starts abruptly at remainder 0 and thins out from there, so whoever is dealt
        // first would get the most. To make up for it, rank i first gets (i + 1) / ranks of a width.
        let dealt = (1..).zip(weights.iter().map(width).cycle());
        let ends = dealt.scan(0, |sum, (nth, width): (u64, u64)| {
            *sum += nth.min(count) * width;
            Some(*sum / count)
        });
        let starts = [0].into_iter().chain(ends);
        let starts = starts.take_while_inclusive(|&start| start <= plan.rules.n).collect();
        Self { ranks: weights.len(), starts, reach }
    }

    pub fn ranks(&self) -> usize {
        self.ranks
    }

    /// A group's stripe, and whether a move can lead into it from another.
    fn locate(&self, plan: &Plan, id: GroupId) -> (usize, bool) {
        let remainder = u64::from(plan.group(id).remainder);
        let next = self.starts.partition_point(|&start| start <= remainder);
        let inside =
            self.starts[next - 1] + self.reach..self.starts[next].saturating_sub(self.reach);
        (next - 1, !inside.contains(&remainder))
    }

    pub fn owner(&self, plan: &Plan, id: GroupId) -> usize {
        if self.ranks == 1 { 0 } else { self.locate(plan, id).0 % self.ranks }
    }

    /// Whether another rank may read some of a group.
    pub fn is_edge(&self, plan: &Plan, id: GroupId) -> bool {
        self.ranks > 1 && self.locate(plan, id).1
    }

    /// What other ranks read of a group.
    pub fn parts(&self, plan: &Plan, id: GroupId) -> SmallVec<[SharedPart; 2]> {
        let mut parts = SmallVec::<[SharedPart; 2]>::new();
        if !self.is_edge(plan, id) {
            return parts;
        }

        let from = self.owner(plan, id);
        for hop in plan.links.hops.iter().filter(|hop| hop.remainder != 0) {
            let remainder = i64::from(plan.group(id).remainder) - hop.remainder;
            if let Some(parent) = plan.find(id.step as usize + hop.age, remainder)
                && let to = self.owner(plan, parent)
                && to != from
                && let Some(part) = plan.part(id, hop.age)
            {
                match parts.iter_mut().find(|known| known.to == to) {
                    Some(known) => {
                        known.part.first = known.part.first.min(part.first);
                        known.last_age = known.last_age.max(hop.age);
                    }
                    None => parts.push(SharedPart { from, to, part, last_age: hop.age }),
                }
            }
        }
        parts
    }

    /// All that crosses between ranks after a step.
    pub fn halo(&self, plan: &Plan, step: usize) -> impl Iterator<Item = SharedPart> {
        plan.groups(step).flat_map(|id| self.parts(plan, id))
    }

    /// What a rank reads of a group, if anything, and the greatest age at which it may.
    pub fn reading(&self, plan: &Plan, id: GroupId, rank: usize) -> Option<(Part, usize)> {
        if self.owner(plan, id) == rank {
            return Some((id.into(), plan.links.depth()));
        }
        let shared = self.parts(plan, id).into_iter().find(|shared| shared.to == rank)?;
        Some((shared.part, shared.last_age))
    }
}
