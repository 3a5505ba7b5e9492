//! Planes and censuses against the frontier engine, on every kernel and however the work is cut.

use super::{AMPLE, ON_CPU, on_gpu, random_cuts, usual_cuts};
use crate::{
    Engine, Game, Options, Problem, Seating, Solver, Variant,
    engine::{
        dense::{
            memory::fit::Budget,
            plan::{Plan, Purpose, census::Counting, positions::for_each_row},
            sweep::{DenseRun, Swept},
        },
        frontier::{self, Resources, explore},
    },
    game::Weights,
    game::contest::Tournament,
    runtime::{SILENT, peers::Alone},
    testing::{GPU, dense_problems, problem, seeded},
};
use itertools::{Itertools, iproduct};
use proptest::prelude::*;
use std::{collections::HashMap, sync::Arc, time::Duration};

pub fn with_run<T>(
    problem: &Problem,
    purpose: Purpose,
    budget: Budget,
    work: impl FnOnce(DenseRun<'_>) -> T,
) -> T {
    let plan =
        &Arc::new(Plan::new(&problem.rules, Weights::least(&problem.rules), purpose).unwrap());
    let folder = tempfile::tempdir().unwrap();
    let fit = &budget.fit(plan).unwrap();
    let scratch = Some(folder.path());
    let spot_checks = Duration::from_millis(100);
    work(DenseRun {
        problem,
        plan,
        budget: &budget,
        fit,
        gpus: budget.gpus.iter().map(|_| &*GPU).collect(),
        scratch,
        peers: &Alone,
        monitor: &SILENT,
        spot_checks,
    })
}

fn sweep(problem: &Problem, purpose: Purpose, budget: Budget) -> Swept {
    with_run(problem, purpose, budget, |run| run.sweep_after(&[], None).unwrap())
}

pub fn seatings() -> impl Strategy<Value = Vec<Seating>> {
    let seats = prop_oneof![6 => 2..8usize, 1 => 30..35usize, 1 => Just(64)];
    let teams = seats
        .prop_flat_map(|seats| prop::collection::vec(prop::collection::vec(0..3u8, seats), 1..4));
    let valid = teams.prop_map(|all| all.into_iter().flat_map(Seating::lettered).collect_vec());
    valid.prop_filter("some seating has two teams", |all| !all.is_empty())
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn every_bit_of_every_plane_is_the_frontier_engines(problem in dense_problems(2e4), seatings in seatings(), cuts in random_cuts()) {
        let contest = Tournament::new(&seatings, 20).contests.pop().unwrap();
        let resources = Resources { memory: AMPLE, gpu: None, monitor: &SILENT };
        let graph = explore(&problem, resources)?;
        let mut expected = HashMap::new();
        let start = frontier::label(&graph, contest, resources, &mut |first, labels| expected.extend((first..).zip(labels.to_vec())))?;
        let purpose = Purpose { contest, counting: None };
        prop_assert_eq!(sweep(&problem, purpose, ON_CPU).start, start);
        for budget in [ON_CPU, on_gpu(cuts)] {
            let labels = with_run(&problem, purpose, budget, |run| run.keep())?;
            let plan = &*labels.plan;
            let mut wrong = 0;
            for id in plan.all_groups() {
                let shape = plan.shape(id);
                let all = labels.group(id);
                for_each_row(plan, id, |row| {
                    let slab = &all[row.offset / shape.positions() as usize * plan.slab_words(id)..];
                    for t in 0..row.degrees.len() {
                        let counts = &row.counts(t);
                        let word = shape.row(counts[2] as i64).unwrap().word(t as i64 / 32).unwrap();
                        let found = plan.planes.label(&slab[word * plan.planes.count..], t as u64);
                        wrong += usize::from(found != expected[&graph.index_of(counts).unwrap()]);
                    }
                });
            }
            prop_assert_eq!(wrong, 0);
        }
    }

    #[test]
    fn layers_by_pieces_are_the_frontier_engines(problem in dense_problems(1e5), cuts in random_cuts()) {
        let on = |engine| Solver::new(Options { engine, ..Options::default() })?.layers_by_pieces(&problem);
        prop_assert_eq!(on(Engine::Dense)?, on(Engine::Frontier)?);
        let purpose = Purpose { counting: Some(Counting::Pieces), ..Purpose::WINNER };
        prop_assert_eq!(sweep(&problem, purpose, on_gpu(cuts)).counts, sweep(&problem, purpose, ON_CPU).counts);
    }
}

#[test]
fn depths_by_counts_are_the_frontier_engines() {
    let solver = |engine| Solver::new(Options { engine, ..Options::default() }).unwrap();
    let dense = solver(Engine::Dense);
    let frontier = solver(Engine::Frontier);
    let purpose = Purpose { counting: Some(Counting::Depths), ..Purpose::WINNER };
    for n in (1..=60).chain([88, 143, 145]) {
        let problem = &problem(1, 1, Variant::Standard, n);
        assert_eq!(dense.layers(problem).unwrap(), frontier.layers(problem).unwrap(), "{problem}");
        let [on_gpu, on_cpu] =
            [on_gpu(usual_cuts()), ON_CPU].map(|budget| sweep(problem, purpose, budget).counts);
        assert_eq!(on_gpu, on_cpu, "{problem}");
    }
}

/// With no splits, the pieces decide who wins, so that whole diagonals of a slab lose.
#[test]
fn no_counter_of_a_tape_overflows() {
    let rules = "terms = [1, 2, 3, 5]\nmoves = ['1 + 1 -> 2', '1 + 2 -> 3', '2 + 3 -> 5']";
    let game = Game::from_rules(rules).unwrap();
    let problem = &Problem::new(game, Variant::Standard, 300).unwrap();
    let purpose = Purpose { counting: Some(Counting::Pieces), ..Purpose::WINNER };
    let [on_gpu, on_cpu] =
        [on_gpu(usual_cuts()), ON_CPU].map(|budget| sweep(problem, purpose, budget).counts);
    assert_eq!(on_gpu, on_cpu);
}

#[test]
fn planes_and_censuses_spill() {
    let contest = Tournament::new(&["AAB".parse().unwrap()], 3).contests[0];
    let purposes = [
        Purpose { contest, counting: None },
        Purpose { counting: Some(Counting::Pieces), ..Purpose::WINNER },
    ];
    for (purpose, variant) in iproduct!(purposes, [Variant::Standard, Variant::Reversed]) {
        let problem = &problem(1, 1, variant, 260);
        let whole = ON_CPU.unspilled(
            &Plan::new(&problem.rules, Weights::least(&problem.rules), purpose).unwrap(),
        );
        let tight = Budget { host: whole.host - whole.held / 3, disk: Some(AMPLE), ..ON_CPU };
        let found = |run: DenseRun<'_>| {
            let Swept { start, counts, .. } = run.sweep_after(&[], None).unwrap();
            let labels = run.keep().unwrap();
            let labels = run.plan.all_groups().map(|id| labels.group(id).to_vec()).concat();
            (run.fit.spill.is_some(), (start, counts, labels))
        };

        let [spilled, held] =
            [tight, ON_CPU].map(|budget| with_run(problem, purpose, budget, found));
        assert!(spilled.0 && !held.0 && spilled.1 == held.1);
    }
}
