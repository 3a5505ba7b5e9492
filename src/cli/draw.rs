//! `draw`: a picture of a game's layers.

use super::{
    args::{Machine, Subject, check_writable, ending},
    session::Session,
};
use crate::{
    Result, drawing,
    error::{At, bail},
};
use clap::Args;
use std::{fs, path::PathBuf};

/// Draw the layers of a game: a row for each depth, coloured by who wins
#[derive(Args)]
#[command(after_help = "Examples:
  zeckgame draw 9 --output nine.svg
  zeckgame draw 14 --output fourteen.tex
  zeckgame draw 200 --depth 7 --output opening.dot")]
pub struct Draw {
    /// Ends in .svg, .dot, .tex (a whole document) or .tikz (a picture to \input)
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// The last depth to draw; the colours still come from the whole game
    #[arg(long)]
    depth: Option<usize>,
    #[command(flatten)]
    subject: Subject,
    #[command(flatten)]
    machine: Machine,
}

impl Draw {
    pub fn run(self, session: &Session) -> Result<()> {
        self.subject.require_single("draw")?;
        let render = match ending(&self.output).as_str() {
            "svg" => drawing::svg,
            "dot" | "gv" => drawing::dot,
            "tex" => drawing::tex,
            "tikz" => drawing::tikz,
            _ => bail!(
                Input,
                "{}: the name must end in .svg, .dot, .tex or .tikz",
                self.output.display()
            ),
        };
        check_writable(&self.output)?;
        self.subject.echo(session)?;
        let tree = session
            .solver(self.machine.options())?
            .tree(&self.subject.largest()?, self.depth.unwrap_or(usize::MAX))?;
        fs::write(&self.output, render(&tree)).at(&self.output)?;
        let nodes: usize = tree.rows.iter().map(Vec::len).sum();
        session.console.say(&format!(
            "drew {nodes} nodes in {} rows to {}",
            tree.rows.len(),
            self.output.display()
        ));
        Ok(())
    }
}
