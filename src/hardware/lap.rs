//! One device's timed part of a sweep.

use crate::{
    engine::dense::{labeller::Labeller, plan::Plan, sweep::Sweep},
    error::{Result, bail},
    game::{Fingerprint, Problem, fingerprint::Tally},
    runtime::{Monitor, block_on},
};
use serde::Serialize;
use std::{collections::BTreeMap, time::Duration};
use web_time::Instant;

/// A GPU works through its queue long after it was given it. So that a lap can end on time, no more
/// is queued than would take about this long, or a quarter of the lap.
const QUEUED: Duration = Duration::from_secs(5);
/// The first steps have a few small groups each, whose time says nothing of the device.
const ENOUGH_FOR_A_RATE: u64 = 1_000_000;

/// How far a device got.
#[derive(Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Lap {
    device: String,
    finished: bool,
    pub steps: usize,
    states: u64,
    pub seconds: f64,
    pub states_per_second: Option<f64>,
    /// Only a finished sweep has one.
    fingerprint: Option<String>,
    /// The totals after so many steps.
    #[serde(skip)]
    splits: BTreeMap<usize, Tally>,
}

pub struct Course<'a> {
    pub problem: &'a Problem,
    pub plan: &'a Plan,
    pub monitor: &'a Monitor,
    /// A lap ends after so many steps, or with the step in which this time is up.
    pub steps: usize,
    pub time: Duration,
    /// The steps between two looks at the clock. The CPU takes them in one pass.
    pub stride: usize,
}

impl Course<'_> {
    /// Takes the totals at the end, and wherever `is_split` asks. That makes a GPU drain its queue.
    pub fn run(
        &self,
        device: String,
        labeller: Box<dyn Labeller + '_>,
        is_split: impl Fn(usize) -> bool,
    ) -> Result<Lap> {
        let Self { problem, plan, monitor, time, .. } = *self;
        monitor.note(&format!("n = {} on {device}, for up to {} s", problem.n(), time.as_secs()));
        let mut sweep = Sweep { monitor, height: self.stride, ..Sweep::new(plan, labeller, 0) };
        monitor.begin_work(problem, Some(sweep.effort.work(plan, plan.all_groups())));

        let began = Instant::now();
        let mut splits = BTreeMap::new();
        let mut tally = Tally::default();
        let mut queued = 0;
        let mut is_over = false;
        while !is_over {
            let steps = sweep.step..plan.steps().min(sweep.step + self.stride);
            let groups = steps.clone().flat_map(|step| plan.groups(step));
            queued += groups.map(|id| plan.positions(id)).sum::<u64>();
            while sweep.step < steps.end {
                block_on(sweep.advance())?;
            }
            monitor.tick(0)?;

            let has_enough = queued as f64
                > tally.states as f64 * QUEUED.min(time / 4).div_duration_f64(began.elapsed());
            is_over = sweep.step >= self.steps || began.elapsed() >= time;
            if is_over || has_enough || is_split(sweep.step) {
                queued = 0;
                tally = block_on(sweep.totals())?;
                splits.insert(sweep.step, tally);
            }
        }

        let seconds = began.elapsed().as_secs_f64();
        let finished = sweep.is_done();
        Ok(Lap {
            device,
            finished,
            steps: sweep.step,
            states: tally.states,
            seconds,
            states_per_second: (tally.states >= ENOUGH_FOR_A_RATE)
                .then(|| tally.states as f64 / seconds),
            fingerprint: finished.then(|| Fingerprint(tally.fingerprint).to_string()),
            splits,
        })
    }
}

impl Lap {
    /// Compares two laps where the shorter one ends, and returns its steps.
    pub fn confirm(&self, other: &Self) -> Result<usize> {
        let steps = self.steps.min(other.steps);
        if self.splits[&steps] != other.splits[&steps] {
            bail!(Check, "{} and {} disagree after {steps} steps", self.device, other.device);
        }
        Ok(steps)
    }
}

#[cfg(test)]
#[test]
fn laps_are_compared_where_the_shorter_ends() {
    use crate::{
        Variant::{Reversed, Standard},
        engine::dense::cpu::CpuLabeller,
        runtime::SILENT,
        testing::problem,
    };

    let lap = |variant, steps, is_split: fn(usize) -> bool| {
        let problem = &problem(1, 1, variant, 80);
        let plan = &Plan::plain(&problem.rules).unwrap();
        let course =
            Course { problem, plan, monitor: &SILENT, steps, time: Duration::MAX, stride: 1 };
        course.run(variant.to_string(), Box::new(CpuLabeller::new(plan, 0)), is_split).unwrap()
    };

    let first = lap(Standard, 20, |_| true);
    assert_eq!(first.confirm(&lap(Standard, 9, |_| false)).unwrap(), 9);
    assert_eq!(first.confirm(&lap(Standard, 25, |steps| steps == 20)).unwrap(), 20);
    assert!(first.confirm(&lap(Reversed, 9, |_| false)).is_err());
}
