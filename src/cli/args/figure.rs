//! The flags of a plot, a drawing or a map.

use crate::{
    Error, Figure, FigureFile, Notation, Result, Size, cli::session::Session, drawing::Sketch,
    error::bail, request::Subject,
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
    /// Replace a file that is not this program's figure, or this job's table or certificate; give up an
    /// unfinished table
    #[arg(long)]
    pub force: bool,
}

impl FigureArgs {
    pub fn are_given(&self) -> bool {
        self.title.is_some() || self.size.is_some()
    }

    pub fn figure(&self) -> Figure {
        Figure { title: self.title.clone(), size: self.size, ..Figure::default() }
    }

    /// Finds out before the work whether its figure can be written, with the title that it would have.
    pub fn file(&self, path: &Path, endings: &[&str], own_title: &str) -> Result<FigureFile> {
        let file = FigureFile::new(path, endings, self.force).map_err(unwritable)?;
        file.check_text(self.title.as_deref().unwrap_or(own_title)).map(|()| file)
    }
}

/// Before the work, a file that cannot be written is the user's mistake.
pub fn unwritable(fault: Error) -> Error {
    match fault {
        Error::Io { .. } => Error::Input(format!("cannot write {fault}")),
        other => other,
    }
}

/// The flags of a tree or a proof that is drawn.
#[derive(Args)]
pub struct DrawingArgs {
    #[command(flatten)]
    pub looks: FigureArgs,
    /// Put the name of each move on its edge
    #[arg(long, help_heading = "Figure")]
    move_names: bool,
}

impl DrawingArgs {
    pub fn are_given(&self) -> bool {
        self.looks.are_given() || self.move_names
    }

    pub fn file(&self, path: &Path, own_title: &str) -> Result<FigureFile> {
        self.looks.file(path, &["svg", "pdf", "png", "dot", "tex", "tikz"], own_title)
    }

    pub fn write(&self, file: &FigureFile, sketch: &Sketch, notation: Notation) -> Result<()> {
        let figure = Figure { notation, move_names: self.move_names, ..self.looks.figure() };
        file.write(match file.ending() {
            "dot" => sketch.dot(&figure),
            "tex" => sketch.tex(&figure),
            "tikz" => sketch.tikz(&figure),
            _ => sketch.svg(&figure),
        })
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

    /// Finds out before the work whether its plot can be written.
    pub fn prepare(&self, session: &Session, own_title: &str) -> Result<()> {
        if let Some(path) = &self.plot {
            session.outputs().claim("--plot", path)?;
            session.outlive_reader();
            self.looks.file(path, &FigureFile::PICTURES, own_title)?;
        } else if self.looks.are_given() {
            bail!(Input, "--title and --size go with --plot");
        }
        Ok(())
    }

    /// For a plot that shows one n.
    pub fn prepare_single(&self, session: &Session, subject: &Subject) -> Result<()> {
        if self.is_wanted() {
            subject.problem("--plot")?;
        }
        self.prepare(session, &subject.game_title())
    }

    pub fn write(&self, draw: impl FnOnce(&Figure) -> Result<String>) -> Result<()> {
        let Some(path) = &self.plot else { return Ok(()) };
        FigureFile::picture(path, self.looks.force)?.write(draw(&self.looks.figure())?)
    }
}
