//! A bit of the window flips, at any place and at any moment.

use crate::{
    Bytes, Device, Error, Home, Job, Options, Question, Solver, Table,
    Variant::{Accelerated, Reversed, Standard},
    engine::dense::plan::Plan,
    testing::{Transcript, card, outcomes, problem, solver_with},
};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use std::{sync::Arc, time::Duration};
use wgpu::DeviceType::DiscreteGpu;

fn solver(options: Options) -> (Solver, Arc<Transcript>) {
    solver_with(Options { threads: Some(2), ..options }, |_| card(DiscreteGpu, None))
}

fn on(device: Device) -> Options {
    Options { device, ..Options::default() }
}

fn stage(solver: &Solver, flips: Vec<(usize, u64)>) {
    *solver.router.monitor.mishap.0.lock().unwrap() = flips;
}

/// Runs a job so many times, with one flip in each. Returns how many of them were caught, and all
/// that the runs said.
fn with_flips(options: Options, job: &Job, moments: usize, runs: usize) -> (usize, String) {
    let expected = outcomes(&solver(on(Device::Cpu)).0, job).unwrap();
    let (solver, transcript) = solver(options);
    let mut random = ChaCha8Rng::seed_from_u64(moments as u64);
    for _ in 0..runs {
        stage(&solver, vec![(random.random_range(1..moments), random.random())]);
        assert_eq!(outcomes(&solver, job).unwrap(), expected);
    }

    let said = transcript.take();
    (said.matches("as when a bit flips").count(), said)
}

fn steps(job_n: u64, variant: crate::Variant) -> usize {
    Plan::plain(&problem(1, 1, variant, job_n).rules).unwrap().steps()
}

#[test]
fn every_flip_in_a_window_is_caught() {
    for (device, runs) in [(Device::Cpu, 100), (Device::Gpu, 10)] {
        for (variant, job) in [
            (Standard, Job::winners(problem(1, 1, Standard, 70))),
            (Accelerated, Job::winners(problem(1, 1, Accelerated, 70))),
            (Reversed, Job::layers_by_pieces(problem(1, 1, Reversed, 70))),
            (Standard, Job::teams(problem(1, 1, Standard, 70), vec!["AAB".parse().unwrap()])),
        ] {
            // Every flip strikes something that is held, and the last steps have some to strike.
            let (caught, _) = with_flips(on(device), &job, steps(70, variant) * 3 / 4, runs);
            assert_eq!(caught, runs, "{device:?}");
        }
    }
}

#[test]
fn no_flip_changes_the_result_of_a_run_that_spills() {
    let scratch = tempfile::tempdir().unwrap();
    let problem = problem(1, 1, Standard, 190);
    let whole = solver(on(Device::Cpu)).0.estimate(&problem, &Question::Winner).unwrap().bytes;
    let on_cpu = Options {
        memory: Some(Bytes(whole as u64 - 60_000)),
        scratch: Some(scratch.path().into()),
        ..on(Device::Cpu)
    };

    let streams = |options: &Options| {
        let estimate = solver(options.clone()).0.estimate(&problem, &Question::Winner);
        estimate.unwrap().home == Home::HostToGpu
    };
    let on_card = |kib: u64| Options { gpu_memory: Some(Bytes(kib << 10)), ..on(Device::Gpu) };
    let on_gpu = (128..640).rev().step_by(32).map(on_card).find(streams).unwrap();

    for (options, runs, places) in [
        (on_cpu, 60, ["host memory", "the scratch file"]),
        (on_gpu, 12, ["video memory", "host memory"]),
    ] {
        let job = Job::winners(problem.clone());
        let (_, said) = with_flips(options, &job, steps(190, Standard), runs);
        assert!(said.contains("read back"), "{said}");
        for place in places {
            assert!(said.contains(&format!("data changed in {place}")), "{said}");
        }
    }
}

#[test]
fn a_flip_reaches_neither_a_checkpoint_nor_a_table() {
    let problem = problem(1, 1, Standard, 60);
    let mut random = ChaCha8Rng::seed_from_u64(60);
    for (device, runs) in [(Device::Cpu, 12), (Device::Gpu, 3)] {
        let (solver, transcript) = solver(on(device));
        for moment in [5, 20, 35].into_iter().cycle().take(runs) {
            let folder = tempfile::tempdir().unwrap();
            let mut job = Job::winners(problem.clone());
            job.checkpoint = Some(folder.path().join("saves"));
            job.checkpoint_every = Some(Duration::ZERO);
            job.save = Some(folder.path().join("table"));

            stage(&solver, vec![(moment, random.random())]);
            outcomes(&solver, &job).unwrap();
            assert!(transcript.take().contains("resuming n = 60"));
            solver.verify(&Table::open(folder.path().join("table")).unwrap(), None).unwrap();
        }
    }
}

#[test]
fn a_flip_in_the_plan_has_the_plan_made_anew() {
    let problem = problem(1, 1, Standard, 60);
    for device in [Device::Cpu, Device::Gpu] {
        let (solver, transcript) = solver(on(device));
        let expected = solver.solve(&problem).unwrap();
        stage(&solver, vec![(20, u64::MAX)]);
        assert_eq!(solver.solve(&problem).unwrap(), expected);
        assert!(transcript.take().contains("the plan"));
    }
}

#[test]
fn the_digest_of_a_plan_covers_its_large_tables() {
    let plan = Plan::plain(&problem(1, 1, Standard, 60).rules).unwrap();
    let flips: [fn(&mut Plan); 2] = [
        |plan| Arc::get_mut(&mut plan.prefixes).unwrap().nodes[9].skip ^= 4,
        |plan| plan.shapes.words[3] ^= 1 << 30,
    ];
    for flip in flips {
        let mut flipped = Plan::plain(&plan.rules).unwrap();
        assert_eq!(flipped.digest(), plan.digest());
        flip(&mut flipped);
        assert_ne!(flipped.digest(), plan.digest());
    }
}

#[test]
fn a_third_flip_ends_the_run() {
    let (solver, _) = solver(on(Device::Cpu));
    stage(&solver, vec![(20, 0); 3]);
    let fault = solver.solve(&problem(1, 1, Standard, 60)).unwrap_err();
    assert!(matches!(&fault, Error::Check(why) if why.contains("may be failing")), "{fault}");
}
