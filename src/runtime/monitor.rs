//! How a run tells of its progress, and learns that it should stop.

use super::progress::{Progress, Stretch, Tracker, Work};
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

type Callback = dyn Fn(Event<'_>) -> ControlFlow<()> + Send + Sync;

pub struct Monitor {
    callback: Option<Box<Callback>>,
    progress: Mutex<Option<Tracker>>,
    stopping: AtomicBool,
    calls: AtomicUsize,
    #[cfg(test)]
    pub mishap: super::mishap::Mishap,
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
            #[cfg(test)]
            mishap: super::mishap::Mishap::none(),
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
            self.expect(&[]);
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

    fn track<T>(&self, change: impl FnOnce(&mut Tracker) -> T) -> T {
        change(self.progress.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert_default())
    }

    pub fn place_in_list(&self, place: Option<Stretch>) {
        self.track(|tracker| tracker.place = place);
    }

    /// The next passes are one piece of work, and take about these times, in any unit.
    pub fn expect(&self, times: &[f64]) {
        self.track(|tracker| tracker.expect(times));
    }

    /// A pass over about so many positions begins, which all take the same time.
    pub fn begin(&self, problem: &Problem, total: Option<u64>) {
        self.begin_work(problem, total.map(Work::from));
    }

    pub fn begin_work(&self, problem: &Problem, total: Option<Work>) {
        self.track(|tracker| tracker.begin(problem.n(), total));
    }

    pub fn advance(&self, positions: u64) {
        self.advance_by(positions.into());
    }

    pub fn advance_by(&self, work: Work) {
        if self.callback.is_some() {
            self.tell(Event::Progress(self.track(|tracker| tracker.advance(work))));
        }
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
