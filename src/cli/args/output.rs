//! The flags that say where results go, and in what form.

use super::Subject;
use crate::{
    Error, Result,
    cli::session::Session,
    error::{At, bail},
    report::{
        bfile::{BFile, Filter},
        row::Column,
        table::{Format, Style},
    },
};
use clap::Args;
use std::{
    fs,
    path::{Path, PathBuf},
};

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct Output {
    /// The form of the results
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
    /// For bfile: the value to list [default with --where: the index]
    #[arg(long)]
    column: Option<String>,
    /// For bfile: keep the rows that pass, such as winner=2, and number them from 1
    #[arg(long = "where", value_name = "COLUMN=VALUE")]
    filter: Option<Filter>,
    /// For bfile with --where: list this first, for a sequence with another convention
    #[arg(long, value_name = "VALUE", requires = "filter")]
    prepend: Vec<u64>,
}

impl Output {
    /// Starts the report. `index` names the column that tells the rows apart, if one does.
    pub fn open(&self, session: &Session, columns: &[Column], index: Option<&str>) -> Result<()> {
        let style = match self.format {
            Format::Bfile => Style::BFile(BFile::new(
                columns,
                index,
                self.column.as_deref(),
                self.filter.clone(),
                &self.prepend,
            )?),
            _ if self.column.is_some() || self.filter.is_some() => {
                bail!(Input, "--column and --where go with --format bfile")
            }
            Format::Table => Style::Aligned,
            Format::Csv => Style::Csv,
            Format::Json => Style::Json,
            Format::Latex => Style::Latex,
            Format::Markdown => Style::Markdown,
        };
        session.open(style, columns)
    }
}

#[derive(Args)]
pub struct Plot {
    /// Also draw a plot
    #[arg(long, value_name = "FILE.svg", help_heading = "Output")]
    plot: Option<PathBuf>,
}

impl Plot {
    pub fn is_wanted(&self) -> bool {
        self.plot.is_some()
    }

    /// Finds out before the work whether its plot can be written.
    pub fn check(&self) -> Result<()> {
        match &self.plot {
            Some(path) if ending(path) != "svg" => {
                bail!(Input, "{}: a plot's name must end in .svg", path.display())
            }
            path => path.iter().try_for_each(|path| check_writable(path)),
        }
    }

    /// For a plot that shows one n.
    pub fn check_single(&self, subject: &Subject) -> Result<()> {
        self.plot
            .iter()
            .try_for_each(|_| subject.require_single("--plot"))
            .and_then(|()| self.check())
    }

    pub fn write(&self, draw: impl FnOnce() -> Result<String>) -> Result<()> {
        self.plot.as_ref().map_or(Ok(()), |path| fs::write(path, draw()?).at(path))
    }
}

pub fn ending(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Leaves any file that is there as it is.
pub fn check_writable(path: &Path) -> Result<()> {
    let tried = match path.exists() {
        true => fs::File::options().append(true).open(path),
        false => tempfile::tempfile_in(
            path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new(".")),
        ),
    };
    tried
        .map(drop)
        .map_err(|error| Error::Input(format!("cannot write {}: {error}", path.display())))
}
