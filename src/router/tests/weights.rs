//! Which weights a job gets.

use crate::{
    Bytes, Device, Error, Event, Home, Job, Options, Outcome, Problem, Question, Solver,
    Variant::{Reversed, Standard},
    engine::dense::plan::{Plan, Purpose},
    game::Weights,
    gpu::Limits,
    router::{Preference, Router},
    runtime::peers::Peers,
    testing::{open_gpu, outcomes, problem, solver_with, wires::on_ranks},
};
use std::{ops::ControlFlow, sync::Arc};

fn on_cpu(memory: u64) -> Options {
    Options {
        device: Device::Cpu,
        memory: Some(Bytes(memory)),
        threads: Some(2),
        ..Options::default()
    }
}

fn m_of(router: &Router, problem: &Problem, question: &Question) -> u32 {
    let plan = router.route(problem, question).unwrap().work().plan().unwrap().clone();
    (0..=64).find(|&m| Weights::narrow(&problem.rules, m) == plan.weights).unwrap()
}

/// A budget that the usual weights miss by a byte.
fn too_little(problem: &Problem, question: &Question) -> u64 {
    let solver = Solver::new(on_cpu(1 << 30)).unwrap();
    solver.estimate(problem, question).unwrap().bytes as u64 - 1
}

#[test]
fn large_games_get_narrow_weights_under_any_budget() {
    let router = Solver::new(on_cpu(1 << 50)).unwrap().router;
    let m = |router, n| m_of(router, &problem(1, 1, Standard, n), &Question::Winner);
    assert_eq!([500, 600, 800].map(|n| m(&router, n)), [0, 4, 8]);
    assert_eq!(m(&Router { preference: Preference::TableOrder, ..router.clone() }, 800), 0);
}

/// One that describes a card with this budget.
fn for_card(gpu_memory: &str) -> Solver {
    let gpu_memory = gpu_memory.parse().ok();
    let options = Options { device: Device::Gpu, gpu_memory, ..on_cpu(64 << 30) };
    solver_with(options, |_| panic!("the card is only described")).0
}

#[test]
fn the_largest_games_fit_workstation_cards() {
    for (n, budget) in [(1000, "2.5G"), (1300, "15G"), (1500, "43G")] {
        let estimate = for_card(budget).estimate(&problem(1, 1, Standard, n), &Question::Winner);
        assert_eq!(estimate.unwrap().home, Home::Gpu, "n = {n}");
    }
}

#[test]
fn a_card_gets_the_least_m_that_it_can_hold() {
    let problem = &problem(1, 1, Standard, 800);
    let mut found = Vec::new();
    for budget in ["8G", "900M", "600M", "450M"] {
        let router = for_card(budget).router.as_described();
        let budget = router.draft(problem, &Question::Winner).unwrap().devices.budget;
        let is_held = |&m: &u32| {
            let weights = Weights::narrow(&problem.rules, m);
            budget.holds(
                &budget.unspilled(&Plan::new(&problem.rules, weights, Purpose::WINNER).unwrap()),
            )
        };
        found.push(m_of(&router, problem, &Question::Winner));
        assert_eq!((0..=64).find(is_held).as_ref(), found.last());
    }
    assert!(found[0] == 0 && found.is_sorted_by(|a, b| a < b), "{found:?}");
}

#[test]
fn a_short_budget_gets_narrower_weights_for_any_game_and_question() {
    for (problem, question) in [
        (problem(1, 1, Reversed, 520), Question::Winner),
        (problem(2, 1, Standard, 4000), Question::Winner),
        (problem(1, 2, Standard, 1000), Question::Teams("AAB".parse().unwrap())),
        (problem(1, 1, Standard, 500), Question::Layers),
        (problem(1, 1, Standard, 280), Question::LayersByGrundy),
    ] {
        let memory = too_little(&problem, &question);
        let solver = Solver::new(on_cpu(memory)).unwrap();
        assert!(m_of(&solver.router, &problem, &question) > 0, "{problem}");

        let estimate = solver.estimate(&problem, &question).unwrap();
        assert!(estimate.home == Home::Host && estimate.bytes <= memory.into(), "{estimate:?}");
    }
}

#[test]
fn cells_do_not_depend_on_the_weights() {
    let problem = &problem(1, 1, Standard, 230);
    let short = Solver::new(on_cpu(too_little(problem, &Question::LayersByGrundy))).unwrap();
    assert!(m_of(&short.router, problem, &Question::LayersByGrundy) > 0);

    let ample = Solver::new(on_cpu(1 << 30)).unwrap();
    assert_eq!(short.layers_by_grundy(problem).unwrap(), ample.layers_by_grundy(problem).unwrap());
}

#[test]
fn ranks_agree_on_the_weights_that_the_poorest_needs() {
    let problem = &problem(1, 1, Standard, 580);
    let ample = Solver::new(on_cpu(1 << 30)).unwrap().router;
    let needed = ample.estimate_ranks(problem, 2).unwrap().iter().map(|rank| rank.bytes).max();

    let found = on_ranks(2, |peers| {
        let peers: Arc<dyn Peers> = Arc::new(peers);
        let memory = if peers.rank() == 0 { 1 << 30 } else { needed.unwrap() - 1 };
        m_of(&Router::new(on_cpu(memory), peers).unwrap(), problem, &Question::Winner)
    });
    assert!(found[0] > 0 && found[0] == found[1], "{found:?}");
}

#[test]
fn a_gpu_gets_weights_under_which_it_can_bind_both_a_level_and_the_plan() {
    let options =
        Options { device: Device::Gpu, memory: Some(Bytes(8 << 30)), ..Options::default() };
    let (solver, _) =
        solver_with(options, |_| Ok(open_gpu(|limits| Limits { binding: 20 << 20, ..limits })));
    let found = |n| {
        let problem = &problem(1, 1, Standard, n);
        let home = solver.estimate(problem, &Question::Winner).unwrap().home;
        (m_of(&solver.router, problem, &Question::Winner), home)
    };
    assert_eq!(found(600), (0, Home::Gpu));
    assert!(matches!(found(700), (1..8, Home::Gpu)), "{:?}", found(700));
    // Levels that are small enough would take too large a plan.
    assert!(matches!(found(800), (1..8, Home::HostToGpu)), "{:?}", found(800));
}

#[test]
fn a_run_goes_on_under_the_weights_of_its_checkpoint() {
    let problem = problem(1, 1, Standard, 500);
    let short = too_little(&problem, &Question::Winner);
    let solution = Solver::new(on_cpu(1 << 30)).unwrap().solve(&problem).unwrap();

    let stop_and_go_on = |first, second| {
        let folder = tempfile::tempdir().unwrap();
        let mut job = Job::winners(problem.clone());
        job.checkpoint = Some(folder.path().into());
        let stopping = Solver::new(on_cpu(first)).unwrap().with_callback(|event| match event {
            Event::Progress(progress) if progress.done > 100_000_000 => ControlFlow::Break(()),
            _ => ControlFlow::Continue(()),
        });
        assert!(matches!(outcomes(&stopping, &job), Err(Error::Interrupted)));
        outcomes(&Solver::new(on_cpu(second)).unwrap(), &job)
    };

    assert_eq!(stop_and_go_on(short, 1 << 30).unwrap(), [Outcome::Solution(solution)]);
    let refusal = stop_and_go_on(1 << 30, short).unwrap_err().to_string();
    assert!(refusal.contains("the weights of its checkpoint"), "{refusal}");
}
