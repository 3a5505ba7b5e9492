//! Reads a table at random. Every block is checked as it is read.

use super::{
    BLOCK, Header, checksum, file_length, header,
    index::{Index, Slab},
};
use crate::{
    error::{At, Error, Result, bail},
    game::{
        Problem, Rules, Solution, count,
        slabs::{self, LOW},
    },
    store::read_words,
};
use std::{
    fs::File,
    io::{Read, Seek, SeekFrom},
    path::{Path, PathBuf},
};

const CACHED_BLOCKS: usize = 251;

/// A saved table: the label of every position of one n. It is read from the disk as it is asked.
///
/// [`Job::save`](crate::Job::save) writes one, and [`Labels`](crate::Labels) answers from one.
pub struct Table {
    pub(crate) path: PathBuf,
    pub(crate) problem: Problem,
    header: Header,
    solution: Solution,
    pub(super) index: Index,
}

impl Table {
    /// Checks the header and the length. Each label's checksum is checked when it is read.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let fault = |what: &str| Error::Check(format!("{} {what}", path.display()));
        let file = File::open(path).at(path)?;
        let length = file.metadata().at(path)?.len();
        let mut bytes = Vec::new();
        file.take(header::SIZE as u64).read_to_end(&mut bytes).at(path)?;

        let header = Header::decode(&bytes).map_err(|what| fault(&what))?;
        let problem =
            header.game.game().and_then(|game| Problem::new(game, header.variant, header.n));
        let problem = problem.ok().filter(|problem| slabs::obstacle(problem).is_none());
        let problem = problem.ok_or_else(|| fault("names a game that no table can hold"))?;
        let solution = header.solution().ok_or_else(|| fault("has a malformed header"))?;
        let plausible = count::positions_at_least(&problem.rules) / 8.0 <= length as f64;
        let index = plausible.then(|| Index::new(problem.rules.clone(), length / 4)).flatten();
        let index = index.filter(|index| file_length(index.words) == length);
        let index = index.ok_or_else(|| {
            fault(&format!("is damaged: its length does not fit n = {}", header.n))
        })?;
        Ok(Self { path: path.into(), header, solution, problem, index })
    }

    /// The game, and its usual start.
    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    /// What the run that wrote the table found.
    pub fn solution(&self) -> Solution {
        self.solution
    }

    /// The name and version of the program that wrote it.
    pub fn program(&self) -> &str {
        &self.header.program
    }

    fn rules(&self) -> &Rules {
        &self.problem.rules
    }

    /// Each thread needs its own.
    pub(super) fn reader(&self) -> Result<Reader<'_>> {
        Ok(Reader {
            table: self,
            file: File::open(&self.path).at(&self.path)?,
            cache: vec![None; CACHED_BLOCKS],
        })
    }

    /// Whether the player to move loses. The counts are those of a position of this table's n.
    pub(crate) fn is_losing(&self, counts: &[u64]) -> Result<bool> {
        let count = |term: usize| counts.get(term).copied().unwrap_or(0);
        let slab = self
            .index
            .slab_of(counts.get(LOW..).unwrap_or_default())
            .expect("every position of n has a slab");
        let row = self
            .index
            .rows(slab.remainder)
            .find(|row| row.third == count(2))
            .expect("and a row in it");
        Ok(row.is_losing(&self.reader()?.slab(slab)?, self.rules().is_reversed(), count(1)))
    }
}

pub struct Reader<'a> {
    table: &'a Table,
    file: File,
    cache: Vec<Option<(u64, Vec<u32>)>>,
}

impl Reader<'_> {
    pub(super) fn slab(&mut self, slab: Slab) -> Result<Vec<u32>> {
        let mut words = Vec::with_capacity(slab.words as usize);
        while (words.len() as u64) < slab.words {
            let at = slab.start + words.len() as u64;
            let rest = &self.block(at / BLOCK)?[(at % BLOCK) as usize..];
            words.extend_from_slice(&rest[..rest.len().min(slab.words as usize - words.len())]);
        }
        Ok(words)
    }

    pub(super) fn block(&mut self, block: u64) -> Result<&[u32]> {
        let slot = (block % CACHED_BLOCKS as u64) as usize;
        let cached = match self.cache[slot].take() {
            Some(cached) if cached.0 == block => cached,
            _ => (block, self.read_block(block)?),
        };
        Ok(&self.cache[slot].insert(cached).1)
    }

    fn read_block(&mut self, block: u64) -> Result<Vec<u32>> {
        let path = &self.table.path;
        let words = self.table.index.words;
        let mut read = |at: u64, count: u64| {
            let mut bytes = vec![0; 4 * count as usize];
            self.file.seek(SeekFrom::Start(header::SIZE as u64 + 4 * at))?;
            self.file.read_exact(&mut bytes).map(|()| bytes)
        };

        let bytes = read(block * BLOCK, BLOCK.min(words - block * BLOCK)).at(path)?;
        if read(words + block, 1).at(path)? != checksum(block, &bytes).to_le_bytes() {
            bail!(Check, "{} is damaged: the checksum of block {block} is wrong", path.display());
        }
        read_words(&mut &bytes[..], bytes.len() / 4).at(path)
    }
}
