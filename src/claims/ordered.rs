//! The table of winners of the ordered game.

use super::{Claim, Finding, standard, unless_won_by};
use crate::game::{Game, Player};

/// Where the paper's table ends.
const MAX_N: u64 = 25;

pub static CLAIMS: [Claim; 1] = [Claim {
    name: "ordered-table",
    source: "arXiv:2508.20222",
    statement: "Ordered: Player 1 wins, except that Player 2 wins n = 18",
    threshold: "n = 2..25",
    default_max_n: MAX_N,
    known_false: false,
    check: |solver, max_n| {
        Finding::single(2, max_n.min(MAX_N), |n| {
            let winner = if n == 18 { Player::Two } else { Player::One };
            unless_won_by(solver, &standard(&Game::ORDERED, n)?, winner)
        })
    },
}];
