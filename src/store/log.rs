//! A file that only ever gains lines, each of which is on the disk before the work goes on.

use super::{folder_of, read_text, replace};
use crate::error::{At, Result, bail};
use std::{
    collections::HashSet,
    fs::File,
    io::{self, Read, Seek, Write},
    path::{Path, PathBuf},
};

const MAX_BYTES: u64 = 1 << 30;
/// What marks a file's kind lies within so many bytes of its start.
const HEAD: u64 = 256;

pub struct Log {
    path: PathBuf,
    mark: &'static str,
    /// A resumed job would add its finished lines again.
    known: HashSet<blake3::Hash>,
}

fn text(path: &Path, most_bytes: u64) -> io::Result<String> {
    read_text(File::open(path)?, most_bytes)
}

pub fn has_mark(path: &Path, mark: &str) -> bool {
    path.is_file() && text(path, HEAD).is_ok_and(|head| head.contains(mark))
}

pub fn read(path: &Path) -> Result<String> {
    if path.metadata().at(path)?.len() > MAX_BYTES {
        bail!(TooLarge, "{} is larger than the limit of 1 GiB", path.display());
    }
    text(path, MAX_BYTES).at(path)
}

impl Log {
    /// Fails if lines could not be added, or if the file is of another kind. It changes nothing.
    pub fn open(name: &Path, mark: &'static str) -> Result<Self> {
        let mut log = Self { path: replace::destination(name)?, mark, known: HashSet::new() };
        if log.path.exists() {
            log.check_kind()?;
            File::options().append(true).open(&log.path).at(name)?;
            log.known =
                read(&log.path)?.lines().map(|line| blake3::hash(line.as_bytes())).collect();
        } else {
            tempfile::tempfile_in(folder_of(&log.path)).at(name)?;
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
        if !self.path.is_file()
            || !head.is_empty() && !String::from_utf8_lossy(&head).contains(self.mark)
        {
            bail!(
                Input,
                "{} exists, and does not begin with a {} in UTF-8; use another name",
                self.path.display(),
                self.mark
            );
        }
        Ok(())
    }

    /// Unless the file had this line when it was opened.
    pub fn append(&self, line: &str) -> Result<()> {
        if self.known.contains(&blake3::hash(line.as_bytes())) {
            return Ok(());
        }
        let mut file =
            File::options().create(true).read(true).append(true).open(&self.path).at(&self.path)?;
        // Some other output of the job may have taken the name since.
        self.check_kind()?;

        let lead = if ends_in_mid_line(&mut file).at(&self.path)? { "\n" } else { "" };
        // One write keeps the lines of jobs that share the file apart.
        file.write_all(format!("{lead}{line}\n").as_bytes())
            .and_then(|()| file.sync_data())
            .at(&self.path)
    }
}

fn ends_in_mid_line(file: &mut File) -> io::Result<bool> {
    let mut last = [b'\n'];
    if file.metadata()?.len() > 0 {
        file.seek(io::SeekFrom::End(-1))?;
        file.read_exact(&mut last)?;
    }
    Ok(last != [b'\n'])
}
