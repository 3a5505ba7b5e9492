//! Keeps two runs from writing to one folder, or to one file.
//!
//! Where a lock shows the first run, the second is refused. But a file system may have no locks, or keep each
//! machine's to itself, and then a live run cannot be told from one that was killed. So a run that gets the
//! folder also takes it over: it writes a name of its own there, and the first stops when it no longer finds its.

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
    name: String,
}

pub const LOCK: &str = "lock";
pub const HOLDER: &str = "holder";

impl Lock {
    pub fn new(folder: &Path) -> Result<Self> {
        // Windows locks no file that is open only for appending.
        let file = File::options().create(true).write(true).truncate(false).open(folder.join(LOCK));
        let Some(file) = LockedFile::new(file.at(folder)?) else {
            bail!(Input, "{}: another run is using this folder", folder.display())
        };
        let name = RandomState::new().hash_one(()).to_string();
        Ok(Self { folder: folder.into(), _file: file, name })
    }

    pub fn take_over(&self) -> Result<()> {
        fs::write(self.folder.join(HOLDER), &self.name).at(&self.folder)
    }

    /// Fails if another run has taken over.
    pub fn check(&self) -> Result<()> {
        if fs::read(self.folder.join(HOLDER)).at(&self.folder)? != self.name.as_bytes() {
            bail!(Input, "{}: another run has taken over this folder", self.folder.display());
        }
        Ok(())
    }
}

/// The system lets go of its lock when the process ends, however it ends.
pub struct LockedFile {
    file: File,
}

impl LockedFile {
    /// `None` if another run has the lock.
    pub fn new(file: File) -> Option<Self> {
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => None,
            Ok(()) | Err(TryLockError::Error(_)) => Some(Self { file }),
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
    let lock = || LockedFile::new(File::create(folder.path().join(LOCK)).unwrap());
    let first = lock().unwrap();
    let _as_in_a_forked_process = first.try_clone().unwrap();
    assert!(lock().is_none());

    drop(first);
    assert!(lock().is_some());
}
