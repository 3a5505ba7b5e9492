//! The file that a figure goes to.

use super::{convert, drawing};
use crate::{
    error::{At, Error, Result, bail},
    store::replace,
};
use itertools::Itertools;
use std::{
    fs,
    path::{Path, PathBuf},
};

/// Every figure can be one of these.
pub const PICTURES: [&str; 3] = ["svg", "pdf", "png"];

pub struct FigureFile {
    path: PathBuf,
    /// In lower case.
    pub ending: String,
}

impl FigureFile {
    /// Finds out before the work whether it can be written. Changes nothing.
    pub fn new(path: &Path, endings: &[&str], force: bool) -> Result<Self> {
        let (name, ending) =
            (path.display(), path.extension().unwrap_or_default().to_string_lossy().to_lowercase());
        let ending = if ending == "gv" { "dot".into() } else { ending };
        if !endings.contains(&&*ending) {
            bail!(Input, "{name}: the name must end in one of .{}", endings.iter().join(", ."));
        }
        // A link stays a link.
        let file = Self { path: fs::canonicalize(path).unwrap_or_else(|_| path.into()), ending };
        let tried = match path.exists() {
            true => fs::File::options().append(true).open(path).map(drop),
            false => Ok(()),
        };
        let folder =
            file.path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
        let tried = tried.and_then(|()| tempfile::tempfile_in(folder));
        tried.map_err(|error| Error::Input(format!("cannot write {name}: {error}")))?;
        if !force {
            replace::check(path, "a figure that this program made", 64 << 20, |bytes| {
                file.is_own(bytes)
            })?;
        }
        Ok(file)
    }

    fn is_own(&self, bytes: &[u8]) -> bool {
        const PRODUCER: &[u8] = b"/Producer (svg2pdf)";
        match &*self.ending {
            "svg" => bytes.starts_with(b"<svg "),
            "png" => bytes.starts_with(b"\x89PNG"),
            "pdf" => bytes.windows(PRODUCER.len()).any(|some| some == PRODUCER),
            ending => drawing::OPENINGS
                .iter()
                .any(|&(own, opening)| own == ending && bytes.starts_with(opening.as_bytes())),
        }
    }

    /// Takes SVG for any of [`PICTURES`]. If this fails, the file is as it was.
    pub fn write(&self, text: String) -> Result<()> {
        let bytes = match &*self.ending {
            "pdf" => convert::pdf(&text)?,
            "png" => convert::png(&text)?,
            _ => text.into_bytes(),
        };
        let draft = self.path.with_added_extension(format!("{}.partial", std::process::id()));
        let written = fs::write(&draft, bytes).and_then(|()| fs::rename(&draft, &self.path));
        written.inspect_err(|_| drop(fs::remove_file(&draft))).at(&self.path)
    }
}
