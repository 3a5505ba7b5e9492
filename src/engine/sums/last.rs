//! Fills each choice up to n with the first two terms.
//!
//! Along most of such a row the gauge is linear and the same moves are legal. So the sums are kept as differences,
//! each less the one a slope before it, and a run of positions costs two additions of a line.

use super::{
    kinds::{Class, Counted, Kinds, Wants},
    line::{self, Line, Row},
};
use crate::{engine::dense::plan::census::Gauge, game::Rules};
use itertools::Itertools;
use rayon::prelude::*;
use smallvec::SmallVec;

/// A thread adds to so many sums at the least.
const LEAST_PART: usize = 1 << 11;

const STATES: usize = 0;
const EDGES: usize = 1;
const TERMINAL: usize = 2;

pub struct Sums {
    n: u64,
    /// The positions, their moves, and those with none, for each number of the gauge.
    pub columns: [Vec<u128>; 3],
}

/// Positions of a row, by their count t of the second term, in which the same moves are legal.
struct Streak {
    ends: [u64; 2],
    /// The ones and the t of the first.
    counts: [u64; 2],
    /// The legal moves that take nothing larger.
    moves: i64,
}

impl Streak {
    fn meets(&self, needs: Wants<'_>) -> bool {
        needs
            .iter()
            .all(|pile| self.counts.get(pile.term).is_some_and(|&count| count >= pile.count))
    }

    /// Those of the row that is worth q.
    fn all(rules: &Rules, q: u64) -> Vec<Self> {
        let second = rules.terms.get(1).copied().unwrap_or(q + 1);
        let end = |ones: u64| q.checked_sub(ones).map_or(0, |rest| rest / second + 1);
        let low = rules.moves.iter().filter(|one| one.takes[0].term < 2);
        let cuts = low.clone().flat_map(|one| [one.taken(1), end(one.taken(0))]);
        let cuts = cuts.chain(0..=Gauge::HEAD).chain([end(0)]).filter(|&t| t <= end(0));

        let run = |(first, end): (u64, u64)| {
            let run =
                Self { ends: [first, end - 1], counts: [q - first * second, first], moves: 0 };
            Self { moves: low.clone().filter(|one| run.meets(&one.takes)).count() as i64, ..run }
        };
        cuts.sorted().dedup().tuple_windows().map(run).collect()
    }

    /// What each of its positions adds to each column.
    fn gains(&self, counted: &Counted<'_>) -> [i64; 3] {
        let mut gains = [0; 3];
        match counted {
            Counted::Positions => [gains[STATES], gains[EDGES]] = [1, self.moves],
            Counted::Moves(needs) => gains[EDGES] = self.meets(needs).into(),
            Counted::Ends(open) => {
                gains[TERMINAL] =
                    (self.moves == 0 && !open.iter().any(|needs| self.meets(needs))).into();
            }
        }
        gains
    }
}

/// A multiple of a line, to be added from some number on.
struct Addition<'a> {
    at: usize,
    times: i64,
    counts: &'a [u128],
}

fn stride(gauge: &Gauge) -> usize {
    gauge.slope().unsigned_abs() as usize
}

/// Adds to each column's list what one line takes.
fn list<'a>(
    gauge: &Gauge,
    q: u64,
    runs: &[Streak],
    kind: &Class<'_>,
    line: &'a Line,
    all: &mut [Vec<Addition<'a>>; 3],
) {
    let mut reading = kind.reading;
    reading.sum = line.first;

    let mut changes = SmallVec::<[_; 32]>::new();
    for run in runs {
        let [first, last] = run.ends.map(|t| gauge.at(reading, q, t));
        let gains = run.gains(&kind.counted).into_iter().enumerate();
        for (column, times) in gains.filter(|&(_, times)| times != 0) {
            changes.push((column, first.min(last), times));
            changes.push((column, first.max(last) + stride(gauge), -times));
        }
    }

    // Where one run follows another, most of these cancel.
    changes.sort_unstable();
    for alike in changes.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
        let (column, at, _) = alike[0];
        let times = alike.iter().map(|&(.., times)| times).sum();
        all[column].extend((times != 0).then_some(Addition { at, times, counts: &line.counts }));
    }
}

impl Sums {
    /// How many numbers the gauge has at an n up to that of its rules.
    pub fn length(rules: &Rules, gauge: &Gauge, n: u64) -> usize {
        (gauge.slots.len() as u64 * n / rules.n + 1).min(gauge.slots.len() as u64) as usize
    }

    pub(super) fn new(rules: &Rules, gauge: &Gauge, n: u64) -> Self {
        Self { n, columns: [(); 3].map(|()| vec![0; Self::length(rules, gauge, n)]) }
    }

    pub(super) fn add(
        &mut self,
        rules: &Rules,
        gauge: &Gauge,
        kinds: &Kinds<'_>,
        rows: &[(u64, Row)],
    ) {
        let mut additions = [const { Vec::new() }; 3];
        for (worth, row) in rows.iter().filter(|(worth, _)| *worth <= self.n) {
            let q = self.n - worth;
            let runs = Streak::all(rules, q);
            for (kind, line) in
                kinds.all.iter().zip(row).filter(|(_, line)| !line.counts.is_empty())
            {
                list(gauge, q, &runs, kind, line, &mut additions);
            }
        }

        let columns = self.columns.par_iter_mut().zip(&additions);
        columns.filter(|(_, additions)| !additions.is_empty()).for_each(|(sums, additions)| {
            let part = (sums.len() / (4 * rayon::current_num_threads())).max(LEAST_PART);
            sums.par_chunks_mut(part).enumerate().for_each(|(nth, sums)| {
                let first = nth * part;
                for &Addition { at, times, counts } in additions {
                    let sums = sums.get_mut(at.saturating_sub(first)..).unwrap_or_default();
                    line::add(
                        sums,
                        counts.get(first.saturating_sub(at)..).unwrap_or_default(),
                        times,
                    );
                }
            });
        });
    }

    /// Turns the differences into sums.
    pub(super) fn finish(&mut self, gauge: &Gauge) {
        for sums in &mut self.columns {
            for number in stride(gauge)..sums.len() {
                sums[number] = sums[number].wrapping_add(sums[number - stride(gauge)]);
            }
        }
    }
}
