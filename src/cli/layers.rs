//! `layers`: counts by depth, by number of pieces, or by Grundy value.

use super::{
    args::{Keeping, Machine, Output, Plot, Subject},
    session::Session,
};
use crate::{
    Job, Layer, LayersBy, Outcome, Result,
    cli::table::row::{Cell, Column, Row},
    plot,
};
use clap::Args;
use itertools::Itertools;

/// Count the positions, edges, losing and terminal positions at each depth
#[derive(Args)]
#[command(after_help = "Examples:
  zeckgame layers 50
  zeckgame layers 300 --format csv --plot layers.svg
  zeckgame layers 100 --by pieces
  zeckgame layers 10..200:10 --summary --format json
  zeckgame layers --from '1^2+3^4' --device gpu")]
pub struct Layers {
    /// What a row counts
    #[arg(long, value_enum, default_value_t)]
    by: LayersBy,
    #[command(flatten)]
    subject: Subject,
    #[command(flatten)]
    machine: Machine,
    #[command(flatten)]
    keeping: Keeping,
    #[command(flatten)]
    output: Output,
    /// Print one row for each n, with the totals and the widest layer
    #[arg(long, help_heading = "Output")]
    summary: bool,
    #[command(flatten)]
    plot: Plot,
}

/// What is said of all the layers of one n.
struct Summary {
    /// Of states, edges, losing and terminal positions.
    totals: [u128; 4],
    widest: Layer,
    /// The shortest and the longest game, for layers by depth.
    lengths: Option<(u64, u64)>,
}

impl Summary {
    const COLUMNS: [&str; 9] = [
        "n",
        "states",
        "edges",
        "losing",
        "terminal",
        "widest",
        "widest_states",
        "shortest",
        "longest",
    ];

    fn of(layers: &[Layer], by: LayersBy) -> Self {
        let total = |nth: usize| layers.iter().map(|layer| u128::from(counts(layer)[nth])).sum();
        let first_widest = layers.iter().rev().max_by_key(|layer| layer.states);
        let ends = layers.iter().filter(|layer| layer.terminal > 0 && by == LayersBy::Depth);
        Self {
            totals: std::array::from_fn(total),
            widest: first_widest.copied().unwrap_or_default(),
            lengths: ends.map(|layer| layer.index).minmax().into_option(),
        }
    }

    fn row(&self, n: u64) -> Row {
        let (shortest, longest) = self.lengths.unzip();
        let rest = [Some(self.widest.index), Some(self.widest.states), shortest, longest];
        [&[n.into()][..], &self.totals.map(Cell::number), &rest.map(Cell::from)].concat()
    }

    fn lines(&self, by: LayersBy) -> Vec<String> {
        let [states, edges, losing, terminal] = self.totals;
        let Layer { index, states: width, .. } = self.widest;
        let total =
            format!("total: {states} states, {edges} edges, {losing} losing, {terminal} terminal");
        match self.lengths {
            Some((shortest, longest)) => vec![
                format!("{total} (a position counts once in each of its layers)"),
                format!("widest layer: {width} states at depth {index}"),
                format!("shortest game: {shortest}"),
                format!("longest game: {longest}"),
            ],
            None if by == LayersBy::Grundy => {
                vec![total, format!("widest layer: {width} states with the value {index}")]
            }
            None => vec![total, format!("widest layer: {width} states with {index} pieces")],
        }
    }
}

fn counts(layer: &Layer) -> [u64; 4] {
    [layer.states, layer.edges, layer.losing, layer.terminal]
}

impl Layers {
    pub fn run(self, session: &Session) -> Result<()> {
        self.plot.prepare_single(session, &self.subject)?;
        let solver = session.solver(self.machine.options())?;
        let problems = self.subject.problems()?;
        let index = self.by.name();
        let (names, key) = match self.summary {
            true => (&Summary::COLUMNS[..], Some("n")),
            false => (
                &["n", index, "states", "edges", "losing", "terminal"][..],
                problems.is_single().then_some(index),
            ),
        };

        let columns = names.iter().map(|name| Column::whole(name));
        let columns =
            columns.chain(self.subject.total_column()).chain(self.keeping.witness_column());
        self.output.open(session, &columns.collect_vec(), key)?;
        self.subject.echo(session)?;

        let job = Job::layers_by(problems, self.by);
        self.keeping.run(session, &solver, job, |problem, finished| {
            let Outcome::Layers(layers) = &finished.outcome else { return Ok(()) };
            let n = problem.parameter();
            let summary = Summary::of(layers, self.by);
            let row = |layer: &Layer| {
                [n, layer.index].into_iter().chain(counts(layer)).map(Cell::from).collect()
            };
            let rows =
                if self.summary { vec![summary.row(n)] } else { layers.iter().map(row).collect() };

            let mut rows = self.subject.with_total(problem, rows);
            self.keeping.add_witness(finished, &mut rows);
            session.rows(&rows)?;
            if !self.summary {
                session.summary(&summary.lines(self.by))?;
            }
            self.plot.write(|figure| plot::layers(&self.subject.title()?, index, layers, figure))
        })
    }
}
