//! Keeps arrays of words in memory up to a budget, and beyond it in a file that has no name, and
//! so vanishes however the process ends.

use super::{read_words, space, write_words};
use crate::error::{At, Result, bail};
use range_alloc::RangeAllocator;
use rustc_hash::FxHashMap;
use std::{
    fs::{self, File},
    hash::Hash,
    io::{Seek, SeekFrom},
    ops::Range,
    path::{Path, PathBuf},
};

/// The words under one checksum. They are counted from an array's end, as it is read.
const CHECKED: usize = 1 << 12;

struct Item {
    place: Shelf,
    checksums: Vec<u32>,
}

enum Shelf {
    Memory(Vec<u32>),
    /// In words.
    Disk(Range<u64>),
}

struct Disk {
    folder: PathBuf,
    file: File,
    free: RangeAllocator<u64>,
}

pub struct SpillStore<K> {
    items: FxHashMap<K, Item>,
    /// The bytes of memory still free.
    room: u64,
    disk: Option<Disk>,
    /// Whether the arrays are empty ones, which stand in for those of a real run.
    is_rehearsal: bool,
    pub bytes_put: u64,
    pub bytes_fetched: u64,
}

fn checksums(words: &[u32]) -> impl Iterator<Item = u32> {
    words.rchunks(CHECKED).map(|block| crc32fast::hash(bytemuck::cast_slice(block)))
}

/// Makes the folder if need be, and returns the bytes free in it.
pub fn free_space(folder: &Path) -> Result<u64> {
    fs::create_dir_all(folder).at(folder)?;
    Ok(space::around(folder).at(folder)?.free)
}

/// The bytes that a folder would have free, whether or not it is there yet.
pub fn free_space_for(folder: &Path) -> Result<u64> {
    let existing = folder.ancestors().find(|above| above.exists()).unwrap_or(Path::new("."));
    if !existing.is_dir() {
        bail!(Input, "{} is not a folder", existing.display());
    }
    Ok(space::around(existing).at(folder)?.free)
}

impl<K: Hash + Eq> SpillStore<K> {
    pub fn new(room: u64, folder: Option<&Path>) -> Result<Self> {
        let open = |folder: &Path| {
            let file = tempfile::tempfile_in(folder).at(folder)?;
            Ok(Disk { folder: folder.into(), file, free: RangeAllocator::new(0..u64::MAX / 8) })
        };
        let disk = folder.map(open).transpose()?;
        Ok(Self { room, disk, is_rehearsal: false, ..Self::rehearsing() })
    }

    /// One that is given empty arrays, and returns them whatever length is asked for.
    pub fn rehearsing() -> Self {
        Self {
            items: FxHashMap::default(),
            room: 0,
            disk: None,
            is_rehearsal: true,
            bytes_put: 0,
            bytes_fetched: 0,
        }
    }

    pub fn put(&mut self, key: K, words: Vec<u32>) -> Result<()> {
        let bytes = 4 * words.len() as u64;
        self.bytes_put += bytes;
        let checksums = checksums(&words).collect();
        let place = match &mut self.disk {
            Some(Disk { folder, file, free }) if bytes > self.room => {
                let place = free.allocate_range(words.len() as u64).expect("a file has no end");
                file.seek(SeekFrom::Start(4 * place.start))
                    .and_then(|_| write_words(file, &words))
                    .at(&*folder)?;
                Shelf::Disk(place)
            }
            _ => {
                self.room = self.room.saturating_sub(bytes);
                Shelf::Memory(words)
            }
        };
        self.items.insert(key, Item { place, checksums });
        Ok(())
    }

    /// The last `count` words of an array.
    pub fn tail(&mut self, key: &K, count: usize) -> Result<Vec<u32>> {
        if self.is_rehearsal {
            return Ok(Vec::new());
        }

        let item = &self.items[key];
        let in_whole_blocks = count.next_multiple_of(CHECKED);
        let (mut read, from) = match (&item.place, &mut self.disk) {
            (Shelf::Memory(words), _) => {
                (words[words.len().saturating_sub(in_whole_blocks)..].to_vec(), "host memory")
            }
            (Shelf::Disk(words), Some(Disk { folder, file, .. })) => {
                let start = words.end.saturating_sub(in_whole_blocks as u64).max(words.start);
                file.seek(SeekFrom::Start(4 * start)).at(&*folder)?;
                (read_words(file, (words.end - start) as usize).at(&*folder)?, "the scratch file")
            }
            (Shelf::Disk(_), None) => unreachable!("only a store with a disk writes to it"),
        };

        self.bytes_fetched += 4 * read.len() as u64;
        if checksums(&read).zip(&item.checksums).any(|(found, &expected)| found != expected) {
            bail!(Corrupted, "{from}");
        }
        read.drain(..read.len() - count);
        Ok(read)
    }

    /// Flips some bit that it holds.
    #[cfg(test)]
    pub fn flip(&mut self, place: u64) {
        let nth = place as usize % self.items.len().max(1);
        let word = place >> 16;
        let bit = 1 << (place >> 59);
        match (self.items.values_mut().nth(nth).map(|item| &mut item.place), &mut self.disk) {
            (Some(Shelf::Memory(words)), _) => {
                let at = word as usize % words.len();
                words[at] ^= bit;
            }
            (Some(Shelf::Disk(words)), Some(Disk { file, .. })) => {
                let at = SeekFrom::Start(4 * (words.start + word % (words.end - words.start)));
                let old = file.seek(at).and_then(|_| read_words(file, 1)).unwrap();
                file.seek(at).and_then(|_| write_words(file, &[old[0] ^ bit])).unwrap();
            }
            _ => {}
        }
    }

    pub fn retain(&mut self, keep: impl Fn(&K) -> bool) {
        for (_, item) in self.items.extract_if(|key, _| !keep(key)) {
            match (item.place, &mut self.disk) {
                (Shelf::Memory(words), _) => self.room += 4 * words.len() as u64,
                (Shelf::Disk(words), Some(disk)) => disk.free.free_range(words),
                (Shelf::Disk(_), None) => unreachable!("only a store with a disk writes to it"),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::io::Write;

    #[test]
    fn tails_come_back_and_damage_is_noticed() {
        let folder = tempfile::tempdir().unwrap();
        let mut store = SpillStore::new(100, Some(folder.path())).unwrap();
        store.put("small", vec![1, 2, 3]).unwrap();
        store.put("large", (0..10_000).collect()).unwrap();
        assert_eq!(store.tail(&"small", 2).unwrap(), [2, 3]);
        assert_eq!(store.tail(&"large", 9_000).unwrap(), (1_000..10_000).collect::<Vec<_>>());
        let file = &mut store.disk.as_mut().unwrap().file;
        file.seek(SeekFrom::End(-1)).and_then(|_| file.write_all(&[9])).unwrap();
        assert!(store.tail(&"large", 1).unwrap_err().to_string().contains("changed"));

        store.retain(|&name| name == "small");
        store.flip(0);
        assert!(store.tail(&"small", 3).unwrap_err().to_string().contains("host memory"));
    }
}
