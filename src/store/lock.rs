//! Keeps two runs from writing to one folder.
//!
//! Where the file system has locks, the second run is refused. Elsewhere a live run cannot be told
//! from one that was killed, so the second takes over: it writes a name of its own to the lock's file,
//! and the first stops when it no longer finds its name there.

use crate::error::{At, Result, bail};
use std::{
    fs::{self, File, TryLockError},
    hash::{BuildHasher, RandomState},
    path::{Path, PathBuf},
};

pub struct Lock {
    folder: PathBuf,
    /// The system lets go of a lock when the process ends, however it ends.
    _file: File,
    /// Only where there are no locks.
    name: Option<String>,
}

const FILE: &str = "lock";

impl Lock {
    pub fn new(folder: &Path) -> Result<Self> {
        // Windows locks no file that is open only for appending.
        let file = File::options().create(true).write(true).truncate(false).open(folder.join(FILE));
        let file = file.at(folder)?;
        let name = match file.try_lock() {
            Ok(()) => None,
            Err(TryLockError::Error(_)) => Some(RandomState::new().hash_one(()).to_string()),
            Err(TryLockError::WouldBlock) => {
                bail!(Input, "{}: another run is using this folder", folder.display())
            }
        };
        Ok(Self { folder: folder.into(), _file: file, name })
    }

    pub fn take_over(&self) -> Result<()> {
        let Some(name) = &self.name else { return Ok(()) };
        fs::write(self.folder.join(FILE), name).at(&self.folder)
    }

    /// Fails if another run has taken over.
    pub fn check(&self) -> Result<()> {
        if let Some(name) = &self.name
            && fs::read(self.folder.join(FILE)).at(&self.folder)? != name.as_bytes()
        {
            bail!(Input, "{}: another run has taken over this folder", self.folder.display());
        }
        Ok(())
    }
}
