//! Fills a table in any order, under its temporary name.

use super::{BLOCK, Header, Target, checksum, file_length, header};
use crate::{
    error::{At, Result, bail},
    runtime::{Monitor, Work},
    store::{lock::LockedFile, read_words, write_words},
};
use itertools::Itertools;
use std::{
    fs::{self, File},
    io::{self, BufReader, Read, Seek, SeekFrom, Write},
    ops::Range,
    path::PathBuf,
};

/// Reading and writing back so many words costs about as much as one more call to the system.
const NEAR: u64 = 4096;

/// The blocks that are read back between two reports of progress.
const BLOCKS_AT_ONCE: u64 = 1024;

pub struct TableWriter {
    partial: PathBuf,
    file: LockedFile,
    words: u64,
}

impl TableWriter {
    fn open(target: &Target, words: u64, create: bool) -> Result<Self> {
        let Target { path, partial, .. } = target;
        let file =
            File::options().read(true).write(true).create(create).truncate(false).open(partial);
        let Some(file) = LockedFile::new(file.at(path)?) else {
            bail!(Input, "{}: another run is writing this table", path.display());
        };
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

    /// Cuts `words` into equal pieces, and writes each at its place.
    pub fn scatter(&mut self, places: &[u64], words: &[u32]) -> Result<()> {
        if let &[place] = places {
            return self.write(place, words);
        }

        let length = words.len() / places.len();
        for Cluster { span, pieces } in clusters(places, length) {
            let mut all = self.read(span.start, span.end - span.start)?;
            for piece in pieces {
                let place = (places[piece] - span.start) as usize;
                all[place..][..length].copy_from_slice(&words[piece * length..][..length]);
            }
            self.write(span.start, &all)?;
        }
        Ok(())
    }

    /// The reverse, for so many words in all.
    pub fn gather(&mut self, places: &[u64], count: usize) -> Result<Vec<u32>> {
        let mut words = vec![0; count];
        let length = count / places.len();
        for Cluster { span, pieces } in clusters(places, length) {
            let all = self.read(span.start, span.end - span.start)?;
            for piece in pieces {
                let place = (places[piece] - span.start) as usize;
                words[piece * length..][..length].copy_from_slice(&all[place..][..length]);
            }
        }
        Ok(words)
    }

    fn write(&mut self, at: u64, words: &[u32]) -> Result<()> {
        let start = SeekFrom::Start(header::SIZE as u64 + 4 * at);
        self.file.seek(start).and_then(|_| write_words(&mut *self.file, words)).at(&self.partial)
    }

    fn read(&mut self, at: u64, words: u64) -> Result<Vec<u32>> {
        let start = SeekFrom::Start(header::SIZE as u64 + 4 * at);
        self.file
            .seek(start)
            .and_then(|_| read_words(&mut *self.file, words as usize))
            .at(&self.partial)
    }

    pub fn sync(&mut self) -> Result<()> {
        self.file.sync_data().at(&self.partial)
    }

    pub fn discard(self) {
        drop(fs::remove_file(self.partial));
    }

    /// Leaves the table whole, under its temporary name. Its progress is counted in words.
    pub fn finish(mut self, header: &Header, monitor: &Monitor) -> Result<()> {
        let losing = self.append_checksums(monitor).at(&self.partial)?;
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
    fn append_checksums(&mut self, monitor: &Monitor) -> io::Result<u64> {
        let mut sums = Vec::new();
        let mut labels = BufReader::with_capacity(1 << 20, &*self.file);
        labels.seek(SeekFrom::Start(header::SIZE as u64))?;

        let mut buffer = vec![0; 4 * BLOCK as usize];
        let mut set = 0;
        for block in 0..self.words.div_ceil(BLOCK) {
            let bytes = &mut buffer[..4 * (self.words - block * BLOCK).min(BLOCK) as usize];
            labels.read_exact(bytes)?;
            let words = bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word));
            set += words.map(|word| u64::from(word.count_ones())).sum::<u64>();
            sums.push(checksum(block, bytes));
            if block.is_multiple_of(BLOCKS_AT_ONCE) {
                monitor.advance_by(Work { positions: 0, time: BLOCKS_AT_ONCE * BLOCK });
            }
        }
        self.file.seek(SeekFrom::Start(header::SIZE as u64 + 4 * self.words))?;
        write_words(&mut *self.file, &sums).map(|()| set)
    }
}

/// Pieces that lie near each other, and the words from the first to the last.
struct Cluster {
    span: Range<u64>,
    pieces: Vec<usize>,
}

fn clusters(places: &[u64], length: usize) -> Vec<Cluster> {
    let mut clusters = Vec::<Cluster>::new();
    for piece in (0..places.len()).sorted_by_key(|&piece| places[piece]) {
        let span = places[piece]..places[piece] + length as u64;
        match clusters.last_mut() {
            Some(last) if span.start <= last.span.end + NEAR => {
                last.span.end = span.end;
                last.pieces.push(piece);
            }
            _ => clusters.push(Cluster { span, pieces: vec![piece] }),
        }
    }
    clusters
}
