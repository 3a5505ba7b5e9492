//! `layers`: counts by depth, by number of pieces, or by Grundy value.

use super::{
    args::{Keeping, Machine, Output, Plot, Subject},
    moments::MOMENTS,
    session::Session,
};
use crate::{
    Job, LayerCount, LayerSummary, LayersBy, Outcome, Problem, Result, Solver,
    cli::table::row::{Cell, Column, Kind, Row},
    plot::{self, Shape},
};
use clap::Args;
use itertools::Itertools;
use std::fmt::Display;

/// The rows of one batch are aligned with each other, and held in memory together.
const ROWS_AT_ONCE: usize = 1 << 16;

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
    subject: Subject,
    #[command(flatten)]
    machine: Machine,
    #[command(flatten)]
    keeping: Keeping,
    #[command(flatten)]
    output: Output,
    /// Print one row for each n, with the totals, the widest layer and the moments
    #[arg(long, help_heading = "Output")]
    summary: bool,
    #[command(flatten)]
    plot: Plot,
}

fn summary_columns() -> Vec<Column> {
    let sums = [
        ("states", "Positions over all layers"),
        ("edges", "Moves over all layers"),
        ("losing", "Losing over all layers"),
        ("terminal", "Terminal over all layers"),
    ];
    let mut columns = vec![Column::whole("n")];
    columns.extend(sums.map(|(name, words)| Column::whole(name).headed(words)));
    columns.extend(["widest", "widest_states", "shortest", "longest"].map(Column::whole));
    columns
}

/// These come last, after the columns that other flags add.
fn statistics_columns() -> Vec<Column> {
    let mut columns = vec![Column::whole("positions").headed("Distinct positions")];
    columns.extend(MOMENTS.map(Column::real));
    columns.push(Column::new("losing_share", Kind::Probability));
    columns
}

impl Layers {
    pub fn run(self, session: &Session) -> Result<()> {
        self.plot.prepare(session, &self.subject.rules.title())?;
        let solver = session.solver(self.machine.options())?;
        let problems = self.subject.problems()?;
        let index = self.by.name();
        let is_single = problems.is_single();

        let (mut columns, key) = match self.summary {
            true => (summary_columns(), Some("n")),
            false => {
                let names = ["n", index, "states", "edges", "losing", "terminal"];
                (names.map(Column::whole).into(), is_single.then_some(index))
            }
        };
        columns
            .extend(self.subject.total_column().into_iter().chain(self.keeping.witness_column()));
        columns.extend(if self.summary { statistics_columns() } else { Vec::new() });
        self.output.open(session, &columns, key)?;
        self.subject.echo(session)?;

        let mut shapes = Vec::new();
        let mut show = |problem: &Problem, layers: Vec<LayerCount>, witness: Option<Cell>| {
            let summary = LayerSummary::new(&layers, self.by);
            self.print(session, &solver, problem, &layers, &summary, witness)?;
            if is_single {
                let title = self.subject.title()?;
                return self
                    .plot
                    .write(|figure| plot::layer_counts(&title, index, &layers, figure));
            }
            if self.plot.is_wanted() {
                shapes.extend(Shape::new(problem.parameter(), &summary.distribution));
            }
            Ok(())
        };

        if self.counts_only {
            solver
                .count_layers(problems, self.by, |problem, layers| show(problem, layers, None))?;
        } else {
            let job = Job::layers_by(problems, self.by);
            self.keeping.run(session, &solver, job, |problem, finished| {
                let Outcome::Layers(layers) = &finished.outcome else { return Ok(()) };
                show(problem, layers.iter().map_into().collect(), self.keeping.witness(finished))
            })?;
        }
        if is_single {
            return Ok(());
        }
        self.plot.write(|figure| plot::shapes(&self.subject.rules.title(), index, &shapes, figure))
    }

    /// Counts without labels soon pass 2⁵³, where most readers of JSON would round a number.
    fn count(&self, count: Option<impl Display>) -> Cell {
        count.map(if self.counts_only { Cell::text } else { Cell::number }).into()
    }

    fn print(
        &self,
        session: &Session,
        solver: &Solver,
        problem: &Problem,
        layers: &[LayerCount],
        summary: &LayerSummary,
        witness: Option<Cell>,
    ) -> Result<()> {
        let n = problem.parameter();
        let completed = |rows| {
            let mut rows = self.subject.with_total(problem, rows);
            rows.iter_mut().for_each(|row| row.extend(witness.clone()));
            rows
        };
        if !self.summary {
            for some in layers.chunks(ROWS_AT_ONCE) {
                session.rows(&completed(some.iter().map(|layer| self.row(n, layer)).collect()))?;
            }
            return session.summary(&self.lines(summary));
        }

        let mut rows = completed(vec![self.summary_row(n, summary)]);
        let positions = match self.by {
            LayersBy::Depth => solver.count_positions(problem)?.into(),
            _ => summary.states.clone(),
        };
        let figures = summary.distribution.moments().into_iter().chain([summary.losing_share()]);
        rows[0].push(self.count(Some(positions)));
        rows[0].extend(figures.map(|figure| Cell::from(figure.map(Cell::number))));
        session.rows(&rows)
    }

    fn row(&self, n: u64, layer: &LayerCount) -> Row {
        let counts = [Some(layer.states), Some(layer.edges), layer.losing, Some(layer.terminal)];
        [n, layer.index]
            .map(Cell::from)
            .into_iter()
            .chain(counts.map(|count| self.count(count)))
            .collect()
    }

    fn summary_row(&self, n: u64, summary: &LayerSummary) -> Row {
        let LayerSummary { states, edges, losing, terminal, widest, lengths, .. } = summary;
        let sums = [Some(states), Some(edges), losing.as_ref(), Some(terminal)];
        let (shortest, longest) = lengths.unzip();

        let mut row = vec![n.into()];
        row.extend(sums.map(|sum| self.count(sum)));
        row.extend([
            widest.index.into(),
            self.count(Some(widest.states)),
            shortest.into(),
            longest.into(),
        ]);
        row
    }

    fn lines(&self, summary: &LayerSummary) -> Vec<String> {
        let LayerSummary { states, edges, losing, terminal, widest, lengths, .. } = summary;
        let LayerCount { index, states: width, .. } = widest;
        let losing = losing.as_ref().map(|count| format!(" {count} losing,")).unwrap_or_default();
        let total = format!("total: {states} states, {edges} edges,{losing} {terminal} terminal");
        match lengths {
            Some((shortest, longest)) => vec![
                format!("{total} (a position counts once in each of its layers)"),
                format!("widest layer: {width} states at depth {index}"),
                format!("shortest game: {shortest}"),
                format!("longest game: {longest}"),
            ],
            None if self.by == LayersBy::Grundy => {
                vec![total, format!("widest layer: {width} states with the value {index}")]
            }
            None => vec![total, format!("widest layer: {width} states with {index} pieces")],
        }
    }
}
