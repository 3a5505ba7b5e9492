//! Kernels with planted faults, which must be caught before a job.

use crate::{
    Device, Engine, Error, Options, Problem, Question, Solver, Variant,
    analysis::attempts::{Diary, carry_out},
    game::Weights,
    gpu::Sabotage,
    hardware::SelfTest,
    testing::{Transcript, by_reference, card, problem, solver_on},
};
use std::sync::Arc;
use wgpu::DeviceType::DiscreteGpu;

/// Reads the wrong words of each shifted child.
fn misread(text: String) -> String {
    text.replace("UNIT * start + offsets,", "UNIT * start + offsets.yxwz,")
}

fn solver(device: Device, engine: Engine, sabotage: Sabotage) -> (Solver, Arc<Transcript>) {
    let options = Options { device, engine, ..Options::default() };
    let open = move |_| Ok(vec![card(DiscreteGpu, Some(sabotage))?]);
    let (mut solver, transcript) = solver_on(options, Arc::default(), open);
    solver.router.worth_a_gpu = 0.0;
    (solver, transcript)
}

#[test]
fn after_a_wrong_answer_auto_takes_the_cpu_and_gpu_fails() {
    let problem = &problem(1, 1, Variant::Standard, 9);
    let (auto, transcript) = solver(Device::Auto, Engine::Auto, Sabotage::Plant(misread));
    assert_eq!(auto.solve(problem).unwrap(), by_reference(problem));
    let notes = transcript.take();
    assert!(notes.starts_with("using the CPU: ") && notes.contains("planted labels"), "{notes}");

    let (insisting, _) = solver(Device::Gpu, Engine::Auto, Sabotage::Miscount);
    let fault = insisting.solve(problem).unwrap_err();
    assert!(matches!(&fault, Error::Check(why) if why.contains("failed its self-test")), "{fault}");
    assert!(!SelfTest::all().next().unwrap().run(&insisting).unwrap().passed);
}

#[test]
fn a_card_that_breaks_down_in_its_trial_leaves_the_job_to_the_cpu() {
    let (solver, transcript) = solver(Device::Auto, Engine::Auto, Sabotage::DropWorkgroup(9));
    let problem = &problem(1, 1, Variant::Standard, 30);
    assert_eq!(solver.solve(problem).unwrap(), by_reference(problem));
    let notes = transcript.take();
    assert!(notes.starts_with("using the CPU: ") && notes.contains("broke down"), "{notes}");
}

#[test]
fn each_job_meets_a_trial_of_the_kernel_that_only_it_takes() {
    type Ask = fn(&Solver, &Problem) -> crate::Result<()>;
    let winner: Ask = |solver, problem| solver.solve(problem).map(drop);
    let layers: Ask = |solver, problem| solver.layers_by_pieces(problem).map(drop);
    let teams: Ask = |solver, problem| solver.teams(problem, &["AAB".parse().unwrap()]).map(drop);

    let any_rows = Sabotage::Plant(|text| text.replace("31u - most % 32u", "31u - most % 16u"));
    let census = Sabotage::Plant(|text| text.replace("pieces + row.third +", "pieces +"));
    let planes = Sabotage::Plant(|text| text.replace("(seats + turn)", "(seats + 1u)"));
    let frontier = Sabotage::Plant(|text| text.replace("deltas[", "deltas[1u + "));
    for (kernel, sabotage, engine, c, ask) in [
        ("any_rows", any_rows, Engine::Dense, 40, winner),
        ("census", census, Engine::Dense, 1, layers),
        ("planes", planes, Engine::Dense, 1, teams),
        ("frontier", frontier, Engine::Frontier, 1, winner),
    ] {
        let (solver, _) = solver(Device::Gpu, engine, sabotage);
        let fault = ask(&solver, &problem(c, 1, Variant::Standard, 20 * u64::from(c * c)));
        let fault = fault.err().map(|fault| fault.to_string()).unwrap_or_default();
        assert!(fault.contains("failed its self-test"), "{kernel}: {fault}");
    }
}

/// Whether a job is on a GPU after the trial of its card, and its weights.
fn vetted(solver: &Solver, n: u64) -> crate::Result<(bool, Weights)> {
    let route = solver.router.route(&problem(1, 1, Variant::Standard, n), &Question::Winner)?;
    carry_out(route, Diary::default(), |route, _| {
        Ok((route.is_on_gpu(), route.work().plan().unwrap().weights.clone()))
    })
}

#[test]
fn a_trial_reaches_the_links_that_no_small_game_has() {
    // 233+377=610 is first played at n = 610, and 377+377=144+610 at n = 754, each from one position.
    let combine = Sabotage::Plant(|text| text.replace("0u < child_19.end", "false"));
    let split = Sabotage::Plant(|text| text.replace("0u < child_20.end", "false"));
    for (sabotage, first) in [(combine, 610), (split, 754)] {
        let (solver, _) = solver(Device::Gpu, Engine::Auto, sabotage);
        assert!(vetted(&solver, first - 1).is_ok());
        for n in [first, first + 100] {
            let fault = vetted(&solver, n).err().map(|fault| fault.to_string()).unwrap_or_default();
            assert!(fault.contains("failed its self-test"), "n = {n}: {fault}");
        }
    }
}

#[test]
fn the_cpu_takes_over_with_weights_of_its_own() {
    let (failing, _) = solver(Device::Auto, Engine::Auto, Sabotage::Plant(misread));
    let (on_cpu, _) = solver(Device::Cpu, Engine::Auto, Sabotage::Miscount);
    let [taken_over, own] = [failing, on_cpu].map(|solver| vetted(&solver, 700).unwrap());
    assert_eq!(taken_over, (false, own.1));
}

#[test]
fn a_trial_runs_once_until_the_card_has_a_fault() {
    let (solver, _) = solver(Device::Gpu, Engine::Auto, Sabotage::Plant(|text| text));
    let gpu = solver.router.gpu().unwrap();
    let dispatches = |n| {
        *gpu.traffic() = Default::default();
        vetted(&solver, n).unwrap();
        gpu.traffic().dispatches
    };

    assert!(dispatches(30) > 0);
    assert_eq!([30, 2, 100].map(dispatches), [0; 3]);
    assert!(dispatches(300) > 0 && dispatches(300) == 0);
    solver.router.gpus.verdicts.forget_passes(&[gpu.adapter.identity()]);
    assert!(dispatches(30) > 0);
}
