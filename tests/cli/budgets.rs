//! Under any budget, a command ends in a result or a refusal.

use crate::support::{Desk, run};
use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;

/// N stands for a number. Every command that takes a game and a budget is here.
const ON_A_GAME: [&str; 28] = [
    "solve N",
    "solve 1..N",
    "solve N --cross-check=engine",
    "solve N --players 3",
    "solve N --list losing",
    "solve N --save table",
    "solve N --checkpoint saves --scratch spill",
    "solve --from 1^N+2",
    "prove --max-depth 6",
    "estimate N",
    "estimate N --ranks 3",
    "layers N",
    "layers N --counts-only --summary",
    "layers 1..N --counts-only --by pieces",
    "layers N --by pieces",
    "layers N --by grundy",
    "lengths N",
    "lengths N --extremes",
    "position 1^N --quickest",
    "position 1^N --line",
    "positions N",
    "positions N --with grundy",
    "positions -",
    "strategy N --player 2 --strategy greedy",
    "strategy N --player 1 --strategy perfect",
    "play N",
    "draw N --depth 3 --output tree.svg",
    "map N --output map.svg",
];
/// These take no game, or no budget.
const OTHERS: [&str; 4] = [
    "claims --max-n N --memory BYTES",
    "simulate N --games 9 --strategy perfect",
    "bench N --runs 1 --device cpu",
    "verify known",
];

const GAMES: [&str; 8] = [
    "fibonacci",
    "tribonacci",
    "2,1",
    "7,3",
    "quilt",
    "black-hole:3",
    "black-hole:4",
    "black-hole:13",
];
const PLAY: [&str; 5] = ["", "", "--misere", "--variant reversed", "--variant accelerated"];
const ENGINES: [&str; 4] = ["", "", "--engine dense", "--engine frontier"];

fn ends_well(command: &str, random: &mut ChaCha8Rng) -> bool {
    let n = if random.random() { random.random_range(1..7) } else { random.random_range(7..40) };
    let bytes = 2f64.powf(random.random_range(0.0..26.0)) as u64;
    let command = command.replace('N', &n.to_string()).replace("BYTES", &bytes.to_string());

    let desk = Desk::new();
    if command.starts_with("verify") {
        desk.run(&format!("solve {n} --save known")).ok();
    }
    let ran = desk.run_with_input(&command, format!("1^{n}\n"));
    let is_refusal = ran.code == Some(2) && !ran.err.contains("Usage:");
    assert!(ran.code == Some(0) || is_refusal, "{command}: {}", ran.err);
    !is_refusal
}

#[test]
fn no_command_panics_under_a_tiny_budget() {
    let mut random = ChaCha8Rng::seed_from_u64(2584);
    for command in ON_A_GAME {
        let mut results = 0;
        for game in GAMES.repeat(3) {
            let play = PLAY.choose(&mut random).unwrap();
            let engine = ENGINES.choose(&mut random).unwrap();
            let command = format!("{command} --game {game} {play} {engine} --memory BYTES");
            results += usize::from(ends_well(&command, &mut random));
        }
        assert!(results > 0, "{command} was never tried in earnest");
    }

    for command in OTHERS.repeat(5) {
        ends_well(command, &mut random);
    }
}

#[test]
fn a_refusal_needs_no_n_that_would_fit() {
    run("solve 4 --game quilt --memory 1K").fails(2, "budget");
    run("solve 1 --game 7,3 --memory 7").fails(2, "No n would fit");
    run("positions 300 --with grundy --game black-hole:13 --memory 100M").fails(2, "budget");
}

/// Each position here has thousands of turns, and a game is thousands of turns long. The limit on the
/// process leaves its code and its threads 100 MB beside the budget.
#[cfg(target_os = "linux")]
#[test]
fn the_search_of_a_strategy_keeps_to_its_budget() {
    let search = "strategy 100000 --variant accelerated --player 2 --strategy greedy";
    let ran = Desk::new().run_limited("-d 300000", &format!("{search} --memory 200M --threads 2"));
    ran.fails(2, "outgrew the memory budget");
}

#[cfg(target_os = "linux")]
#[test]
fn what_is_read_keeps_to_the_budget() {
    use serde_json::{Value, json};
    use std::fs;

    let desk = Desk::new();
    let limited = |job| desk.run_limited("-d 100000", &format!("{job} --memory 50M --threads 2"));
    desk.run("solve 9 --game quilt --record r").ok();
    fs::write(desk.path("r"), desk.text("r").repeat(2000)).unwrap();
    assert!(limited("verify r").ok().out.contains("2000 of 2000 records"));

    desk.run("prove --certificate c").ok();
    let mut certificate: Value = serde_json::from_str(&desk.text("c")).unwrap();
    certificate["proofs"][0]["proved_from"] = json!(100_000);
    certificate["proofs"] = json!(vec![&certificate["proofs"][0]; 400]);
    fs::write(desk.path("c"), certificate.to_string()).unwrap();
    limited("verify c").fails(1, "small_cases for 9 n, and not for 99999");

    limited("positions - < /dev/zero").fails(2, "outgrew the memory budget");
}
