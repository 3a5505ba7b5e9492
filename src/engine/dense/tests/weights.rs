//! No result depends on the weights.

use super::{AMPLE, ON_CPU, on_gpu, purposes::seatings, random_cuts};
use crate::{
    Error, Event, Problem, Result, Solution, Table, Variant,
    engine::{
        dense::{
            cpu,
            memory::fit::Budget,
            plan::{Plan, Purpose, census::Counting},
            sweep::DenseRun,
        },
        journal::{JobId, Journal},
    },
    game::{Rules, Weights, contest::Tournament},
    runtime::{Monitor, SILENT, peers::Alone},
    store::table::Target,
    testing::{GPU, dense_problems, problem, seeded, wires::on_ranks},
};
use itertools::Itertools;
use proptest::{prelude::*, sample::select};
use rand::{RngExt, SeedableRng, seq::IteratorRandom};
use rand_chacha::ChaCha8Rng;
use std::{fs, ops::ControlFlow, path::Path, sync::Arc, time::Duration};

/// Narrow ones, or the least under which each move rises by a number of its own.
pub fn random(rules: &Rules, random: &mut ChaCha8Rng) -> Weights {
    match random.random() {
        true => Weights::narrow(rules, random.random_range(0..7)),
        false => Weights::with_rises(rules, |_| random.random_range(1..4)),
    }
}

fn random_plan(problem: &Problem, purpose: Purpose, seed: u64) -> Arc<Plan> {
    let weights = random(&problem.rules, &mut ChaCha8Rng::seed_from_u64(seed));
    Plan::new(&problem.rules, weights, purpose).unwrap().into()
}

/// What the released program printed for a game.
#[derive(Clone, Debug)]
struct Released {
    problem: Problem,
    fingerprint: &'static str,
}

/// The games of up to so many positions.
fn released(positions: u64) -> impl Strategy<Value = Released> {
    let mut games = Vec::new();
    for line in include_str!("../../../../tests/data/released.csv").lines().skip(1) {
        let [c, k, variant, n, _, states, _, _, fingerprint] =
            line.split(',').collect_array().unwrap();
        let variant = if variant == "reversed" { Variant::Reversed } else { Variant::Standard };
        if states.parse::<u64>().unwrap() <= positions {
            let problem =
                problem(c.parse().unwrap(), k.parse().unwrap(), variant, n.parse().unwrap());
            games.push(Released { problem, fingerprint });
        }
    }
    select(games)
}

/// One way to cut a run.
#[derive(Clone, Debug)]
enum Machine {
    /// So many threads, in passes as tall as the weights allow.
    Passes(usize),
    /// On the CPU, with room for this share of the window, or as little more as will do.
    Tiles(f64),
    Ranks(usize),
    Cards(Budget),
}

fn cpus() -> impl Strategy<Value = Machine> {
    prop_oneof![
        2 => (1..6usize).prop_map(Machine::Passes),
        1 => (0.2..0.8).prop_map(Machine::Tiles),
        1 => (2..5usize).prop_map(Machine::Ranks),
    ]
}

fn any_machines() -> impl Strategy<Value = Machine> {
    let cards = prop::collection::vec(random_cuts(), 1..3).prop_map(|all| {
        Machine::Cards(Budget {
            gpus: all.into_iter().flat_map(|cuts| on_gpu(cuts).gpus).collect(),
            ..ON_CPU
        })
    });
    prop_oneof![2 => cards, 1 => cpus()]
}

impl Machine {
    fn budget(&self, plan: &Plan) -> Budget {
        match *self {
            Self::Passes(_) => ON_CPU,
            Self::Tiles(share) => {
                let whole = ON_CPU.unspilled(plan);
                let with_share = |share: f64| {
                    let host = whole.host - (whole.held as f64 * (1.0 - share)) as u64;
                    Budget { host, disk: Some(AMPLE), ..ON_CPU }
                };
                let mut tighter = [share, 0.9].map(with_share).into_iter();
                tighter.find(|budget| budget.fit(plan).is_some()).unwrap_or(ON_CPU)
            }
            Self::Ranks(ranks) => Budget { ranks, ..ON_CPU },
            Self::Cards(ref budget) => budget.clone(),
        }
    }

    /// What each of its ranks makes of a run, which is asked to stop after this share of the positions.
    fn run<T: Send>(
        &self,
        problem: &Problem,
        plan: &Arc<Plan>,
        stop: Option<f64>,
        work: impl Fn(DenseRun<'_>) -> T + Sync,
    ) -> Vec<T> {
        let budget = &self.budget(plan);
        let mut fit = budget.fit(plan).unwrap();
        let mut threads = 1;
        if let Self::Passes(count) = *self {
            fit.passes = Some(cpu::greatest_height(plan));
            threads = count;
        }

        let scratch = tempfile::tempdir().unwrap();
        on_ranks(budget.ranks, |peers| {
            let run = DenseRun {
                problem,
                plan,
                budget,
                fit: &fit,
                gpus: budget.gpus.iter().map(|_| &*GPU).collect(),
                scratch: Some(scratch.path()),
                peers: &peers,
                monitor: &stopping_at(stop.unwrap_or(f64::INFINITY) * plan.states() as f64),
                spot_checks: Duration::from_millis(100),
            };
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| work(run))
        })
    }
}

/// Asks for a stop once so many positions are done.
fn stopping_at(positions: f64) -> Monitor {
    Monitor::new(move |event| match event {
        Event::Progress(progress) if progress.done as f64 >= positions => ControlFlow::Break(()),
        _ => ControlFlow::Continue(()),
    })
}

fn open_journal(run: &DenseRun<'_>, folder: &Path) -> Result<Journal> {
    let job = JobId::new(&run.problem.clone().into());
    Journal::open(folder, job, Some(Duration::MAX), run.peers, run.monitor)
}

/// One machine stops, and another goes on under the weights that the checkpoint names.
fn stop_and_go_on(
    problem: &Problem,
    seed: u64,
    machines: [Machine; 2],
    stop: f64,
) -> Vec<Solution> {
    let folder = tempfile::tempdir().unwrap();
    let solve = |run: DenseRun<'_>| run.solve(Some(&mut open_journal(&run, folder.path())?), None);
    let plan = &random_plan(problem, Purpose::WINNER, seed);
    let first = machines[0].run(problem, plan, Some(stop), solve);

    let job = JobId::new(&problem.clone().into());
    let Some(midway) = Journal::open(folder.path(), job, None, &Alone, &SILENT).unwrap().midway()
    else {
        // The last step, or a pass of tiles, can reach from before the stop to the end.
        let last_share = plan.positions(plan.start()) as f64 / plan.states() as f64;
        assert!(stop > 1.0 - last_share || matches!(machines[0], Machine::Tiles(_)));
        return first.into_iter().map(Result::unwrap).collect();
    };
    assert!(first.iter().all(|outcome| matches!(outcome, Err(Error::Interrupted))));

    let plan = Plan::new(&problem.rules, midway.weights.unwrap(), Purpose::WINNER).unwrap();
    machines[1].run(problem, &plan.into(), None, solve).into_iter().map(Result::unwrap).collect()
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn any_weights_cuts_and_stops_give_the_released_fingerprint(game in released(u64::MAX), seed: u64, machines in [cpus(), cpus()], stop in 0.0..0.8) {
        for solution in stop_and_go_on(&game.problem, seed, machines, stop) {
            prop_assert_eq!(solution.fingerprint.to_string(), game.fingerprint);
        }
    }
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn and_so_they_do_on_cards(game in released(100_000), seed: u64, machines in [any_machines(), any_machines()], stop in 0.0..0.8) {
        for solution in stop_and_go_on(&game.problem, seed, machines, stop) {
            prop_assert_eq!(solution.fingerprint.to_string(), game.fingerprint);
        }
    }

    #[test]
    fn a_sweep_hands_over_just_the_wanted_groups(problem in dense_problems(3e5), seed: u64, machine in any_machines()) {
        prop_assume!(!matches!(machine, Machine::Ranks(_)));
        let plan = &random_plan(&problem, Purpose::WINNER, seed);
        let all = Machine::Passes(1).run(&problem, plan, None, |run| run.keep().unwrap()).remove(0);
        let wanted = plan.all_groups().sample(&mut ChaCha8Rng::seed_from_u64(seed), 5);
        let found = machine.run(&problem, plan, None, |run| {
            let mut found = Vec::new();
            let mut keep = |id, labels| {
                found.push((id, labels));
                Ok(())
            };
            run.look_up(wanted.iter().copied().collect(), &mut keep).unwrap();
            found.into_iter().sorted().collect_vec()
        });
        prop_assert_eq!(found.concat(), wanted.iter().sorted().map(|&id| (id, all.group(id).to_vec())).collect_vec());
    }

    #[test]
    fn teams_and_layers_do_not_depend_on_the_weights(problem in dense_problems(3e6), seatings in seatings(), seed: u64, threads in 1..5usize) {
        let teams = Purpose { contest: Tournament::new(&seatings, 20).contests[0], counting: None };
        let layers = Purpose { counting: Some(Counting::Pieces), ..Purpose::WINNER };
        for purpose in [teams, layers] {
            let sweep = |run: DenseRun<'_>| {
                let swept = run.sweep_after(&[], None).unwrap();
                (swept.start, swept.tally, swept.counts)
            };
            let plain = Plan::new(&problem.rules, Weights::least(&problem.rules), purpose)?.into();
            prop_assert_eq!(
                Machine::Passes(threads).run(&problem, &random_plan(&problem, purpose, seed), None, sweep),
                Machine::Ranks(1).run(&problem, &plain, None, sweep)
            );
        }
    }

    #[test]
    fn a_table_has_the_same_bytes_under_any_weights(game in released(3_000_000), seed: u64, stop in 0.0..0.8) {
        let problem = &game.problem;
        let table = |plan: &Arc<Plan>, stop| {
            let folder = tempfile::tempdir().unwrap();
            let saves = folder.path().join("saves");
            let target = Target::new(&folder.path().join("table"), problem, Some(&saves), false).unwrap();
            let save = |run: DenseRun<'_>| {
                let mut journal = open_journal(&run, &saves)?;
                if let Some(midway) = journal.midway() {
                    run.check_table(&midway, &target)?;
                }
                run.save(Some(&mut journal), &target)
            };

            let stopped = Machine::Passes(2).run(problem, plan, Some(stop), save);
            assert!(matches!(stopped[..], [Err(Error::Interrupted)]));
            assert!(matches!(Machine::Passes(2).run(problem, plan, None, save)[..], [Ok(_)]));
            assert_eq!(Table::open(&target.partial).unwrap().solution().fingerprint.to_string(), game.fingerprint);
            fs::read(&target.partial).unwrap()
        };
        prop_assert!(table(&random_plan(problem, Purpose::WINNER, seed), stop) == table(&Plan::plain(&problem.rules)?.into(), 0.0));
    }
}

#[test]
fn a_flip_within_a_pass_stops_every_thread() {
    let problem = &problem(1, 1, Variant::Standard, 150);
    let weights = Weights::narrow(&problem.rules, 8);
    let plan = &Plan::new(&problem.rules, weights, Purpose::WINNER).unwrap().into();
    let mut random = ChaCha8Rng::seed_from_u64(150);
    for _ in 0..100 {
        let flip = (random.random_range(2..40), random.random());
        let outcome = Machine::Passes(4).run(problem, plan, None, |run| {
            run.monitor.mishap.0.lock().unwrap().push(flip);
            run.solve(None, None)
        });
        assert!(matches!(outcome[..], [Err(Error::Corrupted(_))]), "{outcome:?}");
    }
}
