//! `--where` compares by what a column holds, and `--columns` picks some.

use crate::support::{Desk, Record, column, parse, rows, run};

#[test]
fn a_value_is_read_as_its_column_would_hold_it() {
    for (command, test, name, kept) in [
        ("lengths 4", "probability=0.5", "length", "2 3"),
        ("lengths 4", "probability=5e-1", "length", "2 3"),
        ("lengths 4", "probability!=.50", "length", ""),
        ("lengths 5", "probability>0.4", "length", "4"),
        ("solve 1..6", "n=2..4", "n", "2 3 4"),
        ("solve 1..6", "n!=2-4", "n", "1 5 6"),
        ("solve 1..6", "n=05", "n", "5"),
        ("solve 1..6", "N = 6,2", "n", "2 6"),
        ("solve 1..6", "winner=1.0", "n", "2"),
        ("solve 2..4 --seats AB", "winner=a", "n", "2"),
        ("solve 4..5 --players 3", "winner=None", "n", "5"),
        ("solve 6 --seats 2v1", "seats=1,3|2", "seats", "ABA"),
        ("positions 4", "position=3+1", "position", "1+3"),
        ("positions 4", "position={F_2}^2", "position", "2^2"),
        ("positions 4 --notation wedge", "position=1,1,2", "a2", "1"),
        ("position 1^2+2", "move=c2", "result", "1+3"),
        ("position 1^2+2", "equation=2 + 1 = 3", "move", "C2"),
        ("position 1^2+2", "outcome=WINS", "move", "C2"),
        ("strategy 2..4 --player 2 --strategy C1", "status=FAILS", "n", "2 4"),
    ] {
        let found = rows(&format!("{command} --where '{test}'"));
        assert_eq!(column(&found, name).join(" "), kept, "{command} --where {test}");
    }
}

#[test]
fn a_value_that_the_column_never_holds_is_refused() {
    for (command, test, why) in [
        ("solve 9", "winner=3", "1 or 2"),
        ("solve 9", "winner=a", "1 or 2"),
        ("solve 9", "n=2.5", "whole numbers"),
        ("solve 9", "n=-1", "whole numbers"),
        ("solve 9", "n=nine", "never holds nine"),
        ("solve 9", "states=1,200", "a list or one number"),
        ("solve 9", "fingerprint=abc", "16 hexadecimal digits"),
        ("solve 9 --seats AB", "winner=C", "never holds C"),
        ("lengths 9", "probability=50", "from 0 to 1"),
        ("lengths 9", "probability=nan", "it holds numbers"),
        ("positions 9", "position=4+5", "between 3 and 5"),
        ("position 1^3", "move=S1", "no move S1"),
        ("strategy 9 --player 2 --strategy C1", "status=failed", "never holds failed"),
    ] {
        assert!(run(&format!("{command} --where '{test}'")).fails(2, why).out.is_empty());
    }
}

#[test]
fn every_command_that_prints_rows_takes_columns() {
    let desk = Desk::new();
    desk.run("solve 9 --save t --record r").ok();
    for command in [
        "solve 3..5",
        "solve 5 --list losing",
        "solve 5..6 --seats 2v1 --grid",
        "prove",
        "estimate 9..10 --rate 1G",
        "layers 9 --summary",
        "lengths 6",
        "simulate 9 --moves",
        "position 1^2+2",
        "positions 5",
        "strategy 7 --player 2 --strategy greedy",
        "map 6",
        "rules --up-to 5",
        "claims gen-1.3 --max-n 9",
        "verify t",
        "verify r",
        "devices",
    ] {
        let csv = desk.run(&format!("{command} --format csv")).ok().out;
        let names: Vec<_> = csv.lines().next().unwrap().split(',').collect();
        let chosen = [names[1], names[0]];
        let some =
            desk.run(&format!("{command} --format csv --columns {}", chosen.join(","))).ok().out;
        assert_eq!(some.lines().next().unwrap(), chosen.join(","));

        let kept = |mut row: Record| chosen.map(|name| row.remove(name).unwrap());
        let [all, some] =
            [&csv, &some].map(|text| parse(text).into_iter().map(kept).collect::<Vec<_>>());
        assert!(!all.is_empty() && all == some, "{command}");
    }

    let unshown = desk.run("solve 1..4 --columns N --where winner=1 --format json").ok().out;
    assert_eq!(unshown, "[\n  {\"n\": 2}\n]\n");
    desk.run("solve 5 --columns n,loser").fails(2, "there is no column \"loser\"");
    desk.run("solve 5 --columns n,n").fails(2, "twice");
    desk.run("solve 5 --columns n --format bfile").fails(2, "--column");
}

#[test]
fn a_map_has_the_rows_of_its_positions() {
    let desk = Desk::new();
    let columns = "--format csv --columns n,position,winner,a2,a3";
    let listed = desk.run(&format!("positions 12 --where a4=0 --where a5=0 {columns}")).ok().out;
    assert_eq!(desk.run("map 12 --format csv").ok().out, listed);

    std::fs::write(desk.path("two.toml"), "terms = [1, 2]\nmoves = [\"1^2 -> 2\"]").unwrap();
    let rows = desk.run("map 4 --rules two.toml --format csv").ok().out;
    assert_eq!(rows, "n,position,winner,a2\n4,1^4,2,0\n4,1^2+2,1,1\n4,2^2,2,2\n");
    desk.run("map 4 --rules two.toml --output two.svg").ok();
    assert!(std::fs::read_to_string(desk.path("two.svg")).unwrap().contains("copies of 2"));
    desk.run("map 9 --output m.svg --format csv").fails(2, "cannot be used with");
}
