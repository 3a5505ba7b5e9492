//! Fills a table in any order, under its temporary name.
//!
//! A block is read back for its checksum as soon as it is whole, while the system still has it in memory. So
//! a table larger than memory is not read from the disk, and little is left to do after the last label.

use super::{BLOCK, Header, Target, checksum, file_length, filling::Filling, header};
use crate::{
    error::{At, Result, bail},
    store::{flusher::Flusher, lock::LockedFile, read_words, write_words},
};
use itertools::Itertools;
use std::{
    fs::{self, File},
    io::{self, Read, Seek, SeekFrom, Write},
    ops::Range,
    path::PathBuf,
};

/// Reading and writing back so many words costs about as much as one more call to the system.
const NEAR: u64 = 4096;

/// The blocks, or the checksums, that are read at a time.
const BLOCKS_AT_ONCE: usize = 16;
const CHECKSUMS_AT_ONCE: u64 = 1 << 16;

pub struct TableWriter {
    partial: PathBuf,
    file: LockedFile,
    words: u64,
    flusher: Flusher,
    is_scattered: bool,
    filling: Filling,
    /// The bits set in the whole blocks, as they came back from the file.
    losing: u64,
    sum_of_checksums: u64,
}

impl TableWriter {
    fn open(target: &Target, words: u64, create: bool) -> Result<Self> {
        let Target { path, partial, .. } = target;
        let file =
            File::options().read(true).write(true).create(create).truncate(false).open(partial);
        let Some(file) = LockedFile::new(file.at(path)?) else {
            bail!(Input, "{}: another run is writing this table", path.display());
        };
        Ok(Self {
            partial: partial.clone(),
            file,
            words,
            flusher: Flusher::new(file_length(words)),
            is_scattered: false,
            filling: Filling::new(words),
            losing: 0,
            sum_of_checksums: 0,
        })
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
        let length = words.len() / places.len();
        for Cluster { span, pieces } in clusters(places, length) {
            if let [piece] = pieces[..] {
                self.write(span.start, &words[piece * length..][..length])?;
                continue;
            }

            let mut all = self.read(span.start, span.end - span.start)?;
            for piece in pieces {
                let place = (places[piece] - span.start) as usize;
                all[place..][..length].copy_from_slice(&words[piece * length..][..length]);
            }
            self.write(span.start, &all)?;
        }

        self.adopt(places, words.len())?;

        // Scattered pieces would send the same page to the disk again and again.
        self.is_scattered |= places.len() > 1;
        if self.is_scattered {
            return Ok(());
        }
        self.flusher.wrote(&self.file, size_of_val(words) as u64).at(&self.partial)
    }

    /// Takes note of pieces that are in the file, of so many words in all. An earlier run may have written them.
    pub fn adopt(&mut self, places: &[u64], count: usize) -> Result<()> {
        let length = (count / places.len()) as u64;
        let made_whole = places.iter().flat_map(|&place| self.filling.add(place..place + length));
        let blocks = made_whole.sorted().collect_vec();

        for neighbours in blocks.chunk_by(|block, next| block + 1 == *next) {
            for some in neighbours.chunks(BLOCKS_AT_ONCE) {
                self.seal(some[0]..some[0] + some.len() as u64).at(&self.partial)?;
            }
        }
        Ok(())
    }

    /// Reads whole blocks back, and writes their checksums.
    fn seal(&mut self, blocks: Range<u64>) -> io::Result<()> {
        let span = self.filling.span(blocks.clone());
        let mut bytes = vec![0; 4 * (span.end - span.start) as usize];
        self.seek(span.start)?.read_exact(&mut bytes)?;

        let words = bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word));
        self.losing += words.map(|word| u64::from(word.count_ones())).sum::<u64>();

        let numbered = blocks.clone().zip(bytes.chunks(4 * BLOCK as usize));
        let checksums = numbered.map(|(block, bytes)| checksum(block, bytes)).collect_vec();
        for &checksum in &checksums {
            self.sum_of_checksums = self.sum_of_checksums.wrapping_add(checksum.into());
        }
        write_words(self.seek(self.words + blocks.start)?, &checksums)
    }

    /// The reverse of [`Self::scatter`], for so many words in all.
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

    /// Words are counted from the first label.
    fn seek(&mut self, word: u64) -> io::Result<&mut File> {
        self.file.seek(SeekFrom::Start(header::SIZE as u64 + 4 * word))?;
        Ok(&mut self.file)
    }

    fn write(&mut self, at: u64, words: &[u32]) -> Result<()> {
        self.seek(at).and_then(|file| write_words(file, words)).at(&self.partial)
    }

    fn read(&mut self, at: u64, words: u64) -> Result<Vec<u32>> {
        self.seek(at).and_then(|file| read_words(file, words as usize)).at(&self.partial)
    }

    pub fn sync(&mut self) -> Result<()> {
        self.flusher.sync(&self.file).at(&self.partial)
    }

    pub fn discard(self) {
        drop(fs::remove_file(self.partial));
    }

    /// Leaves the table whole, under its temporary name.
    pub fn finish(mut self, header: &Header) -> Result<()> {
        assert!(self.filling.is_done(), "every word of a table is written once");
        // Where there are no locks, another run may have emptied the file since a block was read back.
        let is_intact = self.stored_sum_of_checksums()? == self.sum_of_checksums;
        let name = self.partial.display();
        if !is_intact {
            bail!(Check, "{name} was changed by something else while it was written");
        }
        if self.losing != header.losing {
            bail!(
                Check,
                "{name} holds {} losing positions, but the run found {}",
                self.losing,
                header.losing
            );
        }

        // The header must not reach the disk before the labels do.
        self.sync()?;
        self.file.rewind().and_then(|()| self.file.write_all(&header.encode())).at(&self.partial)?;
        self.sync()
    }

    fn stored_sum_of_checksums(&mut self) -> Result<u64> {
        let blocks = self.words.div_ceil(BLOCK);
        let mut sum = 0;
        for first in (0..blocks).step_by(CHECKSUMS_AT_ONCE as usize) {
            let checksums = self.read(self.words + first, CHECKSUMS_AT_ONCE.min(blocks - first))?;
            sum = checksums.into_iter().map(u64::from).fold(sum, u64::wrapping_add);
        }
        Ok(sum)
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
