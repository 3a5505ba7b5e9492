//! Who wins over two counts.

use super::{Answer, Ask, Desk, ROWS_AT_ONCE};
use crate::{
    analysis::map::Slice,
    error::{Result, bail},
    game::{Numbers, Player, Position},
    rows::{Cell, Column, Head, Kind, Row},
};
use itertools::Itertools;
use serde::Deserialize;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct OfMap {
    pub axes: Option<String>,
    pub fixed: Option<String>,
    /// Whether only the [`Answer`] is wanted, and no rows.
    pub figure: bool,
}

impl Ask for OfMap {
    fn answer(&self, desk: &mut Desk<'_>) -> Result<()> {
        let problem = &desk.subject.problem("map")?;
        let game = problem.game();
        let axes = self.axes.as_deref().map(axes).transpose()?;
        let fixed = self.fixed.as_deref().map(|text| Position::parse(game.clone(), text));
        let fixed = fixed.transpose()?;
        let slice = Slice::new(problem, axes, fixed.as_ref())?;

        let count = |index| Column::new(format!("a{}", index + 1), Kind::Whole);
        let position = Column::new("position", Kind::Position(game));
        let first = [Column::n(problem), position, Column::winner()];
        let columns = first.into_iter().chain(slice.indices().map(count));
        desk.begin_with_total(Head::new(columns))?;

        let map = desk.solver.map(problem, axes, fixed.as_ref())?;
        if self.figure {
            return desk.show.answer(Answer::Map(map));
        }

        let row = |(counts, winner): (Vec<u64>, &Option<_>)| -> Option<Row> {
            let winner = winner.map(Player::number)?;
            let n = problem.parameter();
            let first = [n.into(), Cell::formula(problem.position(&counts)), winner.into()];
            let counts =
                slice.indices().map(|index| counts.get(index).copied().unwrap_or(0).into());
            Some(first.into_iter().chain(counts).collect())
        };
        let rows = slice.positions().zip(map.rows.iter().flatten()).filter_map(row);
        for some in &rows.chunks(16 * ROWS_AT_ONCE) {
            desk.rows_with_total(problem, some.collect())?;
        }
        Ok(())
    }
}

fn axes(text: &str) -> Result<[u64; 2]> {
    let Some([across, up]) = text.split(',').collect_array() else {
        bail!(Input, "`axes` takes two terms, such as 2,3");
    };
    Ok([Numbers::parse_one(across)?, Numbers::parse_one(up)?])
}
