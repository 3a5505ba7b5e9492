//! `--record`, and `verify` on what it writes.

use crate::support::{Desk, column, parse, source};
use itertools::Itertools;
use serde_json::{Value, json};
use std::fs;

fn records(desk: &Desk) -> Vec<Value> {
    desk.text("r").lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn a_record_has_the_rows_of_its_command_and_can_be_verified() {
    let desk = Desk::new();
    fs::copy(source("games/pell.toml"), desk.path("secret-name.toml")).unwrap();
    let mut printed = Vec::new();
    for job in [
        "solve 1..3,60",
        "solve 30 --rules secret-name.toml --misere",
        "solve 9 --players 2..3",
        "solve 12 --seats 2v1 --variant reversed",
        "solve --from a(-2)+a(0)^3 --game bergman",
        "layers 9 --by pieces --variant accelerated",
    ] {
        let out = desk.run(&format!("{job} --record r --format json")).ok().out;
        printed.extend(serde_json::from_str::<Vec<Value>>(&out).unwrap());
    }

    let all = records(&desk);
    assert_eq!(
        all.iter().flat_map(|record| record["rows"].as_array().unwrap().clone()).collect_vec(),
        printed
    );
    assert!(!desk.text("r").contains("secret") && !desk.text("r").contains('/'));
    let checked = parse(&desk.run("verify r --format csv").ok().out);
    assert_eq!(column(&checked, "status"), ["agrees"; 9]);
    assert_eq!(
        parse(&desk.run("verify r --sample 30% --device gpu --format csv").ok().out).len(),
        3
    );
}

#[test]
fn a_record_says_how_its_result_was_obtained() {
    let desk = Desk::new();
    desk.run("solve 60 --device gpu --cross-check=device --record r").ok();
    let record = &records(&desk)[0];
    let [run, witness] = ["runs", "witness"].map(|key| &record[key][0]);

    assert_eq!(run["program"], zeckgame::PROGRAM);
    assert_eq!(run["checks"], json!(["kernel test", "dispatch counts", "window checksums"]));
    assert!(run["device"].as_str().unwrap().contains("adapter") && run["driver"].is_string());
    assert!(witness["device"].as_str().unwrap().starts_with("CPU") && witness["driver"].is_null());
    assert!(run["began"].as_u64() <= witness["began"].as_u64() && run["seconds"].is_number());
}

#[test]
fn a_resumed_job_repeats_no_line_and_invents_no_run() {
    let desk = Desk::new();
    fs::create_dir(desk.path("saves")).unwrap();
    fs::copy(source("tests/data/checkpoint-v1.bin"), desk.path("saves/latest.ckpt")).unwrap();
    for _ in 0..2 {
        desk.run("solve 20,150 --checkpoint saves --record r").ok();
    }

    let are_known = |record: &Value| {
        record["runs"].as_array().unwrap().iter().map(Value::is_object).collect_vec()
    };
    assert_eq!(records(&desk).iter().map(are_known).collect_vec(), [&[false][..], &[false, true]]);
}

#[test]
fn a_record_that_is_wrong_or_damaged_fails() {
    let desk = Desk::new();
    desk.run("solve 8,9 --record r").ok();
    let sound = desk.text("r");
    let verify = |text: String| {
        fs::write(desk.path("changed"), text).unwrap();
        desk.run("verify changed --format csv --memory 50M")
    };

    let wrong = verify(sound.replacen(r#""winner":2"#, r#""winner":1"#, 1))
        .fails(1, "1 of 2 records differ");
    assert_eq!(column(&parse(&wrong.out), "status"), ["differs", "agrees"]);
    verify(sound.replace("standard", "reversed")).fails(1, "differ");
    verify(sound.replace(r#""n":9"#, r#""n":9000"#)).fails(2, "too large to compute");
    verify(sound.replace(r#""version":1"#, r#""version":7"#)).fails(1, "its version is 7");
    verify(sound[..sound.len() - 9].into()).fails(1, "line 2: this is not a whole record");
    verify(format!("\u{feff}{}\r\n", sound.replace('\n', "\r\n"))).ok();
}

#[test]
fn records_go_only_after_records() {
    let desk = Desk::new();
    fs::write(desk.path("notes"), "mine").unwrap();
    assert!(desk.run("solve 9 --record notes").fails(2, "another name").out.is_empty());
    assert_eq!(desk.text("notes"), "mine");
    assert!(desk.run("solve 9 --record missing/r").fails(1, "missing").out.is_empty());

    for notes in ["my zeckgame records\n", "# {\"format\":\"zeckgame record\"}\n"] {
        fs::write(desk.path("notes"), notes).unwrap();
        desk.run("solve 9 --record notes").fails(2, "another name");
        assert_eq!(desk.text("notes"), notes);
    }

    desk.run("solve 8 --record r").ok();
    fs::write(desk.path("r"), desk.text("r").trim_end()).unwrap();
    desk.run("solve 9 --record r").ok();
    assert_eq!(records(&desk).len(), 2);
}

#[test]
fn records_of_every_version_can_be_verified() {
    let ran = Desk::new()
        .run(&format!("verify {:?} --format csv", source("tests/data/records-v1.jsonl")))
        .ok();
    assert_eq!(column(&parse(&ran.out), "status"), ["agrees"; 4]);
}

#[test]
fn a_record_is_checked_by_another_witness_than_made_it() {
    let desk = Desk::new();
    desk.run("solve 40 --record r").ok();
    desk.run("solve 41 --record r --engine frontier").ok();
    let engines = |flags: &str, name| {
        let checked = parse(&desk.run(&format!("verify r --format csv {flags}")).ok().out);
        checked.iter().map(|row| row[name].split(" (").next().unwrap().to_owned()).collect_vec()
    };

    let [dense, frontier] = ["dense engine on CPU", "frontier engine on CPU"];
    assert_eq!(engines("", "claimed_origin"), [dense, frontier]);
    assert_eq!(engines("", "checked_by"), [frontier, dense]);
    assert_eq!(engines("--engine dense", "checked_by"), [dense, dense]);
}

#[test]
fn a_torn_line_costs_that_line_alone() {
    let desk = Desk::new();
    desk.run("solve 8 --record r").ok();
    let sound = desk.text("r");
    for length in [1, 12, 40, sound.len() - 2] {
        fs::write(desk.path("r"), &sound[..length]).unwrap();
        desk.run("solve 9,10 --record r").ok();
        let ran = desk.run("verify r --format csv").fails(1, "line 1: this is not a whole record");
        assert_eq!(column(&parse(&ran.out), "status"), ["refused", "agrees", "agrees"]);
    }
}

#[test]
#[cfg(unix)]
fn rows_are_printed_whatever_becomes_of_their_records() {
    let desk = Desk::new();
    let ran = desk.run_limited("-f 2", "solve 1..9 --record r --format csv").fails(1, "too large");
    assert_eq!(parse(&ran.out).len(), 9);
    assert!(desk.text("r").ends_with('\n'));
    desk.run("verify r").ok();
}

#[test]
#[cfg(unix)]
fn verify_tells_a_file_by_its_form_even_through_a_pipe() {
    let desk = crate::support::desk_with(
        "name = 'zeckgame record'\nterms = [1, 2]\nnext = [1, 1]\n\
         moves = ['a(i)^2 -> greedy', 'a(i) + a(i+1) -> a(i+2)']",
    );
    desk.run("solve 30 --rules g --save t --record r").ok();
    desk.run("prove --rules g --certificate c").ok();

    for (name, words) in [("t", "every label"), ("r", "all agree"), ("c", "Every step")] {
        let direct = desk.run(&format!("verify {name}")).ok().out;
        assert!(direct.contains(words), "{direct}");
        for pipe in ["-", "/dev/stdin"] {
            let script = format!("cat {name} | {} verify {pipe}", crate::support::PROGRAM);
            assert_eq!(crate::support::Ran::of(desk.tool("sh", "-c").arg(script)).ok().out, direct);
        }
    }
}
