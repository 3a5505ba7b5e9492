//! The plan, laid out as `shaders/dense_common.wgsl` reads it. It is uploaded once.

use crate::engine::dense::{
    links::{Link, Tap},
    plan::{GroupId, MAX_TERMS, Plan},
    prefixes::FIRST,
};

const GROUP_SIZE: usize = 6;
const LINK_SIZE: usize = 26;
const TAP_SIZE: usize = 4;

/// Where each table starts. The nodes start at 0.
pub struct Tables {
    groups: usize,
    row_ends: usize,
    links: usize,
    inner_taps: usize,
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
        Self {
            groups,
            row_ends,
            links,
            inner_taps: links + LINK_SIZE * plan.links.outer.len(),
            steps,
        }
    }

    pub fn words(&self) -> u64 {
        (self.inner_taps + 2 * TAP_SIZE) as u64
    }

    pub fn number(&self, id: GroupId) -> u32 {
        self.steps[id.step as usize] + id.index
    }

    /// The fields of `Params` that never change.
    pub fn params(&self, plan: &Plan) -> [u32; 9] {
        let (links, shapes) = (&plan.links, &plan.shapes);
        let [a, b, c, d, e, f] = [
            self.groups,
            self.row_ends,
            self.links,
            self.inner_taps,
            links.outer.len(),
            links.inner.len(),
        ]
        .map(|number| number as u32);
        [a, b, c, d, e, f, shapes.second, shapes.third, plan.rules.is_reversed().into()]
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
        debug_assert_eq!(words.len() as u64, self.words());
        words
    }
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
    let taps = if link.is_aligned() { 0 } else { link.taps.len() as u32 };
    [link.hop as u32, taps].into_iter().chain(two_taps(&link.taps)).chain(changes)
}
