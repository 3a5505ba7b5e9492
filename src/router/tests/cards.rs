//! Several cards in one job.

use crate::{
    Bytes, Engine, Error, Home, Options, Question, Solver, Variant,
    gpu::Sabotage,
    router::Verdicts,
    testing::{Transcript, by_reference, card, problem, solver_on},
};
use std::sync::Arc;
use wgpu::DeviceType::DiscreteGpu;

/// A solver on cards of so many mebibytes, each named by that number.
fn solver(options: Options, sizes: &'static [u64]) -> (Solver, Arc<Transcript>) {
    let open = |&size: &u64| {
        let mut gpu = card(DiscreteGpu, Some(Sabotage::Grant(size << 20)))?;
        gpu.adapter.info.name = format!("card {size}");
        Ok(gpu)
    };
    let options = Options { adapter: Some("all".into()), ..options };
    solver_on(options, Verdicts::trusting(), move |_| sizes.iter().map(open).collect())
}

#[test]
fn a_window_is_shared_by_the_cards_or_else_streamed_to_the_largest() {
    let problem = &problem(1, 1, Variant::Standard, 800);
    let home = |sizes| {
        let options = Options { memory: Some(Bytes(2 << 30)), ..Options::default() };
        let (solver, transcript) = solver(options, sizes);
        (solver.estimate(problem, &Question::Winner).unwrap().home, transcript.take())
    };
    assert_eq!(home(&[300]).0, Home::HostToGpu);
    assert_eq!(home(&[300, 300]), (Home::Gpu, String::new()));

    let (found, notes) = home(&[100, 200]);
    assert_eq!(found, Home::HostToGpu);
    assert!(notes.starts_with("using only card 200"), "{notes}");
}

#[test]
fn a_refusal_counts_all_the_cards() {
    let options = Options { memory: Some(Bytes(200 << 20)), ..Options::default() };
    let refusal = solver(options, &[200, 400]).0.solve(&problem(1, 1, Variant::Standard, 900));
    let is_explained = |why: &str| why.contains("540 MiB on the GPUs together");
    assert!(matches!(&refusal, Err(Error::TooLarge(why)) if is_explained(why)), "{refusal:?}");
}

#[test]
fn the_frontier_engine_takes_the_first_card_and_says_so() {
    let options = Options { engine: Engine::Frontier, ..Options::default() };
    let (solver, transcript) = solver(options, &[200, 400]);
    let problem = &problem(1, 1, Variant::Standard, 20);
    assert_eq!(solver.solve(problem).unwrap(), by_reference(problem));
    assert!(transcript.take().starts_with("using only card 200"));
}
