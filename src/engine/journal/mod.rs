//! What a job has done so far, and when that is saved. A job is a list of n; the journal holds the
//! results of the finished ones, and the labels of a sweep through the next.

mod job_id;
mod ledger;
mod outcome;

pub use job_id::JobId;
pub use ledger::Midway;
pub use outcome::{Finished, Outcome};

use super::method::{Methods, Trail};
use crate::{
    error::{Error, Result, bail},
    runtime::{Monitor, pace::Pace, peers::Peers},
    store::checkpoint::{self, Folder, Payload, PayloadWriter, Saved},
};
use ledger::Ledger;
use std::{
    mem,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};
use web_time::Instant;

/// Unless told otherwise, no more often than this.
const LEAST_INTERVAL: Duration = Duration::from_secs(10);
/// The seconds for a byte, until a save has been timed.
const SLOW_DISK: f64 = 1.0 / 200e6;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Poll {
    GoOn,
    Save,
    SaveAndStop,
}

pub struct Journal {
    pub path: PathBuf,
    /// Only the first rank has the folder, and writes.
    folder: Option<Folder>,
    ledger: Ledger,
    /// The file that `ledger.midway` describes.
    saved: Option<Saved>,
    unsaved_outcomes: bool,
    pace: Pace,
    /// The window in the last save, and the one about to be saved.
    saved_bytes: u64,
    window_bytes: u64,
    /// That of the n at work.
    trail: Arc<Trail>,
    pub saving: Duration,
}

impl Journal {
    pub fn open(
        path: &Path,
        job: JobId,
        every: Option<Duration>,
        peers: &dyn Peers,
        monitor: &Monitor,
    ) -> Result<Self> {
        let opened =
            (peers.rank() == 0).then(|| Folder::open(path, |warning| monitor.warn(warning)));
        let (folder, saved) = opened.transpose()?.unzip();
        let own = (saved.flatten(), folder.as_ref().is_some_and(Folder::is_suspect));
        let shared = serde_json::to_vec(&own).map_err(|error| Error::Input(error.to_string()))?;
        let told = serde_json::from_slice(&peers.broadcast(shared))
            .expect("the first rank has just written this");
        let (saved, is_suspect): (Option<Saved>, bool) = if folder.is_some() { own } else { told };

        let mut ledger =
            Ledger { program: crate::PROGRAM.into(), job, finished: Vec::new(), midway: None };
        if let Some(saved) = &saved {
            let Ok(Ledger { job, finished, midway, .. }) = serde_json::from_str(&saved.header)
            else {
                bail!(Check, "{} has a malformed header", saved.path().display());
            };

            if job != ledger.job {
                bail!(
                    Input,
                    "{} holds a checkpoint of another job ({job}); use another folder",
                    path.display()
                );
            }
            ledger.finished = finished;
            ledger.midway = midway;
        }
        if let Some(folder) = &folder {
            folder.take_over()?;
        }

        let mut journal = Self {
            path: path.into(),
            folder,
            ledger,
            saved,
            unsaved_outcomes: false,
            pace: every.map_or(Pace::thrifty(LEAST_INTERVAL), Pace::every),
            saved_bytes: 0,
            window_bytes: 0,
            trail: Arc::default(),
            saving: Duration::ZERO,
        };

        if is_suspect {
            journal.forget_what_gpus_found(monitor)?;
        }
        Ok(journal)
    }

    /// Keeps the next run from trusting what a GPU has found here. Any rank may call this.
    pub fn suspect_gpus(&self) -> Result<()> {
        checkpoint::mark_suspect(&self.path)
    }

    fn forget_what_gpus_found(&mut self, monitor: &Monitor) -> Result<()> {
        let Ledger { finished, midway, .. } = &self.ledger;
        let is_suspect = |row: &Finished| {
            row.computed_by.has_gpu() && row.witness.as_ref().is_none_or(Methods::has_gpu)
        };
        let is_midway_suspect = midway.as_ref().is_some_and(|midway| midway.computed_by.has_gpu());
        let first = finished.iter().position(is_suspect);

        if let Some(nth) = first.or(is_midway_suspect.then_some(finished.len())) {
            monitor.warn(&format!(
                "a spot check failed in the last run in {}, so what a GPU found there is computed again",
                self.path.display()
            ));
            self.forget_from(nth)?;
        }
        self.folder.as_ref().map_or(Ok(()), Folder::clear_suspicion)
    }

    /// The trail for the first unfinished n, which goes into its saves.
    pub fn take_up(&mut self) -> Arc<Trail> {
        let earlier = self.midway().map(|midway| Trail::after(midway.computed_by, midway.runs));
        self.trail = Arc::new(earlier.unwrap_or_default());
        self.trail.clone()
    }

    pub fn finished(&self) -> &[Finished] {
        &self.ledger.finished
    }

    /// Forgets the work from the nth result on, so that no save can bring it back.
    pub fn forget_from(&mut self, nth: usize) -> Result<()> {
        self.ledger.finished.truncate(nth);
        self.ledger.midway = None;
        if let Some((folder, saved)) = self.folder.as_mut().zip(self.saved.take()) {
            folder.set_aside(&saved)?;
        }
        self.save(None, |_| Ok(()))
    }

    /// Has the unfinished n start over.
    pub fn forget_midway(&mut self) {
        self.ledger.midway = None;
    }

    /// Notes that a second run has confirmed the nth result.
    pub fn confirm(&mut self, nth: usize, confirmed: Finished) {
        self.ledger.finished[nth] = confirmed;
        // A save of the results alone would lose the window of a later n.
        self.unsaved_outcomes |= self.ledger.midway.is_none();
    }

    pub fn midway(&self) -> Option<Midway> {
        self.ledger.midway.clone()
    }

    /// The window that goes with [`Journal::midway`].
    pub fn payload(&self) -> Result<Payload> {
        self.saved.as_ref().expect("a sweep is midway only once it is saved").payload()
    }

    /// Fails if the last save has been damaged since it was made or opened.
    pub fn check_again(&self) -> Result<()> {
        self.saved.as_ref().map_or(Ok(()), |saved| Saved::check(saved.path()).map(drop))
    }

    /// How much more the folder may come to hold, with saves of up to this size.
    pub fn room_needed(&self, save_bytes: u64) -> u64 {
        self.folder.as_ref().map_or(0, |folder| folder.room_needed(save_bytes))
    }

    /// What to do now. All ranks get the same answer.
    pub fn poll(
        &mut self,
        peers: &dyn Peers,
        monitor: &Monitor,
        window_bytes: impl FnOnce() -> u64,
    ) -> Poll {
        let due = self.pace.is_due_at(|last| {
            self.window_bytes = window_bytes();
            match self.saved_bytes {
                ..1_000_000 => last + Duration::from_secs_f64(self.window_bytes as f64 * SLOW_DISK),
                saved => last.mul_f64((self.window_bytes as f64 / saved as f64).max(0.1)),
            }
        });

        monitor.advance(0);
        let mut votes = [u64::from(due && peers.rank() == 0), monitor.is_stopping().into()];
        peers.sum(&mut votes);
        match votes {
            [0, 0] => Poll::GoOn,
            [_, 0] => Poll::Save,
            _ => Poll::SaveAndStop,
        }
    }

    /// `window` gets a writer on the first rank only.
    pub fn save_midway(
        &mut self,
        midway: Midway,
        window: impl FnOnce(Option<&mut PayloadWriter>) -> Result<()>,
    ) -> Result<()> {
        let midway =
            Midway { computed_by: self.trail.methods(), runs: self.trail.stints(), ..midway };
        self.save(Some(midway), window)
    }

    /// Notes the nth result, which the work has just come to.
    pub fn record(&mut self, nth: usize, entry: Finished) {
        self.ledger.finished.truncate(nth);
        self.ledger.finished.push(entry);
        self.ledger.midway = None;
        self.unsaved_outcomes = true;
    }

    /// Saves the results that are not yet on the disk.
    pub fn save_finished(&mut self) -> Result<()> {
        if self.unsaved_outcomes { self.save(None, |_| Ok(())) } else { Ok(()) }
    }

    /// However this fails, the ledger's `midway` is that of the last whole save.
    fn save(
        &mut self,
        midway: Option<Midway>,
        window: impl FnOnce(Option<&mut PayloadWriter>) -> Result<()>,
    ) -> Result<()> {
        let began = Instant::now();
        let before = mem::replace(&mut self.ledger.midway, midway);
        let header = serde_json::to_string(&self.ledger).expect("a ledger is plain data");
        let midway = mem::replace(&mut self.ledger.midway, before);
        match &mut self.folder {
            Some(folder) => self.saved = Some(folder.save(&header, |out| window(Some(out)))?),
            None => window(None)?,
        }
        self.ledger.midway = midway;
        self.pace.spent(began.elapsed());
        self.saving += began.elapsed();
        self.saved_bytes = self.window_bytes;
        self.unsaved_outcomes = false;
        Ok(())
    }
}
