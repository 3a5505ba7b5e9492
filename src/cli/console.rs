//! Standard error: notes, warnings, and progress as a bar or as plain lines.

use super::flags::with_flags;
use crate::{Event, Progress};
use indicatif::{ProgressBar, ProgressStyle};
use std::{
    collections::HashSet,
    io::{self, IsTerminal, Write},
    ops::ControlFlow,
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
    shown: Option<Instant>,
    bar: Option<ProgressBar>,
    /// A range of n would repeat them.
    notes: HashSet<String>,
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
        if let Some(bar) = self.state().bar.take() {
            bar.finish_and_clear();
        }
    }

    pub fn say(&self, line: &str) {
        if !self.silent {
            self.clear();
            say(line);
        }
    }

    pub fn say_all(&self, lines: &[String]) {
        for line in lines {
            self.say(line);
        }
    }

    pub fn stop(&self, code: u8) {
        self.signal.store(code, Ordering::Relaxed);
    }

    /// A rank that another one stopped counts as terminated.
    pub fn signal_code(&self) -> u8 {
        Some(self.signal.load(Ordering::Relaxed)).filter(|&code| code > 0).unwrap_or(143)
    }

    pub fn warn(&self, message: &str) {
        self.say(&format!("warning: {}", with_flags(message)));
    }

    /// The solver's callback.
    pub fn hear(&self, event: Event<'_>) -> ControlFlow<()> {
        match event {
            Event::Progress(progress) => self.show(&progress),
            Event::Warning(message) => self.warn(message),
            Event::Note(message) => self.note(message),
        }
        match self.signal.load(Ordering::Relaxed) {
            0 => ControlFlow::Continue(()),
            _ => ControlFlow::Break(()),
        }
    }

    fn note(&self, message: &str) {
        if self.state().notes.insert(message.into()) {
            self.say(&with_flags(message));
        }
    }

    fn show(&self, progress: &Progress) {
        let every = if self.terminal { BAR_EVERY } else { LINE_EVERY };
        if self.silent || progress.list.map_or(progress.elapsed, |list| list.elapsed) < every {
            return;
        }

        let State { shown, bar, .. } = &mut *self.state();
        if shown.is_some_and(|shown| shown.elapsed() < every) {
            return;
        }

        *shown = Some(Instant::now());
        if !self.terminal {
            return say(&progress.to_string());
        }

        // Work whose size cannot be told has only a count. An empty bar would say that it has hardly begun.
        let share = progress.list.or(progress.problem);
        let template = if share.is_some() { "{bar:20} {wide_msg}" } else { "{wide_msg}" };
        let bar = bar.get_or_insert_with(|| ProgressBar::new(BAR_LENGTH));
        bar.set_style(ProgressStyle::with_template(template).expect("both templates are sound"));
        bar.set_message(progress.to_string());
        bar.set_position((share.unwrap_or_default().done * BAR_LENGTH as f64) as u64);
    }
}
