//! Standard error: notes, warnings, and progress as a bar or as plain lines.

use crate::{engine::watch::Observer, game::Problem};
use indicatif::{HumanDuration, ProgressBar, ProgressStyle};
use std::{
    collections::HashSet,
    io::{self, IsTerminal, Write},
    sync::{
        Mutex, MutexGuard, PoisonError,
        atomic::{AtomicU8, Ordering},
    },
    time::{Duration, Instant},
};

/// A pass that is over sooner shows no bar.
const BAR_EVERY: Duration = Duration::from_millis(200);
const LINE_EVERY: Duration = Duration::from_secs(20);
const BAR_LENGTH: u64 = 1000;

/// Unlike `eprintln!`, this does not panic if nobody is listening.
pub fn say(line: &str) {
    drop(io::stderr().write_all(format!("{line}\n").as_bytes()));
}

pub struct Console {
    /// All ranks but the first are silent.
    silent: bool,
    terminal: bool,
    /// The exit code of the signal that asked the run to stop, or 0.
    signal: AtomicU8,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    pass: Option<Pass>,
    bar: Option<ProgressBar>,
    /// A range of n would repeat them.
    notes: HashSet<String>,
}

struct Pass {
    n: u64,
    total: Option<u64>,
    done: u64,
    began: Instant,
    shown: Duration,
}

impl Pass {
    fn share(&self) -> Option<f64> {
        self.total.map(|total| (self.done as f64 / total.max(1) as f64).min(1.0))
    }

    fn describe(&self) -> String {
        let seconds = self.shown.as_secs_f64();
        let rate = format!("{}/s", magnitude(self.done as f64 / seconds));
        match self.share().filter(|&share| share > 0.0) {
            Some(share) => {
                let left = Duration::try_from_secs_f64(seconds * (1.0 - share) / share)
                    .unwrap_or(Duration::from_secs(1 << 32));
                format!(
                    "n = {}: {:.0}%, {rate}, {} left",
                    self.n,
                    100.0 * share,
                    HumanDuration(left.min(Duration::from_secs(1 << 32)))
                )
            }
            None => format!("n = {}: {} so far, {rate}", self.n, magnitude(self.done as f64)),
        }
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

impl Console {
    pub fn new(silent: bool) -> Self {
        Self {
            silent,
            terminal: io::stderr().is_terminal(),
            signal: AtomicU8::new(0),
            state: Mutex::default(),
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Takes the bar off the screen, until the next progress.
    pub fn clear(&self) {
        self.state().bar.take().iter().for_each(ProgressBar::finish_and_clear);
    }

    pub fn say(&self, line: &str) {
        if !self.silent {
            self.clear();
            say(line);
        }
    }

    pub fn stop(&self, code: u8) {
        self.signal.store(code, Ordering::Relaxed);
    }

    /// A rank that another one stopped counts as terminated.
    pub fn signal_code(&self) -> u8 {
        Some(self.signal.load(Ordering::Relaxed)).filter(|&code| code > 0).unwrap_or(143)
    }
}

impl Observer for Console {
    fn begin(&self, problem: &Problem, total: Option<u64>) {
        self.state().pass = Some(Pass {
            n: problem.n(),
            total,
            done: 0,
            began: Instant::now(),
            shown: Duration::ZERO,
        });
    }

    fn advance(&self, positions: u64) {
        let State { pass: Some(pass), bar, .. } = &mut *self.state() else { return };
        pass.done = pass.done.saturating_add(positions);
        let elapsed = pass.began.elapsed();
        if self.silent || elapsed < pass.shown + if self.terminal { BAR_EVERY } else { LINE_EVERY }
        {
            return;
        }
        pass.shown = elapsed;
        if !self.terminal {
            return say(&pass.describe());
        }
        let style = || {
            ProgressStyle::with_template("{bar:30} {wide_msg}")
                .unwrap_or_else(|_| ProgressStyle::default_bar())
        };
        let bar = bar.get_or_insert_with(|| ProgressBar::new(BAR_LENGTH).with_style(style()));
        bar.set_position((pass.share().unwrap_or(0.0) * BAR_LENGTH as f64) as u64);
        bar.set_message(pass.describe());
    }

    fn note(&self, message: &str) {
        if self.state().notes.insert(message.into()) {
            self.say(message);
        }
    }

    fn warn(&self, message: &str) {
        self.say(&format!("warning: {message}"));
    }

    fn is_stopping(&self) -> bool {
        self.signal.load(Ordering::Relaxed) > 0
    }
}
