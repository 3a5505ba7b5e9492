//! Who wins over two counts, with the other terms fixed and the ones making up the rest.

use super::among;
use crate::{
    error::{Result, bail},
    game::{Player, Position, Problem},
    router::{Question, Router},
};

const MAX_SIDE: u64 = 1500;

/// A slice through the positions of one n. [`grid::map`](crate::grid::map) makes a picture of it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Map {
    /// The game, n, and the fixed pieces.
    pub title: String,
    /// The terms whose counts run across and up. A game of two terms has one row, and 0 for the second.
    pub axes: [u64; 2],
    /// By the second count and then by the first: who wins if play starts there, unless no game from
    /// the problem's start gets there. A row ends where n runs out.
    pub rows: Vec<Vec<Option<Player>>>,
}

/// The positions of a map.
pub struct Slice {
    axes: [u64; 2],
    /// Those of the axes among the terms.
    across: usize,
    up: Option<usize>,
    /// The counts of the fixed pieces, and what they leave of n.
    base: Vec<u64>,
    room: u64,
}

impl Slice {
    pub fn new(
        problem: &Problem,
        axes: Option<[u64; 2]>,
        fixed: Option<&Position>,
    ) -> Result<Self> {
        let game = problem.game();
        game.check_unordered("a map")?;
        if game.is_two_sided() {
            bail!(Input, "a map shows partitions of n, and the {game} game is two-sided");
        }
        let (across, up) = match (axes, game.terms().nth(1)) {
            (Some([across, up]), _) if across == up => bail!(Input, "the two axes must differ"),
            (Some([across, up]), _) => (across, Some(up)),
            (None, Some(second)) => (second, game.terms().nth(2)),
            (None, None) => bail!(Input, "a map needs two terms, and the {game} game has one"),
        };

        let mut base = fixed.map_or(Vec::new(), |fixed| fixed.counts().to_vec());
        let index = |axis: u64| match game.terms().position(|term| term == axis) {
            Some(index @ 1..) if base.get(index).is_none_or(|&count| count == 0) => Ok(index),
            Some(1..) => bail!(Input, "{axis} is an axis, so it cannot be fixed as well"),
            Some(_) => bail!(Input, "the ones make up the rest of n, so they cannot be an axis"),
            None => bail!(Input, "{axis} is not a term of the {game} game"),
        };
        let indices = (index(across)?, up.map(index).transpose()?);

        let n = problem.n();
        let has_ones = base.first().is_some_and(|&ones| ones > 0);
        let room = match fixed.map(|fixed| (fixed, n.checked_sub(fixed.total()))) {
            None => n,
            Some((fixed, Some(room))) if fixed.game() == game && !has_ones => room,
            Some((fixed, _)) => {
                bail!(Input, "the fixed pieces {fixed} must fit in n = {n}, and have no ones")
            }
        };
        if room / up.map_or(across, |up| up.min(across)) >= MAX_SIDE {
            bail!(TooLarge, "this map would have over {MAX_SIDE} cells on a side; fix more of n");
        }

        base.resize(problem.rules.terms.len(), 0);
        Ok(Self { axes: [across, up.unwrap_or(0)], across: indices.0, up: indices.1, base, room })
    }

    pub fn indices(&self) -> impl Iterator<Item = usize> {
        [self.across].into_iter().chain(self.up)
    }

    fn widths(&self) -> impl Iterator<Item = u64> {
        let [across, up] = self.axes;
        let last_row = self.room.checked_div(up).unwrap_or(0);
        (0..=last_row).map(move |row| (self.room - row * up) / across + 1)
    }

    /// Row by row.
    pub fn positions(&self) -> impl Iterator<Item = Vec<u64>> {
        let at = |across: u64, up: u64| {
            let mut counts = self.base.clone();
            counts[0] = self.room - across * self.axes[0] - up * self.axes[1];
            // An axis may be a term above n.
            for (index, count) in self.indices().zip([across, up]).filter(|&(_, count)| count > 0) {
                counts[index] = count;
            }
            counts
        };
        (0..)
            .zip(self.widths())
            .flat_map(move |(up, width)| (0..width).map(move |across| at(across, up)))
    }
}

pub fn map(
    router: &Router,
    problem: &Problem,
    axes: Option<[u64; 2]>,
    fixed: Option<&Position>,
) -> Result<Map> {
    let slice = Slice::new(problem, axes, fixed)?;
    let positions: Vec<_> = slice.positions().collect();
    let route = router.route(problem, &Question::Picture)?;
    let mut losing = among::losing(route, &positions)?.into_iter();

    let row = |width| {
        losing.by_ref().take(width as usize).map(|lost| lost.map(Player::winning)).collect()
    };
    let with = fixed.map(|fixed| format!(", with {fixed}")).unwrap_or_default();
    let title = format!("{} game, {}, {problem}{with}", problem.game(), problem.variant());
    Ok(Map { title, axes: slice.axes, rows: slice.widths().map(row).collect() })
}
