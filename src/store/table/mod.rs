//! Saved tables: the label of every position of one n. docs/formats.md has the format.
//!
//! Reading and verifying share the rules with the engines and nothing else. They find a position
//! by their own arithmetic, so a table that verifies is evidence that does not rest on the engines.

mod filling;
mod header;
mod index;
mod reader;
mod target;
mod verify;
mod writer;

pub use header::Header;
pub use reader::Table;
pub use target::{Target, partial_path};
pub use verify::{Sample, verify};
pub use writer::TableWriter;

/// The words under one checksum.
const BLOCK: u64 = 1 << 12;

/// Starting from the block's number tells a block from a copy of it in the wrong place.
fn checksum(block: u64, bytes: &[u8]) -> u32 {
    let mut hasher = crc32fast::Hasher::new_with_initial(block as u32);
    hasher.update(bytes);
    hasher.finalize()
}

pub fn file_length(words: u64) -> u64 {
    header::SIZE as u64 + 4 * (words + words.div_ceil(BLOCK))
}
