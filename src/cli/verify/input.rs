//! The file that `verify` is given. It is read once, so that it may be a pipe.

use crate::{
    Bytes, Record, Result,
    error::{At, bail},
};
use std::{
    fs::File,
    io::{self, Read, Write},
    path::{Path, PathBuf},
};
use tempfile::TempDir;

/// How a table starts, finished or not.
const TABLE: &[u8] = b"ZECK";
/// That tells the kind of any file.
const HEAD: u64 = 1 << 16;
const MAX_TEXT: Bytes = Bytes(1 << 30);
/// A certificate is held whole, and takes up to so many bytes for each of its own. Records are read in turn.
const SWELLING: u64 = 64;

pub enum Input {
    Records(String),
    Certificate(String),
    /// With the folder of a copy, if it came through a pipe. A table is read at random.
    Table {
        path: PathBuf,
        _copy: Option<TempDir>,
    },
}

impl Input {
    pub fn read(name: &Path, memory: Bytes) -> Result<Self> {
        let is_standard = name == Path::new("-");
        let mut source: Box<dyn Read> =
            if is_standard { Box::new(io::stdin()) } else { Box::new(File::open(name).at(name)?) };
        let mut bytes = Vec::new();
        source.by_ref().take(HEAD).read_to_end(&mut bytes).at(name)?;

        let (head, ..) = encoding_rs::UTF_8.decode(&bytes);
        let are_records = Record::begins(&head);
        if !are_records && !head.trim_start().starts_with('{') {
            if !is_standard && name.is_file() {
                return Ok(Self::Table { path: name.into(), _copy: None });
            }
            if !bytes.starts_with(TABLE) {
                bail!(
                    Check,
                    "{} is not a table, a certificate or a file of records",
                    name.display()
                );
            }
            return Self::copy_of_table(&bytes, source);
        }

        let most = (memory.0 / if are_records { 4 } else { SWELLING }).min(MAX_TEXT.0);
        source
            .take((most + 1).saturating_sub(bytes.len() as u64))
            .read_to_end(&mut bytes)
            .at(name)?;
        if bytes.len() as u64 > MAX_TEXT.0 {
            bail!(TooLarge, "{} is larger than the limit of {MAX_TEXT}", name.display());
        }
        if bytes.len() as u64 > most {
            bail!(
                TooLarge,
                "{} is too large for the memory budget of {memory}; raise `memory`",
                name.display()
            );
        }
        let text = encoding_rs::UTF_8.decode(&bytes).0.into_owned();
        Ok(if are_records { Self::Records(text) } else { Self::Certificate(text) })
    }

    fn copy_of_table(head: &[u8], mut rest: impl Read) -> Result<Self> {
        let folder = tempfile::tempdir().at(std::env::temp_dir())?;
        let path = folder.path().join("piped table");
        let mut copy = File::create(&path).at(&path)?;
        copy.write_all(head).and_then(|()| io::copy(&mut rest, &mut copy)).at(&path)?;
        Ok(Self::Table { path, _copy: Some(folder) })
    }
}
