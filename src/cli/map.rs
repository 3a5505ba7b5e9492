//! `map`: who wins over two counts, as rows or as a picture.

use super::{
    args::{FigureArgs, Machine, Output, StartArgs},
    session::Session,
};
use crate::{
    FigureFile, Result,
    error::bail,
    grid,
    request::{Answer, OfMap, Request},
};
use clap::Args;
use std::path::PathBuf;

/// List or draw who wins over the counts of two terms, with ones for the rest of n
#[derive(Args)]
#[command(after_help = "Examples:
  zeckgame map 450 --output map.png
  zeckgame map 300 --fixed '5^2+13' --variant reversed --output map.svg
  zeckgame map 300 --axes 3,5 --format csv")]
pub struct MapArgs {
    /// Draw it in place of the rows, as .png, .svg or .pdf
    #[arg(long = "output", short = 'o', value_name = "FILE", conflicts_with = "Output")]
    figure: Option<PathBuf>,
    /// The terms whose counts run across and up [default: the second and the third]
    #[arg(long, value_name = "TERM,TERM")]
    axes: Option<String>,
    /// The other pieces that every position holds, such as 5^2+13 [default: none]
    #[arg(long, value_name = "POSITION")]
    fixed: Option<String>,
    #[command(flatten)]
    starts: StartArgs,
    #[command(flatten)]
    machine: Machine,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    looks: FigureArgs,
}

impl MapArgs {
    pub fn run(self, session: &Session) -> Result<()> {
        let ask = &OfMap { axes: self.axes, fixed: self.fixed, figure: self.figure.is_some() };
        let request = &Request::new(self.starts.words().read()?);
        let solver = &session.solver(self.machine.options())?;
        let Some(path) = &self.figure else {
            if self.looks.are_given() {
                bail!(Input, "--title and --size go with --output");
            }
            return session.print_and(solver, request, ask, Some(&self.output), |_| Ok(()));
        };

        let file = self.looks.file(path, &FigureFile::PICTURES, &request.subject.game_title())?;
        session.print_and(solver, request, ask, None, |answer| {
            let Answer::Map(map) = answer else { return Ok(()) };
            file.write(grid::map(&map, &self.looks.figure()))?;
            let cells: usize = map.rows.iter().map(Vec::len).sum();
            session.console.say(&format!("drew {cells} positions to {}", path.display()));
            Ok(())
        })
    }
}
