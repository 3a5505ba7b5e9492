//! Counts the losing positions of labelled slabs by the plan's gauges.
//!
//! The 32 positions of a word have evenly spaced numbers. So a word adds its bits to a line of 32
//! counters that stands for its first number, in a few vector instructions, and lines are spread
//! over the real counts only when they must make room.

use crate::{
    engine::dense::plan::{GroupId, Plan, census::Gauge, shapes::RowShape},
    game::fingerprint::bit,
};
use std::{
    array::from_fn,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

/// The lines for each gauge: more than Fibonacci has numbers at any n within reach.
const LINES: usize = 1 << 12;
/// With fewer words than this since the last flush, no counter can overflow in one more slab.
const FLUSH_AFTER: u64 = 1 << 31;

/// The most bytes that one thread takes for each gauge.
pub const BYTES: u64 = (LINES * (size_of::<Line>() + size_of::<usize>())) as u64;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Line([u32; 32]);

/// One thread's counters for one gauge.
#[derive(Default)]
pub struct Counters {
    lines: Vec<Line>,
    /// For each line, the number of the position with the least t.
    firsts: Vec<usize>,
    words: u64,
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
        for t in 0..32 {
            let count = std::mem::take(&mut self.lines[line].0[bit(totals.reversed, t) as usize]);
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
        self.words = 0;
    }

    #[inline(always)]
    fn add(&mut self, first: usize, losing: u32, totals: Totals<'_>) {
        let line = first & (self.lines.len() - 1);
        if self.firsts[line] != first {
            self.spread(line, totals);
            self.firsts[line] = first;
        }
        let before = self.lines[line].0;
        self.lines[line].0 =
            from_fn(|bit| before[bit].wrapping_add(u32::from(losing & 1 << bit != 0)));
    }

    #[inline(always)]
    pub fn count<'a>(
        &mut self,
        plan: &Plan,
        id: GroupId,
        slabs: impl Iterator<Item = &'a [u32]>,
        totals: Totals<'_>,
    ) {
        let gauge = totals.gauge;
        let mut prefixes = Vec::new();
        let lines = gauge.slots.len().next_power_of_two().min(LINES);
        self.lines.resize(lines, Line([0; 32]));
        self.firsts.resize(lines, 0);
        plan.for_each_prefix(id, |counts| prefixes.push(gauge.read_prefix(&counts)));

        let rows: Vec<RowShape> = plan.shape(id).rows(false).collect();
        for (prefix, slab) in prefixes.into_iter().zip(slabs) {
            for row in &rows {
                let reading = gauge.read(prefix, 2, row.third.into());
                let q = row.q.into();
                let words = &slab[row.words.clone()];
                let mut head = 0;
                if !gauge.is_linear(reading, q) {
                    for t in 0..Gauge::HEAD.min(row.positions.len() as u64) {
                        let losing = words[words.len() - 1] & 1 << bit(totals.reversed, t);
                        if losing != 0 && gauge.at(reading, q, t) != gauge.linear_at(reading, q, t)
                        {
                            self.add(gauge.at(reading, q, t), 1 << bit(totals.reversed, 0), totals);
                            head |= losing;
                        }
                    }
                }

                for (&losing, t) in words.iter().rev().zip((0..).step_by(32)) {
                    self.add(
                        gauge.linear_at(reading, q, t),
                        losing ^ std::mem::take(&mut head),
                        totals,
                    );
                }
            }
            self.words += slab.len() as u64;
            if self.words >= FLUSH_AFTER {
                self.flush(totals);
            }
        }
    }
}
