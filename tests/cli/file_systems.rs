//! File systems that lack locks, a sync for folders, or room.

use crate::{
    interrupt::{SAVING, signal, start_command},
    support::{Desk, Ran, run, source},
};
use std::{fs, process::Command};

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
    assert!(!desk.text("saves/lock").is_empty(), "the run found no locks");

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
fn a_disk_that_is_too_small_is_found_at_the_start() {
    let desk = Desk::new();
    // The table alone would take 100 TB.
    let job = "solve 2000 --device cpu --memory 8000G --checkpoint saves --save t";
    let refusal = desk.run(job).fails(2, "for checkpoints and").fails(2, "for the table");
    assert!(refusal.out.is_empty() && !fs::exists(desk.path("t.partial")).unwrap());
}
