//! Files: checkpoints, saved tables, and the place that labels spill to.

pub mod checkpoint;
pub mod disk;
mod flusher;
pub mod game;
pub mod json;
mod lock;
pub mod log;
pub mod outputs;
mod owner;
pub mod released;
pub mod replace;
mod space;
pub mod spill;
pub mod table;
#[cfg(test)]
mod tests;

use std::{
    fs::File,
    io::{self, Read, Write},
    path::Path,
};

/// Words are little-endian in every file.
fn write_words(out: &mut impl Write, words: &[u32]) -> io::Result<()> {
    if cfg!(target_endian = "little") {
        out.write_all(bytemuck::cast_slice(words))
    } else {
        for word in words {
            out.write_all(&word.to_le_bytes())?;
        }
        Ok(())
    }
}

fn read_words(input: &mut impl Read, count: usize) -> io::Result<Vec<u32>> {
    let mut words = vec![0u32; count];
    input.read_exact(bytemuck::cast_slice_mut(&mut words))?;
    for word in &mut words {
        *word = u32::from_le(*word);
    }
    Ok(words)
}

/// An editor may have saved it with a byte order mark, or as UTF-16.
pub fn read_text(file: File, most_bytes: u64) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.take(most_bytes).read_to_end(&mut bytes)?;
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

pub fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Makes the renames next to `file` survive a power cut, where the file system can. Without that, a
/// cut may bring back the files as they were before, which are whole too.
fn sync_folder_of(file: &Path) {
    drop(File::open(folder_of(file)).and_then(|folder| folder.sync_all()));
}
