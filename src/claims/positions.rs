//! Claims that say who wins at whole families of positions.

use super::{Claim, Finding};
use crate::{
    analysis::labels,
    error::Result,
    game::{Game, Problem, Variant},
    solver::Solver,
};

pub static CLAIMS: [Claim; 3] = [
    Claim {
        name: "reversed-even",
        source: "arXiv:2309.12748, Lemma 4.1",
        statement: "Reversed Fibonacci: a position whose counts are all even is losing",
        threshold: "n >= 1",
        default_max_n: 100,
        known_false: false,
        check: |solver, max_n| {
            let losing = |counts: &[u64]| counts.iter().all(|count| count % 2 == 0).then_some(true);
            check(solver, Game::FIBONACCI, Variant::Reversed, max_n, losing)
        },
    },
    Claim {
        name: "reversed-low",
        source: "arXiv:2309.12748, Theorem 1.6",
        statement: "Reversed Fibonacci: a ones, b twos and c threes lose exactly when b is even, and a and c \
                    are both even or the larger is the only odd one",
        threshold: "n >= 1",
        default_max_n: 100,
        known_false: false,
        check: |solver, max_n| {
            check(solver, Game::FIBONACCI, Variant::Reversed, max_n, |counts| {
                let [a, b, c] = low(counts);
                let ones_and_threes = match (a % 2, c % 2) {
                    (0, 0) => true,
                    (1, 0) => a > c,
                    (0, 1) => a < c,
                    _ => false,
                };
                counts
                    .iter()
                    .skip(3)
                    .all(|&count| count == 0)
                    .then_some(b % 2 == 0 && ones_and_threes)
            })
        },
    },
    Claim {
        name: "black-hole-3",
        source: "arXiv:2409.10981",
        statement: "Black hole at F3: a position loses exactly when its ones and twos are (0,0), (0,1) or \
                    (1,0) modulo 3",
        threshold: "n >= 1",
        default_max_n: 200,
        known_false: false,
        check: |solver, max_n| {
            check(solver, "black-hole:3".parse()?, Variant::Standard, max_n, |counts| {
                let [ones, twos, _] = low(counts);
                Some(ones % 3 + twos % 3 <= 1)
            })
        },
    },
];

fn low(counts: &[u64]) -> [u64; 3] {
    [0, 1, 2].map(|term| counts.get(term).copied().unwrap_or(0))
}

/// `losing` says whether a position is claimed to be losing, if the claim speaks of it.
fn check(
    solver: &Solver,
    game: Game,
    variant: Variant,
    max_n: u64,
    losing: fn(&[u64]) -> Option<bool>,
) -> Result<Finding> {
    Finding::single(1, max_n, |n| {
        let problem = &Problem::new(game.clone(), variant, n)?;
        let labels = labels::reached(&solver.router, problem)?;
        Ok(labels.codes().find_map(|counts| {
            let found = labels.loses_at(&counts).ok()?;
            let label = if found { "losing" } else { "winning" };
            (losing(&counts)? != found).then(|| format!("{} is {label}", problem.position(&counts)))
        }))
    })
}
