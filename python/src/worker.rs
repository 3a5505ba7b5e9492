//! Runs a call on a thread of its own, while Python's thread shows progress and looks out for Ctrl-C.
//!
//! Callbacks run on Python's thread too, since Sage's libraries cannot be used from another.

use pyo3::{
    exceptions::{PyKeyboardInterrupt, PyMemoryError, PyOSError, PyRuntimeError, PyValueError},
    prelude::*,
};
use std::{
    ops::ControlFlow,
    sync::{
        Arc, Mutex, PoisonError,
        atomic::{AtomicBool, Ordering::Relaxed},
        mpsc::{self, RecvTimeoutError, Sender},
    },
    thread,
    time::{Duration, Instant},
};
use zeckgame::{Error, Event, Options, Progress, Solver};

const POLL: Duration = Duration::from_millis(50);

pub fn raise(error: Error) -> PyErr {
    match error {
        Error::Input(message) => PyValueError::new_err(message),
        Error::TooLarge(message) => PyMemoryError::new_err(message),
        Error::Interrupted => PyKeyboardInterrupt::new_err(()),
        // Windows has codes of its own, from which Python finds the `errno` and the class.
        Error::Io { path, source } if cfg!(windows) => {
            let code = source.raw_os_error();
            PyOSError::new_err((None::<i32>, source.to_string(), path.into_os_string(), code))
        }
        Error::Io { path, source } => {
            PyOSError::new_err((source.raw_os_error(), source.to_string(), path.into_os_string()))
        }
        other => PyRuntimeError::new_err(other.to_string()),
    }
}

type Errand = Box<dyn FnOnce(Python<'_>) -> PyResult<()> + Send>;

enum Message {
    Errand(Errand),
    Warning(String),
    Note(String),
    Done,
}

#[derive(Default)]
struct Shared {
    progress: Mutex<Option<Progress>>,
    is_abandoned: AtomicBool,
}

/// What the work has of the thread that waits for it.
#[derive(Clone)]
pub struct Caller {
    messages: Sender<Message>,
    shared: Arc<Shared>,
}

impl Caller {
    /// Has Python's thread do something. If that raises, the exception ends the call.
    pub fn ask<T: Send + 'static>(
        &self,
        errand: impl FnOnce(Python<'_>) -> PyResult<T> + Send + 'static,
    ) -> zeckgame::Result<T> {
        let (reply, answer) = mpsc::sync_channel(1);
        let errand =
            Box::new(move |py: Python<'_>| errand(py).map(|value| drop(reply.send(value))));
        drop(self.messages.send(Message::Errand(errand)));
        answer.recv().map_err(|_| Error::Interrupted)
    }

    /// Fails once nobody waits any more.
    pub fn check(&self) -> zeckgame::Result<()> {
        if self.shared.is_abandoned.load(Relaxed) { Err(Error::Interrupted) } else { Ok(()) }
    }

    fn solver(&self, options: Options) -> zeckgame::Result<Solver> {
        let caller = self.clone();
        Ok(Solver::new(options)?.with_callback(move |event| {
            match event {
                Event::Progress(latest) => {
                    *caller.shared.progress.lock().unwrap_or_else(PoisonError::into_inner) =
                        Some(latest)
                }
                Event::Warning(text) => drop(caller.messages.send(Message::Warning(text.into()))),
                Event::Note(text) => drop(caller.messages.send(Message::Note(text.into()))),
                _ => {}
            }
            caller.check().map_or(ControlFlow::Break(()), ControlFlow::Continue)
        }))
    }
}

/// `watcher` has the methods `progress`, `note` and `warning`, which each take a line of text. After
/// an exception the work is not waited for; it stops by itself at the next point where it can.
pub fn run<T: Send + 'static>(
    watcher: &Bound<'_, PyAny>,
    options: Options,
    work: impl FnOnce(&Solver, &Caller) -> zeckgame::Result<T> + Send + 'static,
) -> PyResult<T> {
    let (messages, mut inbox) = mpsc::channel();
    let (reply, answer) = mpsc::sync_channel(1);
    let py = watcher.py();
    let shared = Arc::new(Shared::default());
    let caller = Caller { messages, shared: shared.clone() };
    thread::Builder::new().spawn(move || {
        let outcome = caller.solver(options).and_then(|solver| work(&solver, &caller));
        drop((reply.send(outcome), caller.messages.send(Message::Done)));
    })?;

    let mut shown = Instant::now();
    let mut wait = || loop {
        let inbox = &mut inbox;
        match py.detach(move || inbox.recv_timeout(POLL)) {
            Ok(Message::Errand(errand)) => errand(py)?,
            Ok(Message::Warning(text)) => drop(watcher.call_method1("warning", (text,))?),
            Ok(Message::Note(text)) => drop(watcher.call_method1("note", (text,))?),
            Ok(Message::Done) | Err(RecvTimeoutError::Disconnected) => return Ok(()),
            Err(RecvTimeoutError::Timeout) => {}
        }

        py.check_signals()?;
        let latest = *shared.progress.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(latest) = latest.filter(|_| shown.elapsed() >= 4 * POLL) {
            watcher.call_method1("progress", (latest.to_string(),))?;
            shown = Instant::now();
        }
    };
    wait().inspect_err(|_: &PyErr| shared.is_abandoned.store(true, Relaxed))?;
    answer.try_recv().map_err(|_| PyRuntimeError::new_err("the solver panicked"))?.map_err(raise)
}
