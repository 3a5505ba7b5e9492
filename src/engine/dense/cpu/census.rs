//! Counts the losing positions of labelled slabs by the plan's gauges.
//!
//! The 32 positions of a word have evenly spaced numbers. So a word adds its bits to a line of 32
//! counters that stands for its first number, in a few vector instructions, and lines are spread
//! over the real counts only when they must make room.

use super::strip::Slab;
use crate::{
    engine::dense::plan::{
        GroupId, Plan,
        census::{Gauge, Reading},
        shapes::RowShape,
    },
    game::fingerprint::bit,
};
use std::{
    array::from_fn,
    mem,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

/// The lines for each gauge: more than Fibonacci has numbers at any n within reach.
const LINES: usize = 1 << 12;
/// After so many words, the lines are searched for a counter that is half full. None can overflow in twice as many.
const SEARCH_AFTER: usize = 1 << 13;

/// The most bytes that one thread takes for each gauge.
pub const BYTES: u64 = (LINES * (size_of::<Tape>() + size_of::<usize>())) as u64;

/// A counter of 16 bits for each bit of a word. Lane i has those of the bits i and i + 16.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Tape([u32; 16]);

impl Tape {
    #[inline(always)]
    fn add(&mut self, losing: u32) {
        self.0 = from_fn(|lane| self.0[lane].wrapping_add(losing >> lane & 0x1_0001));
    }

    fn count(&self, bit: u32) -> u16 {
        (self.0[bit as usize % 16] >> (bit / 16 * 16)) as u16
    }

    #[inline(always)]
    fn is_half_full(&self) -> bool {
        self.0.iter().fold(0, |all, lane| all | lane) & 0x8000_8000 != 0
    }
}

/// One thread's counters for one gauge.
#[derive(Default)]
pub struct Counters {
    lines: Vec<Tape>,
    /// For each line, the number of the position with the least t.
    firsts: Vec<usize>,
    /// Since the last search.
    words: usize,
    /// Of the group at hand: the prefixes, the rows that are not plain, and for each word of the others what
    /// it adds to its prefix's number.
    prefixes: Vec<Reading>,
    odd_rows: Vec<RowShape>,
    offsets: Vec<u32>,
}

/// Where counters end up.
#[derive(Clone, Copy)]
pub struct Totals<'a> {
    pub gauge: &'a Gauge,
    pub reversed: bool,
    pub counts: &'a [AtomicU64],
}

impl Totals<'_> {
    fn add(&self, number: usize, count: u64) {
        self.counts[self.gauge.slots.start + number].fetch_add(count, Relaxed);
    }
}

impl Counters {
    #[cold]
    fn spread(&mut self, line: usize, totals: Totals<'_>) {
        let counters = mem::take(&mut self.lines[line]);
        for t in 0..32 {
            let count = counters.count(bit(totals.reversed, t));
            if count > 0 {
                totals.add(
                    (self.firsts[line] as i64 + totals.gauge.slope() * t as i64) as usize,
                    count.into(),
                );
            }
        }
    }

    pub fn flush(&mut self, totals: Totals<'_>) {
        for line in 0..self.lines.len() {
            self.spread(line, totals);
        }
    }

    #[inline(always)]
    fn make_room(&mut self, words: usize, totals: Totals<'_>) {
        self.words += words;
        if self.words >= SEARCH_AFTER {
            self.words = 0;
            for line in 0..self.lines.len() {
                if self.lines[line].is_half_full() {
                    self.spread(line, totals);
                }
            }
        }
    }

    #[inline(always)]
    fn add(&mut self, first: usize, losing: u32, totals: Totals<'_>) {
        let line = first & (self.lines.len() - 1);
        if self.firsts[line] != first {
            self.spread(line, totals);
            self.firsts[line] = first;
        }
        self.lines[line].add(losing);
    }

    /// Returns the first word of the plain rows, which follow each other.
    fn prepare(&mut self, plan: &Plan, id: GroupId, gauge: &Gauge) -> usize {
        let lines = gauge.slots.len().next_power_of_two().min(LINES);
        self.lines.resize(lines, Tape::default());
        self.firsts.extend(self.firsts.len()..lines);
        gauge.read_prefixes(&plan.prefixes, plan.group(id).root, &mut self.prefixes);

        self.odd_rows.clear();
        self.offsets.clear();
        let mut end = 0;
        for row in plan.shape(id).rows(false) {
            let [third, q] = [row.third, row.q].map(u64::from);
            if gauge.is_plain(third, q) {
                let reading = gauge.read(Reading::default(), 2, third);
                let columns = (0..row.words.len() as u64).rev();
                self.offsets.extend(columns.map(|at| gauge.linear_at(reading, q, 32 * at) as u32));
                end = row.words.end;
            } else {
                self.odd_rows.push(row);
            }
        }
        end - self.offsets.len()
    }

    #[inline(always)]
    fn count_odd_row(
        &mut self,
        prefix: Reading,
        row: &RowShape,
        slab: Slab<'_>,
        totals: Totals<'_>,
    ) {
        let Totals { gauge, reversed, .. } = totals;
        let reading = gauge.read(prefix, 2, row.third.into());
        let q = row.q.into();
        let mut head = 0;
        if !gauge.is_linear(reading, q) {
            for t in 0..Gauge::HEAD.min(row.positions.len() as u64) {
                let losing = slab.word(row.words.end - 1) >> bit(reversed, t) & 1;
                self.add(gauge.at(reading, q, t), losing << bit(reversed, 0), totals);
                head |= 1 << bit(reversed, t);
            }
        }
        for (word, t) in row.words.clone().rev().zip((0..).step_by(32)) {
            let losing = slab.word(word);
            self.add(gauge.linear_at(reading, q, t), losing & !mem::take(&mut head), totals);
        }
    }

    #[inline(always)]
    pub fn count<'a>(
        &mut self,
        plan: &Plan,
        id: GroupId,
        slabs: impl Iterator<Item = Slab<'a>>,
        totals: Totals<'_>,
    ) {
        let first_plain = self.prepare(plan, id, totals.gauge);
        let prefixes = mem::take(&mut self.prefixes);
        let odd_rows = mem::take(&mut self.odd_rows);
        let offsets = mem::take(&mut self.offsets);
        let has_every_line = totals.gauge.slots.len() <= LINES;

        for (&prefix, slab) in prefixes.iter().zip(slabs) {
            let first = prefix.sum as usize;
            for (nth, offsets) in offsets.chunks(SEARCH_AFTER).enumerate() {
                let plain = (first_plain + nth * SEARCH_AFTER..).zip(offsets);
                if has_every_line {
                    let lines = &mut self.lines[first..];
                    for (word, &offset) in plain {
                        lines[offset as usize].add(slab.word(word));
                    }
                } else {
                    for (word, &offset) in plain {
                        self.add(first + offset as usize, slab.word(word), totals);
                    }
                }
                self.make_room(offsets.len(), totals);
            }

            for row in &odd_rows {
                self.count_odd_row(prefix, row, slab, totals);
            }
            // The words of one row go to different lines.
            self.make_room(odd_rows.len() * (1 + Gauge::HEAD as usize), totals);
        }
        (self.prefixes, self.odd_rows, self.offsets) = (prefixes, odd_rows, offsets);
    }
}
