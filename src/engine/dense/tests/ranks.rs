//! Runs that several ranks share.

use super::{ON_CPU, on_gpu, solve, usual_cuts};
use crate::{
    Error, Event, Problem, Result, Solution, Variant,
    engine::{
        dense::{
            memory::fit::Budget,
            plan::Plan,
            ranks::{
                exchange::{SharedPart, in_rounds},
                stripes::Stripes,
            },
            sweep::DenseRun,
        },
        journal::{JobId, Journal},
    },
    runtime::{Monitor, peers::Peers},
    testing::{GPU, dense_problems, problem, seeded, wires::on_ranks},
};
use itertools::Itertools;
use proptest::prelude::*;
use std::{
    ops::ControlFlow,
    path::Path,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    time::Duration,
};

/// Asks for a stop once so many steps are done.
fn countdown(steps: usize) -> Monitor {
    let reports = AtomicUsize::new(0);
    // A step reports once when it is done, and once more when it asks whether to stop.
    Monitor::new(move |event| match event {
        Event::Progress(_) if reports.fetch_add(1, Relaxed) / 2 + 1 >= steps => {
            ControlFlow::Break(())
        }
        _ => ControlFlow::Continue(()),
    })
}

/// Runs up to `steps` steps on a rank for each budget.
fn share(
    problem: &Problem,
    ranks: &[Budget],
    steps: usize,
    folder: &Path,
) -> Vec<Result<Solution>> {
    let plan = &Arc::new(Plan::plain(&problem.rules).unwrap());
    on_ranks(ranks.len(), |peers| {
        let peers = &peers;
        let monitor = &countdown(steps);
        let budget = &Budget { ranks: ranks.len(), ..ranks[peers.rank()].clone() };
        let gpus = budget.gpus.iter().map(|_| &*GPU).collect();
        let job = JobId::new(&problem.clone().into());
        let seldom = Duration::from_secs(3600);
        let mut journal = Journal::open(folder, job, Some(seldom), peers, monitor)?;
        let fit = &budget.fit(plan).unwrap();
        DenseRun {
            problem,
            plan,
            budget,
            fit,
            gpus,
            scratch: None,
            peers,
            monitor,
            spot_checks: seldom,
        }
        .solve(Some(&mut journal), None)
    })
}

/// Stops one set of ranks after this part of the steps, and has another set finish.
pub fn hand_over(problem: &Problem, first: &[Budget], part: f64, second: &[Budget]) {
    let expected = solve(problem, ON_CPU, None).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let steps = Plan::plain(&problem.rules).unwrap().steps();
    if steps > 1 {
        let stop = 1 + ((steps - 1) as f64 * part) as usize;
        for outcome in share(problem, first, stop, folder.path()) {
            assert!(matches!(outcome, Err(Error::Interrupted)), "{outcome:?}");
        }
    }

    // A run that started over would be stopped before its end.
    for outcome in share(problem, second, steps - 1, folder.path()) {
        assert_eq!(outcome.unwrap(), expected);
    }
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn ranks_change_nothing(problem in dense_problems(3e7), ranks in [1..8usize, 1..8usize], part in 0.0..1.0) {
        hand_over(&problem, &vec![ON_CPU; ranks[0]], part, &vec![ON_CPU; ranks[1]]);
    }

    #[test]
    fn ranks_may_differ_in_their_devices(problem in dense_problems(2e4), gpus: [bool; 5], part in 0.0..1.0) {
        let ranks = gpus.map(|has_gpu| if has_gpu { on_gpu(usual_cuts()) } else { ON_CPU });
        hand_over(&problem, &ranks[..3], part, &ranks[3..]);
    }
}

#[test]
fn a_large_halo_goes_in_deliveries_on_which_all_ranks_agree() {
    for variant in [Variant::Standard, Variant::Reversed] {
        let problem = problem(1, 1, variant, 450);
        let plan = &Plan::plain(&problem.rules).unwrap();
        let halo = Stripes::new(plan, 3).halo(plan, plan.steps() / 2).collect_vec();
        let all = in_rounds(plan, halo.clone());
        assert!(all.len() > 1);
        for rank in 0..3 {
            let own = |parts: &Vec<SharedPart>| {
                parts.iter().copied().filter(|p| p.from == rank || p.to == rank).collect_vec()
            };
            let expected = all.iter().map(own).filter(|parts| !parts.is_empty());
            assert_eq!(in_rounds(plan, own(&halo)), expected.collect_vec());
        }
        hand_over(&problem, &[ON_CPU; 3], 0.5, &[ON_CPU; 2]);
    }
}

#[test]
fn stripes_share_out_the_slabs_evenly() {
    let plan = &Plan::plain(&problem(1, 1, Variant::Standard, 600).rules).unwrap();
    for ranks in 2..=4 {
        let stripes = Stripes::new(plan, ranks);
        let mut slabs = vec![0.0; ranks];
        for id in plan.all_groups() {
            slabs[stripes.owner(plan, id)] += f64::from(plan.group(id).slabs);
        }
        let even = slabs.iter().sum::<f64>() / ranks as f64;
        assert!(slabs.iter().all(|&own| own < 1.1 * even), "{slabs:?}");
    }
}
