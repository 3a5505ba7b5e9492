//! `layers`: counts by depth, by number of pieces, or by Grundy value.

use super::{
    args::{KeepingArgs, Machine, Output, Plot, StartArgs, word},
    session::Session,
};
use crate::{
    LayersBy, Result,
    plot::{self, Shape},
    request::{Answer, OfLayers, Request, Words},
};
use clap::Args;

/// Count the positions, edges, losing and terminal positions at each depth
#[derive(Args)]
#[command(after_help = "Examples:
  zeckgame layers 50
  zeckgame layers 300 --format csv --plot layers.svg
  zeckgame layers 100 --by pieces
  zeckgame layers 10..200:10 --summary --format json
  zeckgame layers 500,1000,2000 --counts-only --summary --plot shapes.svg
  zeckgame layers --from '1^2+3^4' --device gpu")]
pub struct Layers {
    /// What a row counts
    #[arg(long, value_enum, default_value_t)]
    by: LayersBy,
    /// Leave out who wins, which in Fibonacci lets n pass 20,000
    #[arg(long, conflicts_with_all = ["checkpoint", "cross_check", "record"])]
    counts_only: bool,
    #[command(flatten)]
    starts: StartArgs,
    #[command(flatten)]
    machine: Machine,
    #[command(flatten)]
    keeping: KeepingArgs,
    #[command(flatten)]
    output: Output,
    /// Print one row for each n, with the totals, the widest layer and the moments
    #[arg(long, help_heading = "Output")]
    summary: bool,
    #[command(flatten)]
    plot: Plot,
}

impl Layers {
    pub fn run(self, session: &Session) -> Result<()> {
        let Self { by, counts_only, summary, plot, .. } = self;
        let words = Words { checkpoint: self.keeping.checkpoint.clone(), ..self.starts.words() };
        let request = &Request { subject: words.read()?, keeping: self.keeping.keeping() };
        let ask = &OfLayers { by: Some(word(by)), counts_only, summary };
        let subject = &request.subject;
        plot.prepare(session, &subject.game_title())?;
        let solver = &session.solver(self.machine.options())?;

        let mut shapes = Vec::new();
        session.print_and(solver, request, ask, Some(&self.output), |answer| match answer {
            Answer::Layers(_, layers, _) if subject.is_single() => plot
                .write(|figure| plot::layer_counts(&subject.title()?, by.name(), layers, figure)),
            Answer::Layers(problem, _, summary) if plot.is_wanted() => {
                shapes.extend(Shape::new(problem.parameter(), &summary.distribution));
                Ok(())
            }
            _ => Ok(()),
        })?;
        if subject.is_single() {
            return Ok(());
        }
        plot.write(|figure| plot::shapes(&subject.game_title(), by.name(), &shapes, figure))
    }
}
