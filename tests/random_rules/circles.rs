//! Rules in which play can go round in a circle are refused, and no others.

use super::side;
use itertools::Itertools;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use std::collections::HashSet;
use zeckgame::{Game, Options, Position, Problem, Solver, Variant};

/// The pieces of one side of an equation.
fn pieces(side: &str) -> Vec<u64> {
    let copies = |pile: &str| {
        let (term, count) = pile.split_once('^').unwrap_or((pile, "1"));
        vec![term.parse().unwrap(); count.parse().unwrap()]
    };
    side.split('+').flat_map(copies).sorted().collect()
}

/// Plays the circle of a refusal from a position with all that its moves take, and must come back there.
fn replay(circle: &str, moves: &[[Vec<u64>; 2]]) {
    let mut turns = Vec::new();
    for played in circle.split(", ") {
        let (equation, times) =
            played.trim_end_matches(" times)").split_once(" (").unwrap_or((played, "1"));
        let one: [_; 2] = equation.split('=').map(pieces).collect_array().unwrap();
        assert!(moves.contains(&one), "{equation} is no move");
        turns.extend(vec![one; times.parse().unwrap()]);
    }

    let start = turns.iter().flat_map(|[takes, _]| takes.clone()).counts();
    let mut position = start.clone();
    for [takes, gives] in &turns {
        for piece in takes {
            *position.get_mut(piece).unwrap() -= 1;
        }
        for &piece in gives {
            *position.entry(piece).or_default() += 1;
        }
    }
    assert_eq!(position, start);
}

/// Visits all that a position reaches, and fails if some game comes back to a position.
fn assert_no_repeat(at: Position, game: &mut Vec<Position>, seen: &mut HashSet<Position>) {
    assert!(!game.contains(&at), "{at} comes twice");
    if seen.insert(at.clone()) {
        game.push(at.clone());
        for one in at.moves(Variant::Standard) {
            assert_no_repeat(at.play(&one).unwrap(), game, seen);
        }
        game.pop();
    }
}

#[test]
fn rules_are_refused_just_if_they_have_a_circle() {
    let solver = Solver::new(Options::default()).unwrap();
    let mut random = ChaCha8Rng::seed_from_u64(27);
    let mut refused = 0;
    for _ in 0..600 {
        let terms = (1..=random.random_range(3..7)).collect_vec();
        let any_move = |_| {
            let worth = random.random_range(2..13);
            [(); 2].map(|()| {
                let highest = random.random_range(1..=terms.len());
                pieces(&side(&mut random, &terms[..highest], worth))
            })
        };
        let moves = (0..terms.len() + 1)
            .map(any_move)
            .filter(|[takes, gives]| takes != gives)
            .collect_vec();
        let lines =
            moves.iter().map(|one| one.iter().map(|side| side.iter().join("+")).join(" -> "));
        let text = format!("terms = {terms:?}\nmoves = {:?}", lines.collect_vec());

        match Game::from_rules(&text) {
            Err(_) if moves.is_empty() => {}
            Err(fault) => {
                replay(fault.to_string().split_once("circle, by these moves: ").unwrap().1, &moves);
                refused += 1;
            }
            Ok(game) => {
                let start = Position::from_counts(game, &vec![2; terms.len()]).unwrap();
                let mut seen = HashSet::new();
                assert_no_repeat(start.clone(), &mut Vec::new(), &mut seen);
                let solution =
                    solver.solve(&Problem::starting_at(&start, Variant::Standard)).unwrap();
                assert_eq!(solution.states, seen.len() as u64, "{text}");
            }
        }
    }
    assert!((100..500).contains(&refused), "{refused}");
}
