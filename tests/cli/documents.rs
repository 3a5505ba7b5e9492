//! The README, the findings and the records, against the program.

use crate::support::{Desk, parse, rows, run, source};
use itertools::Itertools;
use std::fs;

fn read(name: &str) -> String {
    fs::read_to_string(source(name)).unwrap()
}

/// What each of a page's commands prints.
fn run_commands(page: &str, desk: &Desk) -> Vec<String> {
    fs::create_dir(desk.path("games")).unwrap();
    fs::write(desk.path("games/pell.toml"), read("games/pell.toml")).unwrap();
    let commands = page.lines().filter_map(|line| {
        line.strip_prefix("zeckgame ").or(line.strip_prefix("cargo run --release -- "))
    });
    commands.map(|command| desk.run(command).ok().out).collect()
}

#[test]
fn the_way_to_a_new_game_can_be_followed() {
    let (page, pell) = (read("docs/own-games.md"), read("games/pell.toml"));
    assert!(page.contains(pell.split_once('\n').unwrap().1));
    assert_eq!(parse(&run_commands(&page, &Desk::new())[2]).len(), 60);
}

#[test]
fn the_readmes_commands_run() {
    let (readme, desk) = (read("README.md"), Desk::new());
    let outputs = run_commands(&readme, &desk);
    assert!(outputs.len() > 10 && outputs[0].lines().count() == 2);
    assert!(readme.contains(&format!("```text\n{}```", outputs[0])));
    for picture in ["nine.svg", "layers.svg"] {
        assert!(
            desk.text(picture) == read(&format!("docs/{picture}")),
            "docs/{picture} is out of date"
        );
    }
}

#[test]
fn the_findings_are_what_claims_prints() {
    let findings = read("docs/findings.md");
    assert_eq!(
        findings[findings.find("| claim |").unwrap()..],
        run("claims --format markdown").ok().out
    );
}

#[test]
fn the_records_start_as_they_are_computed() {
    for (variant, count) in [("standard", 200), ("reversed", 200), ("accelerated", 70)] {
        let recorded = parse(&read(&format!("results/{variant}.csv")));
        assert_eq!(
            recorded[..count],
            rows(&format!(
                "solve {}..{} --variant {variant}",
                recorded[0]["n"],
                recorded[count - 1]["n"]
            ))
        );
    }
}

#[test]
fn the_b_files_follow_from_the_records() {
    let reversed = parse(&read("results/reversed.csv"));
    let won_by =
        |winner| reversed.iter().filter(move |row| row["winner"] == winner).map(|row| &*row["n"]);
    let numbered =
        |values: Vec<&str>| (1..).zip(values).map(|(index, n)| format!("{index} {n}\n")).join("");
    assert_eq!(
        read("results/b389617.txt"),
        reversed.iter().map(|row| format!("{} {}\n", row["n"], row["edges"])).join("")
    );
    assert_eq!(read("results/b389618.txt"), numbered(won_by("2").collect()));
    assert_eq!(
        read("results/b389619.txt"),
        numbered(["1"].into_iter().chain(won_by("1")).collect())
    );
}
