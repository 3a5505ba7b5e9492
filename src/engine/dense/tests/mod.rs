//! The dense engine against the definition, however the work is cut.

mod ranks;

use super::{
    cpu::CpuLabeller,
    fit::{Budget, GpuBudget},
    gpu::{GpuLabeller, Grain, Layout},
    labels::{address, for_each_row},
    mail::{Contents, Mail},
    plan::{GroupId, Part, Plan},
    run::Run,
    sizes::{self, Place},
    stripes::Stripes,
    sweep::Sweep,
    window::{Export, Import, Labeller},
};
use crate::{
    Device, Error, Options, Problem, Result, Solution, Solver, Variant,
    engine::{
        Extras,
        journal::{Job, Journal},
        pace::Pace,
        peers::Alone,
        watch::{Observer, Unobserved},
    },
    game::fingerprint::Tally,
    gpu::{Gpu, Sabotage},
    testing::{GPU, by_reference, dense_problems, open_gpu, problem, seeded},
};
use itertools::Itertools;
use proptest::prelude::*;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
    time::Duration,
};

const AMPLE: u64 = 1 << 30;
const ON_CPU: Budget = Budget { host: AMPLE, gpu: None, disk: None, threads: 1, ranks: 1 };

fn on_gpu(grain: Grain) -> Budget {
    Budget { gpu: Some(GpuBudget { bytes: AMPLE, grain, shared: false }), ..ON_CPU }
}

fn usual_grain() -> Grain {
    Grain::new(GPU.binding, AMPLE)
}

fn solve(problem: &Problem, budget: Budget, gpu: Option<&Gpu>) -> Result<Solution> {
    let (plan, scratch) = (&Plan::new(&problem.rules)?, tempfile::tempdir().unwrap());
    let (scratch, spot_checks) = (budget.disk.map(|_| scratch.path()), Duration::from_millis(100));
    Run { problem, plan, budget, gpu, scratch, peers: &Alone, observer: &Unobserved, spot_checks }
        .solve(None, None)
}

fn gpu_labeller(plan: &Plan, grain: Grain) -> GpuLabeller<'_> {
    let layout = Layout::new(plan, grain, sizes::window(plan, Place::Gpu, |_| true)).unwrap();
    GpuLabeller::new(plan, &GPU, layout).unwrap()
}

fn grains() -> impl Strategy<Value = Grain> {
    (4..14u32, 4..16u32, 6..14u32, 7..12u32, 1..6u32, 1..50u32).prop_map(
        |(arena, batch, located, jobs, gather, sweep)| Grain {
            arena: 1 << arena,
            batch: 1 << batch,
            located: 1 << located,
            jobs: 1 << jobs,
            gather_span: 8 * gather,
            sweep_span: sweep * sweep,
            ..usual_grain()
        },
    )
}

/// Each position of a group with its label.
fn positions(plan: &Plan, id: GroupId, labels: &[u32]) -> Vec<(Vec<u64>, bool)> {
    let mut all = Vec::new();
    for_each_row(plan, id, labels, |row| {
        all.extend(
            (0..row.degrees.len())
                .map(|t| (row.counts(t)[..plan.rules.terms.len()].to_vec(), row.is_losing(t))),
        );
    });
    all
}

/// Random labels, sparse enough that long runs of open positions occur.
fn plant(plan: &Plan, id: GroupId, random: &mut ChaCha8Rng) -> Vec<u32> {
    let (shape, mut labels) = (plan.shape(id), vec![0; plan.words(id) as usize]);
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
    fn kernels_follow_the_definition_on_planted_labels(problem in dense_problems(3e5), grain in grains(), seed: u64) {
        let (rules, plan) = (&problem.rules, &Plan::new(&problem.rules)?);
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let step = random.random_range(0..plan.steps());
        let earlier = (step.saturating_sub(plan.links.depth())..step).flat_map(|step| plan.groups(step));
        let planted = earlier.map(|id| (Part::from(id), plant(plan, id, &mut random))).collect_vec();
        let groups = plan.groups(step).collect_vec();
        let mut labellers: Vec<Box<dyn Labeller>> = vec![Box::new(gpu_labeller(plan, grain))];
        labellers.extend(CpuLabeller::every_kernel(plan).map(|cpu| Box::new(cpu) as _));
        let mut results = Vec::new();
        for mut labeller in labellers {
            labeller.import_for_good(plan, &planted)?;
            labeller.label(&groups)?;
            results.push((labeller.export(plan, &groups.iter().map(|&id| id.into()).collect_vec())?, labeller.take_tally()?));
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
    fn threads_batches_and_buffers_change_nothing(problem in dense_problems(2e4), grain in grains(), threads in 1..6usize) {
        let expected = by_reference(&problem);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
        prop_assert_eq!(pool.install(|| solve(&problem, ON_CPU, None))?, expected);
        prop_assert_eq!(solve(&problem, on_gpu(grain), Some(&GPU))?, expected);
        prop_assert_eq!(crate::engine::ranked::solve(&problem, AMPLE)?, expected);
    }

    #[test]
    fn tiles_change_nothing(problem in dense_problems(3e7), share in 0.15..0.9f64) {
        let plan = Plan::new(&problem.rules)?;
        let whole = ON_CPU.unspilled(&plan)?;
        let host = whole.host - (whole.held as f64 * (1.0 - share)) as u64 - 1;
        let tight = Budget { host, disk: Some(AMPLE), ..ON_CPU };
        // A game of a few huge slabs cannot be tiled.
        prop_assume!(tight.fit(&plan, 0).is_ok_and(|fit| fit.spill.is_some()));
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
            solve(&problem, on_gpu(usual_grain()), Some(&GPU)).unwrap(),
            by_reference(&problem)
        );
    }
}

#[test]
fn a_slab_of_over_65535_words_is_swept_whole() {
    for variant in [Variant::Standard, Variant::Reversed] {
        let problem = problem(100, 1, variant, 2_100_000);
        let plan = Plan::new(&problem.rules).unwrap();
        assert!(plan.all_groups().any(|id| plan.shape(id).words() > 65_535));
        let expected = crate::engine::ranked::solve(&problem, AMPLE).unwrap();
        assert_eq!(solve(&problem, ON_CPU, None).unwrap(), expected);
        assert_eq!(solve(&problem, on_gpu(usual_grain()), Some(&GPU)).unwrap(), expected);
    }
}

#[test]
fn a_device_with_tiny_bindings_gives_the_same_result() {
    // Just large enough for each plan, and the device refuses any buffer that is larger.
    for (c, n, binding) in [(1, 340, 9 << 18), (3, 6000, 1 << 18)] {
        let (gpu, problem) = (open_gpu(binding), problem(c, 1, Variant::Standard, n));
        assert!(sizes::window(&Plan::new(&problem.rules).unwrap(), Place::Gpu, |_| true) > binding);
        let found = solve(&problem, on_gpu(Grain::new(binding, AMPLE)), Some(&gpu));
        assert_eq!(found.unwrap(), solve(&problem, ON_CPU, None).unwrap());
    }
}

#[test]
fn a_window_too_large_for_the_gpu_streams_from_the_host_and_the_disk() {
    let problem = problem(2, 2, Variant::Reversed, 2600);
    let plan = Plan::new(&problem.rules).unwrap();
    let grain = Grain::new(GPU.binding, 0);
    let whole = on_gpu(grain).unspilled(&plan).unwrap();
    let gpu = Some(GpuBudget {
        bytes: whole.layout.unwrap().bytes() - whole.held / 3,
        grain,
        shared: false,
    });
    let from_host = Budget { gpu, ..ON_CPU };
    let fit = from_host.fit(&plan, 0).unwrap();
    let from_disk =
        Budget { host: fit.host - fit.spill.unwrap().memory / 2, disk: Some(AMPLE), ..from_host };
    assert!(fit.disk == 0 && from_disk.fit(&plan, 0).unwrap().disk > 0);
    for budget in [from_host, from_disk] {
        assert_eq!(
            solve(&problem, budget, Some(&GPU)).unwrap(),
            solve(&problem, ON_CPU, None).unwrap()
        );
    }
}

/// A device that gets one label of every group wrong.
struct Liar<'a>(&'a Plan, Box<dyn Labeller + 'a>);

impl Labeller for Liar<'_> {
    fn label(&mut self, groups: &[GroupId]) -> Result<()> {
        let Self(plan, honest) = self;
        honest.label(groups)?;
        let parts = groups.iter().map(|&id| Part::from(id)).collect_vec();
        let mut labels = honest.export(plan, &parts)?;
        labels.iter_mut().for_each(|labels| labels[0] ^= 1 << 31);
        honest.import_for_good(plan, &parts.into_iter().zip(labels).collect_vec())
    }

    fn take_tally(&mut self) -> Result<Tally> {
        self.1.take_tally()
    }

    fn export_into(&mut self, exports: Vec<Export<'_>>) -> Result<()> {
        self.1.export_into(exports)
    }

    fn import(&mut self, imports: &[Import<'_>]) -> Result<()> {
        self.1.import(imports)
    }

    fn clear(&mut self) {}

    fn retire(&mut self, _: usize) {}
}

#[test]
fn a_spot_check_catches_a_wrong_label() {
    let problem = problem(1, 1, Variant::Standard, 50);
    let plan = &Plan::new(&problem.rules).unwrap();
    assert_eq!(address(plan, &problem.start).0, plan.start());
    let mut sweep = Sweep {
        plan,
        labeller: Box::new(Liar(plan, Box::new(CpuLabeller::new(plan, 0)))),
        peers: &Alone,
        stripes: Stripes::new(plan, 1),
        mail: Mail::new(Contents::Labels),
        observer: &Unobserved,
        spilling: None,
        spot_checks: Some(Pace::every(Duration::ZERO)),
        transfer: AMPLE,
        step: 0,
        tally: Tally::default(),
        start: None,
    };
    assert!(sweep.advance(&mut None).unwrap_err().to_string().contains("spot check failed"));
}

#[derive(Default)]
struct Transcript(Mutex<String>);

impl Observer for Transcript {
    fn note(&self, message: &str) {
        *self.0.lock().unwrap() += message;
    }

    fn warn(&self, message: &str) {
        self.note(message);
    }
}

#[test]
fn a_failing_gpu_is_caught_and_the_run_resumes() {
    let problem = problem(1, 1, Variant::Standard, 60);
    for (sabotage, words) in [
        (Sabotage::DropWorkgroup(40), "did not finish"),
        (Sabotage::DropWorkgroup(41), "did not finish"),
        (Sabotage::LoseDevice(40), ""),
    ] {
        let sabotaged = || {
            let mut gpu = open_gpu(GPU.binding);
            gpu.sabotage = Some(sabotage);
            gpu
        };
        let fault = solve(&problem, on_gpu(usual_grain()), Some(&sabotaged())).unwrap_err();
        assert!(matches!(&fault, Error::Gpu(message) if message.contains(words)), "{fault}");

        let (transcript, folder) = (Arc::new(Transcript::default()), tempfile::tempdir().unwrap());
        let solver = Solver::among(
            Options { device: Device::Gpu, ..Options::default() },
            transcript.clone(),
            Arc::new(Alone),
        )
        .unwrap();
        solver.gpu_state().open = Some(Arc::new(sabotaged()));
        let job = Job { c: 1, k: 1, variant: Variant::Standard, starts: "60".into(), seats: None };
        let mut journal =
            Journal::open(folder.path(), job, Some(Duration::ZERO), &Alone, &Unobserved).unwrap();
        let found = solver
            .solve_with(&problem, Extras { journal: Some(&mut journal), ..Extras::default() });
        assert_eq!(found.unwrap(), by_reference(&problem));
        let transcript = transcript.0.lock().unwrap();
        assert!(
            transcript.contains("trying again") && transcript.contains("resuming n = 60"),
            "{transcript}"
        );
    }
}
