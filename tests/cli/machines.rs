//! Batch systems, and the limits that they set.

use crate::support::{Desk, Ran, source};
use std::{fs, os::unix::fs::PermissionsExt};

fn under(variables: &[(&str, &str)], arguments: &str) -> Ran {
    Ran::of(Desk::new().command(arguments).envs(variables.iter().copied()))
}

#[test]
fn the_defaults_keep_to_slurms_grant() {
    under(&[("SLURM_MEM_PER_NODE", "100")], "solve 700 --device cpu")
        .fails(2, "budget is 80.0 MiB");
    let by_core = [("SLURM_MEM_PER_CPU", "25"), ("SLURM_CPUS_PER_TASK", "4")];
    under(&by_core, "solve 700 --device cpu").fails(2, "budget is 80.0 MiB");
    for name in ["SLURM_CPUS_PER_TASK", "SLURM_CPUS_ON_NODE"] {
        under(&[(name, "1")], "solve 9").fails(0, "(1 thread,");
    }
    // That means all the memory of the node.
    under(&[("SLURM_MEM_PER_NODE", "0")], "solve 200").ok();
}

#[test]
#[cfg(target_os = "linux")]
fn the_default_memory_keeps_to_ulimit() {
    Desk::new()
        .run_limited("-v 1000000", "solve 900 --device cpu --threads 2")
        .fails(2, "would fit");
}

#[test]
#[cfg(target_os = "linux")]
fn an_estimate_for_another_machine_must_fit_this_one() {
    let estimate = |n| {
        Desk::new()
            .run_limited("-v 500000", &format!("estimate {n} --memory 64G --rate 1G --threads 2"))
    };
    estimate(1400).fails(2, "for its plan, and this machine has");
    estimate(500).ok();
}

#[test]
#[cfg(not(feature = "mpi"))]
fn a_build_without_mpi_refuses_to_be_one_of_several() {
    let first_of = |tasks| [("PMIX_RANK", "0"), ("SLURM_STEP_NUM_TASKS", tasks)];
    for launcher in [&first_of("4")[..], &[("PMIX_RANK", "3")], &[("OMPI_COMM_WORLD_SIZE", "2")]] {
        under(launcher, "solve 9").fails(2, "feature mpi");
    }
    under(&first_of("1"), "solve 9").ok();
}

#[test]
fn the_slurm_script_passes_its_cores_on_and_is_queued_again_when_stopped() {
    let page = fs::read_to_string(source("docs/cluster.md")).unwrap();
    let script = page.split("```").find(|block| block.contains("\nsrun --")).unwrap();
    for (code, is_requeued) in [(143, true), (0, false), (2, false)] {
        let desk = Desk::new();
        fs::write(desk.path("job"), script.strip_prefix("sh\n").unwrap()).unwrap();
        for (name, code) in [("srun", code), ("scontrol", 0)] {
            fs::write(
                desk.path(name),
                format!("#!/bin/sh\necho {name} \"$@\" >> log; exit {code}\n"),
            )
            .unwrap();
            fs::set_permissions(desk.path(name), fs::Permissions::from_mode(0o755)).unwrap();
        }

        let mut job = desk.tool("bash", "job");
        job.env("PATH", format!("{}:/bin:/usr/bin", desk.path("").display()));
        let ran = Ran::of(job.env("SLURM_JOB_ID", "7").env("SLURM_CPUS_PER_TASK", "8"));
        assert!(desk.text("log").contains("--cpus-per-task=8"));
        assert_eq!(desk.text("log").contains("scontrol requeue 7"), is_requeued);
        assert_eq!(ran.code == Some(0), code != 2);
    }
}
