//! `positions`: every position with its winner, or those of standard input.

use super::{
    args::{GameArgs, Machine, Output, word},
    listing,
    session::Session,
};
use crate::{
    Bytes, Error, Position, Result,
    error::bail,
    request::{Extra, OfPositions, Subject, Words},
    rows::Cell,
};
use clap::Args;
use std::{io, path::PathBuf};

/// List every position with its counts and its winner, or answer those of standard input
///
/// `winner` is 1 where the player to move wins. Positions come by rising counts, compared from the
/// largest term down.
#[derive(Args)]
#[command(after_help = "Examples:
  zeckgame positions 20 --with grundy,turns_left,winning_moves
  zeckgame positions 200 --where winner=2 --where a5=0 --format csv
  echo '1^300+5^20' | zeckgame positions -")]
pub struct Positions {
    /// A number, a range or a list; or - for a position on each line of standard input
    #[arg(required_unless_present = "from", allow_negative_numbers = true)]
    n: Option<String>,
    /// Further columns
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',')]
    with: Vec<Extra>,
    /// Look the labels up in a table from `solve --save`
    #[arg(long, value_name = "FILE")]
    table: Option<PathBuf>,
    #[command(flatten)]
    rules: GameArgs,
    /// List what play reaches from here, such as 1^3+2^2+5; with N, from one that depends on it
    #[arg(long, value_name = "POSITION")]
    from: Option<String>,
    #[command(flatten)]
    machine: Machine,
    #[command(flatten)]
    output: Output,
}

impl Positions {
    pub fn run(self, session: &Session) -> Result<()> {
        let Self { mut n, from, table, .. } = self;
        let reads_input = n.take_if(|n| n == "-").is_some();
        if reads_input && from.is_some() {
            bail!(Input, "each line of standard input is a start of its own; leave out --from");
        }
        let subject = Words { n, from, table, ..self.rules.words() }.read()?;
        let solver = session.solver(self.machine.options())?;

        let listed = reads_input.then(|| read(&subject, solver.memory())).transpose()?;
        let ask = OfPositions { with: self.with.into_iter().map(word).collect(), listed };
        session.print(&solver, subject, &ask, &self.output)
    }
}

fn read(Subject { game, table, .. }: &Subject, memory: Bytes) -> Result<Vec<Position>> {
    let parse = |line: &str| {
        let position = Position::parse(game.clone(), line)?;
        match table.as_ref().map(|labels| labels.problem().n()) {
            Some(n) if n != position.total() => bail!(
                Input,
                "the table holds the total {n}, and {position} has {}",
                position.total()
            ),
            _ => Ok(position),
        }
    };

    let text = listing::read(io::stdin(), memory)?;
    let mut positions = Vec::new();
    let mut terms = 0;
    for (number, line) in listing::entries(&text) {
        let position = line
            .and_then(|line| parse(&line))
            .map_err(|fault| Error::Input(format!("line {number}: {fault}")))?;
        let own_terms = game.terms().take_while(|&term| term <= position.total());
        terms = own_terms.count().max(position.counts().len()).max(terms);
        positions.push(position);

        // Without a table, every row waits until all are known.
        let cells = if table.is_some() { 0 } else { terms + 6 };
        let each = size_of::<Position>() + 8 * terms + 2 * cells * size_of::<Cell>();
        if (positions.len() * each) as u64 > memory.0 {
            bail!(
                TooLarge,
                "the list outgrew the memory budget of {memory} at line {number}; raise `memory`, or give it in parts"
            );
        }
    }
    Ok(positions)
}
