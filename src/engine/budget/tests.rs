//! Cards that are short of memory, shared or broken. A software adapter plays each of them.

use super::granted;
use crate::{
    Bytes, Device, Error, Options, Solver, Variant,
    engine::{
        peers::{Alone, Peers},
        route::Work,
    },
    gpu::{Gpu, Sabotage},
    testing::{GPU, Transcript, by_reference, open_gpu, problem, wires::on_ranks},
};
use std::sync::Arc;
use wgpu::DeviceType::{self, DiscreteGpu, IntegratedGpu, VirtualGpu};

const MEMORY: u64 = 1 << 30;

fn card(kind: DeviceType, sabotage: Sabotage) -> Gpu {
    let mut gpu = open_gpu(|limits| limits);
    (gpu.adapter.info.device_type, gpu.sabotage) = (kind, Some(sabotage));
    gpu
}

/// A solver on a machine with this card, or with one that cannot be opened.
fn solver(device: Device, gpu: Option<Gpu>) -> (Solver, Arc<Transcript>) {
    let transcript = Arc::new(Transcript::default());
    let options = Options { device, memory: Some(Bytes(MEMORY)), ..Options::default() };
    let solver = Solver::among(options, transcript.clone(), Arc::new(Alone)).unwrap();
    let mut state = solver.gpu_state();
    (state.hardware, state.eager, state.unopenable) = (Some(true), true, gpu.is_none());
    state.open = gpu.map(Arc::new);
    drop(state);
    (solver, transcript)
}

#[test]
fn auto_takes_a_card_that_holds_the_job() {
    let (solver, transcript) =
        solver(Device::Auto, Some(card(DiscreteGpu, Sabotage::Grant(MEMORY))));
    let problem = problem(1, 1, Variant::Standard, 50);
    assert_eq!(solver.solve(&problem).unwrap(), by_reference(&problem));
    assert!(transcript.take().contains("discrete adapter"));
    assert!(solver.gpu().unwrap().traffic().dispatches > 0);
}

#[test]
fn auto_leaves_every_kind_of_job_to_the_cpu_with_a_note() {
    let problem = &problem(1, 1, Variant::Reversed, 50);
    let answers = |solver: &Solver, check: &dyn Fn()| {
        let start = problem.start.to_vec();
        let solution = solver.solve(problem).unwrap();
        check();
        let kept = solver.oracle(problem).unwrap().is_losing(&start).unwrap();
        check();
        let streamed = solver.losing_among(problem, &[start]).unwrap();
        check();
        let layers = solver.layers_by_pieces(problem).unwrap();
        check();
        (solution, kept, streamed, layers)
    };
    let expected = answers(&solver(Device::Cpu, None).0, &|| ());
    let tiny = card(DiscreteGpu, Sabotage::Grant(1000));
    for (gpu, reason) in [(None, "cannot open"), (Some(tiny), "cannot hold n = 50")] {
        let (solver, transcript) = solver(Device::Auto, gpu);
        let noted = || {
            let notes = transcript.take();
            assert!(notes.starts_with("using the CPU: ") && notes.contains(reason), "{notes}");
        };
        assert_eq!(answers(&solver, &noted), expected);
    }
}

#[test]
fn a_gpu_that_was_asked_for_is_never_replaced() {
    let problem = &problem(1, 1, Variant::Standard, 50);
    assert!(matches!(solver(Device::Gpu, None).0.solve(problem), Err(Error::NoAdapter(_))));
    let tiny = card(DiscreteGpu, Sabotage::Grant(1000));
    assert!(matches!(solver(Device::Gpu, Some(tiny)).0.solve(problem), Err(Error::TooLarge(_))));
}

#[test]
fn a_budget_is_what_both_the_driver_and_the_host_can_give() {
    let problem = &problem(1, 1, Variant::Standard, 1200);
    for (kind, grant, bytes, shared) in [
        (DiscreteGpu, 10_000_000_000, 9_000_000_000, false),
        (IntegratedGpu, 10_000_000_000, MEMORY / 4 * 3, true),
        (IntegratedGpu, 500_000_000, 450_000_000, true),
        (VirtualGpu, 500_000_000, 450_000_000, true),
    ] {
        let (solver, _) = solver(Device::Auto, Some(card(kind, Sabotage::Grant(grant))));
        let mut route = solver.choose(problem, Work::Labels).unwrap();
        let budget = solver.budget(&problem.rules, &mut route).unwrap().gpu.unwrap();
        assert_eq!((budget.bytes, budget.shared), (bytes, shared), "{kind:?}");
    }
}

#[test]
fn ranks_that_share_a_card_share_its_memory() {
    let [first, mut second] = [6000, 5000].map(|bytes| card(DiscreteGpu, Sabotage::Grant(bytes)));
    second.adapter.info.device_pci_bus_id = "0000:c1:00.0".into();
    let gpus = [Some(&first), None, Some(&second), Some(&first), Some(&*GPU), Some(&first)];
    let shares =
        |wanted| on_ranks(gpus.len(), |peers| granted(&peers, gpus[peers.rank()], wanted).unwrap());
    assert_eq!(shares(9000), [2000, 9000, 5000, 2000, 9000, 2000]);
    assert_eq!(shares(1500), [1500; 6]);
}
