//! Tests a GPU on the very kernels and tables of a job, before the job.
//!
//! A small game would not reach the code for a large term. So some of the job's own groups are
//! labelled on both devices, from random labels that are planted in their children.

use super::errands;
use crate::{
    engine::dense::{
        gpu::{Blocks, GpuLabeller, Layout, shaders},
        labeller::Labeller,
        memory::sizes::Keeper,
        plan::{GroupId, MAX_TERMS, Part, Plan, links::Link, prefixes::FIRST},
    },
    error::Result,
    game::{Rules, Weights, count, fingerprint::Tally, slabs, worth},
    gpu::{Gpu, Shader},
};
use itertools::Itertools;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use std::borrow::Cow;

/// A group with more is tried only where there is no other.
const MOST_WORDS: u64 = 1 << 14;
const SPREAD: usize = 8;

/// Fewer positions would leave too much of a kernel untried.
const MODEST: f64 = 2e5;

/// The game that a job's kernels are tried on: its own, or for a tiny job a larger one with the same kernels.
pub struct Specimen<'a> {
    plan: Cow<'a, Plan>,
    layout: Layout,
    pub shaders: Vec<Shader>,
}

impl<'a> Specimen<'a> {
    pub fn of(plan: &'a Plan, layout: Layout) -> Self {
        let own = Self::new(Cow::Borrowed(plan), layout);
        Self::modest(plan, layout).filter(|modest| modest.shaders == own.shaders).unwrap_or(own)
    }

    fn new(plan: Cow<'a, Plan>, layout: Layout) -> Self {
        Self { shaders: shaders(&plan, &layout), plan, layout }
    }

    fn modest(tiny: &Plan, layout: Layout) -> Option<Self> {
        let is_modest = |rules: &Rules| {
            count::positions_at_least(rules) <= MODEST && slabs::obstacle_in(rules).is_none()
        };
        let rules = Some(&tiny.rules).filter(|rules| is_modest(rules))?;
        let rules = &rules.at(count::largest_n(rules, rules.game.max_total(), is_modest)?);
        let plan = Plan::new(rules, Weights::least(rules), tiny.purpose).ok()?;

        let layout = Layout::new(&plan, layout.cuts, Blocks::new(&plan, &layout.cuts), 0);
        layout.check(&plan).ok()?;
        Some(Self::new(Cow::Owned(plan), layout))
    }

    pub fn n(&self) -> u64 {
        self.plan.rules.n
    }

    /// Whether the GPU labels, tallies and counts as the CPU does.
    pub async fn is_labelled_rightly(&self, gpu: &Gpu) -> Result<bool> {
        agrees_with_cpu(&self.plan, gpu, self.layout).await
    }
}

async fn agrees_with_cpu(plan: &Plan, gpu: &Gpu, layout: Layout) -> Result<bool> {
    let samples = samples(plan);
    let place = Keeper::Gpu(layout.blocks);
    let ring =
        samples.iter().map(|sample| place.bytes_to_label(plan, sample.id)).max().unwrap_or(0);
    let card = &mut GpuLabeller::alone(plan, gpu, layout.with_ring(ring)).await?;
    let card: &mut dyn Labeller = card;

    let mut random = ChaCha8Rng::seed_from_u64(plan.rules.n);
    let mut tally = Tally::default();
    let mut counts = vec![0; plan.slots()];
    let mut pending = Vec::new();
    for Sample { id, decisive } in samples {
        let mut planted = Vec::new();
        for part in errands::children(plan, id) {
            let mut labels = plant(plan, part, &mut random);
            if Some(part.group) == decisive {
                lose_first_words(plan, part, &mut labels);
            }
            planted.push((part, labels));
        }

        card.clear()?;
        card.import_for_good(plan, &planted).await?;
        card.label(&[id]).await?;
        let order = card.queue().expect("a GPU has one").order(&[id.into()]).await?;

        let mut cpu = errands::label_on_cpu(plan, id, &planted).await?;
        pending.push((order, cpu.export(plan, &[id.into()]).await?));
        tally = tally + cpu.take_tally().await?;
        for (count, more) in counts.iter_mut().zip(cpu.census().await?) {
            *count += more;
        }
    }

    for (order, expected) in pending {
        if card.queue().expect("a GPU has one").collect(order).await? != expected {
            return Ok(false);
        }
    }
    card.audit().await?;
    Ok(card.take_tally().await? == tally && card.census().await? == counts)
}

struct Sample {
    id: GroupId,
    /// The child by the link that it was chosen for.
    decisive: Option<GroupId>,
}

/// For each link a group of long slabs that has it, and from all over the sweep some groups of many.
fn samples(plan: &Plan) -> Vec<Sample> {
    let is_labelled_there = |id: &GroupId| !plan.has_special_end(*id);
    let is_small = |id: &GroupId| plan.words(*id) <= MOST_WORDS;
    let mut samples = Vec::new();
    for (nth, link) in plan.links.outer.iter().enumerate() {
        let groups = groups_with(plan, link).filter(is_labelled_there);
        let least =
            groups.take_while_inclusive(|id| !is_small(id)).min_by_key(|&id| plan.words(id));
        samples.extend(least.map(|id| Sample { id, decisive: plan.child_by(id, nth) }));
    }

    for step in (0..plan.steps()).rev().step_by(plan.steps().div_ceil(SPREAD)) {
        let groups = || plan.groups(step).filter(is_labelled_there);
        let fullest = groups().filter(is_small).max_by_key(|&id| plan.positions(id));
        let chosen = fullest.or(groups().next().filter(|_| samples.is_empty()));
        samples.extend(chosen.map(|id| Sample { id, decisive: None }));
    }
    samples
}

/// Those of the prefixes that hold just what a link takes, and ever more of the lowest term.
fn groups_with<'a>(plan: &'a Plan, link: &'a Link) -> impl Iterator<Item = GroupId> + 'a {
    let rules = &plan.rules;
    let mut counts = [0; MAX_TERMS];
    for pile in &link.takes {
        counts[pile.term] = pile.count;
    }

    let longest = u128::from(rules.n).checked_sub(worth(&link.takes, &rules.terms));
    let remainders =
        longest.map(|longest| (0..=longest as u64).rev().step_by(rules.terms[FIRST] as usize));
    let groups = remainders.into_iter().flatten().map(move |remainder| {
        let id = plan.group_of(&counts, remainder);
        counts[FIRST] += 1;
        id
    });
    groups.take_while(|&id| plan.child(id, plan.links.hops[link.hop]).is_some())
}

/// One position in sixteen loses, so that even among many children each one matters.
fn plant(plan: &Plan, part: Part, random: &mut ChaCha8Rng) -> Vec<u32> {
    let mut masks = Vec::new();
    for row in plan.shape(part.group).rows(false) {
        for column in (0..row.words.len()).rev() {
            let mask = row.mask(column, plan.rules.is_reversed());
            masks.resize(masks.len() + plan.planes.count, mask);
        }
    }

    let masks = masks.into_iter().cycle().take(plan.words(part) as usize);
    masks.map(|mask| (0..4).fold(mask, |bits, _| bits & random.next_u32())).collect()
}

/// Where only a position or two have a link, random labels would seldom tell whether it is read.
fn lose_first_words(plan: &Plan, part: Part, labels: &mut [u32]) {
    let row = plan.shape(part.group).rows(false).next().expect("a slab has a row");
    for slab in labels.chunks_mut(plan.slab_words(part.group)) {
        slab[..plan.planes.count].fill(row.mask(row.words.len() - 1, plan.rules.is_reversed()));
    }
}
