//! The dense engine against the definition, however the work is cut.

mod cards;
mod example;
mod flips;
mod pages;
mod purposes;
mod ranks;
mod rays;
mod steps;
mod weights;

use super::{
    cpu::CpuLabeller,
    gpu::{Cuts, GpuLabeller},
    labeller::Labeller,
    memory::fit::{Budget, GpuBudget},
    plan::{GroupId, Part, Plan, Purpose, positions::for_each_row},
    sweep::DenseRun,
};
use crate::{
    Device, Error, Job, Options, Outcome, Problem, Result, Solution, Variant,
    engine::baseline::ranked,
    game::{Rules, Weights, fingerprint::Tally},
    gpu::{Gpu, Limits, Sabotage},
    testing::{
        GPU, by_reference, card, dense_problems, open_gpu, outcomes, problem, seeded, solver_with,
    },
};
use itertools::Itertools;
use pollster::FutureExt;
use proptest::prelude::*;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use std::{collections::HashMap, time::Duration};
use wgpu::DeviceType::DiscreteGpu;

const AMPLE: u64 = 1 << 30;
const ON_CPU: Budget = Budget::on_host(AMPLE, 1);

fn on_gpu(cuts: Cuts) -> Budget {
    Budget { gpus: vec![GpuBudget { bytes: AMPLE, cuts, shared: false }], ..ON_CPU }
}

fn usual_cuts() -> Cuts {
    Cuts::new(&GPU, AMPLE)
}

fn solve(problem: &Problem, budget: Budget, gpu: Option<&Gpu>) -> Result<Solution> {
    purposes::with_run(problem, Purpose::WINNER, budget, |run| {
        let scratch = run.budget.disk.and(run.scratch);
        DenseRun { gpus: Vec::from_iter(gpu), scratch, ..run }.solve(None, None)
    })
}

fn gpu_labeller(plan: &Plan, cuts: Cuts) -> GpuLabeller<'_> {
    GpuLabeller::alone(plan, &GPU, on_gpu(cuts).unspilled(plan).layouts[0]).block_on().unwrap()
}

fn random_cuts() -> impl Strategy<Value = Cuts> {
    // Each round costs the compiling of a shader.
    let buffers = prop_oneof![3 => Just(GPU.limits.storage_buffers), 1 => 7..=10u32];
    let storage = (buffers, any::<bool>(), 0..6u32, 6..16u32);
    (storage, 4..16u32, 1..40usize, 1..8u32, 1..6u32).prop_map(
        |((buffers, programs, width, piece), words, jobs, span, rows)| Cuts {
            limits: Limits {
                storage_buffers: buffers.min(GPU.limits.storage_buffers),
                ..GPU.limits
            },
            width: 1 << width,
            padding: f64::INFINITY,
            programs: if programs { AMPLE } else { 0 },
            words: 1 << words,
            jobs,
            span: span.pow(3),
            serial: 1 << (words - 2),
            rows,
            piece: 4 << piece,
        },
    )
}

/// Each position of a group with its label.
fn positions(plan: &Plan, id: GroupId, labels: &[u32]) -> Vec<(Vec<u64>, bool)> {
    let mut all = Vec::new();
    for_each_row(plan, id, |row| {
        all.extend(
            (0..row.degrees.len()).map(|t| {
                (row.counts(t)[..plan.rules.terms.len()].to_vec(), row.is_losing(labels, t))
            }),
        );
    });
    all
}

/// Random labels, sparse enough that long runs of open positions occur.
fn plant(plan: &Plan, id: GroupId, random: &mut ChaCha8Rng) -> Vec<u32> {
    let shape = plan.shape(id);
    let mut labels = vec![0; plan.words(id) as usize];
    let density = random.random_range(0.0..0.3);
    for (slab, row) in
        (0..plan.group(id).slabs as usize).cartesian_product(shape.rows(false).collect_vec())
    {
        for column in 0..row.words.len() {
            let bits =
                (0..32).fold(0, |bits, bit| bits | u32::from(random.random_bool(density)) << bit);
            labels[slab * shape.words() + row.word(column as i64).unwrap()] =
                bits & row.mask(column, plan.rules.is_reversed());
        }
    }
    labels
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn kernels_follow_the_definition_on_planted_labels(problem in dense_problems(3e5), cuts in random_cuts(), seed: u64) {
        let rules = &problem.rules;
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let plan = &Plan::new(rules, weights::random(rules, &mut random), Purpose::WINNER)?;
        let step = random.random_range(0..plan.steps());
        let earlier = (step.saturating_sub(plan.links.depth())..step).flat_map(|step| plan.groups(step));
        let planted = earlier.map(|id| (Part::from(id), plant(plan, id, &mut random))).collect_vec();
        let groups = plan.groups(step).collect_vec();
        let mut labellers: Vec<Box<dyn Labeller>> = vec![Box::new(gpu_labeller(plan, cuts))];
        labellers.extend(CpuLabeller::every_kernel(plan).map(|cpu| Box::new(cpu) as _));
        let mut results = Vec::new();
        for mut labeller in labellers {
            labeller.import_for_good(plan, &planted).block_on()?;
            labeller.label(&groups).block_on()?;
            results.push((labeller.export(plan, &groups.iter().map(|&id| id.into()).collect_vec()).block_on()?, labeller.take_tally().block_on()?));
        }
        prop_assert!(results.iter().all_equal());
        let found = groups.iter().zip(&results[0].0).flat_map(|(&id, labels)| positions(plan, id, labels)).collect_vec();
        let known = planted.iter().flat_map(|(part, labels)| positions(plan, part.group, labels));
        let known: HashMap<_, _> = known.chain(found.clone()).collect();
        for (counts, losing) in &found {
            prop_assert_eq!(*losing, rules.turns(counts).all(|turn| !known[&rules.after(counts, turn)]));
        }
        prop_assert_eq!(results[0].1, found.iter().map(|(counts, losing)| Tally::of(rules, counts, *losing)).sum());
    }

    #[test]
    fn threads_batches_and_buffers_change_nothing(problem in dense_problems(2e4), cuts in random_cuts(), threads in 1..6usize) {
        let expected = by_reference(&problem);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
        prop_assert_eq!(pool.install(|| solve(&problem, ON_CPU, None))?, expected);
        prop_assert_eq!(solve(&problem, on_gpu(cuts), Some(&GPU))?, expected);
        prop_assert_eq!(ranked::solve(&problem), expected);
    }

    #[test]
    fn another_start_has_the_frontier_engines_result(usual in prop_oneof![2 => dense_problems(1e5), 1 => rays::accelerated_problems(1e5)], misere: bool, on_gpu: bool, pick: prop::sample::Index) {
        let codes = usual.rules.partitions().collect_vec();
        let start = crate::Position::new(&usual.game().misere(misere), &codes[pick.index(codes.len())]);
        let problem = Problem::starting_at(&start, usual.variant());
        let solver = |engine, device| solver_with(Options { engine, device, ..Options::default() }, |_| card(DiscreteGpu, None)).0;
        let solve = |engine, device| {
            let mut losing = Vec::new();
            let solution = solver(engine, device).list_losing(&problem, |position| {
                losing.push(position.to_string());
                Ok(())
            });
            losing.sort();
            solution.map(|solution| (solution, losing))
        };
        let device = if on_gpu && !misere && usual.game().c() == Some(1) { Device::Gpu } else { Device::Cpu };
        prop_assert_eq!(solve(crate::Engine::Dense, device)?, solve(crate::Engine::Frontier, Device::Cpu)?);
    }

    #[test]
    fn tiles_change_nothing(problem in dense_problems(3e7), share in 0.15..0.9f64) {
        let plan = Plan::plain(&problem.rules)?;
        let whole = ON_CPU.unspilled(&plan);
        let host = whole.host - (whole.held as f64 * (1.0 - share)) as u64 - 1;
        let tight = Budget { host, disk: Some(AMPLE), ..ON_CPU };
        // A game of a few huge slabs cannot be tiled.
        prop_assume!(tight.fit(&plan).is_some_and(|fit| fit.spill.is_some()));
        prop_assert_eq!(solve(&problem, tight, None)?, solve(&problem, ON_CPU, None)?);
    }
}

#[test]
fn the_smallest_games_are_solved() {
    for (n, c, variant) in
        itertools::iproduct!(1..=5, [1, 2, u32::MAX], [Variant::Standard, Variant::Reversed])
    {
        let problem = problem(c, 1, variant, n);
        assert_eq!(solve(&problem, ON_CPU, None).unwrap(), by_reference(&problem));
        assert_eq!(
            solve(&problem, on_gpu(usual_cuts()), Some(&GPU)).unwrap(),
            by_reference(&problem)
        );
    }
}

#[test]
fn a_slab_of_over_65535_words_is_swept_whole() {
    for variant in [Variant::Standard, Variant::Reversed] {
        let problem = problem(100, 1, variant, 2_100_000);
        let plan = Plan::plain(&problem.rules).unwrap();
        assert!(plan.all_groups().any(|id| plan.shape(id).words() > 65_535));
        let expected = ranked::solve(&problem);
        assert_eq!(solve(&problem, ON_CPU, None).unwrap(), expected);
        assert_eq!(solve(&problem, on_gpu(usual_cuts()), Some(&GPU)).unwrap(), expected);
    }
}

#[test]
fn a_device_with_low_limits_gives_the_same_result() {
    for (binding, storage_buffers, problem, is_tiled) in [
        (1 << 20, 8, problem(1, 1, Variant::Standard, 340), false),
        (1 << 19, 8, problem(1, 2, Variant::Reversed, 480), false),
        (1 << 17, 6, problem(3, 1, Variant::Reversed, 5000), true),
        (1 << 18, 7, problem(12, 1, Variant::Standard, 80_000), false),
    ] {
        // The device refuses whatever passes its limits.
        let gpu = open_gpu(|_| Limits { binding, storage_buffers });
        let budget = on_gpu(Cuts::new(&gpu, AMPLE));
        let fit = budget.fit(&Plan::plain(&problem.rules).unwrap()).unwrap();
        assert_eq!(fit.spill.is_some(), is_tiled, "{problem}");
        assert_eq!(
            solve(&problem, budget, Some(&gpu)).unwrap(),
            solve(&problem, ON_CPU, None).unwrap()
        );
    }
}

#[test]
fn a_window_too_large_for_the_gpu_streams_from_the_host_and_the_disk() {
    let problem = problem(2, 2, Variant::Reversed, 2600);
    let plan = Plan::plain(&problem.rules).unwrap();
    let cuts = Cuts { programs: AMPLE, ..Cuts::new(&GPU, 0) };
    let whole = on_gpu(cuts).unspilled(&plan);
    let gpu = GpuBudget { bytes: whole.layouts[0].bytes() - whole.held / 3, cuts, shared: false };
    let from_host = Budget { gpus: vec![gpu], ..ON_CPU };
    let fit = from_host.fit(&plan).unwrap();
    let from_disk = Budget {
        host: fit.host - fit.spill.unwrap().memory / 2,
        disk: Some(AMPLE),
        ..from_host.clone()
    };

    assert!(fit.disk == 0 && from_disk.fit(&plan).unwrap().disk > 0);
    for budget in [from_host, from_disk] {
        assert_eq!(
            solve(&problem, budget, Some(&GPU)).unwrap(),
            solve(&problem, ON_CPU, None).unwrap()
        );
    }
}

#[test]
fn a_failing_gpu_is_caught_and_the_run_resumes() {
    let problem = problem(1, 1, Variant::Standard, 60);
    for (sabotage, words) in
        [(Sabotage::DropWorkgroup(20), "did not finish"), (Sabotage::LoseDevice(20), "")]
    {
        let sabotaged = move || card(DiscreteGpu, Some(sabotage));
        let fault = solve(&problem, on_gpu(usual_cuts()), Some(&sabotaged().unwrap())).unwrap_err();
        assert!(matches!(&fault, Error::Gpu(message) if message.contains(words)), "{fault}");

        let options = Options { device: Device::Gpu, ..Options::default() };
        let (solver, transcript) =
            solver_with(
                options,
                move |earlier| {
                    if earlier == 0 { sabotaged() } else { card(DiscreteGpu, None) }
                },
            );

        let mut job = Job::winners(problem.clone());
        let folder = tempfile::tempdir().unwrap();
        job.checkpoint = Some(folder.path().into());
        job.checkpoint_every = Some(Duration::ZERO);
        assert_eq!(outcomes(&solver, &job).unwrap(), [Outcome::Solution(by_reference(&problem))]);

        let transcript = transcript.take();
        assert!(
            transcript.contains("trying again") && transcript.contains("resuming n = 60"),
            "{transcript}"
        );
        // The second try does not repeat the size of submission that failed.
        let second = Cuts::new(&solver.router.gpu().unwrap(), AMPLE);
        let first = Cuts::new(&sabotaged().unwrap(), AMPLE);
        assert!(second.words < first.words && second.serial < first.serial);
    }
}

#[test]
fn a_plan_from_a_larger_games_diagram_is_the_same_plan() {
    let groups = |plan: &Plan| {
        let listed = plan.all_groups().map(|id| {
            let mut prefixes = Vec::new();
            plan.for_each_prefix(id, |prefix| prefixes.push(prefix));
            (id, plan.group(id).remainder, plan.bands(id).collect_vec(), prefixes)
        });
        listed.collect_vec()
    };
    for (c, k) in [(1, 1), (1, 2), (2, 1)] {
        let rules = |n| problem(c, k, Variant::Reversed, n).rules;
        let diagram = Plan::diagram(&rules(100), Weights::least(&rules(100))).unwrap();
        let serves = |rules: &Rules| diagram.serves(rules, &Weights::least(rules));
        let served = (1..=101).map(rules).filter(serves).collect_vec();
        assert!(served.len() > 50 && served[served.len() - 1].n == 100);
        for rules in &served {
            let shared = Plan::from_diagram(rules, Purpose::WINNER, &diagram).unwrap();
            assert_eq!(groups(&shared), groups(&Plan::plain(rules).unwrap()));
        }
        assert!(!serves(&problem(3, 1, Variant::Reversed, 50).rules));
    }
}
