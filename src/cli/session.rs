//! What every command shares: the report on standard output, the console, and the signals that
//! must leave both in order.

use super::{
    console::Console,
    signals::{self, INTERRUPTED},
};
use crate::{
    Error, Options, Outputs, Ranks, Result, Solver,
    cli::table::report::{Editing, Report, Style},
    error::At,
    rows::{Column, Row},
};
use std::{
    io::{self, Write},
    path::Path,
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
    },
    thread,
    time::Duration,
};

const POLL: Duration = Duration::from_millis(20);

#[derive(Clone)]
pub struct Session {
    pub console: Arc<Console>,
    pub ranks: Ranks,
    report: Arc<Mutex<Option<Report>>>,
    outputs: Arc<Mutex<Outputs>>,
    /// Whether the command has something to save or to remove before it may end.
    saves: Arc<AtomicBool>,
    /// Whether it goes on once nobody reads its rows.
    outlives_reader: Arc<AtomicBool>,
}

pub fn print(bytes: &[u8]) -> Result<()> {
    io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()).at("standard output")
}

impl Session {
    pub fn new(ranks: Ranks) -> Self {
        let console = Arc::new(Console::new(ranks.rank() > 0));
        let session = Self {
            console,
            ranks,
            report: Arc::default(),
            outputs: Arc::default(),
            saves: Arc::default(),
            outlives_reader: Arc::default(),
        };

        let rows = Path::new("/dev/stdout");
        if rows.is_file() {
            session.outputs().claim("standard output", rows).expect("it is the first");
        }

        let caught = signals::catch();
        // This thread never ends, and MPI could not end while it held the ranks.
        let watcher = Self { ranks: Ranks::alone(), ..session.clone() };
        thread::spawn(move || watcher.watch(&caught));
        session
    }

    fn watch(&self, caught: &AtomicUsize) -> ! {
        let mut asked = false;
        let code = loop {
            thread::sleep(POLL);
            match caught.swap(0, Relaxed) as u8 {
                0 => {}
                INTERRUPTED if asked => break INTERRUPTED,
                code if self.saves.load(Relaxed) => {
                    self.console.stop(code);
                    if !std::mem::replace(&mut asked, true) {
                        self.console
                            .say("stopping at the next safe point; Ctrl-C again stops at once");
                    }
                }
                code => break code,
            }
        };

        // Closing blocks if nobody reads the output, so it gets only a moment.
        let session = self.clone();
        let closing = thread::spawn(move || session.close());
        for _ in (0..50).take_while(|_| !closing.is_finished()) {
            thread::sleep(POLL);
        }
        std::process::exit(code.into())
    }

    /// The files that the command will write.
    pub fn outputs(&self) -> MutexGuard<'_, Outputs> {
        self.outputs.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// For a command that owes more than rows: a file, or a verdict as its exit code.
    pub fn outlive_reader(&self) {
        self.outlives_reader.store(true, Relaxed);
    }

    /// From now on a signal asks the run to stop, where it would have ended the process.
    pub fn defer_signals(&self) {
        self.saves.store(true, Relaxed);
    }

    pub fn solver(&self, options: Options) -> Result<Solver> {
        let console = self.console.clone();
        Ok(Solver::on_ranks(options, &self.ranks)?.with_callback(move |event| console.hear(event)))
    }

    fn with_report(&self, action: impl FnOnce(&mut Option<Report>) -> Result<()>) -> Result<()> {
        self.console.clear();
        let report = &mut *self.report.lock().unwrap_or_else(PoisonError::into_inner);
        match action(report) {
            Err(Error::Io { source, .. })
                if source.kind() == io::ErrorKind::BrokenPipe
                    && self.outlives_reader.load(Relaxed) =>
            {
                *report = None;
                Ok(())
            }
            outcome => outcome,
        }
    }

    pub fn open(&self, style: Style, columns: &[Column], editing: Editing) -> Result<()> {
        let out: Box<dyn Write + Send> =
            if self.ranks.rank() == 0 { Box::new(io::stdout()) } else { Box::new(io::sink()) };
        self.with_report(|report| {
            *report = Some(Report::new(out, style, columns, editing));
            Ok(())
        })
    }

    pub fn rows(&self, rows: &[Row]) -> Result<()> {
        self.with_report(|report| report.as_mut().map_or(Ok(()), |report| report.rows(rows)))
    }

    /// Widens the columns for rows that will come later.
    pub fn make_room(&self, rows: &[Row]) {
        if let Some(report) = &mut *self.report.lock().unwrap_or_else(PoisonError::into_inner) {
            report.make_room(rows);
        }
    }

    pub fn summary(&self, lines: &[String]) -> Result<()> {
        self.with_report(|report| report.iter_mut().try_for_each(|report| report.summary(lines)))
    }

    /// Ends the report, and prints something after it.
    pub fn append(&self, text: &str) -> Result<()> {
        self.close()?;
        self.with_report(|_| print(text.as_bytes()))
    }

    pub fn close(&self) -> Result<()> {
        self.with_report(|report| {
            if let Some(warning) = report.as_ref().and_then(Report::warning) {
                self.console.warn(&warning);
            }
            report.take().map_or(Ok(()), Report::close)
        })
    }
}
