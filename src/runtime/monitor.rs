//! How a run tells of its progress, and learns that it should stop.

use crate::{
    error::{Error, Result},
    game::Problem,
};
use std::{
    ops::ControlFlow,
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

/// What a [callback](crate::Solver::with_callback) hears.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// This may come many thousands of times a second.
    Progress(Progress),
    /// Such as the engine and the device that were chosen.
    Note(&'a str),
    /// Something went wrong, and the run goes on.
    Warning(&'a str),
}

/// How far the work on one problem has got.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Progress {
    /// The problem's n.
    pub n: u64,
    /// Positions, or the games of a simulation.
    pub done: u64,
    /// About how many there will be, if that can be told.
    pub total: Option<u64>,
    /// The time that `done` took.
    pub elapsed: Duration,
}

impl Progress {
    /// From 0 to 1.
    pub fn share(&self) -> Option<f64> {
        self.total.map(|total| (self.done as f64 / total.max(1) as f64).min(1.0))
    }

    /// At the pace so far.
    pub fn time_left(&self) -> Option<Duration> {
        let share = self.share().filter(|&share| share > 0.0)?;
        let seconds = self.elapsed.as_secs_f64() * (1.0 - share) / share;
        Some(Duration::from_secs_f64(seconds.min(u32::MAX.into())))
    }
}

type Callback = dyn Fn(Event<'_>) -> ControlFlow<()> + Send + Sync;

pub struct Monitor {
    callback: Option<Box<Callback>>,
    /// With the time at which it began.
    progress: Mutex<Option<(Progress, Instant)>>,
    stopping: AtomicBool,
    calls: AtomicUsize,
}

/// For work that nobody watches.
pub static SILENT: Monitor = Monitor::silent();

impl Monitor {
    pub const fn silent() -> Self {
        Self {
            callback: None,
            progress: Mutex::new(None),
            stopping: AtomicBool::new(false),
            calls: AtomicUsize::new(0),
        }
    }

    pub fn new(callback: impl Fn(Event<'_>) -> ControlFlow<()> + Send + Sync + 'static) -> Self {
        Self { callback: Some(Box::new(callback)), ..Self::silent() }
    }

    /// Brackets a call into the library. A request to stop lasts until no call is left.
    pub fn during<T>(&self, call: impl FnOnce() -> T) -> T {
        self.calls.fetch_add(1, Relaxed);
        let outcome = call();
        if self.calls.fetch_sub(1, Relaxed) == 1 {
            self.stopping.store(false, Relaxed);
        }
        outcome
    }

    fn tell(&self, event: Event<'_>) {
        if self.callback.as_ref().is_some_and(|callback| callback(event).is_break()) {
            self.stopping.store(true, Relaxed);
        }
    }

    pub fn note(&self, message: &str) {
        self.tell(Event::Note(message));
    }

    pub fn warn(&self, message: &str) {
        self.tell(Event::Warning(message));
    }

    /// A pass over about so many positions begins.
    pub fn begin(&self, problem: &Problem, total: Option<u64>) {
        let progress = Progress { n: problem.n(), total, ..Progress::default() };
        *self.progress.lock().unwrap_or_else(PoisonError::into_inner) =
            Some((progress, Instant::now()));
    }

    pub fn advance(&self, positions: u64) {
        if self.callback.is_none() {
            return;
        }
        let mut current = self.progress.lock().unwrap_or_else(PoisonError::into_inner);
        let (progress, began) =
            current.get_or_insert_with(|| (Progress::default(), Instant::now()));
        progress.done = progress.done.saturating_add(positions);
        let progress = Progress { elapsed: began.elapsed(), ..*progress };
        drop(current);
        self.tell(Event::Progress(progress));
    }

    /// Whether the callback has asked to stop, at any event so far.
    pub fn is_stopping(&self) -> bool {
        self.stopping.load(Relaxed)
    }

    /// Advances, at a point where the run can be abandoned.
    pub fn tick(&self, positions: u64) -> Result<()> {
        self.advance(positions);
        if self.is_stopping() { Err(Error::Interrupted) } else { Ok(()) }
    }
}
