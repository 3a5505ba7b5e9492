//! A job is planned once, whatever is done with its route.

use crate::{
    CrossCheck, Device, Game, Job, Options, Position, Problem, Question, Seatings, Solver,
    Variant::Standard,
    engine::dense::plan::PLANS_MADE,
    gpu::Sabotage,
    testing::{card, outcomes, problem, solver_with},
};
use wgpu::DeviceType::DiscreteGpu;

/// With one thread, that thread sees every plan.
fn options(device: Device) -> Options {
    Options { device, threads: Some(1), ..Options::default() }
}

fn plans_in<T>(solver: &Solver, work: impl FnOnce() -> crate::Result<T>) -> usize {
    let made = || solver.router.call(|_| PLANS_MADE.get());
    let before = made();
    work().unwrap();
    made() - before
}

#[test]
fn a_job_is_planned_once_with_its_files_and_its_witness() {
    let (solver, transcript) = solver_with(options(Device::Auto), |_| card(DiscreteGpu, None));
    let folder = tempfile::tempdir().unwrap();
    let mut job = Job::winners(problem(1, 1, Standard, 40));
    job.checkpoint = Some(folder.path().join("saves"));
    job.save = Some(folder.path().join("table"));
    job.cross_check = Some(CrossCheck::Device);

    assert_eq!(plans_in(&solver, || outcomes(&solver, &job)), 1);
    assert_eq!(transcript.take().matches("dense engine on").count(), 2);
}

#[test]
fn a_second_try_keeps_its_plan() {
    let (solver, transcript) = solver_with(options(Device::Gpu), |earlier| {
        card(DiscreteGpu, (earlier == 0).then_some(Sabotage::DropWorkgroup(9)))
    });
    assert_eq!(plans_in(&solver, || solver.solve(&problem(1, 1, Standard, 40))), 1);
    assert!(transcript.take().contains("trying again"));
}

#[test]
fn every_question_takes_one_plan() {
    let solver = &Solver::new(options(Device::Cpu)).unwrap();
    let usual = &problem(1, 1, Standard, 40);
    let seatings: Seatings = "4v3".parse().unwrap();
    let start = Position::parse(Game::FIBONACCI, "1^196+2^2").unwrap();
    let midgame = &Problem::starting_at(&start, Standard);

    let plans = [
        plans_in(solver, || solver.estimate(usual, &Question::Winner)),
        plans_in(solver, || solver.teams(usual, &seatings)),
        plans_in(solver, || solver.layers(usual)),
        plans_in(solver, || solver.extremes(usual)),
        plans_in(solver, || solver.values(usual)),
        plans_in(solver, || solver.tree(usual, seatings.first(), 2)),
        plans_in(solver, || solver.labels_covering(midgame, false)),
    ];
    assert_eq!(plans, [1; 7]);
}

#[test]
fn every_question_is_tried_again_after_a_fault() {
    let usual = &problem(1, 1, Standard, 14);
    let questions: [fn(&Solver, &Problem) -> crate::Result<String>; 4] = [
        |solver, problem| Ok(format!("{:?}", solver.lengths(problem)?)),
        |solver, problem| Ok(format!("{:?}", solver.extremes(problem)?)),
        |solver, problem| Ok(format!("{:?}", solver.map(problem, None, None)?)),
        |solver, problem| {
            let mut losing = Vec::new();
            solver.list_losing(problem, |position| {
                losing.push(position.to_string());
                Ok(())
            })?;
            losing.sort();
            Ok(losing.join(" "))
        },
    ];

    let (sound, _) = solver_with(options(Device::Gpu), |_| card(DiscreteGpu, None));
    for ask in questions {
        let (failing, transcript) = solver_with(options(Device::Gpu), |earlier| {
            card(DiscreteGpu, (earlier == 0).then_some(Sabotage::DropWorkgroup(3)))
        });
        assert_eq!(ask(&failing, usual).unwrap(), ask(&sound, usual).unwrap());
        assert!(transcript.take().contains("trying again"));
    }
}
