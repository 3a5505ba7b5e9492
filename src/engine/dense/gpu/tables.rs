//! The plan, laid out as `shaders/dense_common.wgsl` reads it. It is uploaded once.

use crate::engine::dense::{
    links::{Link, Tap},
    plan::{GroupId, MAX_TERMS, Plan},
    prefixes::FIRST,
};

use itertools::Itertools;

const GROUP_SIZE: usize = 6;
const LINK_SIZE: usize = 26;
const TAP_SIZE: usize = 4;

/// Where each table starts. The nodes start at 0.
pub struct Tables {
    groups: usize,
    row_ends: usize,
    links: usize,
    inner_taps: usize,
    bars: usize,
    /// The number of groups before each step.
    steps: Vec<u32>,
}

impl Tables {
    pub fn new(plan: &Plan) -> Self {
        let mut steps = vec![0];
        (0..plan.steps()).for_each(|step| steps.push(steps[step] + plan.groups(step).len() as u32));
        let groups = size_of_val(&plan.prefixes.nodes[..]) / 4;
        let row_ends = groups + GROUP_SIZE * steps[plan.steps()] as usize;
        let links = row_ends + plan.shapes.words.len();
        let inner_taps = links + LINK_SIZE * plan.links.outer.len();
        Self { groups, row_ends, links, inner_taps, bars: inner_taps + 2 * TAP_SIZE, steps }
    }

    pub fn words(&self) -> u64 {
        // `locate` also reads the tables four words at a time.
        (self.bars + 4 * (MAX_TERMS - FIRST)).next_multiple_of(4) as u64
    }

    pub fn number(&self, id: GroupId) -> u32 {
        self.steps[id.step as usize] + id.index
    }

    /// The fields of `Params` that never change.
    pub fn params(&self, plan: &Plan) -> Vec<u32> {
        let Plan { links, shapes, rules, .. } = plan;
        let starts = [self.groups, self.row_ends, self.links, self.inner_taps, self.bars];
        let counts = [links.outer.len(), links.aligned];
        let prefix_terms = rules.terms.len().saturating_sub(FIRST) as u32;
        let game =
            [shapes.second, shapes.third, rules.is_reversed().into(), rules.game.c(), prefix_terms];
        starts.into_iter().chain(counts).map(|number| number as u32).chain(game).collect()
    }

    pub fn encode(&self, plan: &Plan) -> Vec<u32> {
        let mut words = Vec::with_capacity(self.words() as usize);
        words.extend_from_slice(bytemuck::cast_slice(&plan.prefixes.nodes));
        for id in plan.all_groups() {
            let (group, shape) = (plan.group(id), plan.shape(id));
            words.extend([group.root, group.slabs, group.remainder, group.shape]);
            words.extend([shape.row_count(), shape.words() as u32]);
        }
        words.extend(&plan.shapes.words);
        words.extend(plan.links.outer.iter().flat_map(link));
        words.extend(two_taps(&plan.links.inner));
        let c = u64::from(plan.rules.game.c());
        words.extend(
            (FIRST..MAX_TERMS)
                .flat_map(|term| [0, 1, c, c + 1].map(|count| barred(plan, term, count))),
        );
        words.resize(self.words() as usize, 0);
        words
    }
}

/// The links that take more of a term than `count`.
fn barred(plan: &Plan, term: usize, count: u64) -> u32 {
    let bars = |link: &Link| link.takes.iter().any(|pile| pile.term == term && pile.count > count);
    plan.links.outer.iter().positions(bars).map(|index| 1 << index).sum()
}

/// Negative numbers wrap, here and in the shaders' sums.
fn two_taps(taps: &[Tap]) -> [u32; 2 * TAP_SIZE] {
    let mut words = [0; 2 * TAP_SIZE];
    for (index, tap) in taps.iter().enumerate() {
        let fields = [tap.third as u32, tap.left as u32, tap.right as u32, tap.shift];
        words[index * TAP_SIZE..][..TAP_SIZE].copy_from_slice(&fields);
    }
    words
}

fn link(link: &Link) -> impl Iterator<Item = u32> + use<> {
    let mut changes = [0; MAX_TERMS - FIRST];
    link.takes
        .iter()
        .for_each(|pile| changes[pile.term - FIRST] = (pile.count as u32).wrapping_neg());
    link.gives.iter().for_each(|pile| changes[pile.term - FIRST] = pile.count as u32);
    [link.hop as u32, link.taps.len() as u32].into_iter().chain(two_taps(&link.taps)).chain(changes)
}
