//! `draw`: a picture of a game's layers.

use super::{
    args::{FigureArgs, Machine, Subject, Teams},
    session::Session,
};
use crate::{Figure, Notation, Result, drawing};
use clap::Args;
use std::path::PathBuf;

/// Draw the layers of a game: a row for each depth, coloured by who wins
#[derive(Args)]
#[command(after_help = "Examples:
  zeckgame draw 9 --output nine.svg
  zeckgame draw 14 --output fourteen.pdf --notation wedge --size 16x22cm
  zeckgame draw 7 --seats AAB --move-names --output teams.tex
  zeckgame draw 200 --depth 7 --output opening.dot")]
pub struct Draw {
    /// Ends in .svg, .pdf, .png, .dot, .tex (a whole document) or .tikz (a picture to \input)
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// The last depth to draw; the colours still come from the whole game
    #[arg(long)]
    depth: Option<usize>,
    #[command(flatten)]
    subject: Subject,
    #[command(flatten)]
    teams: Teams,
    #[command(flatten)]
    machine: Machine,
    #[command(flatten)]
    looks: FigureArgs,
    /// What stands between the pieces of a position
    #[arg(long, value_enum, default_value_t)]
    notation: Notation,
    /// Put the name of each move on its edge
    #[arg(long)]
    move_names: bool,
}

impl Draw {
    pub fn run(self, session: &Session) -> Result<()> {
        self.subject.require_single("draw")?;
        let endings = ["svg", "pdf", "png", "dot", "tex", "tikz"];
        let file = self.looks.file(&self.output, &endings, &self.subject.rules.title())?;
        let render = match file.ending() {
            "dot" => drawing::dot,
            "tex" => drawing::tex,
            "tikz" => drawing::tikz,
            _ => drawing::svg,
        };

        let solver = session.solver(self.machine.options())?;
        let seating = self.teams.single("draw")?;
        self.subject.echo(session)?;

        let tree = solver.tree(
            &self.subject.largest()?,
            seating.as_ref(),
            self.depth.unwrap_or(usize::MAX),
        )?;
        let Self { notation, move_names, .. } = self;

        file.write(render(&tree, &Figure { notation, move_names, ..self.looks.figure() }))?;
        let nodes: usize = tree.rows.iter().map(Vec::len).sum();
        session.console.say(&format!(
            "drew {nodes} nodes in {} rows to {}",
            tree.rows.len(),
            self.output.display()
        ));
        Ok(())
    }
}
