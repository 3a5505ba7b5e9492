//! The name that a table is to get, and what it may replace there.
//!
//! A table lies under a temporary name until it is whole and has passed any cross-check. Until it is
//! whole, a *claim* stands in place of its header, and says whose it is.

use super::{
    Header,
    header::{self, CLAIM_MAGIC},
};
use crate::{
    error::{At, Error, Result},
    game::{Problem, Variant},
    store::{game::StoredGame, lock::LockedFile, owner::Owner, replace, space},
};
use serde::{Deserialize, Serialize};
use std::{
    fs::File,
    io::{self, Read},
    path::{self, Path, PathBuf},
    sync::{Mutex, MutexGuard, PoisonError},
};

/// So many characters fit a header, however they are escaped.
const FOLDER_LENGTH: usize = 500;

#[derive(Serialize, Deserialize)]
struct Claim {
    job: String,
    /// The folder that can resume it, if any.
    checkpoint: Option<String>,
    #[serde(default)]
    owner: Option<Owner>,
}

impl Claim {
    fn decode(head: &[u8]) -> Option<Self> {
        serde_json::from_slice(head.strip_prefix(CLAIM_MAGIC)?).ok()
    }
}

/// A digest of all that decides a table's contents.
fn job(game: &StoredGame, variant: Variant, n: u64) -> String {
    let text = serde_json::to_vec(&(game, variant, n)).expect("a job is plain data");
    blake3::hash(&text).to_string()
}

/// For a head that is no claim: whether a run ended while it wrote a claim or a header there.
fn is_torn(head: &[u8]) -> bool {
    head.starts_with(CLAIM_MAGIC) || head.starts_with(header::MAGIC) && !header::is_sealed(head)
}

fn head_of(file: &File) -> io::Result<Vec<u8>> {
    let mut head = Vec::new();
    file.take(header::SIZE as u64).read_to_end(&mut head).map(|_| head)
}

pub fn partial_path(path: &Path) -> PathBuf {
    replace::destination(path).as_deref().unwrap_or(path).with_added_extension("partial")
}

pub struct Target {
    pub path: PathBuf,
    pub partial: PathBuf,
    claim: Claim,
    force: bool,
    /// Why the table could not be finished, though its result was found.
    fault: Mutex<Option<Error>>,
}

impl Target {
    /// Refuses a name under which the table of this problem would destroy something else.
    pub fn new(
        name: &Path,
        problem: &Problem,
        checkpoint: Option<&Path>,
        force: bool,
    ) -> Result<Self> {
        let in_full = |folder: &Path| {
            let text =
                path::absolute(folder).at(folder)?.components().as_path().display().to_string();
            let excess = text.chars().count().saturating_sub(FOLDER_LENGTH);
            Ok(text.chars().skip(excess).collect())
        };

        let claim = Claim {
            job: job(&StoredGame::new(&problem.game()), problem.variant(), problem.n()),
            checkpoint: checkpoint.map(in_full).transpose()?,
            owner: Some(Owner::this_process()),
        };

        let path = replace::destination(name)?;
        let target =
            Self { partial: partial_path(&path), path, claim, force, fault: Mutex::default() };
        target.check_own_name().map(|()| target)
    }

    fn check_own_name(&self) -> Result<()> {
        if self.force {
            return Ok(());
        }
        replace::check(&self.path, |file| Ok(self.objection_to_whole(&head_of(&file)?)))
    }

    /// Refuses to start a table where an unfinished one may still be wanted.
    pub fn check_partial(&self) -> Result<()> {
        if self.force {
            return Ok(());
        }
        replace::check(&self.partial, |file| {
            let Some(file) = LockedFile::new(file) else {
                return Ok(Some("another run is writing it".into()));
            };

            let head = head_of(&file)?;
            let own = &self.claim;
            // Within one process, the lock has told.
            let has_ended = |owner: Owner| Some(owner) == own.owner || owner.has_ended();
            Ok(match Claim::decode(&head) {
                Some(Claim { job, checkpoint: folder @ Some(_), .. })
                    if (&job, &folder) == (&own.job, &own.checkpoint) =>
                {
                    None
                }
                Some(Claim { checkpoint: Some(folder), .. }) => Some(format!(
                    "is the unfinished table of the run whose checkpoint is in {folder}"
                )),
                // Nothing can resume it.
                Some(claim) if claim.owner.is_some_and(has_ended) => None,
                None if is_torn(&head) => None,
                None if !head.starts_with(&[0; 8]) => self.objection_to_whole(&head),
                _ => Some("may be the unfinished table of another run".into()),
            })
        })
    }

    fn objection_to_whole(&self, head: &[u8]) -> Option<String> {
        match Header::decode(head) {
            Ok(other) if job(&other.game, other.variant, other.n) == self.claim.job => None,
            Ok(other) => Some(format!("is the table of another job, with n = {}", other.n)),
            Err(_) if head.starts_with(header::MAGIC) => {
                Some("is a table whose job cannot be read".into())
            }
            Err(_) => Some("is not a table".into()),
        }
    }

    /// What stands in place of the header.
    pub(super) fn claim(&self) -> Vec<u8> {
        let text = serde_json::to_vec(&self.claim).expect("a claim is plain data");
        let mut bytes = [&CLAIM_MAGIC[..], &text].concat();
        bytes.resize(header::SIZE, b' ');
        bytes
    }

    fn fault(&self) -> MutexGuard<'_, Option<Error>> {
        self.fault.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Has [`Self::publish`] fail so. The result is then reported first.
    pub fn spoil(&self, fault: Error) {
        *self.fault() = Some(fault);
    }

    pub fn is_spoilt(&self) -> bool {
        self.fault().is_some()
    }

    /// Gives a finished table its own name, unless something else has taken that meanwhile.
    pub fn publish(&self) -> Result<()> {
        if let Some(fault) = self.fault().take() {
            return Err(fault);
        }
        self.check_own_name()?;
        replace::publish(&self.partial, &self.path)
    }

    /// How much more of the disk a table of this length will take.
    pub fn room_needed(&self, length: u64) -> u64 {
        let partial = self.partial.is_file().then(|| File::open(&self.partial).ok()).flatten();
        let held = partial.and_then(|file| space::taken_by(&file).ok());
        length.saturating_sub(held.unwrap_or(0))
    }
}
