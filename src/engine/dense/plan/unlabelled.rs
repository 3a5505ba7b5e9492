//! The positions, the moves and the final positions by a gauge's number, which need no labels.
//!
//! The counts are chosen a term at a time, from the largest down. Choices that have the same worth,
//! the same reading and the same moves still open are alike from there on, and go on as one.

use super::census::{Gauge, Reading};
use crate::{
    error::Result,
    game::{Rule, Rules, depths::Defect},
    runtime::Monitor,
};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::{collections::BTreeMap, iter};

/// Totals over some positions, or over some choices of their larger terms. They wrap, so that they
/// can hold differences.
#[derive(Clone, Copy, Default)]
pub struct Unlabelled {
    pub states: u64,
    pub edges: u64,
    /// Those with no legal move.
    pub terminal: u64,
}

impl Unlabelled {
    fn add(&mut self, other: Self, times: i64) {
        let sum = |own: u64, more: u64| own.wrapping_add(more.wrapping_mul(times as u64));
        self.states = sum(self.states, other.states);
        self.edges = sum(self.edges, other.edges);
        self.terminal = sum(self.terminal, other.terminal);
    }

    /// The same choices, once so many more moves are known to be legal in each.
    fn with_moves(self, moves: u32) -> Self {
        let terminal = if moves == 0 { self.terminal } else { 0 };
        Self { edges: self.edges + self.states * u64::from(moves), terminal, ..self }
    }
}

/// A bit for each move.
type Moves = u64;
/// By their reading, and by the moves that wait on smaller terms.
type Choices = FxHashMap<(Reading, Moves), Unlabelled>;
/// By rising worth.
type Stream<'a> = Box<dyn Iterator<Item = (u64, Choices)> + 'a>;

fn moves_where(rules: &Rules, test: impl Fn(&Rule) -> bool) -> Moves {
    rules.moves.iter().positions(test).map(|which| 1 << which).sum()
}

/// Goes on with every count of one more term. Only the next few worths are held at a time.
fn choose<'a>(rules: &'a Rules, gauge: &'a Gauge, term: usize, earlier: Stream<'a>) -> Stream<'a> {
    // From this count on, one more copy adds to the worth and to the sum, and changes nothing else.
    let many = rules.moves.iter().map(|one| one.taken(term)).fold(Defect::MANY, u64::max);
    let worth = rules.terms[term];
    let decided = moves_where(rules, |one| one.takes[0].term == term);
    let mut earlier = earlier.peekable();
    let mut pending = BTreeMap::<u64, [Choices; 2]>::new();
    Box::new(iter::from_fn(move || {
        let is_due =
            |(value, _): &(u64, Choices)| pending.keys().next().is_none_or(|next| value <= next);
        if let Some((value, choices)) = earlier.next_if(is_due) {
            for count in 0..=many.min((rules.n - value) / worth) {
                let allowed = moves_where(rules, |one| one.taken(term) <= count);
                let chosen = &mut pending.entry(value + count * worth).or_default()
                    [usize::from(count == many)];
                for (&(reading, open), totals) in &choices {
                    let key = (gauge.read(reading, term, count), open & allowed & !decided);
                    chosen
                        .entry(key)
                        .or_default()
                        .add(totals.with_moves((open & allowed & decided).count_ones()), 1);
                }
            }
        }

        let (value, [mut all, with_many]) = pending.pop_first()?;
        let mut more =
            (value + worth <= rules.n).then(|| &mut pending.entry(value + worth).or_default()[1]);
        for ((mut reading, open), totals) in with_many {
            all.entry((reading, open)).or_default().add(totals, 1);
            reading.sum += gauge.weights[term] as i32;
            if let Some(more) = &mut more {
                more.entry((reading, open)).or_default().add(totals, 1);
            }
        }
        Some((value, all))
    }))
}

/// The totals for each of the gauge's numbers.
pub fn count(rules: &Rules, gauge: &Gauge, monitor: &Monitor) -> Result<Vec<Unlabelled>> {
    let nothing = Unlabelled { states: 1, edges: 0, terminal: 1 };
    let start = Choices::from_iter([((Reading::default(), moves_where(rules, |_| true)), nothing)]);
    let start: Stream<'_> = Box::new(iter::once((0, start)));
    let rows =
        (2..rules.terms.len()).rev().fold(start, |rows, term| choose(rules, gauge, term, rows));

    // Each total less the one a slope before it, so that a run of positions costs two additions.
    let mut totals = vec![Unlabelled::default(); gauge.slots.len()];
    let stride = gauge.slope().unsigned_abs() as usize;
    let second_term = rules.terms.get(1).copied().unwrap_or(rules.n + 1);
    for (value, choices) in rows {
        let q = rules.n - value;
        // For each move, the t at which the ones and the second term allow it.
        let end = |ones: u64| q.checked_sub(ones).map_or(0, |rest| rest / second_term + 1);
        let spans = rules.moves.iter().map(|one| one.taken(1)..end(one.taken(0))).collect_vec();
        let cuts = spans
            .iter()
            .flat_map(|span| [span.start, span.end])
            .chain(0..=Gauge::HEAD)
            .chain([end(0)]);

        let runs: SmallVec<[_; 16]> =
            (cuts.filter(|&t| t <= end(0)).sorted().dedup().tuple_windows())
                .map(|(first, end)| {
                    let legal = spans.iter().positions(|span| span.contains(&first));
                    (first, end - 1, legal.map(|which| 1 << which).sum::<Moves>())
                })
                .collect();

        for (((reading, open), row), &(first, last, legal)) in
            choices.into_iter().cartesian_product(&runs)
        {
            let each = row.with_moves((open & legal).count_ones());
            let ends = [first, last].map(|t| gauge.at(reading, q, t));
            totals[ends[0].min(ends[1])].add(each, 1);
            if let Some(past) = totals.get_mut(ends[0].max(ends[1]) + stride) {
                past.add(each, -1);
            }
        }
        monitor.tick(0)?;
    }

    for number in stride..totals.len() {
        let before = totals[number - stride];
        totals[number].add(before, 1);
    }
    Ok(totals)
}
