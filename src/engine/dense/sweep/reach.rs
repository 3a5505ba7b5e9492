//! The result for another start than the usual one.
//!
//! A position is reached if it is the start, or if one of its parents is reached. So once every label is known, one more
//! sweep finds them all: through the game with the opposite moves, where a bit is the OR of its children's. An accelerated
//! game reaches what the standard one does.

use super::{DenseRun, Sink, errands::in_transfers};
use crate::{
    engine::dense::{
        cpu::CpuLabeller,
        labeller::Labeller,
        memory::fit::transfer_bytes,
        plan::{
            GroupId, Part, Plan, Purpose,
            positions::{self, AllLabels},
            prefixes::FIRST,
            shapes::RowShape,
        },
    },
    error::Result,
    game::{Problem, Rule, Rules, Solution, Variant, contest::Contest, fingerprint::Tally},
    runtime::block_on,
};
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use std::{array::from_fn, ops::Range};

impl DenseRun<'_> {
    /// Counts only what the problem's start reaches, and hands over only the losing positions among that.
    pub fn solve_reached(&self, mut sink: Option<&mut Sink<'_>>) -> Result<Solution> {
        let Self { problem, plan, .. } = *self;
        let usual = &Problem::new(problem.game(), problem.variant(), problem.n())?;
        self.monitor.expect(&[1.0, 3.0]);
        let labels = DenseRun { problem: usual, gpus: self.gpus.clone(), ..*self }.keep()?;

        // In misère play a position with no move has no bit set.
        let opposite = if plan.rules.is_reversed() { Variant::Standard } else { Variant::Reversed };
        let rules = Rules::new(&problem.game().misere(true), opposite, problem.n());
        let purpose = Purpose { contest: Contest::single(1, 0), counting: None };
        let back = Plan::new(&rules, plan.weights.clone(), purpose)?;

        let mut tally = Tally::default();
        let mut edges = 0;
        block_on(self.find_reached(&back, &labels, |found| {
            tally = tally + found.tally;
            edges += found.edges;
            sink.as_mut().map_or(Ok(()), |sink| sink(found.id, found.losing))
        }))?;
        Ok(Solution::new(problem, labels.is_losing(&problem.start), tally, edges))
    }

    async fn find_reached(
        &self,
        back: &Plan,
        labels: &AllLabels,
        mut visit: impl FnMut(Reached) -> Result<()>,
    ) -> Result<()> {
        let Self { problem, plan, monitor, .. } = *self;
        // The two plans have their steps, and the bits of a word, in opposite orders.
        let opposite = |id: GroupId| GroupId { step: plan.steps() as u32 - 1 - id.step, ..id };
        let mirror =
            |words: &mut [u32]| words.iter_mut().for_each(|word| *word = word.reverse_bits());

        let (home, mut reached) = within_its_slab(plan, &problem.start);
        Reached::new(labels, home, &reached).map_or(Ok(()), &mut visit)?;
        mirror(&mut reached);

        // Nothing else is reached on that level, or before it.
        let first = opposite(home).step as usize + 1;
        let mut cpu: Box<dyn Labeller> = Box::new(CpuLabeller::new(back, self.fit.held));
        let with_bits = |part: Part| {
            let words = back.words(part) as usize;
            match part.group == opposite(home) {
                true => (part, reached[reached.len() - words..].to_vec()),
                false => (part, vec![0; words]),
            }
        };
        for parts in in_transfers(back, back.window(first), transfer_bytes(self.budget)) {
            cpu.import_for_good(back, &parts.into_iter().map(with_bits).collect_vec()).await?;
        }

        let work = |step| back.groups(step).map(|id| back.work(id));
        monitor.begin_work(problem, Some((first..back.steps()).flat_map(work).sum()));
        for step in first..back.steps() {
            let groups = back.groups(step).collect_vec();
            cpu.label(&groups).await?;
            let found =
                cpu.export(back, &groups.iter().copied().map(Part::from).collect_vec()).await?;
            cpu.retire(step)?;

            let counted = groups.par_iter().zip(found).filter_map(|(&id, mut reached)| {
                mirror(&mut reached);
                Reached::new(labels, opposite(id), &reached)
            });
            counted.collect::<Vec<_>>().into_iter().try_for_each(&mut visit)?;
            monitor.advance_by(work(step).sum());
            monitor.tick(0)?;
        }
        cpu.audit().await
    }
}

/// Sets the bits of these positions of a row.
fn mark(plan: &Plan, slab: &mut [u32], row: &RowShape, ts: Range<usize>) {
    for (column, word) in slab[row.words.clone()].iter_mut().rev().enumerate() {
        let below = |t: usize| ((1u64 << t.saturating_sub(32 * column).min(32)) - 1) as u32;
        let bits = below(ts.end) & !below(ts.start);
        *word |= if plan.rules.is_reversed() { bits } else { bits.reverse_bits() };
    }
}

/// The group of a start, with a bit for each position there that it reaches. Combine 1 leads to the end of a row, so
/// those of each row are one run.
fn within_its_slab(plan: &Plan, start: &[u64]) -> (GroupId, Vec<u32>) {
    let (id, rank, own_row, t) = positions::locate(plan, start);
    let shape = plan.shape(id);
    let reversed = plan.rules.is_reversed();
    let mut reached = vec![0; plan.label_words(id) as usize];
    let slab = &mut reached[rank * shape.words()..];

    let mut runs = vec![0..0; shape.row_count() as usize];
    runs[own_row.third as usize] = t as i64..t as i64 + 1;
    for row in shape.rows(!reversed) {
        let run = runs[row.third as usize].clone();
        if run.is_empty() {
            continue;
        }
        let run = if reversed { 0..run.end } else { run.start..row.positions.len() as i64 };
        mark(plan, slab, &row, run.start as usize..run.end as usize);

        for tap in &plan.links.inner {
            let Some(child) = shape.row(i64::from(row.third) + tap.third) else { continue };
            let more = (run.start + tap.second).max(0)
                ..(run.end + tap.second).min(child.positions.len() as i64);
            let known = &mut runs[child.third as usize];
            if known.is_empty() {
                *known = more;
            } else if !more.is_empty() {
                *known = known.start.min(more.start)..known.end.max(more.end);
            }
        }
    }
    (id, reached)
}

fn ones(words: &[u32]) -> u64 {
    words.iter().map(|word| word.count_ones()).fold(0, |all, more| all.wrapping_add(more.into()))
}

/// What is reached of a group.
struct Reached {
    id: GroupId,
    losing: Vec<u32>,
    tally: Tally,
    edges: u64,
}

impl Reached {
    fn new(labels: &AllLabels, id: GroupId, reached: &[u32]) -> Option<Self> {
        let plan = &*labels.plan;
        let states = Some(ones(reached)).filter(|&states| states > 0)?;
        let losing = labels.group(id).iter().zip(reached).map(|(a, b)| a & b).collect_vec();
        let tally = Tally { states, ..positions::tally(plan, id, &losing) };
        Some(Self { id, losing, tally, edges: edges(plan, id, reached) })
    }
}

/// The legal turns out of the positions of a group that are reached.
fn edges(plan: &Plan, id: GroupId, reached: &[u32]) -> u64 {
    let shape = plan.shape(id);
    let rules = &plan.rules;
    let takes_low = |one: &Rule| one.takes.iter().any(|pile| pile.term < FIRST);
    // Most slabs are reached whole, and then differ only in how often their prefix allows a move.
    let mut in_whole_slabs = FxHashMap::default();

    let mut edges = 0;
    let mut slabs = reached.chunks(shape.words());
    plan.for_each_prefix(id, |prefix| {
        let slab = slabs.next().expect("every prefix has a slab");
        let states = ones(slab);
        for (nth, one) in rules.moves.iter().enumerate().filter(|_| states > 0) {
            let high = one.takes.iter().filter(|pile| pile.term >= FIRST);
            let most = high
                .map(|pile| prefix[pile.term] / pile.count)
                .fold(rules.repeat_limit(), u64::min);
            let by_rows =
                || shape.rows(false).map(|row| turns_in_row(plan, &row, slab, one, most)).sum();

            edges += if most == 0 || !takes_low(one) {
                most * states
            } else if states == shape.positions() {
                *in_whole_slabs.entry((nth, most)).or_insert_with(by_rows)
            } else {
                by_rows()
            };
        }
    });
    edges
}

/// Those that play a move up to so many times, as far as the terms of a slab allow.
fn turns_in_row(plan: &Plan, row: &RowShape, reached: &[u32], one: &Rule, most: u64) -> u64 {
    let length = row.positions.len() as u64;
    let count = ones(&reached[row.words.clone()]);
    // Combine 1 leads to one end of the row, so what is reached runs up to there.
    let run = if plan.rules.is_reversed() { 0..count } else { length - count..length };

    let [firsts, seconds, thirds] = from_fn(|term| {
        one.takes.iter().find(|pile| pile.term == term).map_or(0, |pile| pile.count)
    });
    let allowing = |times: u64| {
        u64::from(row.third).checked_sub(times * thirds)?;
        let end = u64::from(row.q).checked_sub(times * firsts)? / u64::from(plan.shapes.second) + 1;
        end.min(run.end).checked_sub(run.start.max(times * seconds)).filter(|&count| count > 0)
    };
    (1..=most).map_while(allowing).sum()
}
