//! A folder of checkpoints: the latest, and the one before. docs/formats.md has the format.
//!
//! A save is written under another name and renamed once it is on the disk, so that a kill at any
//! moment leaves at least one whole file.

use super::{
    lock::{self, Lock},
    read_words, replace, sync_folder_of, write_words,
};
use crate::error::{At, Error, Result, bail};
use serde::{Deserialize, Serialize};
use std::{
    fs::{self, File},
    io::{self, BufReader, BufWriter, Read, Seek, SeekFrom, Write},
    ops::Range,
    path::{Path, PathBuf},
    sync::Arc,
};

const MAGIC: [u8; 8] = *b"ZECKCKPT";
/// The one that is written. Versions differ only in what their headers may hold.
const VERSION: u32 = 3;
/// The magic, the version and the header's length.
const PREAMBLE: u64 = 16;
const DIGEST: u64 = blake3::OUT_LEN as u64;

type Digest = [u8; blake3::OUT_LEN];

const LATEST: &str = "latest.ckpt";
const PREVIOUS: &str = "previous.ckpt";
const WRITING: &str = "writing.ckpt";
/// A folder briefly holds all three.
pub const SAVES_AT_ONCE: u64 = 3;
/// A save that is in doubt. Nothing reads it, but it is the user's to delete.
const SET_ASIDE: &str = "suspect.ckpt";
const SPOT_CHECK_FAILED: &str = "spot-check-failed";
/// All that a folder may come to hold.
pub const FILES: [&str; 7] =
    [LATEST, PREVIOUS, WRITING, SET_ASIDE, SPOT_CHECK_FAILED, lock::LOCK, lock::HOLDER];

/// A checkpoint that has passed its checksum.
#[derive(Clone, Serialize, Deserialize)]
pub struct Saved {
    pub header: String,
    path: PathBuf,
    payload: Range<u64>,
    digest: Digest,
    /// The very file that was checked. Where there are no locks, its name may pass to another run's save.
    #[serde(skip)]
    file: Option<Arc<File>>,
}

pub struct Folder {
    path: PathBuf,
    lock: Lock,
    /// A damaged latest file must not push out a sound previous one.
    latest_is_sound: bool,
}

impl Folder {
    /// Locks the folder, and finds its newest sound checkpoint. Changes no checkpoint.
    pub fn open(path: &Path, warn: impl Fn(&str)) -> Result<(Self, Option<Saved>)> {
        fs::create_dir_all(path).at(path)?;
        let lock = Lock::new(path)?;
        // Better to learn now than hours into a run.
        tempfile::tempfile_in(path).at(path)?;

        let mut faults = Vec::new();
        let mut found = None;
        for file in [LATEST, PREVIOUS].map(|name| path.join(name)) {
            match Saved::check(&file) {
                Ok(saved) => {
                    found = Some(saved);
                    break;
                }
                Err(Error::Io { source, .. }) if source.kind() == io::ErrorKind::NotFound => {}
                Err(Error::Check(fault)) => faults.push(fault),
                Err(other) => return Err(other),
            }
        }

        match (&found, faults.join("; ")) {
            (_, faults) if faults.is_empty() => {}
            (Some(_), faults) => {
                warn(&format!("{faults}; falling back to the checkpoint before it"))
            }
            (None, faults) => bail!(
                Check,
                "{faults}; no sound checkpoint is left. Empty the folder to start over"
            ),
        }
        let latest_is_sound = found.as_ref().is_some_and(|saved| saved.path.ends_with(LATEST));
        Ok((Self { path: path.into(), lock, latest_is_sound }, found))
    }

    /// Says that this run will write here, now that the folder is known to be its job's.
    pub fn take_over(&self) -> Result<()> {
        self.lock.take_over()
    }

    /// How much more it may come to hold, with saves of up to this size.
    pub fn room_needed(&self, save_bytes: u64) -> u64 {
        let files = [LATEST, PREVIOUS, WRITING].map(|name| fs::metadata(self.path.join(name)));
        // The saves that are there will be replaced.
        let held = files.iter().flatten().map(fs::Metadata::len).sum();
        save_bytes.saturating_mul(files.len() as u64).saturating_sub(held)
    }

    pub fn is_suspect(&self) -> bool {
        self.path.join(SPOT_CHECK_FAILED).exists()
    }

    pub fn clear_suspicion(&self) -> Result<()> {
        fs::remove_file(self.path.join(SPOT_CHECK_FAILED)).at(&self.path)
    }

    /// Leaves no save to resume from.
    pub fn set_aside(&mut self, newest: &Saved) -> Result<()> {
        self.lock.check()?;
        if self.latest_is_sound {
            drop(fs::remove_file(self.path.join(PREVIOUS)));
        }
        self.latest_is_sound = false;
        fs::rename(&newest.path, self.path.join(SET_ASIDE)).at(&newest.path)
    }

    pub fn save(
        &mut self,
        header: &str,
        payload: impl FnOnce(&mut PayloadWriter) -> Result<()>,
    ) -> Result<Saved> {
        let [writing, latest, previous] =
            [WRITING, LATEST, PREVIOUS].map(|name| self.path.join(name));
        self.lock.check()?;
        let (length, digest) =
            replace::write_draft(&writing, |file| write(file, &writing, header, payload))?;
        self.lock.check()?;

        if self.latest_is_sound {
            fs::rename(&latest, &previous).at(&previous)?;
        }

        replace::publish(&writing, &latest)?;
        self.latest_is_sound = true;
        Ok(Saved {
            header: header.into(),
            path: latest,
            payload: PREAMBLE + header.len() as u64..length,
            digest,
            file: None,
        })
    }
}

/// That of the save which a run would resume from. This needs no lock.
pub fn newest_header(folder: &Path) -> Option<String> {
    let mut saves =
        [LATEST, PREVIOUS].into_iter().flat_map(|name| Saved::check(&folder.join(name)));
    saves.next().map(|saved| saved.header)
}

/// Has the next run find the folder [suspect](Folder::is_suspect). This needs no lock.
pub fn mark_suspect(folder: &Path) -> Result<()> {
    let mark = folder.join(SPOT_CHECK_FAILED);
    File::create(&mark).at(&mark)?;
    sync_folder_of(&mark);
    Ok(())
}

/// Returns the length without the digest, and the digest.
fn write(
    file: &File,
    path: &Path,
    header: &str,
    payload: impl FnOnce(&mut PayloadWriter) -> Result<()>,
) -> Result<(u64, Digest)> {
    let Ok(length) = u32::try_from(header.len()) else {
        bail!(TooLarge, "too many rows for one checkpoint")
    };

    let file = BufWriter::with_capacity(
        1 << 18,
        Hashing(file.try_clone().at(path)?, blake3::Hasher::new()),
    );
    let mut out = PayloadWriter { path: path.into(), file };
    let preamble = [&MAGIC[..], &VERSION.to_le_bytes(), &length.to_le_bytes(), header.as_bytes()];
    out.file.write_all(&preamble.concat()).at(path)?;
    payload(&mut out)?;

    let Hashing(mut file, hasher) =
        out.file.into_inner().map_err(|error| error.into_error()).at(path)?;
    let digest = Digest::from(hasher.finalize());
    file.write_all(&digest).at(path)?;
    Ok((hasher.count(), digest))
}

struct Hashing(File, blake3::Hasher);

impl Write for Hashing {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes).inspect(|&written| _ = self.1.update(&bytes[..written]))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

pub struct PayloadWriter {
    path: PathBuf,
    file: BufWriter<Hashing>,
}

impl PayloadWriter {
    pub fn write(&mut self, words: &[u32]) -> Result<()> {
        write_words(&mut self.file, words).at(&self.path)
    }
}

impl Saved {
    /// Believes no length in the file before the digest has matched.
    pub fn check(path: &Path) -> Result<Self> {
        let damaged = |how: &str| Error::Check(format!("{} is damaged ({how})", path.display()));
        let mut file = File::open(path).at(path)?;
        let length = file.metadata().at(path)?.len().saturating_sub(DIGEST);
        if length < PREAMBLE {
            return Err(damaged("it is too short"));
        }

        let mut hasher = blake3::Hasher::new();
        let mut digest = Digest::default();
        hasher
            .update_reader((&file).take(length))
            .and_then(|_| file.read_exact(&mut digest))
            .at(path)?;
        if hasher.finalize() != digest {
            return Err(damaged("its checksum is wrong"));
        }

        let preamble = file.rewind().and_then(|()| read_words(&mut file, 4)).at(path)?;
        let version = preamble[2];
        let header_end = PREAMBLE + u64::from(preamble[3]);
        if [preamble[0], preamble[1]].map(u32::to_le_bytes).as_flattened() != MAGIC
            || header_end > length
        {
            return Err(damaged("it is no checkpoint"));
        }

        if !(1..=VERSION).contains(&version) {
            bail!(
                Input,
                "{} has format version {version}; it needs a newer zeckgame",
                path.display()
            );
        }

        let header = io::read_to_string((&file).take(header_end - PREAMBLE))
            .map_err(|_| damaged("its header is not text"))?;
        Ok(Self {
            header,
            path: path.into(),
            payload: header_end..length,
            digest,
            file: Some(file.into()),
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The window that goes with this header, and never another.
    pub fn payload(&self) -> Result<Payload> {
        let file = self.file.as_deref().map_or_else(|| File::open(&self.path), File::try_clone);
        let mut file = BufReader::new(file.at(&self.path)?);

        let mut digest = Digest::default();
        file.seek(SeekFrom::End(-(DIGEST as i64)))
            .and_then(|_| file.read_exact(&mut digest))
            .at(&self.path)?;
        if digest != self.digest {
            bail!(Input, "another run has replaced {}; start this one again", self.path.display());
        }

        file.seek(SeekFrom::Start(self.payload.start)).at(&self.path)?;
        Ok(Payload { path: self.path.clone(), file, bytes: self.payload.end - self.payload.start })
    }
}

pub struct Payload {
    path: PathBuf,
    file: BufReader<File>,
    bytes: u64,
}

impl Payload {
    pub fn expect_words(&self, words: u64) -> Result<()> {
        if self.bytes != 4 * words {
            bail!(
                Check,
                "{} holds {} bytes of labels where {} belong",
                self.path.display(),
                self.bytes,
                4 * words
            );
        }
        Ok(())
    }

    pub fn read(&mut self, words: u64) -> Result<Vec<u32>> {
        read_words(&mut self.file, words as usize).at(&self.path)
    }

    pub fn skip(&mut self, words: u64) -> Result<()> {
        self.file.seek_relative(4 * words as i64).at(&self.path)
    }
}
