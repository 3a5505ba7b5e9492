//! `layers`: counts by depth, or by number of pieces.

use super::{
    args::{Machine, Output, Plot, Subject},
    session::Session,
};
use crate::{
    Layer, Question, Result, plot,
    report::row::{Cell, Column},
};
use clap::{Args, ValueEnum};
use itertools::Itertools;

/// Count the positions, edges, losing and terminal positions at each depth
#[derive(Args)]
#[command(after_help = "Examples:
  zeckgame layers 50
  zeckgame layers 300 --format csv --plot layers.svg
  zeckgame layers 100 --by pieces
  zeckgame layers --from '1^2+3^4' --device gpu")]
pub struct Layers {
    /// What a row counts
    #[arg(long, value_enum, default_value_t)]
    by: By,
    #[command(flatten)]
    subject: Subject,
    #[command(flatten)]
    machine: Machine,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    plot: Plot,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
enum By {
    /// The positions that some game reaches in that many turns
    #[default]
    Depth,
    /// The positions with that many pieces, each once
    Pieces,
}

impl Layers {
    pub fn run(self, session: &Session) -> Result<()> {
        self.plot.check_single(&self.subject)?;
        let (solver, largest) = (session.solver(self.machine.options())?, self.subject.largest()?);
        let index = if self.by == By::Depth { "depth" } else { "pieces" };
        let columns = ["n", index, "states", "edges", "losing", "terminal"].map(Column::whole);
        self.output.open(session, &columns, self.subject.is_single().then_some(index))?;
        self.subject.echo(session)?;
        if !self.subject.is_single() {
            let question =
                if self.by == By::Depth { Question::Layers } else { Question::LayersByPieces };
            solver.check(&largest, &question)?;
        }
        for problem in self.subject.problems()?.iter() {
            let layers = if self.by == By::Depth {
                solver.layers(&problem)
            } else {
                solver.layers_by_pieces(&problem)
            }?;
            let row = |at: &Layer| {
                [problem.n(), at.index, at.states, at.edges, at.losing, at.terminal]
                    .map(Cell::from)
                    .to_vec()
            };
            session.rows(&layers.iter().map(row).collect_vec())?;
            session.summary(&self.summary(&layers))?;
            self.plot.write(|| plot::layers(&self.subject.title()?, index, &layers))?;
        }
        Ok(())
    }

    fn summary(&self, layers: &[Layer]) -> Vec<String> {
        let total = |count: fn(&Layer) -> u64| {
            layers.iter().map(|layer| u128::from(count(layer))).sum::<u128>()
        };
        let [states, edges, losing, terminal] =
            [total(|l| l.states), total(|l| l.edges), total(|l| l.losing), total(|l| l.terminal)];
        let mut lines = vec![format!(
            "total: {states} states, {edges} edges, {losing} losing, {terminal} terminal"
        )];
        lines.extend(layers.iter().rev().max_by_key(|layer| layer.states).map(
            |Layer { index, states, .. }| match self.by {
                By::Depth => format!("widest layer: {states} states at depth {index}"),
                By::Pieces => format!("widest layer: {states} states with {index} pieces"),
            },
        ));
        let ends = layers
            .iter()
            .filter(|layer| layer.terminal > 0 && self.by == By::Depth)
            .map(|layer| layer.index);
        if let Some((shortest, longest)) = ends.minmax().into_option() {
            lines
                .extend([format!("shortest game: {shortest}"), format!("longest game: {longest}")]);
        }
        lines
    }
}
