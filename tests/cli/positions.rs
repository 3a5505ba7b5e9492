//! Exports, queries and values.

use crate::support::{Desk, assert_columns, column, expected, numbers, parse, rows, run};
use itertools::Itertools;

const ALL: &str = "--with grundy,turns_left,winning_moves";

#[test]
fn exports_add_up_to_the_expected_sums_on_every_path() {
    for wanted in expected("positions") {
        let game = format!(
            "{} --game {},{} --variant {}",
            wanted["n"], wanted["c"], wanted["k"], wanted["variant"]
        );
        let found = rows(&format!("positions {game} {ALL} --engine dense"));
        let turns = numbers(&found, "turns_left");
        let values = numbers(&found, "grundy");
        let start = if wanted["variant"] == "reversed" { found.len() - 1 } else { 0 };
        let winning: usize =
            found.iter().map(|row| row["winning_moves"].split_whitespace().count()).sum();

        assert_eq!(
            [found.len() as u64, turns[start], turns.iter().sum(), winning as u64]
                .map(|sum| sum.to_string()),
            ["states", "turns_left_at_start", "turns_left_sum", "winning_moves_sum"]
                .map(|name| &*wanted[name])
        );

        let counts = values.iter().sorted().dedup_with_count().map(|(count, _)| count).join(" ");
        assert_eq!(counts, wanted["grundy_counts"]);
        let layers = rows(&format!("layers {game} --by grundy --engine dense"));
        assert_eq!(column(&layers, "states").join(" "), counts);
        assert_eq!(rows(&format!("layers {game} --by grundy --engine frontier")), layers);
        assert_eq!(rows(&format!("positions {game} {ALL} --engine frontier")), found);
        assert_eq!(
            column(&rows(&format!("positions {game} --device gpu")), "winner"),
            column(&found, "winner")
        );
    }

    let misere = |engine| rows(&format!("positions 30 --misere {ALL} --engine {engine}"));
    assert_eq!(misere("dense"), misere("frontier"));
    assert!(
        misere("dense")
            .iter()
            .zip(numbers(&misere("dense"), "turns_left"))
            .all(|(row, turns)| (row["winner"] == "1") == (turns % 2 == 0))
    );
}

#[test]
fn rows_come_in_order_and_can_be_filtered() {
    assert_eq!(
        run("positions 2,4 --format csv").ok().out,
        "n,position,winner,a1,a2,a3\n2,1^2,1,2,0,0\n2,2,2,0,1,0\n4,1^4,2,4,0,0\n4,1^2+2,1,2,1,0\n4,2^2,1,0,2,0\n4,1+3,2,1,0,1\n"
    );

    let passing = rows("positions 9 --where winner=2 --where 'a1 >= 2' --where a3!=1");
    assert_eq!(column(&passing, "position"), ["1^9", "1^4+5"]);
    assert_eq!(
        column(&rows("positions --from 2^2+3"), "position"),
        ["2^2+3", "1+3^2", "1^2+5", "2+5"]
    );
    run("positions 9 --where grundy=0").fails(2, "no column");
    run("positions 9 --where position>3").fails(2, "only numbers");
    run("positions 1500 --memory 1G").fails(2, "there are 43018574447078 positions, about");
}

#[test]
fn queries_are_answered_in_their_order() {
    let desk = Desk::new();
    let all = rows(&format!("positions 17..19 {ALL}"));
    let asked = all
        .iter()
        .rev()
        .step_by(7)
        .sorted_by_key(|row| row["position"].len())
        .cloned()
        .collect_vec();

    let input =
        format!("\u{feff}position\r\n{}\r\n\r\n# done", column(&asked, "position").join("\r\n"));
    assert_eq!(
        parse(&desk.run_with_input(&format!("positions - {ALL} --format csv"), input).ok().out),
        asked
    );

    // No game from 9 ones has lost a piece to the hole and kept its total, and the last is vast.
    for (game, lines) in [("--game black-hole:4", "1^9\n3^3\n3\n"), ("", "1^3+F70\n1+2+F70\n5\n")] {
        let found = parse(
            &desk.run_with_input(&format!("positions - {game} --format csv"), lines).ok().out,
        );
        let singly = lines
            .lines()
            .map(|line| rows(&format!("solve --from {line} {game}"))[0]["winner"].clone());
        assert_eq!(column(&found, "winner"), singly.collect_vec());
    }

    desk.run("solve 9 --variant reversed --save t").ok();
    assert_eq!(
        desk.run("positions 9 --table t").ok().out,
        run("positions 9 --variant reversed").ok().out
    );
    assert!(
        desk.run_with_input("positions - --table t --format csv", "1+8")
            .ok()
            .out
            .contains("9,1+8,2")
    );
    desk.run_with_input("positions - --table t", "1+8\n1+5")
        .fails(2, "line 2: the table holds the total 9");
    assert!(
        desk.run_with_input("positions -", "1+2\n\n1+4")
            .fails(2, "line 3: cannot read")
            .out
            .is_empty()
    );
}

#[test]
fn a_position_needs_no_more_memory_than_a_solve() {
    let columns = "--columns position,winner,move,result_winner";
    for start in ["1^330+2+5", "233+89+13 --variant reversed", "1^330+3 --misere"] {
        let with_values = rows(&format!("position {start} --grundy"));
        assert!(!with_values[0]["grundy"].is_empty());
        assert_eq!(rows(&format!("position {start}"))[0]["grundy"], "");

        let expected = rows(&format!("position {start} --line {columns}"));
        assert_eq!(expected[0]["winner"], with_values[0]["winner"]);
        for how in ["--device cpu --memory 20M", "--device gpu"] {
            let found = rows(&format!("position {start} {how}"));
            assert_columns(&found, &with_values, "winner move result_winner outcome", start);
        }
    }

    // Values come unasked where they are cheap, and only if they fit.
    for (start, has_value) in [("1^200", true), ("1^60+987", true), ("1^200 --memory 8M", false)] {
        assert_eq!(
            !rows(&format!("position {start}"))[0]["grundy"].is_empty(),
            has_value,
            "{start}"
        );
    }
}

#[test]
fn a_short_list_needs_no_more_memory_than_a_solve() {
    let list =
        (0..40).map(|i| format!("1^{}+2^{i}+21^{}\n", 420 - 2 * i - 21 * (i % 7), i % 7)).join("");
    let desk = Desk::new();
    desk.run("solve 420 --save t.table").ok();
    let answer = |how: &str| {
        let command = format!("positions - --with winning_moves --format csv {how}");
        desk.run_with_input(&command, &list).ok().out
    };
    let expected = answer("--table t.table");
    assert_eq!(parse(&expected).len(), 40);
    assert_eq!(answer("--device cpu --memory 40M"), expected);
}

#[test]
fn position_takes_the_engine_that_is_quicker() {
    let wide = run("position 1^160+2 --quickest").fails(0, "dense engine").out;
    assert_eq!(
        wide,
        run("position 1^160+2 --quickest --engine frontier").fails(0, "frontier engine").out
    );
    run("position 1^3+233^2").fails(0, "frontier engine");
}

#[test]
fn the_quickest_line_takes_the_turns_that_are_left() {
    let line = rows("position 1^60 --line --quickest");
    assert_eq!(numbers(&line, "turns_left"), (1..=92).rev().collect_vec());
    let screen = Desk::new().run_with_input("play 9 --seat 2 --quickest", "hint\n").ok().out;
    assert!(screen.contains("The quickest win begins with C2, and comes at turn 7"), "{screen}");
}

#[test]
fn a_position_says_which_team_wins_after_each_move() {
    for (seats, rotated) in [("AAB", "ABA"), ("ABCC", "BCCA"), ("ABAB", "BABA")] {
        for engine in ["dense", "frontier"] {
            for row in rows(&format!("position 1^3+2^2+3 --seats {seats} --engine {engine}")) {
                let winner = |start, seats| {
                    rows(&format!("solve --from {start} --seats {seats}"))[0]["winner"].clone()
                };
                assert_eq!(row["winner"], winner(&row["position"], seats));
                assert_eq!(row["result_winner"], winner(&row["result"], rotated));
                assert_eq!(row["outcome"] == "wins", row["result_winner"] == "A");
            }
        }
    }
}

#[test]
fn a_grid_has_a_column_for_each_seating() {
    assert_eq!(
        run("solve 4..5 --players 2..4 --grid --format csv").ok().out,
        "n,1|2,1|2|3,1|2|3|4\n4,2,2,2\n5,2,none,none\n"
    );
}
