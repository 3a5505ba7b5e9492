//! The columns of `positions`, which the Python package shares.

use super::{
    filter::Filter,
    report::Test,
    row::{Cell, Column, Kind, Row},
};
use crate::{Error, Game, Labels, Position, Problem, Result, Variant};
use clap::ValueEnum;
use itertools::{Either, Itertools};

#[derive(Clone, Copy, PartialEq, Eq, Hash, ValueEnum)]
#[value(rename_all = "snake_case")]
pub enum Extra {
    Grundy,
    /// The length of the game if the winner hurries and the loser delays
    #[value(alias = "turns-left")]
    TurnsLeft,
    #[value(alias = "winning-moves")]
    WinningMoves,
}

/// A row for each position: its n, its winner, its counts and any extras.
pub struct PositionTable {
    first: [Column; 3],
    /// One for each term. How many terms a two-sided game needs is known only after playing, so it has the
    /// number of pieces and their lowest and highest index.
    counts: Vec<Column>,
    is_two_sided: bool,
    extras: Vec<(Extra, Column)>,
    tests: Vec<Test>,
}

impl PositionTable {
    /// For positions up to the `largest` total.
    pub(in crate::cli) fn new(
        game: &Game,
        variant: Variant,
        largest: u64,
        extras: &[Extra],
    ) -> Self {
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

        let column = |extra: Extra| match extra {
            Extra::Grundy => Column::whole("grundy"),
            Extra::TurnsLeft => Column::whole("turns_left"),
            Extra::WinningMoves => Column::new("winning_moves", Kind::Moves(game.clone(), variant)),
        };
        let first = [
            Column::whole("n").wide(digits(largest)),
            Column::new("position", Kind::Position(game.clone())).wide(longest),
            Column::winner(),
        ];
        let extras = extras.iter().map(|&extra| (extra, column(extra))).collect();
        Self { first, counts, is_two_sided: game.is_two_sided(), extras, tests: Vec::new() }
    }

    /// That of one problem in a list up to the `largest` total, with the words of `--with` and `--where`.
    pub fn of(
        problem: &Problem,
        largest: u64,
        extras: &[String],
        conditions: &[String],
    ) -> Result<Self> {
        let extra = |name: &String| Extra::from_str(name, false).map_err(Error::Input);
        let extras: Vec<_> = extras.iter().map(extra).try_collect()?;
        let table =
            Self::new(&problem.game(), problem.variant(), problem.n().max(largest), &extras);

        let columns = table.columns();
        let test = |condition: &String| condition.parse::<Filter>()?.bind(&columns, None);
        Ok(Self { tests: conditions.iter().map(test).try_collect()?, ..table })
    }

    pub(in crate::cli) fn columns(&self) -> Vec<Column> {
        let extras = self.extras.iter().map(|(_, column)| column);
        self.first.iter().chain(&self.counts).chain(extras).cloned().collect()
    }

    /// The names of the columns of counts.
    pub fn count_names(&self) -> Vec<String> {
        self.counts.iter().map(|column| column.name.to_string()).collect()
    }

    /// What those columns hold.
    pub fn counts(&self, position: &Position) -> impl Iterator<Item = i64> {
        if self.is_two_sided {
            let indices = position.indexed_piles().map(|(index, _)| index);
            let (lowest, highest) = indices.minmax().into_option().unwrap_or_default();
            return Either::Left([position.total() as i64, lowest, highest].into_iter());
        }
        let counts = position.counts().iter().map(|&count| count as i64);
        Either::Right(counts.pad_using(self.counts.len(), |_| 0))
    }

    /// Whether a position's row meets all conditions.
    pub fn keeps(&self, labels: &Labels, position: &Position) -> Result<bool> {
        if self.tests.is_empty() {
            return Ok(true);
        }
        let row = self.row(labels, labels.problem().parameter(), position)?;
        Ok(self.tests.iter().all(|passes| passes(&row)))
    }

    pub(in crate::cli) fn row(&self, labels: &Labels, n: u64, position: &Position) -> Result<Row> {
        let mut row = Vec::with_capacity(3 + self.counts.len() + self.extras.len());
        row.extend([n.into(), Cell::formula(position), labels.winner(position)?.number().into()]);
        let signed =
            |count: i64| u64::try_from(count).map_or_else(|_| Cell::number(count), Cell::from);
        row.extend(self.counts(position).map(signed));

        for (extra, _) in &self.extras {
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
