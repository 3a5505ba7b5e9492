//! Several ranks on this machine.

use crate::support::{Desk, PROGRAM, Ran, run, wait_until};
use itertools::iproduct;
use std::{fs, process::Command};

/// The variables let Open MPI run as root, with more ranks than cores, and on no network. MPICH needs neither.
fn mpirun(desk: &Desk, ranks: usize, command: &str) -> Command {
    let mut mpirun = desk.tool("mpirun", &format!("-n {ranks} {command}"));
    for name in [
        "OMPI_ALLOW_RUN_AS_ROOT",
        "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM",
        "OMPI_MCA_rmaps_base_oversubscribe",
        "OMPI_MCA_mpi_yield_when_idle",
    ] {
        mpirun.env(name, "1");
    }

    mpirun
        .env("PRTE_MCA_rmaps_default_mapping_policy", ":oversubscribe")
        .env("OMPI_MCA_btl", "self,vader")
        .env("OMPI_MCA_pml", "ob1");
    mpirun
}

#[test]
fn any_number_of_ranks_gives_the_same_rows() {
    // The first n of each has fewer remainders than there are ranks.
    for game in ["solve 1,3,6,150", "solve 4,130 --variant reversed", "solve 9,900 --game 2,2"] {
        let expected = run(game).ok().out;
        for (ranks, device) in iproduct!([1, 2, 3, 5], ["cpu", "gpu"]) {
            let ran = Ran::of(&mut mpirun(
                &Desk::new(),
                ranks,
                &format!("{PROGRAM} {game} --device {device}"),
            ))
            .ok();
            assert_eq!(ran.out, expected, "{ranks} ranks on the {device}");
            assert_eq!(ran.err.matches("dense engine").count(), 1);
        }
    }
}

#[test]
fn a_killed_rank_ends_the_job_and_other_ranks_resume_it() {
    let desk = Desk::new();
    let job = "solve 230 --checkpoint saves --checkpoint-every 0";
    let mut size = 0;
    for ranks in [3, 2] {
        let rank = format!(
            "sh -c 'echo $$ > pid${{OMPI_COMM_WORLD_RANK:-$PMI_RANK}}; exec {PROGRAM} {job} --device gpu'"
        );
        let mut child = mpirun(&desk, ranks, &rank).spawn().unwrap();
        size += 50_000;
        wait_until(|| {
            fs::metadata(desk.path("saves/latest.ckpt")).is_ok_and(|file| file.len() > size)
                || child.try_wait().unwrap().is_some()
        });
        if child.try_wait().unwrap().is_some() {
            panic!("the job ended too soon: {}", Ran::from(child.wait_with_output().unwrap()).err);
        }

        Ran::of(&mut desk.tool("sh", "-c 'kill -KILL $(cat pid1)'")).ok();
        let ran = Ran::from(child.wait_with_output().unwrap());
        assert!(ran.code != Some(0) && (ran.out + &ran.err).contains("signal 9"), "{}", ran.err);
        // `mpirun` does not wait for the ranks that it kills, and rank 0 may still be on the disk.
        fs::File::open(desk.path("saves/lock")).unwrap().lock().unwrap();
    }
    let resumed = Ran::of(&mut mpirun(&desk, 5, &format!("{PROGRAM} {job}"))).fails(0, "resuming");
    assert_eq!(resumed.out, run("solve 230").ok().out);
}

#[test]
fn an_error_on_one_rank_ends_the_job_with_its_message() {
    let apart = format!("{PROGRAM} solve 200 : -n 1 {PROGRAM} solve 200 --memory 1K");
    Ran::of(&mut mpirun(&Desk::new(), 1, &apart)).fails(2, "error on rank 1: n = 200 needs");
    Ran::of(&mut mpirun(&Desk::new(), 2, &format!("{PROGRAM} layers 9"))).fails(2, "only `solve`");
}
