//! Fills a table in any order, under its temporary name.

use super::{BLOCK, Header, Target, checksum, file_length, header};
use crate::{
    error::{At, Result, bail},
    store::{read_words, write_words},
};
use std::{
    fs::{self, File},
    io::{self, BufReader, Read, Seek, SeekFrom, Write},
    path::PathBuf,
};

pub struct TableWriter {
    partial: PathBuf,
    file: File,
    words: u64,
}

impl TableWriter {
    fn open(target: &Target, words: u64, create: bool) -> Result<Self> {
        let Target { path, partial, .. } = target;
        let file =
            File::options().read(true).write(true).create(create).truncate(false).open(partial);
        let file = file.at(path)?;
        if file.try_lock().is_err_and(|error| matches!(error, fs::TryLockError::WouldBlock)) {
            bail!(Input, "{}: another run is writing this table", path.display());
        }
        Ok(Self { partial: partial.clone(), file, words })
    }

    pub fn create(target: &Target, words: u64) -> Result<Self> {
        if fs::symlink_metadata(&target.partial).is_ok_and(|found| !found.is_file()) {
            fs::remove_file(&target.partial).at(&target.partial)?;
        }

        let mut table = Self::open(target, words, true)?;
        let emptied = table.file.set_len(0).at(&target.path).and_then(|()| table.claim(target));
        match emptied.and_then(|()| table.file.set_len(file_length(words)).at(&target.path)) {
            Ok(()) => Ok(table),
            Err(fault) => {
                table.discard();
                Err(fault)
            }
        }
    }

    /// Opens the table that an earlier run left unfinished, if it is there.
    pub fn resume(target: &Target, words: u64) -> Option<Self> {
        let fits =
            |table: &Self| table.file.metadata().is_ok_and(|file| file.len() == file_length(words));
        Self::open(target, words, false).ok().filter(fits)
    }

    /// Marks it as this run's.
    pub fn claim(&mut self, target: &Target) -> Result<()> {
        self.file.rewind().and_then(|()| self.file.write_all(&target.claim())).at(&self.partial)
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

        let mut buffer = vec![0; 4 * BLOCK as usize];
        let mut set = 0;
        for block in 0..self.words.div_ceil(BLOCK) {
            let bytes = &mut buffer[..4 * (self.words - block * BLOCK).min(BLOCK) as usize];
            labels.read_exact(bytes)?;
            let words = bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word));
            set += words.map(|word| u64::from(word.count_ones())).sum::<u64>();
            sums.push(checksum(block, bytes));
        }
        self.file.seek(SeekFrom::Start(header::SIZE as u64 + 4 * self.words))?;
        write_words(&mut self.file, &sums).map(|()| set)
    }
}
