//! `estimate`, against real runs and for other machines.

use crate::support::{Desk, Record, column, numbers, parse, rows, run};
use std::fs;

fn estimate(flags: &str) -> Vec<Record> {
    rows(&format!("estimate {flags} --threads 2 --rate 1G"))
}

#[test]
fn the_largest_n_fits_and_the_next_does_not() {
    for machine in [
        "--memory 12M",
        "--memory 12M --seats AAB",
        "--memory 12M --scratch spill --disk 30M",
        "--memory 1M --variant accelerated",
        "--memory 40M --gpu-memory 8M --device gpu",
    ] {
        let largest = estimate(&format!("--largest {machine}"));
        let n = numbers(&largest, "n")[0];
        let both = estimate(&format!("{n},{} {machine}", n + 1));
        assert_eq!(column(&both, "fits"), ["yes", "no"], "{machine}");
        assert_eq!(both[..1], largest);
    }
    run("estimate --largest --memory 7").fails(2, "no n fits");
    run("estimate --largest --game bergman").fails(2, "without solving it");
}

#[test]
fn the_machine_is_the_one_described_and_nothing_is_written() {
    let desk = Desk::new();
    let spill = |disk: &str| {
        let ran = desk
            .run(&format!(
                "estimate 600 --memory 48M --threads 2 --scratch a/b --rate 2e9 --format csv {disk}"
            ))
            .ok();
        assert_eq!(ran.err.contains("as is free here; set --disk"), disk.is_empty());
        parse(&ran.out).remove(0)
    };
    assert_eq!(
        ["", "--disk 900T", "--disk 1M"].map(|disk| spill(disk)["fits"].clone()),
        ["yes", "yes", "no"]
    );
    assert_eq!(spill("")["seconds"], "6.70");
    assert!(!desk.path("a").exists());

    let card =
        run("estimate 700 --gpu-memory 48G --format csv").fails(0, "cannot be measured here");
    assert_eq!(
        ["window", "seconds"].map(|name| parse(&card.out)[0][name].clone()),
        ["GPU memory", ""]
    );
    run("estimate 9 --rate fast").fails(2, "positions a second");
}

#[test]
fn without_a_rate_one_is_measured() {
    let ran =
        run("estimate 900 --device cpu --format csv").fails(0, "which the dense engine on CPU");
    let stated = ran.err.split(" positions a second").next().unwrap().rsplit(' ').next().unwrap();
    let row = &parse(&ran.out)[0];
    let [states, seconds, rate] =
        [&row["states"], &row["seconds"], stated].map(|text| text.parse::<f64>().unwrap());
    assert!((0.94..1.06).contains(&(states / seconds / rate)));
}

#[test]
fn a_table_is_as_long_as_foretold() {
    for job in ["1", "150", "120 --variant reversed", "400 --game 2,1 --misere"] {
        let desk = Desk::new();
        desk.run(&format!("solve {job} --save t")).ok();
        assert_eq!(
            numbers(&estimate(job), "table_bytes"),
            [fs::metadata(desk.path("t")).unwrap().len()]
        );
    }
    assert_eq!(column(&estimate("50 --players 3"), "table_bytes"), [""]);
}

#[test]
fn the_last_checkpoints_of_any_job_are_within_the_estimate() {
    for (job, question) in [
        ("solve 40", ""),
        ("solve 30 --variant accelerated", "--variant accelerated"),
        ("solve 20 --seats 4v3", "--seats 4v3"),
        ("layers 60", "--layers depth"),
    ] {
        let desk = Desk::new();
        desk.run(&format!("{job} --checkpoint saves --checkpoint-every 0")).ok();
        let files = fs::read_dir(desk.path("saves")).unwrap();
        let largest = files.map(|file| file.unwrap().metadata().unwrap().len()).max().unwrap();
        let n = job.split(' ').nth(1).unwrap();
        assert!(
            3 * largest <= numbers(&estimate(&format!("{n} {question}")), "checkpoint_bytes")[0],
            "{job}"
        );
    }
}
