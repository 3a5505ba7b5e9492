//! Counts by depth, by number of pieces, or by Grundy value.

use super::{Answer, Ask, Desk, lengths::MOMENTS, values::named_or_default};
use crate::{
    analysis::layers::{LayerCount, LayerSummary},
    engine::journal::Outcome,
    error::Result,
    game::{LayersBy, Problem},
    rows::{Cell, Column, Head, Kind, Row},
    solver::Job,
};
use itertools::Itertools;
use serde::Deserialize;
use std::fmt::Display;

/// All the layers of any n that is read in a terminal are aligned together.
const ROWS_AT_ONCE: usize = 1 << 16;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct OfLayers {
    pub by: Option<String>,
    pub counts_only: bool,
    pub summary: bool,
}

impl Ask for OfLayers {
    fn answer(&self, desk: &mut Desk<'_>) -> Result<()> {
        let Desk { subject, keeping, solver, .. } = *desk;
        let by: LayersBy = named_or_default("kinds of layers", &self.by)?;
        let problems = subject.problems()?;

        let mut head = match self.summary {
            true => Head::new(summary_columns()).by("n"),
            false => {
                let names = ["n", by.name(), "states", "edges", "losing", "terminal"];
                Head::new(names.map(Column::whole)).by(problems.is_single().then(|| by.name()))
            }
        };
        head.columns.extend(subject.total_column().into_iter().chain(keeping.witness_column()));
        head.columns.extend(if self.summary { statistics_columns() } else { Vec::new() });
        desk.begin(head)?;

        if self.counts_only {
            let show = |problem: &_, layers: Vec<_>| self.show(desk, problem, by, &layers, None);
            return solver.count_layers(problems, by, show);
        }
        solver.run(&keeping.apply(Job::layers_by(problems, by)), |problem, finished| {
            let Outcome::Layers(layers) = &finished.outcome else { return Ok(()) };
            let layers = layers.iter().map_into().collect_vec();
            self.show(desk, problem, by, &layers, keeping.witness(finished))
        })
    }
}

impl OfLayers {
    fn show(
        &self,
        desk: &mut Desk<'_>,
        problem: &Problem,
        by: LayersBy,
        layers: &[LayerCount],
        witness: Option<Cell>,
    ) -> Result<()> {
        let n = problem.parameter();
        let summary = LayerSummary::new(layers, by);
        let added = desk.subject.total(problem).into_iter().chain(witness).collect_vec();

        if self.summary {
            let positions = match by {
                LayersBy::Depth => desk.solver.count_positions(problem)?.into(),
                LayersBy::Pieces | LayersBy::Grundy => summary.states.clone(),
            };
            let figures =
                summary.distribution.moments().into_iter().chain([summary.losing_share()]);
            let mut row = [self.summary_row(n, &summary), added].concat();
            row.push(self.count(Some(positions)));
            row.extend(figures.map(|figure| Cell::from(figure.map(Cell::number))));
            desk.show.rows(&[row])?;
        } else {
            for some in layers.chunks(ROWS_AT_ONCE) {
                let row = |layer| self.row(n, layer).chain(added.iter().cloned()).collect();
                desk.show.rows(&some.iter().map(row).collect_vec())?;
            }
            desk.show.summary(&lines(&summary, by))?;
        }
        desk.show.answer(Answer::Layers(problem, layers, &summary))
    }

    /// Counts without labels soon pass 2⁵³, where most readers of JSON would round a number.
    fn count(&self, count: Option<impl Display>) -> Cell {
        count.map(if self.counts_only { Cell::text } else { Cell::number }).into()
    }

    fn row(&self, n: u64, layer: &LayerCount) -> impl Iterator<Item = Cell> {
        let counts = [Some(layer.states), Some(layer.edges), layer.losing, Some(layer.terminal)];
        [n, layer.index].map(Cell::from).into_iter().chain(counts.map(|count| self.count(count)))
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

fn lines(summary: &LayerSummary, by: LayersBy) -> Vec<String> {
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
        None if by == LayersBy::Grundy => {
            vec![total, format!("widest layer: {width} states with the value {index}")]
        }
        None => vec![total, format!("widest layer: {width} states with {index} pieces")],
    }
}
