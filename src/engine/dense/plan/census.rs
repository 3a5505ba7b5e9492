//! Counts of positions by a number that is linear along each row, such as their pieces.
//!
//! The devices count the losing positions as they label them. `engine/sums` counts the rest.

use super::prefixes::{FIRST, NodeId, Prefixes};
use crate::game::{Rules, depths::Defect};
use std::ops::Range;

/// Beyond this n, a count for every number of pieces would take too much memory.
pub const MAX_N: u64 = 1 << 24;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Counting {
    Pieces,
    /// Pieces, and then greatest depths, for rules whose depths follow from their counts.
    Depths,
}

/// A number for each position: a weighted sum of its counts, less any defect.
#[derive(Clone)]
pub struct Gauge {
    /// For at least the terms of a slab.
    pub weights: Vec<i64>,
    has_defect: bool,
    second_term: u64,
    /// Where among all counts those by this number lie.
    pub slots: Range<usize>,
}

/// A gauge on the counts from the largest term down to some term.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Reading {
    pub sum: i32,
    defect: Defect,
}

impl Gauge {
    /// Along a row the number is linear, but for so many positions at its start.
    pub const HEAD: u64 = Defect::MANY;

    pub fn all(rules: &Rules, counting: Counting) -> Vec<Self> {
        let terms = rules.terms.len().max(FIRST);
        let n = rules.n;
        let second_term = rules.terms.get(1).copied().unwrap_or(n + 1);
        let slots = 0..n as usize + 1;
        let mut all = vec![Self { weights: vec![1; terms], has_defect: false, second_term, slots }];
        if counting == Counting::Depths {
            let mut weights: Vec<_> =
                rules.weights(1).into_iter().map(|weight| weight as i64).collect();
            weights.resize(terms, 1);
            let start = all[0].slots.end;
            let slots = start..start + rules.level_bounds(&rules.weights(1)).1 as usize + 1;
            all.push(Self { weights, has_defect: true, second_term, slots });
        }
        all
    }

    #[inline]
    pub fn read(&self, reading: Reading, term: usize, count: u64) -> Reading {
        let (defect, cost) =
            if self.has_defect { reading.defect.read(term, count) } else { (reading.defect, 0) };
        Reading {
            sum: reading.sum + (self.weights[term] * count as i64) as i32 - cost as i32,
            defect,
        }
    }

    /// The reading of each prefix of a set, in order.
    pub fn read_prefixes(&self, prefixes: &Prefixes, root: NodeId, readings: &mut Vec<Reading>) {
        readings.clear();
        if !self.has_defect {
            let take =
                |reading: &mut Reading, term, copies| *reading = self.read(*reading, term, copies);
            return prefixes
                .walk(root, Reading::default(), &take, &mut |reading| readings.push(reading));
        }

        // A reading of the terms above one, with that term and its copies so far.
        type Partial = (Reading, usize, u64);
        let take = |(reading, open, count): &mut Partial, term: usize, copies: u64| {
            while *open > term {
                *reading = self.read(*reading, *open, std::mem::take(count));
                *open -= 1;
            }
            *count += copies;
        };

        let nothing = (Reading::default(), self.weights.len() - 1, 0);
        prefixes.walk(root, nothing, &take, &mut |mut partial| {
            take(&mut partial, FIRST - 1, 0);
            readings.push(partial.0);
        });
    }

    /// What one more of the second term adds, along a row.
    pub fn slope(&self) -> i64 {
        self.weights[1] - self.second_term as i64 * self.weights[0]
    }

    /// The number at the position t of a row that has been read down to its third term.
    #[inline]
    pub fn at(&self, row: Reading, q: u64, t: u64) -> usize {
        let reading = self.read(self.read(row, 1, t), 0, q - t * self.second_term);
        reading.sum as usize - reading.defect.finish() as usize
    }

    /// The same if the whole row were linear.
    #[inline]
    pub fn linear_at(&self, row: Reading, q: u64, t: u64) -> usize {
        (i64::from(row.sum) + self.weights[0] * q as i64 + self.slope() * t as i64) as usize
    }

    /// Whether a row is linear, and has no defect of its own, under every prefix.
    pub fn is_plain(&self, third: u64, q: u64) -> bool {
        !self.has_defect || third >= Defect::ENOUGH && q > 0
    }

    /// True only if the two agree on the whole row, which is so for nearly all rows.
    #[inline]
    pub fn is_linear(&self, row: Reading, q: u64) -> bool {
        !self.has_defect || row.defect.is_content() && q > 0
    }
}
