//! The flags of a plot, a drawing or a map.

use super::Subject;
use crate::{
    Figure, Result, Size,
    error::bail,
    report::file::{FigureFile, PICTURES},
};
use clap::Args;
use std::path::{Path, PathBuf};

#[derive(Args)]
#[command(next_help_heading = "Figure")]
pub struct FigureArgs {
    /// In place of the figure's own title; '' leaves it out
    #[arg(long, allow_hyphen_values = true)]
    title: Option<String>,
    /// Such as 900x520 in pixels, or 12x8cm
    #[arg(long)]
    size: Option<Size>,
    /// Replace a file that is of another kind, or give up an unfinished table
    #[arg(long)]
    pub force: bool,
}

impl FigureArgs {
    pub fn figure(&self) -> Figure {
        Figure { title: self.title.clone(), size: self.size, ..Figure::default() }
    }

    pub fn file(&self, path: &Path, endings: &[&str]) -> Result<FigureFile> {
        FigureFile::new(path, endings, self.force)
    }
}

#[derive(Args)]
pub struct Plot {
    /// Also draw a plot, as .svg, .pdf or .png
    #[arg(long, value_name = "FILE", help_heading = "Figure")]
    plot: Option<PathBuf>,
    #[command(flatten)]
    pub looks: FigureArgs,
}

impl Plot {
    pub fn is_wanted(&self) -> bool {
        self.plot.is_some()
    }

    fn file(&self) -> Result<Option<FigureFile>> {
        self.plot.as_ref().map(|path| self.looks.file(path, &PICTURES)).transpose()
    }

    /// Finds out before the work whether its plot can be written.
    pub fn check(&self) -> Result<()> {
        if !self.is_wanted() && (self.looks.title.is_some() || self.looks.size.is_some()) {
            bail!(Input, "--title and --size go with --plot");
        }
        self.file().map(drop)
    }

    /// For a plot that shows one n.
    pub fn check_single(&self, subject: &Subject) -> Result<()> {
        self.plot
            .iter()
            .try_for_each(|_| subject.require_single("--plot"))
            .and_then(|()| self.check())
    }

    pub fn write(&self, draw: impl FnOnce(&Figure) -> Result<String>) -> Result<()> {
        self.file()?.map_or(Ok(()), |file| file.write(draw(&self.looks.figure())?))
    }
}
