//! File systems that lack locks, a sync for folders, or room.

use crate::{
    interrupt::{SAVING, signal, start_command},
    support::{Desk, Ran, run, source, wait_until},
};
use std::{
    fs,
    io::{BufRead, BufReader},
    process::Command,
};

fn poor_desk() -> Desk {
    let desk = Desk::new();
    let mut compile = desk.tool("cc", "-shared -fPIC -o poor.so");
    Ran::of(compile.arg(source("tests/cli/poor_file_system.c")).arg("-ldl")).ok();
    desk
}

fn on(desk: &Desk, arguments: &str) -> Command {
    let mut command = desk.command(arguments);
    command.env("LD_PRELOAD", desk.path("poor.so"));
    command
}

#[test]
fn a_run_resumes_without_locks_or_a_sync_for_folders() {
    let desk = poor_desk();
    let first = format!("solve 190 --save t --device gpu {SAVING}");
    signal(start_command(&desk, &mut on(&desk, &first)), "KILL");

    let resumed = Ran::of(&mut on(&desk, "solve 190 --save t --checkpoint saves"));
    assert!(!resumed.err.contains("warning"), "{}", resumed.err);
    assert_eq!(resumed.fails(0, "resuming").out, run("solve 190").out);
    desk.run("verify --sample t").ok();
}

#[test]
fn without_locks_a_second_run_takes_over_and_the_first_stops() {
    let desk = poor_desk();
    let first = start_command(&desk, &mut on(&desk, &format!("solve 300 --device gpu {SAVING}")));
    let second = Ran::of(&mut on(&desk, "solve 300 --checkpoint saves"));

    assert_eq!(second.fails(0, "resuming").out, run("solve 300").out);
    Ran::from(first.wait_with_output().unwrap()).fails(2, "another run has taken over");
}

#[test]
fn where_each_node_has_its_own_locks_one_run_at_a_time_has_a_folder() {
    let desk = poor_desk();
    let mut first = on(&desk, &format!("solve 300 --device gpu {SAVING}"));
    let first = start_command(&desk, first.env("NODE", "one"));
    let second = Ran::of(on(&desk, "solve 300 --checkpoint saves").env("NODE", "two"));

    assert_eq!(second.fails(0, "resuming").out, run("solve 300").out);
    Ran::from(first.wait_with_output().unwrap()).fails(2, "another run has taken over");
}

#[test]
fn the_table_of_a_run_on_another_node_is_never_taken_for_dead() {
    let desk = poor_desk();
    let first = on(&desk, "solve 500 --save t --device gpu").env("NODE", "one").spawn().unwrap();
    wait_until(|| desk.path("t.partial").metadata().is_ok_and(|found| found.len() > 4096));
    let second = |node| Ran::of(on(&desk, "solve 9 --save t").env("NODE", node));

    let while_it_runs = ["one", "two"].map(second);
    signal(first, "KILL");
    for refusal in while_it_runs.into_iter().chain([second("two")]) {
        refusal.fails(2, "unfinished table of another run");
    }
    second("one").ok();
}

#[test]
fn jobs_on_several_nodes_share_a_file_of_records() {
    let desk = poor_desk();
    let start = |node: u32| {
        let job = format!("solve {}..{} --record r", 20 * node + 1, 20 * node + 20);
        on(&desk, &job).env("NODE", node.to_string()).spawn().unwrap()
    };
    for job in [0, 1, 2].map(start) {
        Ran::from(job.wait_with_output().unwrap()).ok();
    }
    assert!(desk.run("verify r").ok().out.contains("60 of 60 records"));
    assert!(!desk.path("r.lock").exists());

    // Nothing is added while another has its turn.
    fs::write(desk.path("r.lock"), "").unwrap();
    let before = desk.text("r");
    let mut waiting = start(3);
    let mut rows = BufReader::new(waiting.stdout.take().unwrap()).lines();
    rows.find(|row| row.as_ref().unwrap().trim_start().starts_with("61")).unwrap().unwrap();
    assert_eq!(desk.text("r"), before);
    fs::remove_file(desk.path("r.lock")).unwrap();
    assert!(waiting.wait().unwrap().success() && desk.text("r").lines().count() == 80);
}

#[test]
fn a_disk_that_is_too_small_is_found_at_the_start() {
    let desk = Desk::new();
    // The table alone would take 100 TB.
    let job = "solve 2000 --device cpu --memory 8000G --checkpoint saves --save t";
    let refusal = desk.run(job).fails(2, "for checkpoints and").fails(2, "for the table");
    assert!(refusal.out.is_empty() && !fs::exists(desk.path("t.partial")).unwrap());
}
