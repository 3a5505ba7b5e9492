//! Keeps the disk abreast of a long file that is written from one end to the other.
//!
//! Left alone, the system would hold gigabytes back for the last sync, and nothing could tell how long that
//! takes. So the file is synced in parts, each on another thread while the next is written.

use std::{
    fs::File,
    io,
    thread::{self, JoinHandle},
};

/// Each sync has a fixed cost too, so there are no more than these.
const PARTS: u64 = 64;
const LEAST_PART: u64 = 16 << 20;

pub struct Flusher {
    part: u64,
    unsynced: u64,
    syncing: Option<JoinHandle<io::Result<()>>>,
}

impl Flusher {
    /// For a file of so many bytes.
    pub fn new(length: u64) -> Self {
        Self { part: (length / PARTS).max(LEAST_PART), unsynced: 0, syncing: None }
    }

    /// Waits if the disk is a whole part behind.
    pub fn wrote(&mut self, file: &File, bytes: u64) -> io::Result<()> {
        self.unsynced += bytes;
        if self.unsynced >= self.part {
            self.wait()?;
            let file = file.try_clone()?;
            let sync = move || file.sync_data().map(|()| release_memory(&file));
            self.syncing = Some(thread::Builder::new().spawn(sync)?);
            self.unsynced = 0;
        }
        Ok(())
    }

    /// Returns once all that was written is on the disk.
    pub fn sync(&mut self, file: &File) -> io::Result<()> {
        self.wait()?;
        self.unsynced = 0;
        file.sync_data()
    }

    /// The system tells of a failed write only once, so no sync's outcome may be dropped.
    fn wait(&mut self) -> io::Result<()> {
        let Some(syncing) = self.syncing.take() else { return Ok(()) };
        syncing.join().expect("a sync does not panic")
    }
}

/// Writing to the same memory again is quicker than filling all that is free. It is only advice, so it may fail.
#[cfg(target_os = "linux")]
fn release_memory(file: &File) {
    let _ = rustix::fs::fadvise(file, 0, None, rustix::fs::Advice::DontNeed);
}

#[cfg(not(target_os = "linux"))]
fn release_memory(_: &File) {}

#[cfg(all(test, target_os = "linux"))]
#[test]
fn a_sync_that_fails_on_the_other_thread_is_told() {
    let unsyncable = File::open("/dev/null").unwrap();
    let sound = tempfile::tempfile().unwrap();
    let mut flusher = Flusher::new(0);
    flusher.wrote(&unsyncable, LEAST_PART - 1).unwrap();
    flusher.sync(&sound).unwrap();

    flusher.wrote(&unsyncable, LEAST_PART).unwrap();
    assert!(flusher.sync(&sound).is_err());
}
