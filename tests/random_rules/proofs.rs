//! Every theorem against the engines.

use super::{recurrence, rules};
use itertools::Itertools;
use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;
use zeckgame::{Game, Options, Problem, Seating, Solver, StartFamily, Variant};

/// Adds moves whose needs are easy to get wrong: some give ones back, and some are last resorts on ones.
fn with_odd_needs(random: &mut ChaCha8Rng, rules: &str) -> String {
    let second: u64 = rules.split([',', ']']).nth(1).unwrap().trim().parse().unwrap();
    let spare = random.random_range(1..7);
    let odd = format!("'1^{} -> 1^{spare} + {second}', ", second + spare);
    match random.random_range(0..3) {
        0 => rules.replace("moves = [", &format!("moves = [{odd}")),
        1 => rules
            .replace(
                &format!("\"{} -> {second}\"", vec!["1"; second as usize].join("+")),
                "'1 -> 1'",
            )
            .replace("last_resort = [", &format!("last_resort = [{odd}")),
        _ => rules.into(),
    }
}

fn seating(random: &mut ChaCha8Rng, teams: &[char]) -> Seating {
    loop {
        let seats = random.random_range(2..=7);
        let letters: String = (0..seats).map(|_| teams.choose(random).unwrap()).collect();
        if let Ok(seating) = letters.parse() {
            return seating;
        }
    }
}

#[test]
fn what_is_proved_agrees_with_solving_well_past_its_bound() {
    let solver = Solver::new(Options::default()).unwrap();
    let mut random = ChaCha8Rng::seed_from_u64(26);
    let mut kinds = Vec::new();

    for case in 0..240 {
        let text = match case % 8 {
            0 => recurrence(&mut random),
            _ => {
                let plain = rules(&mut random, case % 8 < 3);
                with_odd_needs(&mut random, &plain)
            }
        };
        let game = match Game::from_rules(&text) {
            Ok(game) => game.misere(case % 3 == 0),
            Err(fault) if fault.to_string().contains("circle") => continue,
            Err(fault) => panic!("{text}: {fault}"),
        };
        let teams =
            if game.is_misere() { &['A', 'B'][..] } else { &['A', 'A', 'A', 'B', 'B', 'C'] };
        let mut seatings = (0..5).map(|_| Some(seating(&mut random, teams))).collect_vec();
        seatings.push(Some("AB".parse().unwrap()));

        let searches = solver.prove_each(&game, &seatings, Some(12)).unwrap();
        let (seatings, proofs): (Vec<_>, Vec<_>) =
            searches.into_iter().filter_map(|search| search.seating.zip(search.proof)).unzip();
        let Some(last_bound) = proofs.iter().map(|proof| proof.proved_from).max() else { continue };

        for n in 1..last_bound + 25 {
            let problem = Problem::new(game.clone(), Variant::Standard, n).unwrap();
            for (winner, proof) in solver.teams(&problem, &seatings).unwrap().iter().zip(&proofs) {
                assert_eq!(
                    *winner != proof.winner,
                    proof.exceptions.contains(&n),
                    "n = {n} of {text}"
                );
            }
        }

        // A start with no move would make a poor test.
        for (seating, proof) in seatings.iter().zip(&proofs).filter(|(_, it)| it.proved_from > 1) {
            kinds.push((game.is_misere(), seating.team_names().len(), proof.winner.is_some()));
        }
    }

    let counts = kinds.into_iter().counts();
    for kind in [(false, 2, true), (false, 3, true), (false, 3, false), (true, 2, true)] {
        assert!(counts.get(&kind).is_some_and(|&count| count >= 5), "{counts:?}");
    }
}

/// Ones that vary, and a few other pieces.
fn family(random: &mut ChaCha8Rng, game: &Game) -> StartFamily {
    let terms = game.terms().take(5).collect_vec();
    let others =
        (0..random.random_range(1..4)).map(|_| *terms[1..].choose(random).unwrap()).join("+");
    let ones = ["n", "(n+3)", "(n-4)", "(2n+1)"].choose(random).unwrap();
    StartFamily::parse(game, &format!("1^{ones}+{others}")).unwrap()
}

/// With the text of their rules.
fn proofs_for_families(
    seed: u64,
) -> impl Iterator<Item = (String, StartFamily, Seating, zeckgame::Proof)> {
    let solver = Solver::new(Options::default()).unwrap();
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    (0..).filter_map(move |case| {
        let plain = rules(&mut random, case % 4 == 1);
        let text = if case % 4 == 0 {
            recurrence(&mut random)
        } else {
            with_odd_needs(&mut random, &plain)
        };
        let game = Game::from_rules(&text).ok()?.misere(case % 3 == 0);
        let starts = family(&mut random, &game);
        let teams = seating(
            &mut random,
            if game.is_misere() { &['A', 'B'] } else { &['A', 'A', 'B', 'C'] },
        );
        let seats = if case % 5 < 2 { teams } else { "AB".parse().unwrap() };
        let search =
            solver.prove_from(&starts, &[Some(seats.clone())], Some(10)).unwrap().remove(0);
        Some((text, starts, seats, search.proof.filter(|proof| proof.proved_from > 3)?))
    })
}

#[test]
fn what_is_proved_of_a_family_agrees_with_solving() {
    let solver = Solver::new(Options::default()).unwrap();
    for (text, starts, seating, proof) in proofs_for_families(44).take(60) {
        for n in starts.least_n()..proof.proved_from + 12 {
            let problem = starts.problem(n).unwrap();
            let winner = solver.teams(&problem, std::slice::from_ref(&seating)).unwrap().remove(0);
            assert_eq!(
                winner != proof.winner,
                proof.exceptions.contains(&n),
                "{starts}, {n}: {text}"
            );
        }
    }
}

#[test]
#[ignore = "needs lean, and minutes; `.ci/run all` runs this"]
fn at_length_lean_accepts_what_is_proved_of_random_rules() {
    let file = tempfile::NamedTempFile::new().unwrap();
    for (text, starts, _, proof) in proofs_for_families(45).take(24) {
        std::fs::write(&file, zeckgame::lean([&proof]).unwrap()).unwrap();
        let judged = std::process::Command::new("lean").arg(file.path()).output().unwrap();
        assert!(
            judged.status.success(),
            "{starts}: {text}\n{}",
            String::from_utf8_lossy(&judged.stdout)
        );
    }
}

/// Rules on all whole numbers, with a move that sets in at some index.
fn with_late_move(early: &[&str], late: &str, from: usize) -> Game {
    let late = format!("{late} for i >= {from}");
    let moves = [early, &[&late]].concat();
    Game::from_rules(&format!("terms = [1, 2]\nnext = [2, -1]\nmoves = {moves:?}")).unwrap()
}

/// No n is solved at which a move past the 256th term can be played. But a theorem that is true however late
/// its move sets in cannot depend on just where, so it is held against a game in which that is early.
#[test]
fn a_theorem_for_every_n_outlasts_the_moves_at_late_terms() {
    const EARLY: [&str; 6] =
        ["1 + 2 -> 3", "2 + 3 -> 5", "2^2 -> 1 + 3", "3^2 -> 1 + 5", "2^2 -> 4", "1 + 4 -> 5"];
    const LATE: [&str; 6] = [
        "1^i -> a(i)",
        "1^(i-2) + 2 -> a(i)",
        "2^i -> a(i)^2",
        "1 + a(i) -> a(i+1)",
        "a(i) + 2 -> greedy",
        "a(i)^2 -> a(i-1) + a(i+1)",
    ];
    let solver = Solver::new(Options::default()).unwrap();
    let mut random = ChaCha8Rng::seed_from_u64(38);
    let mut kinds = Vec::new();

    for _ in 0..60 {
        let mut early = EARLY.into_iter().filter(|_| random.random_bool(0.7)).collect_vec();
        early.push(if random.random_bool(0.8) { "1^2 -> 2" } else { "3 + 4 -> 7" });
        let late = LATE.choose(&mut random).unwrap();
        let game = with_late_move(&early, late, random.random_range(257..300));
        let search = solver.prove_each(&game, &[None], Some(10)).unwrap().remove(0);
        let Some(proof) = search.proof else { continue };

        let from = proof.proved_from + random.random_range(4..8);
        let sooner = with_late_move(&early, late, from as usize);
        let holds = (proof.threshold..from + 8).all(|n| {
            let problem = Problem::new(sooner.clone(), Variant::Standard, n).unwrap();
            Some(solver.solve(&problem).unwrap().winner.number().to_string()) == proof.winner
        });
        assert!(holds || proof.up_to == Some(256), "{early:?} and {late}");
        kinds.push((holds, proof.up_to.is_some()));
    }

    let counts = kinds.into_iter().counts();
    for kind in [(true, false), (false, true)] {
        assert!(counts.get(&kind).is_some_and(|&count| count >= 5), "{counts:?}");
    }
}
