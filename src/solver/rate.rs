//! How fast a job would run, from a short measurement.

use super::job::Task;
use crate::{
    error::{Error, Result, bail},
    game::Problem,
    router::{Device, Estimate, Options, Question, Router},
    runtime::Monitor,
};
use std::str::FromStr;
use web_time::Instant;

/// A run of this many seconds is mostly work, and not setting up.
const LONG_ENOUGH: f64 = 0.15;
const FIRST_POSITIONS: f64 = 1e3;
/// The budget may describe a far larger machine than this one.
const MAX_MEMORY: u64 = 1 << 30;

/// Positions a second. Parses from `2e10`, or from `20G` as progress is shown.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rate(f64);

impl Rate {
    /// As a number.
    pub fn per_second(self) -> f64 {
        self.0
    }

    /// How long a job takes at this rate.
    pub fn seconds(self, estimate: &Estimate) -> f64 {
        estimate.states as f64 / self.0
    }
}

impl FromStr for Rate {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim().to_ascii_lowercase();
        let text = text.trim_end_matches("/s");
        let mut units = [("k", 1e3), ("m", 1e6), ("g", 1e9), ("t", 1e12)].into_iter();
        let with_unit = units.find_map(|(letter, unit)| Some((text.strip_suffix(letter)?, unit)));
        let (number, unit) = with_unit.unwrap_or((text, 1.0));

        match number.trim().parse::<f64>().map(|number| number * unit) {
            Ok(rate @ 1.0..=1e18) => Ok(Self(rate)),
            _ => bail!(Input, "expected positions a second, from 1 to 10^18, such as 2e10 or 20G"),
        }
    }
}

/// Solves ever larger n, on the engine and the device that the job would take.
pub fn measure(
    router: &Router,
    goal: &Problem,
    question: &Question,
    estimate: &Estimate,
) -> Result<Option<Rate>> {
    let Some(task) = Task::of(question) else { return Ok(None) };
    let is_on_gpu = estimate.is_on_gpu() || router.options.insists_on_gpu();
    let wants_gpu = is_on_gpu || !estimate.fits() && router.options.device != Device::Cpu;
    if wants_gpu && router.as_described().assumed_card.is_some() {
        router.monitor.note("that card cannot be measured here; give its `rate` for the seconds");
        return Ok(None);
    }

    let device = if is_on_gpu { Device::Gpu } else { Device::Cpu };
    let options = Options {
        engine: estimate.engine,
        device,
        gpu_memory: None,
        scratch: None,
        ..router.options.clone()
    };
    let quiet = Router {
        options,
        memory: router.memory.min(MAX_MEMORY),
        monitor: Monitor::silent().into(),
        ..router.clone()
    };

    let mut positions = FIRST_POSITIONS;
    let mut last = None;
    loop {
        router.monitor.tick(0)?;
        let n = goal.largest_n_within(positions).unwrap_or(1);
        // A game from rules can be reversed at one n and not at another.
        let Ok(problem) = Problem::new(goal.game(), goal.variant(), n) else { break };
        // A GPU compiles and tests its kernels in its first run.
        let runs = if is_on_gpu && last.is_none() { 2 } else { 1 };
        let (seconds, method) = match time(&quiet, &task, &problem, runs) {
            Err(Error::TooLarge(_) | Error::Input(_)) => break,
            timed => timed?,
        };

        last = Some((Rate(problem.positions_at_least() / seconds), n, method));
        if n == goal.n() || seconds >= LONG_ENOUGH {
            break;
        }
        positions *= (1.5 * LONG_ENOUGH / seconds).clamp(2.0, 30.0);
    }

    let Some((rate, n, method)) = last else { return Ok(None) };
    router.monitor.note(&format!(
        "assuming {:.1e} positions a second, which the {method} did here at n = {n} with no spilling; set `rate` for another machine",
        rate.0
    ));
    Ok(Some(rate))
}

/// The seconds of the last of so many runs, and its method in words.
fn time(router: &Router, task: &Task, problem: &Problem, runs: usize) -> Result<(f64, String)> {
    let mut last = (0.0, String::new());
    for _ in 0..runs {
        let began = Instant::now();
        let route = router.route(problem, &task.question())?;
        let method = route.to_string();
        task.answer(route, None, None)?;
        last = (began.elapsed().as_secs_f64().max(1e-6), method);
    }
    Ok(last)
}
