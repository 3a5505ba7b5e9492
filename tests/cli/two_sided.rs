//! The Bergman game, and other two-sided ones.

use crate::support::{
    DEVICES, Desk, assert_columns, column, desk_with, expected, numbers, parse, rows, run, source,
};
use itertools::Itertools;

fn golden(moves: &str) -> String {
    format!("two_sided = true\nnext = [1, 1]\nmoves = [{moves}]")
}

#[test]
fn both_devices_give_the_expected_rows() {
    let [cpu, gpu] = DEVICES.map(|device| rows(&format!("solve 1..16 --game bergman {device}")));
    assert_columns(&cpu, &expected("bergman"), "n winner states edges losing", "bergman");
    assert_eq!(cpu, gpu);
    assert_eq!(rows("solve 1..11 --game bergman --engine reference"), cpu[..11]);

    let file = source("games/bergman.toml");
    assert_eq!(rows(&format!("solve 1..9 --rules {file:?}")), cpu[..9]);
}

#[test]
fn other_recurrences_starts_and_variants_agree_with_the_reference() {
    let tribonacci = "two_sided = true\nnext = [1, 1, 1]\n\
                      moves = ['a(i) + a(i+1) + a(i+2) -> a(i+3)', 'a(i)^2 -> a(i-3) + a(i+1)']";
    let fixed = golden("'a(0)^2 -> a(-2) + a(1)', 'a(i) + a(i+1) -> a(i+2)'")
        + "\nlast_resort = ['a(i)^3 -> a(i-2) + a(i+2)']";
    for (rules, job) in [
        (tribonacci, "1..8"),
        (&fixed, "1..14 --misere"),
        (tribonacci, "1..7 --variant accelerated"),
        (tribonacci, "--from a(-9)^4+a(-7)^2+a(30)^2"),
    ] {
        let desk = desk_with(rules);
        let solve = |how: &str| desk.run(&format!("solve {job} --rules g {how}")).ok().out;
        let reference = solve("--engine reference");
        assert_eq!(DEVICES.map(solve), [&*reference; 2], "{job}");
    }
}

#[test]
fn positions_go_by_their_indices() {
    let found = rows("positions 3 --game bergman --with winning_moves --where 'lowest<0'");
    let described = |name| column(&found, name).into_iter().sorted().join(" ");
    assert_eq!(described("position"), "a(-2)+a(0)+a(1) a(-2)+a(2)");
    assert_eq!(
        ["pieces", "lowest", "highest", "winning_moves"].map(described),
        ["2 3", "-2 -2", "1 2", " C1"]
    );

    for text in
        ["a(-2)+a(0)^3+a(1)", "a(1) ∧ 1³ ∧ a_{−2}", "3a(0) + a( -2 ) + a1", "counts(3,1,0,0,1)"]
    {
        let moves = rows(&format!("position '{text}' --game bergman"));
        assert_eq!(moves[0]["position"], "a(-2)+a(0)^3+a(1)");
        assert_eq!(column(&moves, "equation"), ["a(0)+a(0)=a(-2)+a(1)", "a(0)+a(1)=a(2)"]);
    }
}

#[test]
fn the_other_commands_take_it() {
    let lengths = numbers(&rows("lengths 9 --game bergman"), "length");
    let extremes = numbers(&rows("lengths 9 --game bergman --extremes"), "length");
    assert_eq!(extremes, [lengths[0], lengths[lengths.len() - 1]]);
    let simulated = numbers(&rows("simulate 9 --game bergman --games 200"), "length");
    assert!(simulated.len() > 3 && simulated.iter().all(|length| lengths.contains(length)));

    assert_eq!(
        numbers(&rows("layers 9 --game bergman --by pieces"), "states").iter().sum::<u64>(),
        338
    );
    assert_eq!(rows("solve 5 --game bergman --seats AB")[0]["winner"], "A");
    assert_eq!(
        rows("strategy 9 --game bergman --player 2 --strategy perfect,S-2")[0]["status"],
        "wins"
    );
    assert_eq!(column(&rows("simulate 3 --game bergman --moves"), "move"), ["S0", "C1"]);

    let desk = Desk::new();
    assert!(
        desk.run_with_input("play 2 --game bergman", "a(0)+a(0)\n")
            .ok()
            .out
            .ends_with("You win.\n")
    );
    desk.run("draw n --game bergman --depth 2 --output d.dot").ok();
    assert!(desk.text("d.dot").contains("a(0)^(n−3)+a(-2)+a(2)"));

    let listed = desk.run("positions 6 --game bergman --format csv").ok().out;
    let read = desk.run_with_input("positions - --game bergman --format csv", &listed).ok().out;
    assert_columns(&parse(&read), &parse(&listed), "position winner", "positions -");

    let job = "solve 5..8 --game bergman --checkpoint saves";
    assert_eq!(desk.run(job).ok().out, desk.run(job).fails(0, "taking 4 finished results").out);
}

#[test]
fn what_cannot_apply_is_refused() {
    for (command, words) in [
        ("solve 9 --variant reversed", "two-sided"),
        ("solve 9 --engine dense", "two-sided"),
        ("solve 9 --save t", "two-sided"),
        ("map 9 --output m.svg", "two-sided"),
        ("simulate 9 --random-start", "two-sided"),
        ("bench 9", "two-sided"),
        ("estimate 9", "without solving it"),
        ("position 2+3", "by their indices"),
        ("position a(-101)", "from -100 to 100"),
    ] {
        run(&format!("{command} --game bergman")).fails(2, words);
    }
}

#[test]
fn a_game_that_spreads_past_the_limit_gets_no_answer() {
    for command in [
        "solve",
        "solve --engine reference",
        "simulate",
        "lengths --extremes",
        "strategy --player 1 --strategy greedy",
    ] {
        let job = format!("{command} --game bergman --format csv --from");
        run(&format!("{job} a(-98)^2")).ok();
        assert!(run(&format!("{job} a(-99)^2")).fails(2, "spreads to a(-101)").out.is_empty());
    }
}

#[test]
fn a_fault_in_a_two_sided_file_is_named() {
    let merge = golden("'a(i) + a(i+1) -> a(i+2)'");
    for (text, words) in [
        (golden("'a(i)^2 -> a(i-1) + a(i+1)'"), "a(0)+a(0)=a(-1)+a(1) is unbalanced"),
        (golden("'a(i) -> a(i-1) + a(i-2)'"), "more pieces than it takes"),
        (golden("'a(i)^2 -> a(i-2) + a(i+1)', 'a(i-2) + a(i+1) -> a(i)^2'"), "circle"),
        (golden("'a(i)^2 -> greedy'"), "write out the pieces"),
        (golden("'a(i)^i -> a(i+1)'"), "cannot depend on i"),
        (golden("'1 + 2 -> 3'"), "2 is not a term"),
        (golden("'a(i) + a(i+30) -> a(i+31)'"), "25 indices apart"),
        (golden("'a(200)^2 -> a(198) + a(201)'"), "from -100 to 100"),
        (golden(""), "no move"),
        (merge.replace("next = [1, 1]", ""), "needs next"),
        (merge.replace("[1, 1]", "['i', 1]"), "cannot depend on i"),
        (merge.clone() + "\nterms = [1, 2]", "leave them out"),
        (merge + "\nloses_value = true", "cannot lose value"),
        ("terms = [1, 2]\nmoves = ['a(0)^2 -> a(1)']".into(), "set two_sided = true"),
    ] {
        desk_with(&text).run("solve 5 --rules g").fails(2, words);
    }
}
