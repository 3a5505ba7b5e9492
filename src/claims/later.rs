//! Claims from later papers, as their abstracts and others' restatements give them.

use super::{
    Case, Claim, Finding, cite,
    multiplayer::{Family, cases},
    small_games, standard, summands, unless_won_by,
};
use crate::{
    error::Result,
    game::{Game, Player, Problem, Seating, Strategy, Variant},
    solver::Solver,
};
use itertools::Itertools;

const ACCELERATED: &str = "Fibonacci Quarterly 62 (2024)";

pub static CLAIMS: [Claim; 10] = [
    Claim {
        name: "longest-bound",
        source: "arXiv:2009.09510",
        statement: "Fibonacci: no game is longer than phi^2 n - IZ - phi Z",
        threshold: "n >= 1",
        default_max_n: 150,
        known_false: false,
        check: |solver, max_n| {
            longest(solver, max_n, |problem, length| {
                // As phi^2 = phi + 1, this is b <= phi a, or 2b - a <= a sqrt 5, in whole numbers.
                let n = problem.n();
                let (z, iz) = summands(&problem.rules);
                let a = i128::from(n - z);
                let b = i128::from(length + iz) - i128::from(n);
                2 * b <= a || (2 * b - a).pow(2) <= 5 * a * a
            })
        },
    },
    Claim {
        name: "longest-strategy",
        source: "arXiv:2009.09510",
        statement: "Fibonacci: the lowest split, or else the lowest combine, makes a longest game",
        threshold: "n >= 1",
        default_max_n: 150,
        known_false: false,
        check: |solver, max_n| {
            longest(solver, max_n, |problem, length| {
                Strategy::SplitSmallest.play(&problem.rules.moves, &problem.start).count() as u64
                    == length
            })
        },
    },
    Claim {
        name: "every-length",
        source: "arXiv:2210.11038",
        statement: "Fibonacci: every length from the shortest to the longest occurs",
        threshold: "n >= 1",
        default_max_n: 150,
        known_false: false,
        check: |solver, max_n| {
            Finding::single(1, max_n, |n| {
                let layers = solver.layers(&standard(&Game::FIBONACCI, n)?)?;
                let gap = layers
                    .iter()
                    .skip_while(|layer| layer.terminal == 0)
                    .find(|layer| layer.terminal == 0);
                Ok(gap.map(|layer| format!("no game has {} turns", layer.index)))
            })
        },
    },
    Claim {
        name: "ck-winner",
        source: "arXiv:2211.14973",
        statement: "Player 1 wins when c is even, and Player 2 when c is odd",
        threshold: "large n",
        default_max_n: 200,
        known_false: false,
        check: |solver, max_n| {
            let case = |(label, game): (String, Game)| {
                let winner = Player::winning(game.c().is_some_and(|c| c % 2 == 1));
                Case::won_by(solver, &label, &game, winner, 1, max_n)
            };

            let cases: Vec<Case> = small_games().map(case).try_collect()?;
            let settled = cases
                .iter()
                .filter(|case| case.last_exception().is_none_or(|n| 2 * n <= max_n))
                .count();
            let detail = format!(
                "{settled} of {} games have no exception in the upper half of the range",
                cases.len()
            );
            Ok(Finding::measure("c = 1..3; k = 1..3", max_n, &cases, detail))
        },
    },
    Claim {
        name: "ck-players",
        source: "arXiv:2211.14973",
        statement: "Of p >= c + 2 players, none wins",
        threshold: "n >= 3c^2 + 6c + 3",
        default_max_n: 120,
        known_false: false,
        check: |solver, max_n| {
            let mut all = Vec::new();
            for (label, game) in small_games() {
                let c = game.c().expect("it is a (c,k) game") as usize;
                let seatings = (c + 2..=c + 5).map(Seating::players).try_collect()?;
                let family = Family { label, threshold: 3 * (c as u64 + 1).pow(2), seatings };
                all.extend(cases(solver, &game, max_n, &[family], None)?);
            }
            Ok(Finding::judge("c = 1..3; k = 1..3; p = c+2..c+5", max_n, &all))
        },
    },
    Claim {
        name: "reversed-family",
        source: "arXiv:2309.12748",
        statement: "Reversed Fibonacci: Player 1 wins at n = F(i+1) + F(i-2)",
        threshold: "n >= 6",
        default_max_n: 300,
        known_false: false,
        check: |solver, max_n| {
            let family = Game::FIBONACCI
                .terms()
                .tuple_windows()
                .map(|(low, _, _, high)| high.saturating_add(low))
                .collect_vec();
            Finding::single(family[0], max_n, |n| match family.contains(&n) {
                true => unless_won_by(
                    solver,
                    &Problem::new(Game::FIBONACCI, Variant::Reversed, n)?,
                    Player::One,
                ),
                false => Ok(None),
            })
        },
    },
    Claim {
        name: "reversed-often",
        source: "arXiv:2309.12748, conjecture",
        statement: "Reversed Fibonacci: Player 2 wins infinitely often",
        threshold: "in the limit",
        default_max_n: 250,
        known_false: false,
        check: |solver, max_n| {
            reversed(solver, max_n, |wins| {
                format!(
                    "Player 2 wins {} times, last at n = {}",
                    wins.exceptions.len(),
                    wins.last_exception().unwrap_or(0)
                )
            })
        },
    },
    Claim {
        name: "reversed-share",
        source: "arXiv:2309.12748, conjecture",
        statement: "Reversed Fibonacci: Player 1's share of the n tends to 1/phi",
        threshold: "in the limit",
        default_max_n: 250,
        known_false: false,
        check: |solver, max_n| {
            let share = |wins: &Case| 1.0 - wins.exceptions.len() as f64 / max_n as f64;
            reversed(solver, max_n, |wins| {
                format!(
                    "the share is {:.4}, and 1/phi is {:.4}",
                    share(wins),
                    (5f64.sqrt() - 1.0) / 2.0
                )
            })
        },
    },
    Claim {
        name: "accelerated-winner",
        source: ACCELERATED,
        statement: "Accelerated Fibonacci: Player 1 wins (conjectured)",
        threshold: "n >= 10",
        default_max_n: 100,
        known_false: false,
        check: |solver, max_n| {
            Finding::single(10, max_n, |n| unless_won_by(solver, &accelerated(n)?, Player::One))
        },
    },
    Claim {
        name: "accelerated-unique",
        source: ACCELERATED,
        statement: "Accelerated Fibonacci: at most one first turn wins",
        threshold: "n >= 1",
        default_max_n: 100,
        known_false: false,
        check: |solver, max_n| {
            Finding::single(1, max_n, |n| {
                let problem = accelerated(n)?;
                let moves = solver.labels(&problem)?.winning_moves(&problem.start())?;
                Ok((moves.len() > 1).then(|| format!("{} all win", moves.iter().join(", "))))
            })
        },
    },
];

fn accelerated(n: u64) -> Result<Problem> {
    Problem::new(Game::FIBONACCI, Variant::Accelerated, n)
}

fn longest(solver: &Solver, max_n: u64, holds: fn(&Problem, u64) -> bool) -> Result<Finding> {
    Finding::single(1, max_n, |n| {
        let problem = standard(&Game::FIBONACCI, n)?;
        let longest = solver.extremes(&problem)?.longest;
        Ok((!holds(&problem, longest.len() as u64))
            .then(|| format!("the longest game has {}", cite(&longest))))
    })
}

/// `figure` gets Player 2's wins, as the exceptions to Player 1 winning.
fn reversed(solver: &Solver, max_n: u64, figure: impl Fn(&Case) -> String) -> Result<Finding> {
    let wins = Case::check("", 1, max_n, |n| {
        unless_won_by(solver, &Problem::new(Game::FIBONACCI, Variant::Reversed, n)?, Player::One)
    })?;
    Ok(Finding::measure("", max_n, &[], figure(&wins)))
}
