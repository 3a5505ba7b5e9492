//! Fills a table in any order under a temporary name, and gives it its own name once it is whole.

use super::{BLOCK, Header, checksum, file_length, header};
use crate::{
    bytes::Bytes,
    error::{At, Result, bail},
    store::{read_words, replace, sync_folder_of, write_words},
};
use std::{
    fs::{self, File},
    io::{self, BufReader, Read, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
};

/// Where a table lies until it is whole, and has passed any cross-check.
pub fn partial_path(path: &Path) -> PathBuf {
    path.with_added_extension("partial")
}

/// Refuses a name under which a table would destroy something else.
pub fn check_replaceable(path: &Path) -> Result<()> {
    replace::check(path, "a table", 8, |head| head == header::MAGIC)?;
    replace::check(&partial_path(path), "an unfinished table", 8, |head| {
        head == header::MAGIC || head == [0; 8]
    })
}

/// Gives a finished table its own name.
pub fn publish(path: &Path) -> Result<()> {
    fs::rename(partial_path(path), path).and_then(|()| sync_folder_of(path)).at(path)
}

pub struct TableWriter {
    partial: PathBuf,
    file: File,
    words: u64,
}

impl TableWriter {
    fn open(path: &Path, words: u64, create: bool) -> Result<Self> {
        let partial = partial_path(path);
        let file = File::options()
            .read(true)
            .write(true)
            .create(create)
            .truncate(false)
            .open(&partial)
            .at(path)?;
        if file.try_lock().is_err_and(|error| matches!(error, fs::TryLockError::WouldBlock)) {
            bail!(Input, "{}: another run is writing this table", path.display());
        }
        Ok(Self { partial, file, words })
    }

    pub fn create(path: &Path, words: u64) -> Result<Self> {
        if path.is_dir() || path.file_name().is_none() {
            bail!(Input, "{} is a folder; `save` needs a file's name", path.display());
        }
        let (table, length) = (Self::open(path, words, true)?, file_length(words));
        let free =
            table.file.set_len(0).and_then(|()| fs4::available_space(&table.partial)).at(path)?;
        if length > free {
            table.discard();
            bail!(
                TooLarge,
                "{}: the table needs {}, and the disk has {} free",
                path.display(),
                Bytes(length),
                Bytes(free)
            );
        }
        table.file.set_len(length).at(path).map(|()| table)
    }

    /// Continues the table that an earlier run left unfinished, if it is there.
    pub fn resume(path: &Path, words: u64) -> Option<Self> {
        let fits =
            |table: &Self| table.file.metadata().is_ok_and(|file| file.len() == file_length(words));
        Self::open(path, words, false).ok().filter(fits)
    }

    pub fn write(&mut self, at: u64, words: &[u32]) -> Result<()> {
        let start = SeekFrom::Start(header::SIZE as u64 + 4 * at);
        self.file.seek(start).and_then(|_| write_words(&mut self.file, words)).at(&self.partial)
    }

    pub fn read(&mut self, at: u64, words: u64) -> Result<Vec<u32>> {
        let start = SeekFrom::Start(header::SIZE as u64 + 4 * at);
        self.file
            .seek(start)
            .and_then(|_| read_words(&mut self.file, words as usize))
            .at(&self.partial)
    }

    pub fn sync(&mut self) -> Result<()> {
        self.file.sync_data().at(&self.partial)
    }

    pub fn discard(self) {
        drop(fs::remove_file(self.partial));
    }

    /// Leaves the table whole, under its temporary name.
    pub fn finish(mut self, header: &Header) -> Result<()> {
        let losing = self.append_checksums().at(&self.partial)?;
        if losing != header.losing {
            bail!(
                Check,
                "{} holds {losing} losing positions, but the run found {}",
                self.partial.display(),
                header.losing
            );
        }
        self.file.rewind().and_then(|()| self.file.write_all(&header.encode())).at(&self.partial)?;
        self.sync()
    }

    /// Returns the number of bits set, as they come back from the file.
    fn append_checksums(&mut self) -> io::Result<u64> {
        let mut sums = Vec::new();
        let mut labels = BufReader::with_capacity(1 << 20, &self.file);
        labels.seek(SeekFrom::Start(header::SIZE as u64))?;
        let (mut buffer, mut set) = (vec![0; 4 * BLOCK as usize], 0);
        for block in 0..self.words.div_ceil(BLOCK) {
            let bytes = &mut buffer[..4 * (self.words - block * BLOCK).min(BLOCK) as usize];
            labels.read_exact(bytes)?;
            set += bytes
                .as_chunks()
                .0
                .iter()
                .map(|&word| u64::from(u32::from_le_bytes(word).count_ones()))
                .sum::<u64>();
            sums.push(checksum(block, bytes));
        }
        self.file.seek(SeekFrom::Start(header::SIZE as u64 + 4 * self.words))?;
        write_words(&mut self.file, &sums).map(|()| set)
    }
}
