//! "The Generalized Zeckendorf Game" by Baird-Smith, Epstein, Flint and Miller (arXiv:1809.04883).

use super::{Case, Claim, Finding, cite, small_games, standard, summands};
use crate::{
    analysis::{among, labels, moments::Distribution, simulate::Simulation},
    error::Result,
    game::{Game, Kind, Move, Player, Problem, Strategy, Turn},
    router::Question,
    solver::Solver,
};
use itertools::Itertools;
use std::collections::{HashMap, VecDeque};

const RANDOM_GAMES: u64 = 100_000;

pub static CLAIMS: [Claim; 14] = [
    Claim {
        name: "gen-1.1",
        source: "arXiv:1809.04883, Theorem 1.1",
        statement: "Exactly one position of n is a legal decomposition",
        threshold: "n >= 1",
        default_max_n: 80,
        known_false: false,
        check: |solver, max_n| {
            each_game(
                max_n,
                |_| true,
                |problem| {
                    let legal = positions_where(solver, problem, |counts| {
                        is_legal(&problem.rules.game, counts)
                    })?;
                    Ok((legal.len() != 1).then(|| format!("{} positions are legal", legal.len())))
                },
            )
        },
    },
    Claim {
        name: "gen-1.3",
        source: "arXiv:1809.04883, Theorem 1.3",
        statement: "Fibonacci: Player 2 wins",
        threshold: "n >= 3",
        default_max_n: 250,
        known_false: false,
        check: |solver, max_n| {
            let case = Case::won_by(solver, "", &Game::FIBONACCI, Player::Two, 3, max_n)?;
            Ok(Finding::judge("", max_n, &[case]))
        },
    },
    Claim {
        name: "gen-1.4",
        source: "arXiv:1809.04883, Lemma 1.4",
        statement: "Fibonacci: if Player 2 opens with 1+1=2, Player 1 wins",
        threshold: "n >= 4",
        default_max_n: 200,
        known_false: false,
        check: |solver, max_n| {
            Finding::single(4, max_n, |n| {
                let problem = standard(&Game::FIBONACCI, n)?;
                let twice = Turn::new(0, 2);
                let lost = n >= 4
                    && among::losing(
                        solver.router.route(&problem, &Question::Picture)?,
                        &[problem.rules.after(&problem.start, twice)],
                    )? == [Some(true)];
                Ok(lost.then(|| "Player 2 wins after C1 C1".into()))
            })
        },
    },
    Claim {
        name: "gen-1.8",
        source: "arXiv:1809.04883, Theorem 1.8",
        statement: "Every game ends, and at the legal decomposition",
        threshold: "n >= 1",
        default_max_n: 80,
        known_false: false,
        check: |solver, max_n| each_game(max_n, |_| true, |problem| ends_legally(solver, problem)),
    },
    Claim {
        name: "gen-1.9",
        source: "arXiv:1809.04883, Lemma 1.9",
        statement: "Except in Fibonacci, no game is longer than 2n - Z - IZ",
        threshold: "n >= 1",
        default_max_n: 120,
        known_false: false,
        check: |solver, max_n| {
            each_game(
                max_n,
                |game| *game != Game::FIBONACCI,
                |problem| {
                    let longest = solver.extremes(problem)?.longest;
                    let (z, iz) = summands(&problem.rules);
                    Ok((longest.len() as u64 + z + iz > 2 * problem.n()).then(|| cite(&longest)))
                },
            )
        },
    },
    Claim {
        name: "gen-shortest",
        source: "arXiv:1809.04883, Section 1.2",
        statement: "Fibonacci: the shortest game has n - Z moves",
        threshold: "n >= 1",
        default_max_n: 150,
        known_false: false,
        check: |solver, max_n| {
            shortest(solver, &Game::FIBONACCI, max_n, |problem, length| {
                length == problem.n() - summands(&problem.rules).0
            })
        },
    },
    Claim {
        name: "gen-3.1",
        source: "arXiv:1809.04883, Lemma 3.1",
        statement: "Except in Fibonacci, pieces plus index sum falls at every move",
        threshold: "n >= 1",
        default_max_n: 1000,
        known_false: false,
        check: |_, max_n| {
            each_game(
                max_n,
                |game| *game != Game::FIBONACCI,
                |Problem { rules, .. }| {
                    // A piece counts 1, and its index is its term's number plus 1.
                    let rising =
                        rules.moves.iter().position(|one| one.gain(|term| term as i128 + 2) >= 0);
                    Ok(rising.map(|which| format!("not at {}", rules.equation(Turn::once(which)))))
                },
            )
        },
    },
    Claim {
        name: "gen-3.4",
        source: "arXiv:1809.04883, Lemma 3.4",
        statement: "Tribonacci: moving on the largest movable term is forced, and never splits",
        threshold: "n >= 1",
        default_max_n: 1000,
        known_false: false,
        check: |_, max_n| {
            Finding::single(1, max_n, |n| Ok(greedy_has_a_choice(&standard(&Game::TRIBONACCI, n)?)))
        },
    },
    Claim {
        name: "gen-3.5",
        source: "arXiv:1809.04883, Conjecture 3.5",
        statement: "Tribonacci: the game on the largest movable term is a shortest one",
        threshold: "n >= 1",
        default_max_n: 200,
        known_false: false,
        check: |solver, max_n| {
            shortest(solver, &Game::TRIBONACCI, max_n, |problem, length| {
                Strategy::Greedy.play(&problem.rules.moves, &problem.start).count() as u64 == length
            })
        },
    },
    Claim {
        name: "gen-3.6",
        source: "arXiv:1809.04883, Lemma 3.6",
        statement: "Tribonacci: no game is shorter than (n - Z)/2",
        threshold: "n >= 1",
        default_max_n: 200,
        known_false: false,
        check: |solver, max_n| {
            shortest(solver, &Game::TRIBONACCI, max_n, |problem, length| {
                2 * length >= problem.n() - summands(&problem.rules).0
            })
        },
    },
    Claim {
        name: "gen-3.8",
        source: "arXiv:1809.04883, Conjecture 3.8",
        statement: "Tribonacci: Player 2 wins",
        threshold: "large n",
        default_max_n: 300,
        known_false: false,
        check: |solver, max_n| {
            let case = Case::won_by(solver, "", &Game::TRIBONACCI, Player::Two, 1, max_n)?;
            let detail = format!("Player 1 wins at {} of these n", case.exceptions.len());
            Ok(Finding::measure("", max_n, &[case], detail))
        },
    },
    Claim {
        name: "gen-parity",
        source: "arXiv:1809.04883, after Conjecture 3.8",
        statement: "Tribonacci: a position recurs only at depths of equal parity",
        threshold: "n >= 1",
        default_max_n: 40,
        known_false: true,
        check: |_, max_n| {
            Finding::single(1, max_n, |n| Ok(both_parities(&standard(&Game::TRIBONACCI, n)?)))
        },
    },
    Claim {
        name: "gen-odds",
        source: "arXiv:1809.04883, Sections 2 and 4",
        statement: "Fibonacci: under random play the odds are about even",
        threshold: "large n",
        default_max_n: 500,
        known_false: false,
        check: |solver, max_n| {
            let error = 0.5 / (RANDOM_GAMES as f64).sqrt();
            random_play(solver, max_n, |lengths| {
                format!(
                    "Player 1 wins {:.4} of the games (standard error {error:.4})",
                    lengths.last_move(1, 2)
                )
            })
        },
    },
    Claim {
        name: "gen-gaussian",
        source: "arXiv:1809.04883, Sections 2 and 4",
        statement: "Fibonacci: the length of a random game tends to a Gaussian",
        threshold: "in the limit",
        default_max_n: 500,
        known_false: false,
        check: |solver, max_n| {
            random_play(solver, max_n, |lengths| match lengths.skewness().zip(lengths.kurtosis()) {
                Some((skewness, kurtosis)) => format!(
                    "skewness {skewness:.3} and kurtosis {kurtosis:.3}, where a Gaussian has 0 and 3"
                ),
                None => "every game has the same length".into(),
            })
        },
    },
];

fn each_game(
    max_n: u64,
    covers: fn(&Game) -> bool,
    test: impl Fn(&Problem) -> Result<Option<String>> + Sync,
) -> Result<Finding> {
    let games = small_games().filter(|(_, game)| covers(game));
    let cases: Vec<Case> = games
        .map(|(label, game)| Case::check(&label, 1, max_n, |n| test(&standard(&game, n)?)))
        .try_collect()?;
    Ok(Finding::judge("c = 1..3; k = 1..3", max_n, &cases))
}

fn shortest(
    solver: &Solver,
    game: &Game,
    max_n: u64,
    holds: fn(&Problem, u64) -> bool,
) -> Result<Finding> {
    Finding::single(1, max_n, |n| {
        let problem = standard(game, n)?;
        let shortest = solver.extremes(&problem)?.shortest;
        Ok((!holds(&problem, shortest.len() as u64))
            .then(|| format!("the shortest game has {}", cite(&shortest))))
    })
}

fn random_play(
    solver: &Solver,
    n: u64,
    figure: impl Fn(Distribution) -> String,
) -> Result<Finding> {
    let lengths =
        solver.simulate(&standard(&Game::FIBONACCI, n)?, &Simulation::new(RANDOM_GAMES))?;
    let detail = figure(Distribution::from_weights(
        lengths.into_iter().map(|(length, games)| (length, games as f64)),
    ));
    let range = format!("n = {n}; {RANDOM_GAMES} games");
    Ok(Finding { range, ..Finding::measure("", n, &[], detail) })
}

fn positions_where(
    solver: &Solver,
    problem: &Problem,
    test: impl Fn(&[u64]) -> bool,
) -> Result<Vec<Vec<u64>>> {
    let labels = labels::reached(&solver.router, problem)?;
    Ok(labels.codes().filter(|counts| test(counts)).collect())
}

/// Definition 1.1: read from the largest term, the counts fall into blocks of up to k copies of c
/// and then a count below c. The last block may stop short.
fn is_legal(game: &Game, counts: &[u64]) -> bool {
    let (c, k) = game.family().expect("the claims are about (c,k) games");
    let c = u64::from(c);
    let k = k as usize;
    counts
        .split(|&count| count < c)
        .all(|run| run.len() <= k && run.iter().all(|&count| count == c))
}

fn ends_legally(solver: &Solver, problem: &Problem) -> Result<Option<String>> {
    let rules = &problem.rules;
    let weights = problem.rules.weights(1);
    if let Some(which) = rules.moves.iter().position(|one| rules.rise(one, &weights) <= 0) {
        return Ok(Some(format!("{} does not advance the level", rules.name(Turn::once(which)))));
    }

    let wrong = positions_where(solver, problem, |counts| {
        (rules.degree(counts) == 0) != is_legal(&rules.game, counts)
    })?;
    Ok(wrong
        .first()
        .map(|counts| format!("{} is legal or terminal, but not both", problem.position(counts))))
}

fn greedy_has_a_choice(problem: &Problem) -> Option<String> {
    let rules = &problem.rules;
    let mut counts = problem.start.clone();
    for turn in Strategy::Greedy.play(&rules.moves, &problem.start) {
        let one = &rules.moves[turn.which];
        let alike = rules
            .turns(&counts)
            .filter(|other| rules.moves[other.which].index == one.index)
            .count();
        if alike > 1 || one.kind == Kind::Split {
            return Some(format!("it can split at {}", problem.position(&counts)));
        }
        one.play(&mut counts, 1);
    }
    None
}

/// Two games that reach one position, in an even and in an odd number of moves.
fn both_parities(problem: &Problem) -> Option<String> {
    let rules = &problem.rules;
    let mut first = HashMap::<Vec<u64>, Vec<Move>>::new();
    let mut queue = VecDeque::from([(problem.start.clone(), Vec::new())]);
    while let Some((counts, game)) = queue.pop_front() {
        match first.get(&counts) {
            Some(other) if other.len() % 2 != game.len() % 2 => {
                return Some(format!(
                    "{} comes after {} and after {}",
                    problem.position(&counts),
                    cite(other),
                    cite(&game)
                ));
            }
            Some(_) => {}
            None => {
                queue.extend(rules.turns(&counts).map(|turn| {
                    (rules.after(&counts, turn), [&game[..], &[Move::new(rules, turn)]].concat())
                }));
                first.insert(counts, game);
            }
        }
    }
    None
}
