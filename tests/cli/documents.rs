//! The README and the manual, against the program.

use crate::support::{Desk, parse, run, source};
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
    let page = read("docs/own-games.md");
    let pell = read("games/pell.toml");
    assert!(page.contains(pell.split_once('\n').unwrap().1));
    assert_eq!(parse(&run_commands(&page, &Desk::new())[2]).len(), 60);
}

#[test]
fn the_readmes_commands_run() {
    let readme = read("README.md");
    let desk = Desk::new();
    let outputs = run_commands(&readme, &desk);
    assert!(outputs.len() > 10 && outputs[0].lines().count() == 2);
    assert!(readme.contains(&format!("```text\n{}```", outputs[0])));
    for picture in ["nine.svg", "map.svg", "quilt.svg"] {
        assert!(
            desk.text(picture) == read(&format!("docs/{picture}")),
            "docs/{picture} is out of date"
        );
    }
}

#[test]
fn the_page_on_proofs_shows_what_the_program_prints() {
    let page = read("docs/proofs.md");
    let desk = Desk::new();
    let outputs = run_commands(&page, &desk);
    for shown in [&outputs[0], &outputs[2]] {
        assert!(page.contains(&format!("```text\n{shown}```")), "{shown}");
    }
    assert!(desk.text("fibonacci.svg") == read("docs/fibonacci.svg"));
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
#[cfg(unix)]
fn the_recipes_run() {
    use crate::support::{PROGRAM, Ran};
    let page = read("docs/recipes.md");
    let desk = Desk::new();
    let script =
        page.split("```sh").skip(1).map(|block| block.split("```").next().unwrap()).join("");
    fs::write(desk.path("script"), script.replace("zeckgame ", &format!("'{PROGRAM}' "))).unwrap();

    let out = Ran::of(&mut desk.tool("sh", "-e script")).ok().out;
    assert!(out.contains("smallest n that fails is 7") && out.matches("2^100 ").count() == 2);
    assert_eq!(parse(&desk.text("train.csv")).len(), 8171);
    assert!(desk.text("lengths.tex").contains("tabular") && desk.path("players.pdf").exists());
    for name in ["b389617.txt", "b389618.txt"] {
        assert!(read(&format!("results/{name}")).starts_with(&desk.text(name)));
    }
}

#[test]
fn the_way_to_a_record_can_be_followed() {
    let page = read("docs/long-runs.md");
    let way = page.split("\n## ").find(|section| section.starts_with("From a plan")).unwrap();
    let small = way.replace("20G", "4M").replace("1380", "100").replace("--rate 8G", "--rate 1M");
    let desk = Desk::new();
    let outputs = run_commands(&small, &desk);

    assert!(outputs[0].contains("yes") && outputs[2].contains("agrees"));
    assert!(desk.text("records.jsonl").contains("f71e9e487356826a"));
}
