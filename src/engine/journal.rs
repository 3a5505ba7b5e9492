//! What a job has done so far, and when that is saved. A job is a list of n; the journal holds the
//! results of the finished ones, and the window of a dense sweep through the next.

use crate::{
    error::{Error, Result, bail},
    game::{Layer, Numbers, Problems, Solution, Variant, fingerprint::Tally},
    runtime::{Monitor, pace::Pace, peers::Peers},
    store::{
        checkpoint::{Folder, Payload, PayloadWriter, Saved},
        game::StoredGame,
    },
};
use serde::{Deserialize, Serialize};
use std::{
    fmt,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

/// Unless told otherwise, no more often than this.
const LEAST_INTERVAL: Duration = Duration::from_secs(10);
/// The seconds for a byte, until a save has been timed.
const SLOW_DISK: f64 = 1.0 / 200e6;

/// All that decides a job's results.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct JobId {
    #[serde(flatten)]
    pub game: StoredGame,
    pub variant: Variant,
    /// The list of n, or the start.
    pub starts: String,
    pub seats: Option<String>,
    /// What a layer counts, for a job of layers.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub layers: Option<String>,
}

impl JobId {
    /// In `starts`, this comes before a position.
    const OTHER_START: &str = "--from ";

    /// That of finding who wins.
    pub fn new(problems: &Problems) -> Self {
        let problem = problems.largest();
        let other = || format!("{}{}", Self::OTHER_START, problem.start());
        Self {
            game: StoredGame::new(problem.game()),
            variant: problem.variant(),
            starts: problems.numbers().map_or_else(other, Numbers::to_string),
            seats: None,
            layers: None,
        }
    }

    /// The oldest format that can tell this job from all others.
    fn version(&self) -> u32 {
        if self.layers.is_some() { 2 } else { self.game.version() }
    }
}

impl fmt::Display for JobId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.layers.is_some() { "layers " } else { "solve " })?;
        match self.starts.strip_prefix(Self::OTHER_START) {
            Some(start) => write!(f, "`from = {start}`")?,
            None => f.write_str(&self.starts)?,
        }
        match (&self.game.rules, self.game.game()) {
            (Some(_), Ok(game)) => {
                write!(f, " with its own rules for the {} game,", game.misere(false))?
            }
            _ => write!(f, " `game = {},{}`", self.game.c, self.game.k)?,
        }
        write!(
            f,
            " `variant = {}`{}",
            self.variant,
            if self.game.misere { " `misere`" } else { "" }
        )?;
        self.layers.iter().try_for_each(|by| write!(f, " `by = {by}`"))?;
        self.seats.iter().try_for_each(|seats| write!(f, " `seats = {seats}`"))
    }
}

/// What a [`Job`](crate::Job) finds for one problem.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Outcome {
    /// Who wins the two-player game.
    Solution(Solution),
    /// The winning team of each seating.
    Teams(Vec<Option<String>>),
    /// The totals at each depth, or for each number of pieces.
    Layers(Vec<Layer>),
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Solution(Solution { winner, losing, fingerprint, .. }) => {
                write!(f, "winner {}, {losing} losing, fingerprint {fingerprint}", winner.number())
            }
            Self::Layers(layers) => {
                let losing: u128 = layers.iter().map(|layer| u128::from(layer.losing)).sum();
                write!(f, "{} layers with {losing} losing", layers.len())
            }
            Self::Teams(winners) => winners
                .iter()
                .try_for_each(|winner| write!(f, "[{}]", winner.as_deref().unwrap_or("none"))),
        }
    }
}

/// One problem of a [`Job`](crate::Job), done.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Finished {
    /// What was found.
    pub outcome: Outcome,
    /// The second engine or device that agreed.
    pub confirmed_by: Option<String>,
}

/// How far a dense sweep has got.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Midway {
    /// The next step to label.
    pub step: usize,
    pub tally: Tally,
    /// Whether every label so far is in an unfinished table.
    pub with_table: bool,
    /// The losing positions so far, by the slots of the plan's gauges.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub counts: Vec<u64>,
    /// For teams: the start's label in each contest before this sweep's.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub earlier: Vec<u64>,
}

/// The header of a checkpoint.
#[derive(Serialize, Deserialize)]
struct Ledger {
    program: String,
    job: JobId,
    finished: Vec<Finished>,
    midway: Option<Midway>,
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
    warned_of_disk: bool,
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
        let shared = peers.broadcast(
            serde_json::to_vec(&saved.flatten())
                .map_err(|error| Error::Input(error.to_string()))?,
        );
        let saved: Option<Saved> =
            serde_json::from_slice(&shared).expect("the first rank has just written this");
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
            (ledger.finished, ledger.midway) = (finished, midway);
        }
        Ok(Self {
            path: path.into(),
            folder,
            ledger,
            saved,
            unsaved_outcomes: false,
            pace: every.map_or(Pace::thrifty(LEAST_INTERVAL), Pace::every),
            saved_bytes: 0,
            window_bytes: 0,
            warned_of_disk: false,
            saving: Duration::ZERO,
        })
    }

    pub fn finished(&self) -> &[Finished] {
        &self.ledger.finished
    }

    /// Forgets the results from the nth on, so that they are computed again.
    pub fn forget_from(&mut self, nth: usize) {
        if nth < self.ledger.finished.len() {
            self.ledger.finished.truncate(nth);
            (self.ledger.midway, self.unsaved_outcomes) = (None, true);
        }
    }

    /// Has the unfinished n start over.
    pub fn forget_midway(&mut self) {
        self.ledger.midway = None;
    }

    /// Notes that a second run has confirmed the nth result.
    pub fn confirm(&mut self, nth: usize, witness: &str) {
        self.ledger.finished[nth].confirmed_by = Some(witness.into());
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

    /// Warns, once in a job, if the disk is too small for such windows. It is no refusal, since a run
    /// that saves seldom may never need the room.
    pub fn expect_window(&mut self, monitor: &Monitor, peak_bytes: impl FnOnce() -> u64) {
        if !self.warned_of_disk
            && let Some(folder) = &self.folder
            && let Some(warning) = folder.shortage(peak_bytes())
        {
            monitor.warn(&warning);
            self.warned_of_disk = true;
        }
    }

    /// Whether to save now, and whether to stop after that. All ranks get the same answer.
    pub fn poll(
        &mut self,
        peers: &dyn Peers,
        monitor: &Monitor,
        window_bytes: impl FnOnce() -> u64,
    ) -> (bool, bool) {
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
        (votes != [0, 0], votes[1] > 0)
    }

    /// `window` gets a writer on the first rank only.
    pub fn save_midway(
        &mut self,
        midway: Midway,
        window: impl FnOnce(Option<&mut PayloadWriter>) -> Result<()>,
    ) -> Result<()> {
        let before = self.ledger.midway.replace(midway);
        self.save(window).inspect_err(|_| self.ledger.midway = before)
    }

    /// Notes the next result.
    pub fn record(&mut self, entry: Finished) {
        self.ledger.finished.push(entry);
        (self.ledger.midway, self.unsaved_outcomes) = (None, true);
    }

    /// Saves the results that are not yet on the disk.
    pub fn save_finished(&mut self) -> Result<()> {
        if self.unsaved_outcomes { self.save(|_| Ok(())) } else { Ok(()) }
    }

    fn save(
        &mut self,
        window: impl FnOnce(Option<&mut PayloadWriter>) -> Result<()>,
    ) -> Result<()> {
        let began = Instant::now();
        let header = serde_json::to_string(&self.ledger).expect("a ledger is plain data");
        match &mut self.folder {
            Some(folder) => {
                self.saved =
                    Some(folder.save(self.ledger.job.version(), &header, |out| window(Some(out)))?)
            }
            None => window(None)?,
        }
        self.pace.spent(began.elapsed());
        self.saving += began.elapsed();
        (self.saved_bytes, self.unsaved_outcomes) = (self.window_bytes, false);
        Ok(())
    }
}
