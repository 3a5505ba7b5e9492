//! Jobs whose cross-check is interrupted, disagrees, or has many n to do.

use crate::{
    CrossCheck, Device, Error, Event, Game, Job, Options, Outcome, Problems, Seatings, Solver,
    Table, Variant,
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
    time::Duration,
};
use wgpu::DeviceType::DiscreteGpu;

fn saved_and_checked(folder: &Path, how: CrossCheck) -> Job {
    let mut job = Job::winners(problem(1, 1, Variant::Standard, 60));
    job.checkpoint = Some(folder.join("saves"));
    job.save = Some(folder.join("table"));
    job.cross_check = Some(how);
    job
}

#[test]
fn an_interrupted_cross_check_keeps_its_first_run() {
    let folder = tempfile::tempdir().unwrap();
    let notes = Arc::new(Mutex::new(Vec::new()));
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
        ["dense", "frontier", "taking", "frontier", "checkpoints", "taking", "checkpoints"]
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

    job.cross_check = None;
    job.save = None;
    _ = transcript.take();
    outcomes(&solver, &job).unwrap();
    assert!(transcript.take().starts_with("dense engine"), "it is solved again");
}

#[test]
fn labels_saved_before_a_failed_spot_check_are_not_resumed() {
    let folder = tempfile::tempdir().unwrap();
    let mut job = Job::winners(problem(1, 1, Variant::Standard, 50));
    job.checkpoint = Some(folder.path().into());
    job.checkpoint_every = Some(Duration::ZERO);
    let on_gpu = Options { device: Device::Gpu, ..Options::default() };

    // It overlooks some children, of which the first steps have none.
    let misreading = Sabotage::Plant(|text| text.replace("wins |= by_4;", ""));
    let (mut failing, _) =
        solver_with(on_gpu.clone(), move |_| card(DiscreteGpu, Some(misreading)));
    failing.router.spot_checks = Duration::ZERO;
    let fault = outcomes(&failing, &job).unwrap_err();
    assert!(fault.to_string().contains("spot check failed"), "{fault}");
    assert!(folder.path().join("latest.ckpt").exists());

    let (sound, transcript) = solver_with(on_gpu, |_| card(DiscreteGpu, None));
    let expected = by_reference(job.problems.largest());
    assert_eq!(outcomes(&sound, &job).unwrap(), [Outcome::Solution(expected)]);
    let said = transcript.take();
    assert!(said.contains("computed again") && !said.contains("resuming"), "{said}");

    outcomes(&sound, &job).unwrap();
    assert!(transcript.take().starts_with("taking a finished result"), "the doubt has passed");
}

#[test]
fn teams_go_on_from_any_step_of_any_sweep() {
    let folder = tempfile::tempdir().unwrap();
    let seatings: Seatings = "4v3".parse().unwrap();
    let problem = problem(1, 1, Variant::Standard, 13);
    let sweeps = Tournament::new(&seatings, PLANES_AT_ONCE).contests.len();
    let steps = Plan::plain(&problem.rules).unwrap().steps();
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
