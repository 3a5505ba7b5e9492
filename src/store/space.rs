//! What the system knows of a disk. A web page has none.

use std::{fs::File, io, path::Path};

pub struct Space {
    pub total: u64,
    pub free: u64,
}

#[cfg(not(target_family = "wasm"))]
pub fn around(folder: &Path) -> io::Result<Space> {
    let disk = fs4::statvfs(folder)?;
    Ok(Space { total: disk.total_space(), free: disk.available_space() })
}

/// Less than its length, if a file has holes.
#[cfg(not(target_family = "wasm"))]
pub fn taken_by(file: &File) -> io::Result<u64> {
    fs4::FileExt::allocated_size(file)
}

#[cfg(target_family = "wasm")]
pub fn around(_: &Path) -> io::Result<Space> {
    Err(io::ErrorKind::Unsupported.into())
}

#[cfg(target_family = "wasm")]
pub fn taken_by(_: &File) -> io::Result<u64> {
    Err(io::ErrorKind::Unsupported.into())
}
