//! `draw`: a picture of a game's layers.

use super::{
    args::{DrawingArgs, GameArgs, Machine, Subject, Teams},
    session::Session,
};
use crate::{Notation, Numbers, Result, drawing::Sketch, error::bail};
use clap::Args;
use std::path::PathBuf;

/// Draw the layers of a game: a row for each depth, coloured by who wins
#[derive(Args)]
#[command(after_help = "Examples:
  zeckgame draw 9 --output nine.svg
  zeckgame draw 14 --output fourteen.pdf --notation wedge --size 16x22cm
  zeckgame draw 7 --seats AAB --move-names --output teams.tex
  zeckgame draw 200 --depth 7 --output opening.dot
  zeckgame draw n --depth 6 --output every-n.svg")]
pub struct Draw {
    /// A number, or the letter n for the first rows of every large n
    #[arg(required_unless_present = "from", allow_negative_numbers = true, value_parser = Ones::parse)]
    n: Option<Ones>,
    /// Ends in .svg, .pdf, .png, .dot, .tex (a whole document) or .tikz (a picture to \input)
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// The last depth to draw; the colours still come from the whole game
    #[arg(long)]
    depth: Option<usize>,
    #[command(flatten)]
    rules: GameArgs,
    /// Start here instead, such as 1^3+2^2+5; N is then left out
    #[arg(long, value_name = "POSITION", conflicts_with = "n", help_heading = "Game")]
    from: Option<String>,
    #[command(flatten)]
    teams: Teams,
    #[command(flatten)]
    machine: Machine,
    #[command(flatten)]
    drawing: DrawingArgs,
    /// What stands between the pieces of a position
    #[arg(long, value_enum, default_value_t)]
    notation: Notation,
}

/// How many there are at the start.
#[derive(Clone)]
enum Ones {
    Given(Numbers),
    AnyLargeNumber,
}

impl Ones {
    fn parse(text: &str) -> Result<Self> {
        match text.trim() {
            "n" | "N" => Ok(Self::AnyLargeNumber),
            _ => text.parse().map(Self::Given),
        }
    }
}

impl Draw {
    pub fn run(self, session: &Session) -> Result<()> {
        let file = self.drawing.file(&self.output, &self.rules.title())?;
        let sketch = match &self.n {
            Some(Ones::AnyLargeNumber) => self.first_rows(session)?,
            Some(Ones::Given(n)) => self.tree(session, Some(n.clone()))?,
            None => self.tree(session, None)?,
        };
        self.drawing.write(&file, &sketch, self.notation)?;

        let rows = sketch.row_lengths();
        session.console.say(&format!(
            "drew {} nodes in {} rows to {}",
            rows.iter().sum::<usize>(),
            rows.len(),
            self.output.display()
        ));
        Ok(())
    }

    fn tree(&self, session: &Session, n: Option<Numbers>) -> Result<Sketch> {
        let subject = Subject { n, rules: self.rules.clone(), from: self.from.clone() };
        subject.require_single("draw")?;
        let solver = session.solver(self.machine.options())?;
        let seating = self.teams.single("draw")?;
        subject.echo(session)?;

        let depth = self.depth.unwrap_or(usize::MAX);
        Ok(Sketch::of_tree(&solver.tree(&subject.largest()?, seating.as_ref(), depth)?))
    }

    fn first_rows(&self, session: &Session) -> Result<Sketch> {
        self.rules.variant().check_for_every_n()?;
        let Some(depth) = self.depth else {
            bail!(
                Input,
                "the rows for every n have no end; say how many to draw, as with --depth 6"
            );
        };
        if self.teams.seatings()?.is_some() {
            bail!(
                Input,
                "the rows for every n have no colours for seats; `prove` with --output has"
            );
        }
        self.rules.echo(session, "every large n");
        Sketch::of_first_rows(&self.rules.game(), depth)
    }
}
