//! Keeps arrays of words in memory up to a budget, and beyond it in a file that has no name, and
//! so vanishes however the process ends.

use super::{read_words, write_words};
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

enum Item {
    Memory(Vec<u32>),
    Disk { words: Range<u64>, checksums: Vec<u32> },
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
    fs::create_dir_all(folder).and_then(|()| fs4::available_space(folder)).at(folder)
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
        let item = match &mut self.disk {
            Some(Disk { folder, file, free }) if bytes > self.room => {
                let place = free.allocate_range(words.len() as u64).expect("a file has no end");
                file.seek(SeekFrom::Start(4 * place.start))
                    .and_then(|_| write_words(file, &words))
                    .at(&*folder)?;
                Item::Disk { words: place, checksums: checksums(&words).collect() }
            }
            _ => {
                self.room = self.room.saturating_sub(bytes);
                Item::Memory(words)
            }
        };
        self.items.insert(key, item);
        Ok(())
    }

    /// The last `count` words of an array.
    pub fn tail(&mut self, key: &K, count: usize) -> Result<Vec<u32>> {
        let (words, expected, disk) = match (&self.items[key], &mut self.disk) {
            _ if self.is_rehearsal => return Ok(Vec::new()),
            (Item::Disk { words, checksums }, Some(disk)) => (words, checksums, disk),
            (Item::Disk { .. }, None) => unreachable!("only a store with a disk writes to it"),
            (Item::Memory(words), _) => {
                self.bytes_fetched += 4 * count as u64;
                return Ok(words[words.len() - count..].to_vec());
            }
        };
        let start =
            words.end.saturating_sub(count.next_multiple_of(CHECKED) as u64).max(words.start);
        disk.file.seek(SeekFrom::Start(4 * start)).at(&disk.folder)?;
        let mut read = read_words(&mut disk.file, (words.end - start) as usize).at(&disk.folder)?;
        self.bytes_fetched += 4 * read.len() as u64;
        if checksums(&read).zip(expected).any(|(found, &expected)| found != expected) {
            bail!(Check, "{}: labels came back from the disk changed", disk.folder.display());
        }
        read.drain(..read.len() - count);
        Ok(read)
    }

    pub fn retain(&mut self, keep: impl Fn(&K) -> bool) {
        for (_, item) in self.items.extract_if(|key, _| !keep(key)) {
            match (item, &mut self.disk) {
                (Item::Memory(words), _) => self.room += 4 * words.len() as u64,
                (Item::Disk { words, .. }, disk) => {
                    disk.iter_mut().for_each(|disk| disk.free.free_range(words.clone()))
                }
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
    }
}
