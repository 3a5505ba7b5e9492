//! Rows of results, written as they come, in any format.

use super::{
    bfile::BFile,
    escape,
    row::{Cell, Column, Row},
};
use crate::error::{At, Result};
use itertools::Itertools;
use std::io::Write;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// Aligned columns, and a summary where there is one
    #[default]
    Table,
    Csv,
    /// One array of objects
    Json,
    /// A tabular for the booktabs package
    Latex,
    Markdown,
    /// Index and value, for the OEIS; see --column and --where
    Bfile,
}

pub enum Style {
    Aligned,
    /// A paragraph for each row, for rows too wide for a terminal.
    Paragraphs,
    Csv,
    Json,
    Latex,
    Markdown,
    BFile(BFile),
}

pub struct Report {
    out: Box<dyn Write + Send>,
    style: Style,
    columns: Vec<Column>,
    rows: u64,
    /// Whether the next rows need the head above them.
    headless: bool,
}

impl Report {
    pub fn new(out: Box<dyn Write + Send>, style: Style, columns: &[Column]) -> Self {
        Self { out, style, columns: columns.to_vec(), rows: 0, headless: true }
    }

    fn write(&mut self, text: &str) -> Result<()> {
        self.out.write_all(text.as_bytes()).and_then(|()| self.out.flush()).at("standard output")
    }

    pub fn make_room(&mut self, rows: &[Row]) {
        for (index, column) in self.columns.iter_mut().enumerate() {
            let widths = rows.iter().map(|row| row[index].plain().chars().count());
            column.width = widths.chain([column.name.len()]).fold(column.width, usize::max);
        }
    }

    pub fn rows(&mut self, rows: &[Row]) -> Result<()> {
        self.make_room(rows);
        let mut text = if std::mem::take(&mut self.headless) { self.head() } else { String::new() };
        for row in rows {
            text += &self.line(row)?;
            self.rows += 1;
        }
        self.write(&text)
    }

    /// Lines for people, which only the table format has. More rows get a new head.
    pub fn summary(&mut self, lines: &[String]) -> Result<()> {
        if !matches!(self.style, Style::Aligned) {
            return Ok(());
        }
        self.headless = true;
        self.write(&format!("\n{}\n", lines.join("\n")))
    }

    /// Leaves a whole document behind, however the run ended.
    pub fn close(mut self) -> Result<()> {
        if self.rows == 0 && !matches!(self.style, Style::Json) && self.headless {
            return Ok(());
        }
        match self.style {
            Style::Json => self.write(if self.headless { "[]\n" } else { "\n]\n" }),
            Style::Latex => self.write("\\bottomrule\n\\end{tabular}\n"),
            _ => Ok(()),
        }
    }

    fn head(&mut self) -> String {
        let names = self.columns.iter().map(|column| Cell::text(column.name)).collect_vec();
        let sides = |left, right| {
            self.columns.iter().map(move |column| if column.right { right } else { left })
        };
        match &mut self.style {
            Style::Aligned => {
                format!("{}{}", if self.rows > 0 { "\n" } else { "" }, self.aligned(&names))
            }
            Style::Paragraphs => String::new(),
            Style::Csv => csv(&names),
            Style::Json => "[".into(),
            Style::Latex => format!(
                "\\begin{{tabular}}{{{}}}\n\\toprule\n{}\\midrule\n",
                sides("l", "r").join(""),
                latex(&names)
            ),
            Style::Markdown => format!("{}|{}|\n", markdown(&names), sides("---", "--:").join("|")),
            Style::BFile(bfile) => bfile.head(),
        }
    }

    fn line(&mut self, row: &[Cell]) -> Result<String> {
        let named = || self.columns.iter().map(|column| column.name).zip(row);
        Ok(match &mut self.style {
            Style::Aligned => self.aligned(row),
            Style::Paragraphs => {
                let width = self.columns.iter().map(|column| column.name.len()).max().unwrap_or(0);
                let filled = named().filter(|(_, cell)| !cell.plain().is_empty());
                filled
                    .map(|(name, cell)| format!("{name:width$}  {}\n", escape::line(cell.plain())))
                    .join("")
                    + "\n"
            }
            Style::Csv => csv(row),
            Style::Json => {
                let fields =
                    named().map(|(name, cell)| format!("\"{name}\": {}", cell.json())).join(", ");
                format!("{}\n  {{{fields}}}", if self.rows > 0 { "," } else { "" })
            }
            Style::Latex => latex(row),
            Style::Markdown => markdown(row),
            Style::BFile(bfile) => bfile.line(row)?,
        })
    }

    fn aligned(&self, row: &[Cell]) -> String {
        let pad = |(column, cell): (&Column, &Cell)| {
            let text =
                if matches!(cell, Cell::Missing) { "-".into() } else { escape::line(cell.plain()) };
            let room = " ".repeat(column.width.saturating_sub(text.chars().count()));
            if column.right { room + &text } else { text + &room }
        };
        self.columns.iter().zip(row).map(pad).join("  ").trim_end().to_owned() + "\n"
    }
}

fn csv(row: &[Cell]) -> String {
    let field = |cell: &Cell| match cell {
        Cell::Text(text) => escape::spreadsheet(text),
        other => other.plain().into(),
    };
    let mut writer = csv::WriterBuilder::new().buffer_capacity(256).from_writer(Vec::new());
    writer.write_record(row.iter().map(field)).expect("memory takes any write");
    String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into()
}

fn latex(row: &[Cell]) -> String {
    row.iter().map(|cell| escape::latex(cell.plain())).join(" & ") + " \\\\\n"
}

fn markdown(row: &[Cell]) -> String {
    format!("| {} |\n", row.iter().map(|cell| escape::markdown(cell.plain())).join(" | "))
}
