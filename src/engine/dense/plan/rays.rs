//! What the accelerated game keeps beside its labels.
//!
//! There a turn repeats one move. So a position wins if a losing one lies anywhere on its *ray* by some move, and
//! for each link a slab gets a copy in which a bit says: this position loses, or one further along the ray does.
//!
//! ```text
//! beyond = the child's ray, shifted as for any link
//! wins   = OR of beyond, over all moves
//! ray    = losing OR beyond
//! ```
//!
//! Only its own link reads a ray. So a slab has one only if that link can lead to it, and it lives only as long as
//! the link's age. A group *stores* its labels, which no later step reads, and then the rays of each link, by rising
//! age. They all have the shape of its slabs, and so are trimmed, moved and saved as slabs are.

use super::{GroupId, Plan};
use crate::{
    game::{Pile, worth},
    sorting::Sorting,
};
use itertools::Itertools;
use rayon::prelude::*;
use std::ops::Range;

#[derive(Clone, Hash)]
pub struct Rays {
    /// The links, in the order in which their rays are stored, and the place of each in that order.
    order: Vec<usize>,
    places: Vec<usize>,
    /// By step and group: where its labels end, and then the rays of each link.
    ends: Vec<Vec<u32>>,
}

impl Rays {
    pub fn new(plan: &Plan) -> Self {
        let links = &plan.links;
        let order = (0..links.outer.len()).in_order_by(|&link| links.age(link)).collect_vec();
        let places = (0..order.len()).in_order_by(|&place| order[place]).collect();

        let of_step = |step| {
            let mut ends = Vec::with_capacity(plan.groups(step).len() * (1 + order.len()));
            for id in plan.groups(step) {
                let mut end = plan.group(id).slabs;
                ends.push(end);
                for &link in &order {
                    let entries = plan.without(id, &links.outer[link].gives);
                    end += entries.map_or(0, |id| plan.group(id).slabs);
                    ends.push(end);
                }
            }
            ends
        };
        Self { ends: (0..plan.steps()).into_par_iter().map(of_step).collect(), order, places }
    }

    #[inline]
    fn ends(&self, id: GroupId) -> &[u32] {
        let each = 1 + self.order.len();
        &self.ends[id.step as usize][id.index as usize * each..][..each]
    }

    /// Which of a group's stored slabs are the rays of a link.
    #[inline]
    pub fn of(&self, id: GroupId, link: usize) -> Range<u32> {
        let ends = self.ends(id);
        let place = self.places[link];
        ends[place]..ends[place + 1]
    }

    pub fn stored(&self, id: GroupId) -> u32 {
        self.ends(id)[self.order.len()]
    }

    /// As [`Plan::bands`].
    pub fn bands(&self, plan: &Plan, id: GroupId) -> impl Iterator<Item = (Range<u32>, usize)> {
        let rays =
            self.order.iter().rev().map(move |&link| (self.of(id, link), plan.links.age(link)));
        rays.filter(|(slabs, _)| !slabs.is_empty()).chain([(0..self.ends(id)[0], 0)])
    }

    pub fn bytes(&self) -> u64 {
        self.ends.iter().map(|ends| size_of_val(&ends[..]) as u64).sum()
    }
}

impl Plan {
    /// Take some piles out of each prefix of a group that holds them. What is left are the prefixes of this
    /// group, in the same order.
    pub fn without(&self, id: GroupId, piles: &[Pile]) -> Option<GroupId> {
        let weigh = |pile: &Pile| self.weights[pile.term] as usize * pile.count as usize;
        let level = self.step_of(id.step as usize).checked_sub(piles.iter().map(weigh).sum())?;
        let freed = worth(piles, &self.rules.terms) as i64;
        self.find(self.step_of(level), i64::from(self.group(id).remainder) + freed)
    }
}
