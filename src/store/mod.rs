//! Files: checkpoints, saved tables, and the place that labels spill to.

pub mod checkpoint;
pub mod game;
pub mod replace;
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
        words.iter().try_for_each(|word| out.write_all(&word.to_le_bytes()))
    }
}

fn read_words(input: &mut impl Read, count: usize) -> io::Result<Vec<u32>> {
    let mut words = vec![0u32; count];
    input.read_exact(bytemuck::cast_slice_mut(&mut words))?;
    words.iter_mut().for_each(|word| *word = u32::from_le(*word));
    Ok(words)
}

/// Makes the renames next to `file` survive a power cut. Only Unix can do that.
fn sync_folder_of(file: &Path) -> io::Result<()> {
    let folder =
        file.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
    if cfg!(unix) { File::open(folder)?.sync_all() } else { Ok(()) }
}
