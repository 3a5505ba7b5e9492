//! Kernels with planted faults, which must be caught before a job.

use crate::{
    Device, Engine, Error, Options, Problem, Solver, Variant,
    engine::dense::gpu::{Cuts, Kernels, Labelling},
    gpu::{Form, Limits, Sabotage},
    hardware::SelfTest,
    router::{Trial, Verdict, Verdicts},
    testing::{GPU, Transcript, by_reference, card, open_gpu, problem, solver_on},
};
use std::sync::Arc;
use wgpu::DeviceType::DiscreteGpu;

/// Reads the wrong half of a unit, in every arena.
fn misread(text: String) -> String {
    text.replace("[2u * unit + 1u]);", "[2u * unit]);")
}

fn misread_arrays(text: String) -> String {
    if text.contains("binding_array<") { misread(text) } else { text }
}

fn misread_several_arenas(text: String) -> String {
    if text.contains("ARENAS: u32 = 1u") { text } else { misread(text) }
}

fn solver(device: Device, engine: Engine, sabotage: Sabotage) -> (Solver, Arc<Transcript>) {
    let options = Options { device, engine, ..Options::default() };
    let open = move |_| Ok(vec![card(DiscreteGpu, Some(sabotage))?]);
    let (mut solver, transcript) = solver_on(options, Arc::default(), open);
    solver.router.worth_a_gpu = 0.0;
    (solver, transcript)
}

/// Solves on a card whose bindings are so small that the window takes several. Returns the notes.
fn solve_in_several_arenas(array_elements: u32, rewrite: fn(String) -> String) -> String {
    let open = move |_| {
        let mut gpu = open_gpu(|all| Limits { binding: 1 << 20, array_elements, ..all });
        gpu.sabotage = Some(Sabotage::Plant(rewrite));
        Ok(vec![gpu])
    };
    let options = Options { device: Device::Gpu, ..Options::default() };
    let (solver, transcript) = solver_on(options, Arc::default(), open);

    let problem = &problem(1, 1, Variant::Standard, 320);
    let on_cpu = Solver::new(Options { device: Device::Cpu, ..Options::default() }).unwrap();
    assert_eq!(solver.solve(problem).unwrap(), on_cpu.solve(problem).unwrap());
    transcript.take()
}

#[test]
#[ignore = "needs an adapter with binding arrays, such as lavapipe 26; .ci/run has one"]
fn a_wrong_binding_array_gives_way_to_plain_bindings() {
    assert!(GPU.limits.array_elements >= 24, "{} has no binding arrays", GPU.adapter);
    let notes = solve_in_several_arenas(24, misread_arrays);
    assert!(notes.contains("a binding array of 2 it disagrees"), "{notes}");
    assert!(notes.matches("self-test").count() == 1 && !notes.contains("spilled"), "{notes}");
}

#[test]
fn wrong_plain_bindings_give_way_to_a_single_buffer() {
    let notes = solve_in_several_arenas(0, misread_several_arenas);
    assert!(
        notes.contains("2 plain bindings it disagrees") && notes.contains("spilled"),
        "{notes}"
    );
}

#[test]
fn with_no_form_left_auto_takes_the_cpu_and_gpu_fails() {
    let problem = &problem(1, 1, Variant::Standard, 9);
    let (auto, transcript) = solver(Device::Auto, Engine::Auto, Sabotage::Plant(misread));
    assert_eq!(auto.solve(problem).unwrap(), by_reference(problem));
    let notes = transcript.take();
    assert!(notes.starts_with("using the CPU: ") && notes.contains("a single buffer"), "{notes}");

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
    let census = Sabotage::Plant(|text| text.replace("pieces + third + t", "pieces + t"));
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

#[test]
fn as_many_arenas_as_a_record_run_takes_pass_their_trial() {
    let cuts = Cuts::new(&GPU, 1 << 30);
    let form = cuts.form(cuts.most_arenas().min(120));
    let trial = Trial::Dense(Kernels { labelling: Labelling::ShortRows, census: true, form });
    assert!(Verdicts::default().judge(&GPU, trial).unwrap() == Verdict::Right, "{form}");
}

#[test]
fn a_trial_runs_once_until_the_card_has_a_fault() {
    let gpu = card(DiscreteGpu, None).unwrap();
    let verdicts = Verdicts::default();
    let labelling = Labelling::ShortRows;
    let trial = Trial::Dense(Kernels { labelling, census: false, form: Form::Bindings(1) });
    let dispatches = || {
        *gpu.traffic() = Default::default();
        assert!(verdicts.judge(&gpu, trial).unwrap() == Verdict::Right);
        gpu.traffic().dispatches
    };

    assert!(dispatches() > 0);
    assert_eq!(dispatches(), 0);
    verdicts.forget_passes(&[gpu.adapter.identity()]);
    assert!(dispatches() > 0);
}
