//! The diagram of `plan/prefixes.rs`, laid out so that a walk takes one load for each term, and not
//! one for each copy of it.
//!
//! Take copies of its highest term out of a set of prefixes, one at a time, until none are left. The
//! sets on the way form a *ladder*, which is stored as a run of *rungs*. So the rung for j copies lies
//! j places after the set's own. It tells how many of the set's prefixes have more than j, and which
//! set those with exactly j form in the lower terms. A prefix's distance from the end of its set is
//! the sum of those numbers over its terms.

use super::records::{GAP, Rung, SetId, TERM_BITS};
use crate::engine::dense::plan::prefixes::{FIRST, Node, NodeId, Prefixes};

/// The kernel reads four rungs at once, and may start at the last.
const PADDING: usize = 3;

pub struct Ladders {
    pub rungs: Vec<Rung>,
    /// By node.
    sets: Vec<SetId>,
}

/// Whether a node's `take` has none of its term, and so is the foot of its ladder.
fn is_above_foot(prefixes: &Prefixes, node: Node) -> bool {
    node.take < prefixes.first_node(node.term())
}

impl Ladders {
    /// One for each node, and one for the foot of each ladder.
    pub fn rung_count(prefixes: &Prefixes) -> usize {
        let is_lowest = |&&node: &&Node| node.copies() == 1 && is_above_foot(prefixes, node);
        prefixes.nodes.len() + prefixes.nodes.iter().filter(is_lowest).count() + PADDING
    }

    /// The most host memory that they take while they are made, and then until they are uploaded, given the
    /// bytes of the rungs.
    pub fn host_bytes(rungs: u64) -> [u64; 2] {
        [3 * rungs, rungs + rungs / 2]
    }

    pub fn new(prefixes: &Prefixes) -> Self {
        let nodes = &prefixes.nodes;
        let mut ladders = Self { rungs: vec![Rung::default()], sets: vec![0; nodes.len()] };
        ladders.rungs.reserve_exact(Self::rung_count(prefixes) - 1);

        let mut sizes = vec![1; nodes.len()];
        for term in (FIRST..).take_while(|&term| (prefixes.first_node(term) as usize) < nodes.len())
        {
            let ids = prefixes.first_node(term) as usize..prefixes.first_node(term + 1) as usize;
            let places = places(&nodes[ids.clone()], ids.start);
            let feet = ladders.add_ladders(&places, ids.start);

            // A node comes after those that it leads to.
            for (id, place) in ids.zip(places) {
                let node = nodes[id];
                let index = feet[place.foot as usize] - place.height;
                let lacking = ladders.sets[node.skip as usize];
                let rest = if node.skipped > 0 { lacking } else { GAP | node.copies() };
                ladders.rungs[index as usize] = Rung { after: sizes[node.take as usize], rest };
                sizes[id] = node.skipped + sizes[node.take as usize];
                ladders.sets[id] = index << TERM_BITS | (term - FIRST) as u32;
            }
        }
        ladders.rungs.extend([Rung::default(); PADDING]);
        ladders
    }

    /// Makes room for the nodes of one term, and fills in the last rung of each ladder. Returns the
    /// index of that rung by the ladder's foot, which is one of the `lower` nodes before them.
    fn add_ladders(&mut self, places: &[Place], lower: usize) -> Vec<u32> {
        let mut by_foot = vec![0; lower];
        for &Place { foot, height } in places {
            by_foot[foot as usize] = height.max(by_foot[foot as usize]);
        }
        for (foot, height) in by_foot.iter_mut().enumerate().filter(|(_, height)| **height > 0) {
            let last = self.rungs.len() + *height as usize;
            self.rungs.resize(last, Rung::default());
            self.rungs.push(Rung { after: 0, rest: self.sets[foot] });
            *height = last as u32;
        }
        by_foot
    }

    pub fn set(&self, root: NodeId) -> SetId {
        self.sets[root as usize]
    }
}

/// Where on its ladder a node is.
#[derive(Clone, Copy)]
struct Place {
    /// The set that is left when every copy is taken.
    foot: NodeId,
    /// The copies down to there.
    height: u32,
}

/// Those of one term's nodes, which come after so many others.
fn places(nodes: &[Node], lower: usize) -> Vec<Place> {
    let mut places = Vec::<Place>::with_capacity(nodes.len());
    for node in nodes {
        let below = match (node.take as usize).checked_sub(lower) {
            None => Place { foot: node.take, height: 0 },
            Some(own) => places[own],
        };
        places.push(Place { height: below.height + node.copies(), ..below });
    }
    places
}

#[cfg(test)]
#[test]
fn the_rungs_of_a_prefix_add_up_to_its_distance_from_the_end_of_its_set() {
    use crate::{Variant::Standard, engine::dense::plan::Plan, testing::problem};
    for (c, k, n) in [(1, 1, 4), (1, 1, 200), (1, 2, 300), (2, 1, 900), (9, 1, 30_000)] {
        let plan = Plan::plain(&problem(c, k, Standard, n).rules).unwrap();
        let ladders = Ladders::new(&plan.prefixes);
        assert_eq!(ladders.rungs.len(), Ladders::rung_count(&plan.prefixes));

        for id in plan.all_groups() {
            let mut distances = Vec::new();
            plan.for_each_prefix(id, |counts| {
                let mut set = ladders.set(plan.group(id).root);
                let mut distance = 0;
                while set != 0 {
                    let copies = counts[FIRST + set as usize % (1 << TERM_BITS)];
                    let rung = ladders.rungs[(set >> TERM_BITS) as usize + copies as usize];
                    distance += rung.after;
                    set = rung.rest;
                }
                distances.push(distance);
            });
            assert!(distances.into_iter().rev().eq(0..plan.group(id).slabs));
        }
    }
}
