//! The accelerated game, against the frontier engine.

use super::*;
use crate::{Engine, Game, Solver};

pub fn accelerated_problems(positions: f64) -> impl Strategy<Value = Problem> {
    let c = prop_oneof![Just(1), 2..7u32];
    (c, 1..4u32, any::<bool>(), 0.0..1.0f64).prop_map(move |(c, k, misere, share)| {
        let largest = problem(c, k, Variant::Standard, 2000).largest_n_within(positions).unwrap();
        let n = 1 + (largest as f64 * share.sqrt()) as u64;
        Problem::new(Game::new(c, k).unwrap().misere(misere), Variant::Accelerated, n).unwrap()
    })
}

fn solver(engine: Engine) -> Solver {
    Solver::new(Options { engine, device: Device::Cpu, ..Options::default() }).unwrap()
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn both_devices_agree_with_the_frontier_engine(problem in accelerated_problems(2e5), cuts in random_cuts()) {
        let expected = solver(Engine::Frontier).solve(&problem)?;
        prop_assert_eq!(solve(&problem, ON_CPU, None)?, expected);
        prop_assert_eq!(solve(&problem, on_gpu(cuts), Some(&GPU))?, expected);

        let [dense, frontier] = [Engine::Dense, Engine::Frontier].map(|engine| solver(engine).layers_by_pieces(&problem));
        prop_assert_eq!(dense?, frontier?);
    }

    #[test]
    fn ranks_and_cards_pass_the_rays_on(problem in accelerated_problems(1e5), ranks in 2..5usize, cards in cards::machines(2..3), part in 0.0..1.0) {
        ranks::hand_over(&problem, &vec![ON_CPU; ranks], part, &[cards]);
    }

    #[test]
    fn every_kernel_stores_the_same_rays_under_any_weights(problem in accelerated_problems(1e5), cuts in random_cuts(), seed: u64) {
        let rules = &problem.rules;
        let plan = &Plan::new(rules, weights::random(rules, &mut ChaCha8Rng::seed_from_u64(seed)), Purpose::WINNER)?;
        let mut labellers: Vec<Box<dyn Labeller>> = CpuLabeller::every_kernel(plan).map(|cpu| Box::new(cpu) as _).collect();
        // A GPU leaves the special ends of misère play to the CPU.
        if !rules.game.is_misere() {
            labellers.push(Box::new(gpu_labeller(plan, cuts)));
        }

        for step in 0..plan.steps() {
            let groups = plan.groups(step).collect_vec();
            let parts = groups.iter().map(|&id| id.into()).collect_vec();
            let mut stored = Vec::new();
            for labeller in &mut labellers {
                labeller.label(&groups).block_on()?;
                stored.push(labeller.export(plan, &parts).block_on()?);
                labeller.retire(step)?;
            }
            prop_assert!(stored.iter().all_equal());
        }
        let expected = solver(Engine::Frontier).solve(&problem)?;
        for mut labeller in labellers {
            labeller.audit().block_on()?;
            prop_assert_eq!(labeller.take_tally().block_on()?.losing, expected.losing);
        }
    }
}

#[test]
fn tiles_carry_the_rays() {
    let problem = problem(1, 1, Variant::Accelerated, 260);
    let plan = Plan::plain(&problem.rules).unwrap();
    let whole = ON_CPU.unspilled(&plan);
    let tight = Budget { host: whole.host - whole.held / 2, disk: Some(AMPLE), ..ON_CPU };
    assert!(tight.fit(&plan).unwrap().spill.is_some());
    assert_eq!(solve(&problem, tight, None).unwrap(), solve(&problem, ON_CPU, None).unwrap());
}

#[test]
fn a_checkpoint_carries_the_rays_to_another_device() {
    let problem = problem(1, 1, Variant::Accelerated, 90);
    let options = Options { device: Device::Gpu, ..Options::default() };
    let (on_gpu, _) = solver_with(options, |_| card(DiscreteGpu, Some(Sabotage::LoseDevice(30))));
    let folder = tempfile::tempdir().unwrap();
    let mut job = Job::winners(problem.clone());
    job.checkpoint = Some(folder.path().into());
    job.checkpoint_every = Some(Duration::ZERO);
    assert!(matches!(outcomes(&on_gpu, &job), Err(Error::Gpu(_))));

    let (on_cpu, transcript) = solver_with(Options::default(), |_| unreachable!());
    let expected = solver(Engine::Frontier).solve(&problem).unwrap();
    assert_eq!(outcomes(&on_cpu, &job).unwrap(), [Outcome::Solution(expected)]);
    assert!(transcript.take().contains("resuming n = 90"));
}
