//! Spaces out a chore, such as saving, so that it takes a small share of a run.

use std::time::Duration;
use web_time::Instant;

/// A chore waits this many times as long as it took, which keeps it near 2.5 % of a run.
const THRIFT: u32 = 40;

pub struct Pace {
    last: Instant,
    least: Duration,
    cost: Duration,
    thrift: u32,
}

impl Pace {
    /// At least `least` apart, and further as the chore grows.
    pub fn thrifty(least: Duration) -> Self {
        let thrift = if least.is_zero() { 0 } else { THRIFT };
        Self { last: Instant::now(), least, cost: Duration::ZERO, thrift }
    }

    /// Whatever the chore costs.
    pub fn every(interval: Duration) -> Self {
        Self { thrift: 0, ..Self::thrifty(interval) }
    }

    pub fn is_due(&self) -> bool {
        self.is_due_at(|cost| cost)
    }

    /// For a chore whose cost can be foretold, given that of the last one.
    pub fn is_due_at(&self, cost: impl FnOnce(Duration) -> Duration) -> bool {
        let waited = self.last.elapsed();
        waited >= self.least
            && (self.thrift == 0 || waited >= cost(self.cost).saturating_mul(self.thrift))
    }

    pub fn spent(&mut self, cost: Duration) {
        self.last = Instant::now();
        self.cost = cost;
    }
}
