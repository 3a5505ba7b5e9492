//! The file that a figure goes to.

use super::{convert, stamp::Comment};
use crate::{
    error::{Result, bail},
    store::replace::OutputFile,
};
use itertools::Itertools;
use std::path::Path;

/// A place for a figure. Unless forced, it replaces only an empty file, or a figure that this crate
/// made and nobody has changed.
#[derive(Debug)]
pub struct FigureFile {
    output: OutputFile,
    ending: String,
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

        let file = Self { output: OutputFile::new(name, force)?, ending };
        file.check_replaceable().map(|()| file)
    }

    /// In lower case, with `dot` for `gv`.
    pub fn ending(&self) -> &str {
        &self.ending
    }

    fn check_replaceable(&self) -> Result<()> {
        let comment = match &*self.ending {
            "svg" => Comment::Xml,
            "dot" => Comment::Dot,
            "png" => Comment::PngChunk,
            _ => Comment::Percent,
        };
        self.output.check_replaceable(|file| comment.objection(file, "a figure"))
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
        self.output.write(&bytes)
    }
}
