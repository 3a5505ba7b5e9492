//! Chooses every count of one term.

use super::{
    kinds::{Kinds, Transition},
    line::{Line, Row},
};
use crate::{
    engine::dense::plan::census::Gauge,
    game::{Rules, depths::Defect},
};
use itertools::Itertools;
use rayon::prelude::*;
use smallvec::SmallVec;
use std::collections::{BTreeMap, BTreeSet};

/// What a line takes besides the counts that grow with its worth, by measurement.
const LINE_BYTES: f64 = 100.0;

/// Rows by rising worth. With the batches before it, it has all those that are worth less than `end`.
#[derive(Clone, Default)]
pub struct Parcel {
    pub rows: Vec<(u64, Row)>,
    pub end: u64,
}

pub struct Stage {
    pub worth: u64,
    weight: i32,
    /// From this count on, one more copy adds to the worth and to the number, and changes nothing else.
    many: u64,
    /// For each kind that it gives.
    steps: Vec<Vec<Transition>>,
    /// For the rows that it takes and those that it gives: their lines, and [`Kinds::spread`].
    sizes: [(usize, f64); 2],
    /// What it has been given, for as long as some count can follow that.
    inputs: BTreeMap<u64, Row>,
    /// The choices with many copies, for the latest worths.
    tails: BTreeMap<u64, Row>,
    due: BTreeSet<u64>,
}

impl Stage {
    pub fn new<'a>(rules: &'a Rules, gauge: &Gauge, term: usize, kinds: &mut Kinds<'a>) -> Self {
        let many = rules.moves.iter().map(|one| one.taken(term)).fold(Defect::MANY, u64::max);
        let before = (kinds.all.len(), kinds.spread());
        Self {
            worth: rules.terms[term],
            weight: gauge.weights[term] as i32,
            many,
            steps: kinds.choose(rules, gauge, term, many),
            sizes: [before, (kinds.all.len(), kinds.spread())],
            inputs: BTreeMap::new(),
            tails: BTreeMap::new(),
            due: BTreeSet::new(),
        }
    }

    /// It is given so many different worths at most, in batches of this width.
    pub fn bytes(&self, n: u64, worths: f64, width: u64) -> f64 {
        let [input, output] = self.sizes.map(|(lines, spread)| {
            lines as f64 * LINE_BYTES + spread * n as f64 * size_of::<u128>() as f64
        });
        // The rows that it holds at the end are about this large, on average.
        let held = (self.many.saturating_mul(self.worth).min(n) + width) as f64;
        let size = 1.0 - (held / n as f64).min(1.0) / 2.0;
        input * worths.min(held) * size + output * worths.min(width as f64)
    }

    /// No worth from `limit` on is wanted.
    pub fn advance(&mut self, Parcel { rows, end }: Parcel, limit: u64) -> Parcel {
        self.due.extend(rows.iter().map(|&(worth, _)| worth));
        self.inputs.extend(rows);

        let mut rows = Vec::new();
        while let Some(&first) = self.due.first().filter(|&&first| first < end) {
            // These need nothing from each other.
            let worths = self.due.range(first..end.min(first + self.worth)).copied().collect_vec();
            let made: Vec<_> = worths.par_iter().map(|&worth| self.rows_of(worth)).collect();

            for (worth, [row, tail]) in worths.into_iter().zip(made) {
                rows.push((worth, row));
                self.due.remove(&worth);
                self.tails.remove(&worth.wrapping_sub(self.worth));
                self.inputs
                    .remove(&worth.wrapping_sub(self.many.saturating_mul(self.worth).min(limit)));
                if worth + self.worth < limit {
                    self.due.insert(worth + self.worth);
                    self.tails.insert(worth, tail);
                }
            }
        }
        Parcel { rows, end }
    }

    /// All choices of this worth, and those of them with many copies.
    fn rows_of(&self, worth: u64) -> [Row; 2] {
        let counts = 0..=self.many.min(worth / self.worth);
        let inputs =
            counts.map(|count| self.inputs.get(&(worth - count * self.worth))).collect_vec();
        let parts = |kind: usize, with_many: bool| {
            let steps =
                self.steps[kind].iter().filter(|step| (step.count == self.many) == with_many);
            let part = |step: &Transition| {
                let row = inputs.get(step.count as usize).copied()??;
                Some((&row[step.from], step.shift))
            };
            steps.filter_map(part).collect::<SmallVec<[_; 16]>>()
        };
        let shorter = worth.checked_sub(self.worth).and_then(|less| self.tails.get(&less));

        let lines = (0..self.steps.len()).map(|kind| {
            let longer = shorter.map(|row| (&row[kind], self.weight));
            let tail = Line::sum(parts(kind, true).iter().copied().chain(longer));
            let all = Line::sum(parts(kind, false).iter().copied().chain([(&tail, 0)]));
            (all, tail)
        });
        <(Row, Row)>::into(lines.unzip())
    }
}
