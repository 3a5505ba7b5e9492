//! Keeps two runs from writing to one folder, or to one file.
//!
//! Where the file system has locks, the second run is refused. Elsewhere a live run cannot be told
//! from one that was killed, so the second takes over: it writes a name of its own to the lock's file,
//! and the first stops when it no longer finds its name there.

use crate::error::{At, Result, bail};
use std::{
    fs::{self, File, TryLockError},
    hash::{BuildHasher, RandomState},
    ops::{Deref, DerefMut},
    path::{Path, PathBuf},
};

pub struct Lock {
    folder: PathBuf,
    _file: LockedFile,
    /// Only where there are no locks.
    name: Option<String>,
}

const FILE: &str = "lock";

impl Lock {
    pub fn new(folder: &Path) -> Result<Self> {
        // Windows locks no file that is open only for appending.
        let file = File::options().create(true).write(true).truncate(false).open(folder.join(FILE));
        let Some(file) = LockedFile::new(file.at(folder)?) else {
            bail!(Input, "{}: another run is using this folder", folder.display())
        };
        let name = (!file.has_lock).then(|| RandomState::new().hash_one(()).to_string());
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

/// The system lets go of its lock when the process ends, however it ends.
pub struct LockedFile {
    file: File,
    /// False on a file system without locks.
    pub has_lock: bool,
}

impl LockedFile {
    /// `None` if another run has the lock.
    pub fn new(file: File) -> Option<Self> {
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => None,
            outcome => Some(Self { file, has_lock: outcome.is_ok() }),
        }
    }
}

impl Drop for LockedFile {
    /// Closing is not enough. A process that some other thread has forked has the file open too.
    fn drop(&mut self) {
        drop(self.file.unlock());
    }
}

impl Deref for LockedFile {
    type Target = File;

    fn deref(&self) -> &File {
        &self.file
    }
}

impl DerefMut for LockedFile {
    fn deref_mut(&mut self) -> &mut File {
        &mut self.file
    }
}

#[cfg(test)]
#[test]
fn a_copy_of_the_handle_does_not_keep_a_lock() {
    let folder = tempfile::tempdir().unwrap();
    let lock = || LockedFile::new(File::create(folder.path().join(FILE)).unwrap());
    let first = lock().unwrap();
    let _as_in_a_forked_process = first.try_clone().unwrap();
    assert!(lock().is_none());

    drop(first);
    assert!(lock().is_some());
}
