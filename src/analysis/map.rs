//! Who wins over two counts, with the other terms fixed and the ones making up the rest.

use super::among;
use crate::{
    error::{Error, Result, bail},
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
    /// The terms whose counts run across and up.
    pub axes: [u64; 2],
    /// By the second count and then by the first: who wins if play starts there, unless no game from
    /// the problem's start gets there. A row ends where n runs out.
    pub rows: Vec<Vec<Option<Player>>>,
}

pub fn map(
    router: &Router,
    problem: &Problem,
    axes: Option<[u64; 2]>,
    fixed: Option<&Position>,
) -> Result<Map> {
    let game = problem.game();
    game.check_unordered("a map")?;
    if game.is_two_sided() {
        bail!(Input, "a map shows partitions of n, and the {game} game is two-sided");
    }
    let n = problem.n();
    let terms = &problem.rules.terms;
    let usual = || game.terms().nth(1).zip(game.terms().nth(2)).map(<[u64; 2]>::from);
    let axes = axes.or_else(usual).ok_or_else(|| {
        Error::Input(format!("a map needs three terms, and the {game} game has fewer"))
    })?;
    let mut base = fixed.map_or(Vec::new(), |fixed| fixed.counts().to_vec());
    let index = |axis: u64| match game.terms().position(|term| term == axis) {
        Some(1..) if axes[0] == axes[1] => bail!(Input, "the two axes must differ"),
        Some(index @ 1..) if base.get(index).is_none_or(|&count| count == 0) => Ok(index),
        Some(1..) => bail!(Input, "{axis} is an axis, so it cannot be fixed as well"),
        Some(_) => bail!(Input, "the ones make up the rest of n, so they cannot be an axis"),
        None => bail!(Input, "{axis} is not a term of the {game} game"),
    };

    let indices = [index(axes[0])?, index(axes[1])?];
    let room = match fixed.map(|fixed| (fixed, n.checked_sub(fixed.total()))) {
        None => n,
        Some((fixed, Some(room)))
            if fixed.game() == game && base.first().is_none_or(|&ones| ones == 0) =>
        {
            room
        }
        Some((fixed, _)) => {
            bail!(Input, "the fixed pieces {fixed} must fit in n = {n}, and have no ones")
        }
    };

    if room / axes[0].min(axes[1]) >= MAX_SIDE {
        bail!(TooLarge, "this map would have over {MAX_SIDE} cells on a side; fix more of n");
    }

    base.resize(terms.len(), 0);
    let widths = (0..=room / axes[1]).map(|up| (room - up * axes[1]) / axes[0] + 1);
    let mut positions = Vec::new();
    for (up, width) in (0..).zip(widths.clone()) {
        positions.extend((0..width).map(|across| {
            let mut counts = base.clone();
            counts[0] = room - across * axes[0] - up * axes[1];
            let used = indices.into_iter().zip([across, up]).filter(|&(_, count)| count > 0);
            for (index, count) in used {
                counts[index] = count;
            }
            counts
        }));
    }

    let mut losing =
        among::losing(router.route(problem, &Question::Picture)?, &positions)?.into_iter();
    let row = |width| {
        losing.by_ref().take(width as usize).map(|lost| lost.map(Player::winning)).collect()
    };
    let with = fixed.map(|fixed| format!(", with {fixed}")).unwrap_or_default();
    let title = format!("{game} game, {}, {problem}{with}", problem.variant());
    Ok(Map { title, axes, rows: widths.map(row).collect() })
}
