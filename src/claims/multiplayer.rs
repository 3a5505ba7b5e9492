//! "Winning Strategy for Multiplayer and Multialliance Zeckendorf Game" (arXiv:2009.03708).
//!
//! Rows of seats wrap around, and who moves first matters, so every rotation is checked.

use super::{Case, Claim, Finding, each_n, standard};
use crate::{
    error::Result,
    game::{Game, Seating},
    proof::prover::wins_past,
    solver::Solver,
};
use itertools::Itertools;

/// Theorems 1.8 and 1.9 are checked for every seating of up to this many.
const MAX_SEATS: usize = 10;

pub static CLAIMS: [Claim; 8] = [
    Claim {
        name: "multi-1.4",
        source: "arXiv:2009.03708, Theorem 1.4",
        statement: "Of p >= 3 players, none wins",
        threshold: "n >= 5",
        default_max_n: 120,
        known_false: false,
        check: |solver, max_n| {
            let family = |p| {
                Ok(Family {
                    label: format!("p={p}"),
                    threshold: 5,
                    seatings: vec![Seating::players(p)?],
                })
            };
            check(solver, "p = 3..12", max_n, (3..=12).map(family), None)
        },
    },
    Claim {
        name: "multi-1.5",
        source: "arXiv:2009.03708, Theorem 1.5",
        statement: "Of t >= 3 teams of k = t - 1 neighbours, none wins",
        threshold: "n >= 2k^2 + 4k",
        default_max_n: 120,
        known_false: false,
        check: |solver, max_n| {
            let family = |t: u64| {
                Ok(Family {
                    label: format!("t={t}"),
                    threshold: 2 * (t - 1) * (t + 1),
                    seatings: rotations(&vec![t - 1; t as usize])?,
                })
            };
            check(solver, "t = 3..6", max_n, (3..=6).map(family), None)
        },
    },
    Claim {
        name: "multi-1.6",
        source: "arXiv:2009.03708, Theorem 1.6",
        statement: "Four beat two in every seating of six",
        threshold: "n >= 30",
        default_max_n: 120,
        known_false: false,
        check: |solver, max_n| check(solver, "p = 6", max_n, [against_two(6, 30)], Some("A")),
    },
    Claim {
        name: "multi-1.7",
        source: "arXiv:2009.03708, Theorem 1.7",
        statement: "For p >= 7, p - 2 beat two in every seating",
        threshold: "n >= 32",
        default_max_n: 120,
        known_false: false,
        check: |solver, max_n| {
            check(solver, "p = 7..12", max_n, (7..=12).map(|p| against_two(p, 32)), Some("A"))
        },
    },
    Claim {
        name: "multi-2.6",
        source: "arXiv:2009.03708, Lemma 2.6",
        statement: "For p >= 8, p - 2 beat two in every seating",
        threshold: "n >= 22",
        default_max_n: 120,
        known_false: false,
        check: |solver, max_n| {
            check(solver, "p = 8..12", max_n, (8..=12).map(|p| against_two(p, 22)), Some("A"))
        },
    },
    Claim {
        name: "multi-1.8",
        source: "arXiv:2009.03708, Theorem 1.8",
        statement: "A team wins if it has over two thirds of the seats, 2b in a row, and the seat b before each opponent",
        threshold: "n >= 4pb + 2p - 2b",
        default_max_n: 175,
        known_false: false,
        check: |solver, max_n| {
            let families =
                shadowing(2, |members, p| 3 * members > 2 * p, |p, b| 4 * p * b + 2 * p - 2 * b);
            check(solver, "p = 3..10; every b", max_n, families, Some("A"))
        },
    },
    Claim {
        name: "multi-1.9",
        source: "arXiv:2009.03708, Theorem 1.9",
        statement: "A team wins if it has 3b seats in a row, and the seat b before each opponent",
        threshold: "n >= 2p + 4b",
        default_max_n: 120,
        known_false: false,
        check: |solver, max_n| {
            check(
                solver,
                "p = 4..10; every b",
                max_n,
                shadowing(3, |_, _| true, |p, b| 2 * p + 4 * b),
                Some("A"),
            )
        },
    },
    Claim {
        name: "multi-1.10",
        source: "arXiv:2009.03708, Theorem 1.10",
        statement: "2d neighbours beat d neighbours",
        threshold: "n >= 12d^2 + 4d",
        default_max_n: 210,
        known_false: false,
        check: |solver, max_n| {
            let threshold = |d: u64| 12 * d * d + 4 * d;
            let last = (5..=21).take_while(|&d| threshold(d) <= max_n).last().unwrap_or(4);
            let family = |d| {
                Ok(Family {
                    label: format!("d={d}"),
                    threshold: threshold(d),
                    seatings: rotations(&[2 * d, d])?,
                })
            };
            check(solver, &format!("d = 1..{last}"), max_n, (1..=last).map(family), Some("A"))
        },
    },
];

/// The seatings that a claim covers for one choice of its parameters.
pub struct Family {
    pub label: String,
    pub threshold: u64,
    pub seatings: Vec<Seating>,
}

fn check(
    solver: &Solver,
    parameters: &str,
    max_n: u64,
    families: impl IntoIterator<Item = Result<Family>>,
    winner: Option<&str>,
) -> Result<Finding> {
    let families: Vec<Family> = families.into_iter().try_collect()?;
    Ok(Finding::judge(
        parameters,
        max_n,
        &cases(solver, &Game::FIBONACCI, max_n, &families, winner)?,
    ))
}

/// Compares the winner of every seating with `winner`, and tries to prove it for all larger n. All families
/// share the passes over each n.
pub fn cases(
    solver: &Solver,
    game: &Game,
    max_n: u64,
    families: &[Family],
    winner: Option<&str>,
) -> Result<Vec<Case>> {
    let seatings = families.iter().flat_map(|family| family.seatings.clone()).collect_vec();
    let case = |family: &Family| Case {
        label: family.label.clone(),
        threshold: family.threshold,
        exceptions: vec![],
        is_proved: None,
    };

    let mut cases = families.iter().map(case).collect_vec();
    for (n, winners) in each_n(max_n, |n| solver.teams(&standard(game, n)?, &seatings))? {
        let mut winners = winners.into_iter();
        for (family, case) in families.iter().zip(&mut cases) {
            let outcomes = family.seatings.iter().zip(winners.by_ref()).collect_vec();
            if let Some((seating, found)) =
                outcomes.into_iter().find(|(_, found)| found.as_deref() != winner)
            {
                case.exceptions.push((
                    n,
                    format!("the winner of {seating} is {}", found.as_deref().unwrap_or("none")),
                ));
            }
        }
    }

    for (family, case) in families.iter().zip(&mut cases) {
        case.is_proved = Some(wins_past(&solver.router, game, &family.seatings, winner, max_n)?);
    }
    Ok(cases)
}

/// Teams of these sizes, each in one row, with every seat first in turn.
fn rotations(sizes: &[u64]) -> Result<Vec<Seating>> {
    let teams = (0..).zip(sizes).flat_map(|(team, &size)| vec![team; size as usize]).collect_vec();
    (0..teams.len())
        .map(|first| Seating::lettered(teams.iter().copied().cycle().skip(first).take(teams.len())))
        .collect()
}

fn against_two(p: usize, threshold: u64) -> Result<Family> {
    Ok(Family {
        label: format!("p={p}"),
        threshold,
        seatings: Seating::all_with_sizes(&[p - 2, 2])?,
    })
}

/// For each p and b, the seatings in which team A has `rows * b` seats in a row, the seat b before
/// each opponent, and enough members.
fn shadowing(
    rows: usize,
    enough: fn(usize, usize) -> bool,
    threshold: fn(usize, usize) -> usize,
) -> Vec<Result<Family>> {
    let family = |(p, b): (usize, usize)| {
        let qualifies = |&opponents: &u32| {
            let member = |seat: usize| opponents >> (seat % p) & 1 == 0;
            enough(p - opponents.count_ones() as usize, p)
                && (0..p).any(|first| (first..first + rows * b).all(member))
                && (0..p).all(|seat| member(seat + b) || member(seat))
        };
        let seating =
            |opponents: u32| Seating::lettered((0..p).map(|seat| (opponents >> seat & 1) as u8));
        let seatings: Vec<Seating> = (1..1 << p).filter(qualifies).map(seating).try_collect()?;
        Ok(Family { label: format!("p={p} b={b}"), threshold: threshold(p, b) as u64, seatings })
    };
    let families = (3..=MAX_SEATS).cartesian_product(1..MAX_SEATS).map(family);
    families.filter_ok(|family| !family.seatings.is_empty()).collect()
}
