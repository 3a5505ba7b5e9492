//! The file that a figure goes to.

use super::{convert, stamp::Comment};
use crate::{
    error::{At, Result, bail},
    store::{folder_of, replace},
};
use itertools::Itertools;
use std::{
    fs::{self, File},
    io::{Read, Write},
    path::{Path, PathBuf},
};

/// No figure of this program is larger.
const MAX_BYTES: u64 = 256 << 20;

/// A place for a figure. Unless forced, it replaces only an empty file, or a figure that this crate
/// made and nobody has changed.
#[derive(Debug)]
pub struct FigureFile {
    path: PathBuf,
    ending: String,
    force: bool,
}

impl FigureFile {
    /// Every figure can be one of these.
    pub const PICTURES: [&str; 3] = ["svg", "pdf", "png"];

    /// One whose name ends in `.svg`, `.pdf` or `.png`. Fails if it cannot be written, and changes nothing.
    pub fn picture(name: &Path, force: bool) -> Result<Self> {
        Self::new(name, &Self::PICTURES, force)
    }

    /// The same for a name with any of these endings, which may be `dot`, `tex` or `tikz` too.
    pub fn new(name: &Path, endings: &[&str], force: bool) -> Result<Self> {
        let ending = name.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let ending = if ending == "gv" { "dot".into() } else { ending };
        if !endings.contains(&&*ending) {
            let endings = endings.iter().join(", .");
            bail!(Input, "{}: the name must end in one of .{endings}", name.display());
        }

        let file = Self { path: replace::destination(name)?, ending, force };
        if file.path.is_file() {
            File::options().append(true).open(&file.path).at(name)?;
        }
        tempfile::tempfile_in(folder_of(&file.path)).at(name)?;
        file.check_replaceable().map(|()| file)
    }

    /// In lower case, with `dot` for `gv`.
    pub fn ending(&self) -> &str {
        &self.ending
    }

    fn check_replaceable(&self) -> Result<()> {
        if self.force {
            return Ok(());
        }
        let comment = match &*self.ending {
            "svg" => Comment::Xml,
            "dot" => Comment::Dot,
            "png" => Comment::PngChunk,
            _ => Comment::Percent,
        };
        replace::check(&self.path, |file| {
            let mut bytes = Vec::new();
            file.take(MAX_BYTES).read_to_end(&mut bytes)?;
            let objection = "is not a figure as this program made it";
            Ok((!comment.is_intact(&bytes)).then(|| objection.into()))
        })
    }

    /// Fails if the figure could not show this text.
    pub fn check_text(&self, text: &str) -> Result<()> {
        if matches!(&*self.ending, "pdf" | "png") { convert::check_text(text) } else { Ok(()) }
    }

    /// Takes SVG for any picture. If this fails, the file is as it was.
    pub fn write(&self, text: String) -> Result<()> {
        let bytes = match &*self.ending {
            "pdf" => convert::pdf(&text)?,
            "png" => convert::png(&text)?,
            _ => text.into_bytes(),
        };
        // Something else may have come there during the work.
        self.check_replaceable()?;

        let draft = self.path.with_added_extension(format!("{}.partial", std::process::id()));
        replace::write_draft(&draft, |file| file.write_all(&bytes).at(&self.path))?;
        replace::publish(&draft, &self.path).inspect_err(|_| drop(fs::remove_file(&draft)))
    }
}
