//! How far a run has got, and how long the rest will take.

use std::{collections::VecDeque, fmt, iter::Sum, ops::Range, time::Duration};
use web_time::Instant;

/// How far the work on one problem has got.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Progress {
    /// The problem's n.
    pub n: u64,
    /// Positions, or the games of a simulation. Some questions go over each position more than once.
    pub done: u64,
    /// The time that `done` took.
    pub elapsed: Duration,
    /// The work on this problem, if its size can be told.
    pub problem: Option<Share>,
    /// The work on a whole list of problems.
    pub list: Option<Share>,
}

/// A part of some work that is done.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Share {
    /// From 0 to 1, by the time that the work is expected to take.
    pub done: f64,
    /// The time that it took.
    pub elapsed: Duration,
    /// The seconds that all of it would take at the present pace.
    pace: f64,
}

impl Share {
    fn at_even_pace(done: f64, elapsed: Duration) -> Self {
        Self { done, elapsed, pace: elapsed.as_secs_f64() / done }
    }

    /// At the pace so far.
    pub fn time_left(self) -> Option<Duration> {
        let seconds = self.pace * (1.0 - self.done).max(0.0);
        (self.done > 0.0).then(|| Duration::from_secs_f64(seconds.min(u32::MAX.into())))
    }
}

/// Such as `25%, 1:02:03 left`.
impl fmt::Display for Share {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.0}%", 100.0 * self.done)?;
        match self.time_left().map(|left| left.as_secs_f64().round() as u64) {
            Some(left @ ..120) => write!(f, ", {left} s left"),
            Some(left) => {
                write!(f, ", {}:{:02}:{:02} left", left / 3600, left / 60 % 60, left % 60)
            }
            None => Ok(()),
        }
    }
}

/// One line. A narrow terminal cuts off its end, so the time left comes first and the rate last.
impl fmt::Display for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { n, done, elapsed, problem, list } = *self;
        let own = problem.map_or_else(
            || format!("{} so far", magnitude(done as f64)),
            |share| share.to_string(),
        );
        if let Some(share) = &list {
            write!(f, "all n: {share}; ")?;
        }
        write!(f, "n = {n}: {own}")?;
        if done > 0 {
            write!(f, ", {}/s", magnitude(done as f64 / elapsed.as_secs_f64()))?;
        }
        Ok(())
    }
}

/// Such as `4.21 G`.
fn magnitude(value: f64) -> String {
    let power = (value.max(1.0).log(1000.0) as usize).min(5);
    format!(
        "{:.2}{}",
        value / 1000f64.powi(power as i32),
        ["", " k", " M", " G", " T", " P"][power]
    )
}

/// Some positions, and the time that they take in any one unit.
#[derive(Clone, Copy, Default)]
pub struct Work {
    pub positions: u64,
    pub time: u64,
}

impl From<u64> for Work {
    fn from(positions: u64) -> Self {
        Self { positions, time: positions }
    }
}

impl Sum for Work {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), |a, b| Self {
            positions: a.positions.saturating_add(b.positions),
            time: a.time.saturating_add(b.time),
        })
    }
}

/// The part of a list's time that falls to one problem.
#[derive(Clone)]
pub struct Stretch {
    pub shares: Range<f64>,
    pub began: Instant,
}

fn within(shares: &Range<f64>, part: f64) -> f64 {
    shares.start + (shares.end - shares.start) * part
}

/// The pace of earlier passes counts for as much as this share of the present one.
const MEMORY: f64 = 0.1;

/// A problem takes one or more passes, each with its share of the time.
pub(super) struct Tracker {
    n: u64,
    positions: u64,
    began: Instant,
    pass: Range<f64>,
    /// The time that the earlier passes took.
    earlier: Duration,
    /// This pass's time so far, and in all.
    time: (u64, Option<u64>),
    later: VecDeque<Range<f64>>,
    pub place: Option<Stretch>,
}

impl Default for Tracker {
    fn default() -> Self {
        Self {
            n: 0,
            positions: 0,
            began: Instant::now(),
            pass: 0.0..1.0,
            earlier: Duration::ZERO,
            time: (0, None),
            later: VecDeque::new(),
            place: None,
        }
    }
}

impl Tracker {
    pub fn expect(&mut self, times: &[f64]) {
        let all = times.iter().sum::<f64>();
        let mut end = 0.0;
        let shares = |time: &f64| {
            let start = end;
            end += time / all;
            start..end
        };
        self.later = times.iter().map(shares).collect();
    }

    pub fn begin(&mut self, n: u64, total: Option<Work>) {
        self.pass = self.later.pop_front().unwrap_or(0.0..1.0);
        self.time = (0, total.map(|work| work.time));
        if self.pass.start == 0.0 {
            self.n = n;
            self.positions = 0;
            self.began = Instant::now();
        }
        self.earlier = self.began.elapsed();
    }

    /// The share of a pass is only a guess, so the pace within it soon takes over from the pace before it.
    fn share(&self, done: f64, elapsed: Duration) -> Share {
        let Range { start, end } = self.pass;
        if start == 0.0 {
            return Share::at_even_pace(done, elapsed);
        }
        let remembered = MEMORY * (end - start);
        let before = self.earlier.as_secs_f64() / start;
        let seconds = elapsed.saturating_sub(self.earlier).as_secs_f64() + before * remembered;
        Share { done, elapsed, pace: seconds / (done - start + remembered) }
    }

    pub fn advance(&mut self, work: Work) -> Progress {
        self.positions = self.positions.saturating_add(work.positions);
        self.time.0 = self.time.0.saturating_add(work.time);
        let part = self
            .time
            .1
            .map(|all| within(&self.pass, (self.time.0 as f64 / all.max(1) as f64).min(1.0)));
        let in_list = |place: &Stretch| {
            Share::at_even_pace(within(&place.shares, part.unwrap_or(0.0)), place.began.elapsed())
        };
        let elapsed = self.began.elapsed();

        Progress {
            n: self.n,
            done: self.positions,
            elapsed,
            problem: part.map(|done| self.share(done, elapsed)),
            list: self.place.as_ref().map(in_list),
        }
    }
}

#[cfg(test)]
#[test]
fn the_time_left_for_a_list_comes_first() {
    let share = |done| Some(Share::at_even_pace(done, Duration::from_secs(600)));
    let elapsed = Duration::from_secs(2);
    let progress = Progress { n: 900, done: 8000, elapsed, problem: share(0.9), list: share(0.25) };
    assert_eq!(progress.to_string(), "all n: 25%, 0:30:00 left; n = 900: 90%, 67 s left, 4.00 k/s");
}

#[cfg(test)]
#[test]
fn a_pass_that_is_quicker_than_its_share_sets_the_pace() {
    let second = Duration::from_secs(1);
    let tracker = Tracker { pass: 0.5..1.0, earlier: 100 * second, ..Tracker::default() };
    let left = |done, seconds| {
        tracker.share(done, seconds * second).time_left().unwrap().as_secs_f64().round()
    };
    assert_eq!([left(0.5, 100), left(0.75, 120)], [100.0, 25.0]);
}
