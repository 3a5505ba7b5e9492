//! The flags that say in what form the results are printed.

use crate::{
    Notation, Result,
    cli::session::Session,
    cli::table::{
        bfile::BFile,
        report::{Editing, Format, Style},
    },
    error::bail,
    rows::{self, Column, Head, filter::Filter},
};
use clap::Args;
use itertools::Itertools;

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct Output {
    /// The form of the results
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
    /// Only these columns, in this order, such as n,winner
    #[arg(long, value_name = "NAMES", value_delimiter = ',', conflicts_with = "column")]
    columns: Vec<String>,
    /// Keep the rows that pass, such as winner=2, n=10..20 or 'a2>=3'; may be given several times
    #[arg(long = "where", value_name = "COLUMN=VALUE")]
    filters: Vec<Filter>,
    /// Round probabilities and other real numbers to so many significant digits
    #[arg(long, value_parser = clap::value_parser!(u8).range(1..=16))]
    digits: Option<u8>,
    /// What stands between the pieces of a position
    #[arg(long, value_enum, default_value_t)]
    pub notation: Notation,
    /// For bfile: the value to list [default with --where: the index]
    #[arg(long)]
    column: Option<String>,
    /// For bfile: number the lines in turn from here [default with --where: 1]
    #[arg(long, value_name = "INDEX", allow_negative_numbers = true)]
    offset: Option<i64>,
    /// For bfile with --where: list this first, for a sequence with another convention
    #[arg(long, value_name = "VALUE", requires = "filters")]
    prepend: Vec<u64>,
}

impl Output {
    /// Starts the report.
    pub fn open(&self, session: &Session, head: Head) -> Result<()> {
        self.open_as(Style::Aligned, session, head)
    }

    /// The same, with a style of its own for the table format.
    pub fn open_as(&self, table: Style, session: &Session, head: Head) -> Result<()> {
        let Head { columns, index, .. } = head;
        let is_json = self.format == Format::Json;
        let columns = &if is_json { rows::with_spelled_columns(columns) } else { columns };
        let style = match self.format {
            Format::Bfile if !self.columns.is_empty() => {
                bail!(Input, "a b-file has an index and one value; choose that with --column")
            }
            Format::Bfile => Style::BFile(self.bfile(session, columns, index)?),
            _ if self.column.is_some() || self.offset.is_some() || !self.prepend.is_empty() => {
                bail!(Input, "--column, --offset and --prepend go with --format bfile")
            }
            Format::Table => table,
            Format::Csv => Style::Csv,
            Format::Json => Style::Json,
            Format::Latex => Style::Latex,
            Format::Markdown => Style::Markdown,
        };

        let bind = |filter: &Filter| filter.bind(columns, self.digits);
        let tests = self.filters.iter().map(bind).try_collect()?;
        let Self { digits, notation, .. } = *self;
        let chosen = self.chosen(columns)?;
        let spelled = if is_json { columns.clone() } else { Vec::new() };
        session.open(style, columns, Editing { spelled, tests, chosen, digits, notation })
    }

    fn chosen(&self, columns: &[Column]) -> Result<Option<Vec<usize>>> {
        let find = |name: &String| Column::find(columns, name.trim());
        let chosen: Vec<_> = self.columns.iter().map(find).try_collect()?;
        if let Some(&twice) = chosen.iter().duplicates().next() {
            bail!(Input, "--columns names {} twice", columns[twice].name);
        }
        Ok(Some(chosen).filter(|chosen| !chosen.is_empty()))
    }

    fn bfile(&self, session: &Session, columns: &[Column], index: Option<&str>) -> Result<BFile> {
        let is_filtered = !self.filters.is_empty();
        let first = self.offset.unwrap_or(1);
        let Some(value) = self.column.as_deref().or(index.filter(|_| is_filtered)) else {
            bail!(Input, "--format bfile needs --column, to say which value to list");
        };
        let own_index = index.filter(|_| !is_filtered && self.offset.is_none());
        let bfile = BFile::new(columns, own_index, first, value, &self.prepend)?;
        if index.is_none() {
            session.console.say(&format!("the lines are numbered on from {first}, across every n and in the order of the rows"));
        }
        Ok(bfile)
    }
}
