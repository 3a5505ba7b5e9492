//! `map`: a picture of who wins over two counts.

use super::{
    args::{FigureArgs, Machine, Subject},
    session::Session,
};
use crate::{Error, FigureFile, Numbers, Position, Result, grid};
use clap::Args;
use itertools::Itertools;
use std::path::PathBuf;

/// Draw who wins over the counts of two terms, with ones for the rest of n
#[derive(Args)]
#[command(after_help = "Examples:
  zeckgame map 450 --output map.png
  zeckgame map 300 --fixed '5^2+13' --variant reversed --output map.svg
  zeckgame map 300 --axes 3,5 --output map.pdf")]
pub struct Map {
    /// Ends in .png, .svg or .pdf
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// The terms whose counts run across and up [default: the second and the third]
    #[arg(long, value_name = "TERM,TERM", value_parser = axes)]
    axes: Option<[u64; 2]>,
    /// The other pieces that every position holds, such as 5^2+13 [default: none]
    #[arg(long, value_name = "POSITION")]
    fixed: Option<String>,
    #[command(flatten)]
    subject: Subject,
    #[command(flatten)]
    machine: Machine,
    #[command(flatten)]
    looks: FigureArgs,
}

fn axes(text: &str) -> Result<[u64; 2]> {
    let terms = text.split(',').collect_array();
    let [across, up] =
        terms.ok_or_else(|| Error::Input("expected two terms, such as 2,3".into()))?;
    Ok([Numbers::parse_one(across)?, Numbers::parse_one(up)?])
}

impl Map {
    pub fn run(self, session: &Session) -> Result<()> {
        self.subject.require_single("map")?;
        let title = self.subject.rules.title();
        let file = self.looks.file(&self.output, &FigureFile::PICTURES, &title)?;
        let problem = self.subject.largest()?;
        let fixed =
            self.fixed.as_deref().map(|text| Position::parse(problem.game(), text)).transpose()?;

        self.subject.echo(session)?;
        let map =
            session.solver(self.machine.options())?.map(&problem, self.axes, fixed.as_ref())?;
        file.write(grid::map(&map, &self.looks.figure()))?;
        let cells: usize = map.rows.iter().map(Vec::len).sum();
        session.console.say(&format!("drew {cells} positions to {}", self.output.display()));
        Ok(())
    }
}
