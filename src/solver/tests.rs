//! Jobs whose cross-check is interrupted, disagrees, or has many n to do.

use crate::{
    CrossCheck, Error, Event, Game, Job, Options, Outcome, Problems, Seatings, Solver, Table,
    Variant,
    engine::dense::plan::Plan,
    game::contest::Tournament,
    gpu::Sabotage,
    router::PLANES_AT_ONCE,
    testing::{by_reference, card, outcomes, problem, solver_with},
};
use std::{
    ops::ControlFlow,
    path::Path,
    sync::{Arc, Mutex},
};
use wgpu::DeviceType::DiscreteGpu;

fn saved_and_checked(folder: &Path, how: CrossCheck) -> Job {
    let mut job = Job::winners(problem(1, 1, Variant::Standard, 60));
    (job.checkpoint, job.save) = (Some(folder.join("saves")), Some(folder.join("table")));
    job.cross_check = Some(how);
    job
}

#[test]
fn an_interrupted_cross_check_keeps_its_first_run() {
    let (folder, notes) = (tempfile::tempdir().unwrap(), Arc::new(Mutex::new(Vec::new())));
    let job = saved_and_checked(folder.path(), CrossCheck::Engine);
    let heard = notes.clone();
    let solver = Solver::new(Options::default()).unwrap().with_callback(move |event| {
        let Event::Note(note) = event else { return ControlFlow::Continue(()) };
        let mut heard = heard.lock().unwrap();
        heard.push(note.split(' ').next().unwrap().to_owned());
        if *heard == ["dense", "frontier"] {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    });
    assert!(matches!(outcomes(&solver, &job), Err(Error::Interrupted)));
    assert!(!folder.path().join("table").exists());

    let expected = by_reference(job.problems.largest());
    for _ in 0..2 {
        assert_eq!(outcomes(&solver, &job).unwrap(), [Outcome::Solution(expected)]);
    }
    assert_eq!(
        *notes.lock().unwrap(),
        ["dense", "frontier", "frontier", "checkpoints", "checkpoints"]
    );
    let table = Table::open(folder.path().join("table")).unwrap();
    assert_eq!(solver.verify(&table, None).unwrap(), expected.states);
}

#[test]
fn a_cross_check_that_disagrees_leaves_no_result() {
    let folder = tempfile::tempdir().unwrap();
    let mut job = saved_and_checked(folder.path(), CrossCheck::Device);
    let (solver, transcript) =
        solver_with(Options::default(), |_| card(DiscreteGpu, Some(Sabotage::Miscount)));
    let fault = outcomes(&solver, &job).unwrap_err();
    assert!(matches!(&fault, Error::Check(why) if why.contains("cross-check failed")), "{fault}");
    assert!(!folder.path().join("table").exists());

    (job.cross_check, job.save, _) = (None, None, transcript.take());
    outcomes(&solver, &job).unwrap();
    assert!(transcript.take().starts_with("dense engine"), "it is solved again");
}

#[test]
fn teams_go_on_from_any_step_of_any_sweep() {
    let folder = tempfile::tempdir().unwrap();
    let seatings: Seatings = "4v3".parse().unwrap();
    let problem = problem(1, 1, Variant::Standard, 13);
    let sweeps = Tournament::new(&seatings, PLANES_AT_ONCE).contests.len();
    let steps = Plan::new(&problem.rules).unwrap().steps();
    assert!(sweeps > 1 && steps > 2);
    let mut job = Job::teams(problem, seatings);
    let solver = Solver::new(Options::default()).unwrap();
    let expected = outcomes(&solver, &job).unwrap();
    job.checkpoint = Some(folder.path().into());
    let solver = solver.with_callback(|_| ControlFlow::Break(()));
    let is_stopped = |_: &_| matches!(outcomes(&solver, &job), Err(Error::Interrupted));
    // Each sweep stops after every step but its last.
    assert_eq!((0..99).take_while(is_stopped).count(), sweeps * (steps - 1));
    assert_eq!(outcomes(&solver, &job).unwrap(), expected);
}

#[test]
fn a_range_opens_its_second_device_once() {
    let (solver, transcript) = solver_with(Options::default(), |earlier| {
        assert_eq!(earlier, 0);
        card(DiscreteGpu, None)
    });
    let problems =
        Problems::new(Game::FIBONACCI, Variant::Reversed, "20..24".parse().unwrap()).unwrap();
    let job = Job { cross_check: Some(CrossCheck::Auto), ..Job::winners(problems) };
    assert_eq!(outcomes(&solver, &job).unwrap().len(), 5);
    assert_eq!(transcript.take().matches("discrete adapter").count(), 5);
}
