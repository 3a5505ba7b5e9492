//! Every position with its winner, or some listed ones.

use super::{Ask, Desk, ROWS_AT_ONCE, Show, Subject, values::named};
use crate::{
    analysis::{
        labels::{Detail, Labels},
        queries::Reach,
    },
    bytes::Bytes,
    error::{Result, bail},
    game::Position,
    router::Question,
    rows::{Cell, Column, Head, Kind, Row},
};
use itertools::Itertools;
use rayon::prelude::*;
use serde::Deserialize;

/// An export of more rows than this says so first.
const MANY: u128 = 1_000_000;

/// A further column.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum), value(rename_all = "snake_case"))]
pub enum Extra {
    Grundy,
    /// The length of the game if the winner hurries and the loser delays
    #[cfg_attr(feature = "cli", value(alias = "turns-left"))]
    TurnsLeft,
    #[cfg_attr(feature = "cli", value(alias = "winning-moves"))]
    WinningMoves,
}

#[derive(Deserialize)]
pub struct OfPositions {
    pub with: Vec<String>,
    /// In place of all that play reaches.
    #[serde(skip)]
    pub listed: Option<Vec<Position>>,
}

impl Ask for OfPositions {
    fn answer(&self, desk: &mut Desk<'_>) -> Result<()> {
        let Self { with, listed } = self;
        let extras: Vec<Extra> =
            with.iter().map(|name| named("further columns", name)).try_collect()?;
        let extras = extras.into_iter().unique().collect_vec();
        if desk.subject.table.is_some() && needs_values(&extras) {
            bail!(Input, "a table holds only who wins, so `table` gives no grundy or turns_left");
        }
        match listed {
            Some(positions) => look_up(desk, &extras, positions),
            None => export(desk, &extras),
        }
    }
}

fn needs_values(extras: &[Extra]) -> bool {
    extras.iter().any(|&extra| extra != Extra::WinningMoves)
}

fn export(desk: &mut Desk<'_>, extras: &[Extra]) -> Result<()> {
    let Desk { subject, solver, .. } = *desk;
    if subject.table.is_some() && (!subject.is_single() || subject.from.is_some()) {
        bail!(Input, "`table` goes with its own n, or with -");
    }
    let problems = subject.problems()?;
    let most = problems.largest().positions();
    let form = PositionRows::new(subject, problems.largest().n(), extras);
    desk.begin_with_total(Head { rows: most, ..Head::new(form.columns.clone()) })?;

    let question = if needs_values(extras) { Question::Values } else { Question::Labels };
    let fits = if subject.table.is_some() { Ok(()) } else { desk.check_list(&problems, &question) };
    let rows = match fits {
        Ok(()) => problems.iter().filter_map(|problem| problem.positions()).sum(),
        Err(_) => most.unwrap_or(0),
    };
    if rows > MANY {
        // A term takes about as much again in the position as in its column.
        let bytes = rows.saturating_mul(8 + 4 * form.counts as u128);
        let bytes = Bytes(bytes.try_into().unwrap_or(u64::MAX));
        desk.show.remark(&format!("there are {rows} positions, about {bytes} as CSV"));
    }
    fits?;

    for problem in problems.iter() {
        let labels = subject.labels(|| match needs_values(extras) {
            true => solver.values(&problem),
            false => solver.labels(&problem),
        })?;
        stream(desk.show, labels.positions(), |position| {
            let mut row = form.row(&labels, problem.parameter(), position)?;
            row.extend(subject.total(&problem));
            Ok(row)
        })?;
    }
    Ok(())
}

fn look_up(desk: &mut Desk<'_>, extras: &[Extra], positions: &[Position]) -> Result<()> {
    let Desk { subject, solver, .. } = *desk;
    let largest = positions.iter().map(Position::total).max().unwrap_or(0);
    let form = PositionRows::new(subject, largest, extras);
    desk.show.head(Head::new(form.columns.clone()))?;
    desk.show.remark(&subject.describe(&format!("{} positions", positions.len())));

    let row = |position: &Position, labels: &Labels| form.row(labels, position.total(), position);
    if let Some(labels) = &subject.table {
        return stream(desk.show, positions.iter(), |position| row(position, labels));
    }

    let mut rows = vec![Row::new(); positions.len()];
    let reach = if needs_values(extras) { Reach::WholeGame(Detail::Value) } else { Reach::OneMove };
    solver.query_as_far_as(reach, positions, subject.variant, |index, labels| {
        row(&positions[index], labels).map(|row| rows[index] = row)
    })?;
    desk.show.rows(&rows)
}

/// Shows a row for each of more items than can be held, some while the next are made.
fn stream<T: Sync>(
    show: &mut dyn Show,
    mut items: impl Iterator<Item = T> + Send,
    row: impl Fn(&T) -> Result<Row> + Sync,
) -> Result<()> {
    let mut next = || {
        let items: Vec<_> = items.by_ref().take(ROWS_AT_ONCE).collect();
        items.par_iter().with_min_len(ROWS_AT_ONCE / 8).map(&row).collect::<Result<Vec<_>>>()
    };
    let mut some = next()?;
    loop {
        // Freed only afterwards, or the threads would wait for each other in the allocator.
        let (later, shown) = rayon::join(&mut next, || show.rows(&some));
        some = shown.and(later)?;
        if some.is_empty() {
            return Ok(());
        }
    }
}

/// A row for each position: its n, its winner, its counts and any extras.
struct PositionRows<'a> {
    columns: Vec<Column>,
    /// There is one for each term. How many terms a two-sided game needs is known only after playing, so it has the
    /// number of pieces and their lowest and highest index.
    counts: usize,
    is_two_sided: bool,
    extras: &'a [Extra],
}

impl<'a> PositionRows<'a> {
    /// For positions up to the `largest` total.
    fn new(Subject { game, variant, .. }: &Subject, largest: u64, extras: &'a [Extra]) -> Self {
        let digits = |number: u64| number.to_string().len();
        let terms = game.terms().take_while(|&term| term <= largest).collect_vec();
        let count = |(index, term): (u32, &u64)| {
            Column::new(format!("a{index}"), Kind::Whole).wide(digits(largest / term))
        };
        let (counts, longest) = if game.is_two_sided() {
            let [lowest, highest] =
                ["lowest", "highest"].map(|name| Column::new(name, Kind::Signed));
            (vec![Column::whole("pieces"), lowest, highest], 6 * largest.min(30) as usize)
        } else {
            let widths =
                terms.iter().map(|&term| digits(term) + 1 + digits(largest / term) / 2 * 3);
            ((1..).zip(&terms).map(count).collect(), widths.sum())
        };

        let column = |extra: &Extra| match extra {
            Extra::Grundy => Column::whole("grundy"),
            Extra::TurnsLeft => Column::whole("turns_left"),
            Extra::WinningMoves => {
                Column::new("winning_moves", Kind::Moves(game.clone(), *variant))
            }
        };
        let first = [
            Column::whole("n").wide(digits(largest)),
            Column::new("position", Kind::Position(game.clone())).wide(longest),
            Column::winner(),
        ];
        Self {
            counts: counts.len(),
            columns: first.into_iter().chain(counts).chain(extras.iter().map(column)).collect(),
            is_two_sided: game.is_two_sided(),
            extras,
        }
    }

    fn row(&self, labels: &Labels, n: u64, position: &Position) -> Result<Row> {
        let mut row = Vec::with_capacity(self.columns.len() + 1);
        row.extend([n.into(), Cell::formula(position), labels.winner(position)?.number().into()]);
        if self.is_two_sided {
            let indices = position.indexed_piles().map(|(index, _)| index);
            let (lowest, highest) = indices.minmax().into_option().unwrap_or_default();
            row.extend([position.total().into(), Cell::number(lowest), Cell::number(highest)]);
        } else {
            let counts = position.counts().iter().copied().pad_using(self.counts, |_| 0);
            row.extend(counts.map(Cell::from));
        }

        for extra in self.extras {
            row.push(match extra {
                Extra::Grundy => {
                    labels.value(position)?.map(|value| Cell::number(value.grundy)).into()
                }
                Extra::TurnsLeft => {
                    labels.value(position)?.map(|value| Cell::number(value.turns_left)).into()
                }
                Extra::WinningMoves => Cell::text(labels.winning_moves(position)?.iter().join(" ")),
            });
        }
        Ok(row)
    }
}
