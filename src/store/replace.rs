//! Keeps an output from destroying a file that is something else.

use crate::error::{At, Result, bail};
use std::{fs::File, io::Read, path::Path};

/// Passes if nothing is there, or an empty file, or one whose first bytes `is_own` knows.
pub fn check(path: &Path, kind: &str, bytes: u64, is_own: impl Fn(&[u8]) -> bool) -> Result<()> {
    let mut head = Vec::new();
    if path.is_file() {
        File::open(path).and_then(|file| file.take(bytes).read_to_end(&mut head)).at(path)?;
    }
    if !head.is_empty() && !is_own(&head) {
        bail!(
            Input,
            "{} exists, and is not {kind}; use another name, or `force` to replace it",
            path.display()
        );
    }
    Ok(())
}
