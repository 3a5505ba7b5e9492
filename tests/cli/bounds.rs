//! A theorem is for every n only where there is an argument for every n.

use crate::support::{Desk, column, desk_with, parse, rows, source};
use std::fs;

const LATE_START: &str =
    "terms = [1, 2]\nnext = [2, -1]\nmoves = ['2^2 -> 4', '1^i -> a(i) for i >= 260']";
const LATE_CIRCLE: &str = "terms = [1, 2]\nnext = [1, 1]\nmoves = ['1^2 -> 2', 'a(i)^2 -> greedy', \
    'a(i) + a(i+1) -> a(i+2)', 'a(i+2) -> a(i) + a(i+1) for i >= 95']";

#[test]
fn late_moves_that_could_change_the_winner_set_a_bound() {
    for (rules, bound) in [(LATE_START, "256"), (LATE_CIRCLE, "1000000000000000000")] {
        let desk = desk_with(rules);
        let outputs = "--certificate c --dimacs d --output p.svg";
        let proved = desk.run(&format!("prove --rules g --explain --format csv {outputs}")).ok();
        let row = &parse(&proved.out)[0];
        assert_eq!(row["up_to"], bound);
        assert!(row["explanation"].contains(&format!("≤ n ≤ {bound}, Player 2 wins")));
        assert!(desk.text("d").contains(&format!("n <= {bound}")));
        assert!(desk.text("p.svg").contains(&format!("n ≤ {bound}")));

        let latex = desk.run("prove --rules g --explain --format latex").ok().out;
        assert!(latex.contains(&format!(r"\le {bound}$")) && latex.is_ascii());
        let drawn = desk.run("draw n --depth 2 --rules g --output rows.svg").ok();
        let verified = desk.run("verify c --format csv").ok();
        assert_eq!(column(&parse(&verified.out), "up_to"), [bound]);
        for said in [proved.out, proved.err, verified.err, drawn.err, desk.text("rows.svg")] {
            assert!(!said.contains("every n"), "{said}");
        }
        assert!(desk.run("rules g").ok().out.contains(&format!("began, up to n = {bound}")));
    }
}

#[test]
fn the_games_that_come_with_the_program_have_no_bound() {
    let file = format!("--rules {:?}", source("games/fibonacci.toml"));
    for game in ["", "--game 3,2", "--game quilt", "--game black-hole:5", &file] {
        let found = rows(&format!("prove {game} --explain"));
        assert_eq!(column(&found, "up_to"), [""], "{game}");
        assert!(found[0]["explanation"].contains("For every n ≥"), "{game}");
    }
}

#[test]
fn a_released_certificate_gets_the_bound_that_it_needs() {
    let path = source("tests/data/certificate-unbounded.json");
    assert_eq!(column(&rows(&format!("verify {path:?}")), "up_to"), ["256"]);

    let for_every_n =
        fs::read_to_string(path).unwrap().replace(r#""status""#, r#""up_to": null, "status""#);
    Desk::new().run_with_input("verify -", for_every_n).fails(1, "should be 256");
}
