//! The formats, and the commands that have no table of expected answers.

use crate::support::{Desk, PROGRAM, Ran, column, rows, run};
use itertools::Itertools;
use serde_json::{Value, json};

fn json(arguments: &str) -> Value {
    serde_json::from_str(&run(&format!("{arguments} --format json")).ok().out).unwrap()
}

#[test]
fn json_columns_keep_their_types() {
    let solved = json!([{"n": 100, "winner": 2, "states": 97075, "edges": 674725, "losing": 22854, "fingerprint": "f71e9e487356826a"}]);
    assert_eq!(json("solve 100"), solved);
    assert_eq!(json("solve 3 --players 3"), json!([{"n": 3, "seats": "1|2|3", "winner": "2"}]));
    assert_eq!(json("lengths 3"), json!([{"n": 3, "length": 2, "games": "1", "probability": 1.0}]));
    assert_eq!(json("simulate 3 --games 4"), json!([{"n": 3, "length": 2, "games": "4"}]));
    assert_eq!(json("position 13")[0]["move"], Value::Null);
    assert_eq!(run("solve 5000 --format json").fails(2, "needs").out, "[]\n");
}

#[test]
fn summaries_are_rows_in_any_format() {
    let layers = json!([{"n": 9, "states": 44, "edges": 70, "losing": 21, "terminal": 5, "widest": 6, "widest_states": 8, "shortest": 7, "longest": 11}]);
    let found = json("layers 9 --summary");
    assert!(layers[0].as_object().unwrap().iter().all(|(name, value)| found[0][name] == *value));
    assert!(run("layers 9").ok().out.contains("5 terminal (a position counts once in each"));
    assert_eq!(json("layers 9 --summary --by pieces")[0]["states"], json("solve 9")[0]["states"]);
    assert_eq!(run("layers 4..5 --summary --format bfile --column longest").ok().out, "4 3\n5 5\n");

    // The games of n = 4 have two turns or three, with even odds.
    assert_eq!(
        run("lengths 4 --summary --players 3 --format csv").ok().out.lines().take(2).join("\n"),
        "n,distribution,mean,variance,skewness,kurtosis,seat1,seat2,seat3\n4,random moves,2.5,0.25,0.0,1.0,0.0,0.5,0.5"
    );
    let simulated = &json("simulate 3 --games 9 --summary")[0];
    assert_eq!([&simulated["mean"], &simulated["skewness"]], [&json!(2.0), &Value::Null]);
}

#[test]
fn what_is_typed_is_read_as_it_was_meant() {
    assert_eq!(
        rows("solve 2:9 --variant Reversed --device CPU --engine DENSE"),
        rows("solve 2..9 --variant reversed")
    );
    assert_eq!(column(&rows("claims GEN-1.3 --max-n 5"), "claim"), ["gen-1.3"]);
    for command in ["solve", "estimate"] {
        run(&format!("{command} 1,200")).fails(0, "for the one number, write 1200");
        assert!(!run(&format!("{command} 16,30")).ok().err.contains("note"));
    }
}

#[test]
fn a_b_file_says_how_it_is_numbered() {
    let bfile = |arguments| run(&format!("{arguments} --format bfile --column states"));
    assert_eq!(bfile("solve 2..6:2").fails(0, "index 4 follows 2").out, "2 2\n4 4\n6 8\n");
    let renumbered = bfile("solve 2..6:2 --offset 0").ok();
    assert!(renumbered.out == "0 2\n1 4\n2 8\n" && !renumbered.err.contains("warning"));
    assert!(
        bfile("layers 2..3")
            .fails(0, "numbered on from 1, across every n")
            .out
            .ends_with("\n5 1\n")
    );
}

#[test]
fn numbers_and_positions_are_fit_for_print() {
    assert_eq!(json("estimate 2554")[0]["states_exact"], "9039317398970786");
    assert_eq!(
        column(&rows("lengths 9 --digits 2"), "probability"),
        ["0.21", "0.44", "0.27", "0.079", "0.011"]
    );
    assert!(run("lengths 30 --digits 2 --format latex").ok().out.contains(r" \times 10^{-"));
    assert!(
        run("position 1^12+2 --format latex --notation wedge")
            .ok()
            .out
            .contains(r"$1^{12}\wedge 2$ &")
    );
}

#[test]
fn rows_come_in_the_order_given() {
    assert_eq!(
        column(&rows("solve 16,3-5,10..30:10,4"), "n"),
        ["16", "3", "4", "5", "10", "20", "30", "4"]
    );
    assert_eq!(run("solve 2..4 --format bfile --column edges").ok().out, "2 1\n3 2\n4 4\n");
    assert_eq!(
        run("solve 2..5 --variant reversed --format bfile --where winner!=2 --prepend 1").ok().out,
        "1 1\n2 2\n3 4\n"
    );
}

#[test]
#[cfg(unix)]
fn a_closed_pipe_ends_the_run_quietly() {
    let pipe =
        format!("-c '{{ {PROGRAM} solve 300 --list losing; echo code $? >&2; }} | head -n 2'");
    let ran = Ran::of(&mut Desk::new().tool("sh", &pipe)).fails(0, "code 0");
    assert!(ran.out.lines().count() == 2 && !ran.err.contains("error"));
}

#[test]
fn every_engine_lists_the_same_losing_positions() {
    let list = |machine| {
        rows(&format!("solve 70 --list losing {machine}"))
            .into_iter()
            .map(|row| row["position"].clone())
            .sorted()
            .collect_vec()
    };

    let listed = list("--engine reference");
    assert_eq!(listed.len().to_string(), rows("solve 70")[0]["losing"]);
    assert!(
        ["--engine dense", "--engine frontier", "--device gpu"]
            .into_iter()
            .all(|machine| list(machine) == listed)
    );
}

#[test]
fn a_cross_check_names_its_witness() {
    for (arguments, witness) in [
        ("60 --cross-check=engine", "frontier engine on CPU"),
        ("60 --cross-check --device gpu", "dense engine on CPU"),
        ("60 --cross-check=device", "adapter"),
        ("30 --cross-check=engine --variant accelerated", "frontier engine"),
        ("30 --cross-check=engine --game quilt", "reference engine"),
        ("3000000000 --game 1000000,1 --cross-check=engine", "reference engine"),
        ("30 --cross-check=engine --players 3", "frontier engine"),
    ] {
        assert!(
            rows(&format!("solve {arguments}"))[0]["confirmed_by"].contains(witness),
            "{arguments}"
        );
    }
}

#[test]
fn estimates_count_without_solving() {
    let sizes = rows("estimate 600,1000,5000 --memory 1G --device cpu");
    assert_eq!(column(&sizes[..2], "states"), ["13391121953", "1013742289697"]);
    assert_eq!(column(&sizes, "window"), ["host memory", "too large", "too large"]);
    let is_bound: Vec<bool> = sizes.iter().map(|row| row["size"].starts_with("over ")).collect();
    assert_eq!(is_bound, [false, false, true]);
    assert_eq!(rows("estimate 600 --memory 48M --scratch . --device cpu")[0]["window"], "scratch");
    assert_eq!(
        rows("estimate 600 --device gpu --gpu-memory 32M")[0]["window"],
        "host memory, streamed to the GPU"
    );

    let bytes = |more| {
        rows(&format!("estimate 680 --device cpu {more}"))[0]["bytes"].parse::<f64>().unwrap()
    };
    assert!((1.0..1.2).contains(&(bytes("--layers depth") / bytes(""))));
    assert!((4.0..6.5).contains(&(bytes("--seats AAAABB") / bytes(""))));

    let ranks = rows("estimate 600 --ranks 3");
    assert_eq!(
        column(&ranks, "rank_states")
            .iter()
            .map(|states| states.parse::<u64>().unwrap())
            .sum::<u64>(),
        13391121953
    );
    assert!(ranks.iter().all(|rank| rank["sent"] != "0"));
}

#[test]
fn a_winning_line_is_a_whole_game_without_a_slip() {
    let line = rows("position 1^20 --line");
    assert_eq!(column(&line, "position")[1..], column(&line, "result")[..line.len() - 1]);
    assert_eq!((line.len() % 2, &*line[line.len() - 1]["result"]), (0, "2+5+13"));
    assert!(
        line.iter()
            .zip(["loses", "wins"].iter().cycle())
            .all(|(row, outcome)| row["outcome"] == *outcome)
    );
}

#[test]
fn play_takes_moves_in_every_form() {
    let play = |arguments, typed: &[u8]| Desk::new().run_with_input(arguments, typed).ok().out;
    let screen = play(
        "play 9 --seat 1",
        b"undo\n7\nS2\n\xff\nhint\nc1\nundo\n1 + 1 = 2\nundo\n1+1\nundo\n1\n",
    );
    assert_eq!(screen.matches("You play C1 (1+1=2).").count(), 4);
    assert_eq!(screen.matches("not a legal move").count(), 3);
    assert!(
        ["nothing to undo", "Every move loses", "taken back"]
            .iter()
            .all(|words| screen.contains(words))
    );
    assert!(screen.ends_with("Goodbye.\n"));

    let screen = play("play 4 --seat 2", b"hint\n2+1=3\n");
    assert!(
        screen.contains("You win by C2 (1+2=3).") && screen.ends_with("You win.\n"),
        "{screen}"
    );
}

#[test]
fn claims_report_what_they_did_not_reach() {
    let found = rows("claims gen-1.3 gen-parity multi-1.6 multi-1.10 --max-n 20");
    assert_eq!(column(&found, "status"), ["holds", "fails", "unchecked", "holds"]);
    assert!(
        found[1]["detail"].starts_with("n=4:")
            && found[3]["range"].ends_with("unchecked: d=2, d=3, d=4")
    );
    assert_eq!(rows("claims --max-n 1").len(), 37);
}

#[test]
fn the_last_exceptions_are_those_seen_before() {
    let found =
        rows("claims gen-3.8 multi-1.5 multi-1.6 multi-1.7 multi-2.6 multi-1.10 --max-n 45");
    let seen = [
        "6",
        "t=3: 12; t=4: 9; t=5: 12; t=6: 14",
        "12",
        "7",
        "7",
        "d=1: 4; d=2: 12; d=3: 12; d=4: 19",
    ];
    assert_eq!(column(&found, "exceptions"), seen);
    assert_eq!(found[0]["proved"], "n >= 7");
    assert_eq!(found[2]["proved"], "n >= 13 (published: 30)");
}

#[test]
#[cfg(unix)]
fn bench_compares_every_solver() {
    let found = rows(&format!(
        "bench 40 --runs 1 --threads 3 --adapter 0 --external '{PROGRAM} solve {{n}}'"
    ));
    assert_eq!(
        column(&found[..8], "solver"),
        ["reference", "ranked", "frontier", "dense", "dense", "dense", "frontier", "dense"]
    );
    assert_eq!(
        column(&found[3..6], "device"),
        ["CPU, 3 threads", "CPU, 2 threads", "CPU, 1 thread"]
    );
    assert_eq!(column(&found, "fingerprint"), ["cf19a5be5fce0800"; 9]);
    run("bench 40 --runs 1 --device cpu --external 'echo {n} 0123456789abcdef'")
        .fails(1, "gives the fingerprint");
    run("bench 40 --runs 1 --device cpu --external 'exit {n}'").fails(1, "failed");
}

#[test]
fn completions_know_the_flags() {
    assert!(
        ["bash", "zsh", "fish"]
            .iter()
            .all(|shell| run(&format!("completions {shell}")).ok().out.contains("gpu-memory"))
    );
}

#[test]
fn a_range_is_summed_up_on_standard_error() {
    run("solve 3..9").fails(0, "\nPlayer 2 wins all of these n\n");
    run("solve 1..40 --game tribonacci").fails(0, "\nPlayer 2 wins all of these n but 2, 3, 6\n");
    run("solve 1..20 --seats AAAABB").fails(0, "\nAAAABB: A wins all of these n but 1, 7\n");
    run("solve 2..129 --variant reversed")
        .fails(0, "of these 128 n, Player 1 wins 79 and Player 2 wins 49");
    assert!(!run("solve 9").ok().err.contains("wins"));
}

#[test]
fn play_seats_the_user_on_the_side_that_can_win() {
    for (game, role) in [
        ("9", "are Player 2,"),
        ("2", "are Player 1,"),
        ("7 --seats AAAABB", "move at turn 5, 6 of every 6,"),
        ("8 --seats AAAABB", "move at turn 1, 2, 3, 4 of every 6,"),
    ] {
        let screen = Desk::new().run_with_input(&format!("play {game}"), "hint\n").ok().out;
        assert!(screen.contains(role) && screen.contains("You win by"), "{screen}");
    }
    run("play 9 --seat 3").fails(2, "there are 2 seats");
}

#[test]
fn the_moves_of_random_games_add_up() {
    let found = rows("simulate 2000 --games 200 --moves");
    let total = |letter: char| -> f64 {
        let own = found.iter().filter(|row| row["move"].starts_with(letter));
        own.map(|row| row["mean"].parse::<f64>().unwrap()).sum()
    };
    let length: f64 = rows("simulate 2000 --games 200 --summary")[0]["mean"].parse().unwrap();

    // Each combine removes a piece, and 2000 = 1597 + 377 + 21 + 5. Cheigh et al. find 0.215 n splits.
    assert!((total('C') - 1996.0).abs() < 1e-6 && (total('C') + total('S') - length).abs() < 1e-6);
    assert!((total('S') / 2000.0 - 0.215).abs() < 0.01, "{}", total('S'));

    // From four ones, a fair coin decides between C2, and C1 with S2.
    let four = rows("simulate 4 --moves --digits 1");
    assert_eq!(column(&four, "mean")[1..], ["0.5", "0.5"]);
    for row in rows("simulate 4 --moves") {
        assert!((row["variance"].parse::<f64>().unwrap() - 0.25).abs() < 0.001);
    }
}
