//! Runs that are killed, damaged, and resumed elsewhere.

use crate::{
    interrupt::{SAVING, latest, signal, start, start_command},
    support::{Desk, PROGRAM, Ran, parse, rows, run, source, wait_until},
};
use rand::{RngExt, SeedableRng};
use std::{fs, thread, time::Duration};

const JOB: &str = "solve 30,190 --format csv";
const SPILLING: &str = "--memory 600K --threads 2 --scratch spill";

#[test]
fn a_run_survives_kills_across_devices_and_budgets() {
    let desk = Desk::new();
    let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(8);
    assert!(desk.run(&format!("{JOB} {SPILLING}")).ok().err.contains("read back"));

    let machines = ["--device gpu", "--device cpu", "--device gpu", "--threads 3", SPILLING];
    for (round, machine) in machines.iter().enumerate() {
        let mut child = start(&desk, &format!("{JOB} {machine}"));
        if round % 2 == 0 {
            thread::sleep(Duration::from_micros(random.random_range(0..3000)));
        } else {
            // Freezing it first makes sure that the kill lands inside a save.
            let send = |name| {
                Ran::of(&mut desk.tool("sh", &format!("-c 'kill -{name} {}'", child.id()))).ok()
            };
            wait_until(|| {
                send("STOP");
                desk.path("saves/writing.ckpt").exists() || send("CONT").code != Some(0)
            });
        }

        child.kill().unwrap();
        let ran = Ran::from(child.wait_with_output().unwrap());
        assert!(round == 0 || ran.err.contains("resuming n = 190"), "{}", ran.err);
    }
    assert_eq!(desk.run(&format!("{JOB} {SAVING}")).ok().out, run(JOB).ok().out);
}

#[test]
#[ignore = "needs two adapters; .ci/run has two software drivers"]
fn two_adapters_share_a_run_that_one_resumes() {
    let job = "solve 257 --format csv";
    let expected = run(&format!("{job} --device cpu")).ok().out;
    assert_eq!(run(&format!("{job} --adapter 0,1")).fails(0, ") and ").out, expected);

    let desk = Desk::new();
    signal(start(&desk, &format!("{job} --adapter 0,1")), "KILL");
    let resumed = desk.run(&format!("{job} --adapter 1 --checkpoint saves"));
    assert_eq!(resumed.fails(0, "resuming n = 257").out, expected);
}

#[test]
fn layers_and_teams_resume_midway_on_another_device_and_spill() {
    for job in
        ["layers 200", "layers 200 --by pieces --variant reversed", "solve 200 --seats AAAABB"]
    {
        let desk = Desk::new();
        let expected = run(job).ok().out;
        signal(start(&desk, &format!("{job} --device gpu")), "TERM").fails(143, "saved");
        desk.run("solve 200 --checkpoint saves").fails(2, "another job");

        let needed: u64 = rows(&format!(
            "estimate 200 --threads 2 {}",
            match job.split(' ').nth(2) {
                None => "--layers depth",
                Some("--by") => "--layers pieces --variant reversed",
                _ => "--seats AAAABB",
            }
        ))[0]["bytes"]
            .parse()
            .unwrap();

        let tight = format!("--threads 2 --memory {} --scratch spill", needed - 50_000);
        let resumed = desk.run(&format!("{job} --checkpoint saves {tight}")).fails(0, "resuming");
        assert_eq!(resumed.fails(0, "read back").out, expected);
    }
}

#[test]
fn a_signal_saves_and_closes_the_array() {
    let desk = Desk::new();
    let job = "solve 30,220 --format json";
    for (name, code) in [("INT", 130), ("TERM", 143)] {
        let ran = signal(start(&desk, &format!("{job} --device gpu")), name)
            .fails(code, "run the same command again");
        assert_eq!(serde_json::from_str::<serde_json::Value>(&ran.out).unwrap()[0]["n"], 30);
    }

    assert_eq!(desk.run(&format!("{job} --checkpoint saves")).ok().out, run(job).ok().out);
    assert!(
        !desk.run(&format!("{job} --checkpoint saves")).ok().err.contains("engine"),
        "nothing is left to compute"
    );
}

#[test]
fn a_closed_terminal_saves_unless_the_run_is_under_nohup() {
    let desk = Desk::new();
    let job = format!("{PROGRAM} solve 220 --device gpu {SAVING}");
    let mut hearing =
        desk.tool("perl", &format!("-e '$SIG{{HUP}} = \"DEFAULT\"; exec @ARGV' {job}"));
    signal(start_command(&desk, &mut hearing), "HUP").fails(129, "saved");

    let outlived = signal(start_command(&desk, &mut desk.tool("nohup", &job)), "HUP");
    assert_eq!(outlived.fails(0, "resuming").out, run("solve 220").out);
}

#[test]
fn a_stored_row_is_confirmed_by_another_than_what_computed_it() {
    for (first, second, witness) in [
        ("--device cpu", "--device gpu --cross-check", "adapter"),
        ("--device cpu", "--device cpu --cross-check=device", "adapter"),
        ("--device gpu", "--device cpu --cross-check=device", "CPU"),
        ("--engine frontier", "--engine dense --cross-check=engine", "dense"),
    ] {
        let desk = Desk::new();
        desk.run(&format!("solve 60 --checkpoint x {first}")).ok();
        let ran = desk.run(&format!("solve 60 --checkpoint x --format csv {second}")).ok();
        let confirmed_by = &parse(&ran.out)[0]["confirmed_by"];
        assert!(confirmed_by.contains(witness), "{first}, then {second}: {confirmed_by}");
    }
}

#[test]
fn a_row_that_both_devices_computed_takes_two_new_runs() {
    let desk = Desk::new();
    signal(start(&desk, "solve 190 --device gpu"), "TERM").fails(143, "saved");
    desk.run("solve 190 --device cpu --checkpoint saves").fails(0, "resuming");

    let said = desk.run("solve 190 --device cpu --checkpoint saves --cross-check=device").ok().err;
    assert_eq!(said.matches("dense engine").count(), 2, "{said}");
}

#[test]
fn a_signal_closes_the_array_without_a_checkpoint_too() {
    let desk = Desk::new();
    let child = desk
        .command("solve 5,800 --format json --device cpu")
        .stdout(fs::File::create(desk.path("out")).unwrap())
        .spawn()
        .unwrap();
    wait_until(|| desk.text("out").contains('}'));
    signal(child, "INT").fails(130, "");
    assert_eq!(serde_json::from_str::<Vec<serde_json::Value>>(&desk.text("out")).unwrap().len(), 1);
}

#[test]
fn a_damaged_checkpoint_falls_back_to_the_one_before() {
    let damages: [fn(&mut Vec<u8>); 3] =
        [Vec::clear, |bytes| bytes.truncate(bytes.len() / 2), |bytes| bytes[2000] ^= 4];
    for damage in damages {
        let desk = Desk::new();
        signal(start(&desk, &format!("{JOB} --device gpu")), "TERM").fails(143, "saved");
        let mut bytes = latest(&desk);
        damage(&mut bytes);
        fs::write(desk.path("saves/latest.ckpt"), &bytes).unwrap();
        let resumed = desk.run(&format!("{JOB} --checkpoint saves")).fails(0, "falling back");
        assert!(resumed.err.contains("resuming") && resumed.out == run(JOB).ok().out);

        for name in ["saves/latest.ckpt", "saves/previous.ckpt"] {
            fs::write(desk.path(name), &bytes).unwrap();
        }
        desk.run(&format!("{JOB} --checkpoint saves")).fails(1, "no sound checkpoint");
    }
}

#[test]
fn a_folder_serves_one_run_and_one_job() {
    let desk = Desk::new();
    let child = start(&desk, "solve 400 --device gpu");
    desk.run("solve 400 --checkpoint saves").fails(2, "another run");
    signal(child, "TERM");
    let saved = latest(&desk);
    for other in ["401", "400 --variant reversed", "400 --game 1,2", "400,401", "40 --players 3"] {
        desk.run(&format!("solve {other} --checkpoint saves"))
            .fails(2, "another job (solve 400 --game 1,1");
    }
    assert_eq!(latest(&desk), saved);
}

#[test]
fn a_failed_save_leaves_the_last_one_whole() {
    let desk = Desk::new();
    // A limit on the size of files stands in for a full disk: the window outgrows it midway.
    let limited = format!("-c 'ulimit -f 40; exec {PROGRAM} {JOB} {SAVING}'");
    Ran::of(&mut desk.tool("sh", &limited)).fails(1, "writing.ckpt");
    assert!(!desk.path("saves/writing.ckpt").exists());
    let resumed = desk.run(&format!("{JOB} --checkpoint saves")).fails(0, "resuming");
    assert!(!resumed.err.contains("warning") && resumed.out == run(JOB).ok().out);

    fs::write(desk.path("file"), "").unwrap();
    desk.run("solve 9 --checkpoint file/saves").fails(1, "file/saves");
}

#[test]
fn a_table_is_finished_across_an_interruption() {
    let desk = Desk::new();
    signal(start(&desk, "solve 190 --save t --device gpu"), "TERM").fails(143, "saved");
    assert!(!desk.path("t").exists());
    let saved = latest(&desk);
    let sound = fs::read(desk.path("t.partial")).unwrap();
    desk.run("verify t.partial").fails(1, "t.partial is an unfinished table");
    desk.run("solve 190 --checkpoint saves").fails(2, "was writing a table");
    desk.run("solve 190 --save typo --checkpoint saves").fails(2, "typo.partial is not that one");
    assert!(latest(&desk) == saved && !desk.path("typo.partial").exists());

    // The labels come before their checksums, which a resumed run takes anew.
    let swapped =
        (4096..sound.len()).step_by(4).find(|&at| sound[at + 2] != sound[at + 3]).unwrap();
    let mut bytes = sound.clone();
    bytes.swap(swapped + 2, swapped + 3);
    fs::write(desk.path("t.partial"), bytes).unwrap();
    desk.run("solve 190 --save t --checkpoint saves").fails(1, "t.partial is damaged");

    fs::write(desk.path("t.partial"), sound).unwrap();
    desk.run("solve 190 --save t --checkpoint saves").fails(0, "resuming");
    desk.run("verify --sample t").fails(0, "sampling");
    desk.run("solve 190 --save whole").ok();
    assert!(fs::read(desk.path("t")).unwrap() == fs::read(desk.path("whole")).unwrap());
}

#[test]
fn another_job_leaves_an_unfinished_table_alone() {
    let desk = Desk::new();
    signal(start(&desk, "solve 190 --save t --device gpu"), "TERM").fails(143, "saved");
    for other in ["15", "15 --checkpoint other", "190", "190 --checkpoint elsewhere"] {
        desk.run(&format!("solve {other} --save t")).fails(2, "the run whose checkpoint is in");
    }

    desk.run("solve 190 --save t --checkpoint saves").fails(0, "resuming");
    desk.run("verify --sample t").ok();
}

#[test]
fn a_finished_checkpoint_outlasts_the_move_of_its_table() {
    let desk = Desk::new();
    let result = desk.run("solve 40 --save t --checkpoint saves").ok().out;
    fs::rename(desk.path("t"), desk.path("moved")).unwrap();
    desk.run("solve 40 --save t --checkpoint saves").fails(2, "its table is not at t");

    for flags in ["", "--save moved"] {
        let ran = desk.run(&format!("solve 40 --checkpoint saves {flags}")).ok();
        assert!(ran.out == result && !ran.err.contains("engine"), "{}", ran.err);
    }
    desk.run("solve 40 --save t --checkpoint saves --force").ok();
    assert!(fs::read(desk.path("t")).unwrap() == fs::read(desk.path("moved")).unwrap());
}

#[test]
fn force_gives_up_an_unfinished_table() {
    for (flags, resumes) in [("--force", true), ("--force --save other", false)] {
        let desk = Desk::new();
        signal(start(&desk, "solve 190 --save t --device gpu"), "TERM").fails(143, "saved");
        let ran = desk.run(&format!("solve 190 --checkpoint saves {flags}")).ok();
        assert_eq!((ran.err.contains("resuming"), ran.out), (resumes, run("solve 190").out));
    }
}

#[test]
fn a_table_that_nothing_can_resume_is_removed() {
    let desk = Desk::new();
    let child = desk.command("solve 400 --save t --device gpu").spawn().unwrap();
    wait_until(|| desk.path("t.partial").exists());
    signal(child, "INT").fails(130, "");
    assert_eq!(fs::read_dir(desk.path("")).unwrap().count(), 0);
}

#[test]
fn a_range_of_teams_resumes_after_its_finished_rows() {
    let desk = Desk::new();
    let job = "solve 3..20 --seats 2v1 --variant accelerated";
    let first = desk.run(&format!("{job} {SAVING}")).ok().out;
    fs::rename(desk.path("saves/previous.ckpt"), desk.path("saves/latest.ckpt")).unwrap();
    assert_eq!(desk.run(&format!("{job} {SAVING}")).fails(0, "frontier engine").out, first);
}

#[test]
fn a_checkpoint_of_every_format_still_resumes() {
    for (version, job) in
        [(1, "solve 20,150"), (2, "layers 20,150"), (3, "solve 20,150 --variant reversed")]
    {
        for device in ["cpu", "gpu"] {
            let desk = Desk::new();
            let frozen = source(&format!("tests/data/checkpoint-v{version}.bin"));
            fs::create_dir(desk.path("saves")).unwrap();
            fs::copy(frozen, desk.path("saves/latest.ckpt")).unwrap();

            let resumed = desk.run(&format!("{job} --checkpoint saves --device {device}"));
            assert_eq!(resumed.fails(0, "resuming n = 150").out, run(job).ok().out);
        }
    }
}

#[test]
fn the_record_of_a_resumed_run_lists_each_device() {
    let desk = Desk::new();
    signal(start(&desk, "solve 200 --device gpu"), "TERM").fails(143, "saved");
    desk.run("solve 200 --device cpu --checkpoint saves --record r").ok();

    let record: serde_json::Value = serde_json::from_str(&desk.text("r")).unwrap();
    let runs = record["runs"].as_array().unwrap().iter();
    let on_cpu = runs.map(|run| run["device"].as_str().unwrap().starts_with("CPU"));
    assert_eq!(on_cpu.collect::<Vec<_>>(), [false, true]);
}
