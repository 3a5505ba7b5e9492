//! `draw`: a picture of a game's layers.

use super::{
    args::{DrawingArgs, GameArgs, Machine, TeamArgs},
    session::Session,
};
use crate::{
    Notation, Result,
    drawing::Sketch,
    request::{Subject, Words},
};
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
    #[arg(required_unless_present = "from", allow_negative_numbers = true)]
    n: Option<String>,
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
    teams: TeamArgs,
    #[command(flatten)]
    machine: Machine,
    #[command(flatten)]
    drawing: DrawingArgs,
    /// What stands between the pieces of a position
    #[arg(long, value_enum, default_value_t)]
    notation: Notation,
}

impl Draw {
    pub fn run(self, session: &Session) -> Result<()> {
        let mut n = self.n.clone();
        let is_for_every_n = n.take_if(|n| n.trim().eq_ignore_ascii_case("n")).is_some();
        let words = Words { n, from: self.from.clone(), ..self.rules.words() };
        let subject = self.teams.seat(words).read()?;

        let file = self.drawing.file(&self.output, &subject.game_title())?;
        let sketch = if is_for_every_n {
            session.console.say(&subject.describe("every large n"));
            subject.first_rows(self.depth)?
        } else {
            self.tree(session, &subject)?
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

    fn tree(&self, session: &Session, subject: &Subject) -> Result<Sketch> {
        let solver = session.solver(self.machine.options())?;
        session.console.say_all(&subject.understood()?);
        subject.tree(&solver, self.depth)
    }
}
