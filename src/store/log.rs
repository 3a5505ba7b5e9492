//! A file that only ever gains lines, each of which is on the disk before the work goes on.

use super::{folder_of, owner::Owner, replace};
use crate::error::{At, Result, bail};
use std::{
    collections::HashSet,
    fs::{self, File},
    io::{self, BufRead, BufReader, ErrorKind, Read, Seek, Write},
    path::{Path, PathBuf},
    thread,
    time::Duration,
};
use web_time::Instant;

/// What tells a file's kind lies within so many bytes of its start.
pub const HEAD: u64 = 1 << 16;
/// A line takes a moment. Whoever has had the file for so long is gone.
const PATIENCE: Duration = Duration::from_secs(10);
const POLL: Duration = Duration::from_millis(2);

pub struct Log {
    path: PathBuf,
    /// Whether a text begins as a file of this kind does.
    is_own: fn(&str) -> bool,
    /// A resumed job would add its finished lines again.
    known: HashSet<blake3::Hash>,
}

/// The file that stands beside a log while a line is added.
pub fn turn_path(name: &Path) -> PathBuf {
    replace::destination(name).as_deref().unwrap_or(name).with_added_extension("lock")
}

impl Log {
    /// Fails if lines could not be added, or if the file is of another kind. It changes nothing.
    pub fn open(name: &Path, is_own: fn(&str) -> bool) -> Result<Self> {
        let mut log = Self { path: replace::destination(name)?, is_own, known: HashSet::new() };
        if !log.path.exists() {
            return tempfile::tempfile_in(folder_of(&log.path)).at(name).map(|_| log);
        }

        log.check_kind()?;
        let file = File::options().read(true).append(true).open(&log.path).at(name)?;
        for line in BufReader::new(file).split(b'\n') {
            log.known.insert(blake3::hash(line.at(name)?.trim_ascii_end()));
        }
        Ok(log)
    }

    /// Lines are added in UTF-8, so a file that an editor has saved as UTF-16 is of another kind too.
    fn check_kind(&self) -> Result<()> {
        let mut head = Vec::new();
        if self.path.is_file() {
            File::open(&self.path)
                .and_then(|file| file.take(HEAD).read_to_end(&mut head))
                .at(&self.path)?;
        }
        let (text, _) = encoding_rs::UTF_8.decode_with_bom_removal(&head);
        if !self.path.is_file() || !(self.is_own)(&text) {
            let name = self.path.display();
            bail!(
                Input,
                "{name} exists, and does not begin with a record in UTF-8; use another name"
            );
        }
        Ok(())
    }

    /// Unless the file had this line when it was opened. If this fails, the file is as it was, as far as
    /// the system allows.
    pub fn append(&self, line: &str) -> Result<()> {
        if self.known.contains(&blake3::hash(line.as_bytes())) {
            return Ok(());
        }
        let turn = Turn::wait(turn_path(&self.path));
        // Only a file that is opened anew shows what other machines have added.
        let mut file =
            File::options().create(true).read(true).append(true).open(&self.path).at(&self.path)?;
        // Something else may have taken the name since.
        self.check_kind()?;

        let length = file.metadata().at(&self.path)?.len();
        let lead = if ends_in_mid_line(&mut file, length).at(&self.path)? { "\n" } else { "" };
        let written = file.write_all(format!("{lead}{line}\n").as_bytes());
        if written.is_err() && turn.is_some() {
            drop(file.set_len(length));
        }
        written.and_then(|()| file.sync_data()).at(&self.path)
    }
}

fn ends_in_mid_line(file: &mut File, length: u64) -> io::Result<bool> {
    let mut last = [b'\n'];
    if length > 0 {
        file.seek(io::SeekFrom::End(-1))?;
        file.read_exact(&mut last)?;
    }
    Ok(last != [b'\n'])
}

/// The right to add to a log. On NFS, two machines that append at once write over each other, and their locks may
/// not reach each other. But only one of them can make a new file.
struct Turn(PathBuf);

impl Turn {
    /// `None` if no such file can be made, or if its name is taken by something else.
    fn wait(path: PathBuf) -> Option<Self> {
        let mut seen = (None, Instant::now());
        loop {
            match File::create_new(&path) {
                Ok(mut file) => {
                    let owner =
                        serde_json::to_vec(&Owner::this_process()).expect("it is plain data");
                    // Without that, others only wait longer.
                    drop(file.write_all(&owner).inspect_err(|_| drop(file.set_len(0))));
                    return Some(Self(path));
                }
                Err(fault) if fault.kind() == ErrorKind::AlreadyExists => {}
                Err(_) => return None,
            }

            let found = fs::symlink_metadata(&path).ok();
            if found.as_ref().is_some_and(|found| !found.is_file() || found.len() > HEAD) {
                return None;
            }
            let text = fs::read(&path).unwrap_or_default();
            let owner = serde_json::from_slice::<Owner>(&text);
            if owner.as_ref().is_err_and(|fault| !fault.is_eof()) {
                return None;
            }

            let made = found.and_then(|found| found.modified().ok());
            if made != seen.0 {
                seen = (made, Instant::now());
            }
            let is_abandoned = owner.is_ok_and(Owner::has_ended) || seen.1.elapsed() > PATIENCE;
            match is_abandoned.then(|| fs::remove_file(&path)) {
                Some(Err(fault)) if fault.kind() != ErrorKind::NotFound => return None,
                _ => thread::sleep(POLL),
            }
        }
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        drop(fs::remove_file(&self.0));
    }
}
