//! Every engine against the definition.

use super::{recurrence, rules};
use itertools::Itertools;
use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;
use std::collections::{BTreeSet, HashSet};
use zeckgame::{
    Device, Engine, Game, LayerCount, LayersBy, Options, Position, Problem, Problems, Solver,
    Variant,
};

/// How many positions lie at each depth.
fn layer_sizes(problem: &Problem) -> Vec<u64> {
    let children =
        |at: &Position| at.moves(problem.variant()).map(|one| at.play(&one).unwrap()).collect_vec();
    let next = |layer: &HashSet<Position>| {
        Some(layer.iter().flat_map(children).collect()).filter(|next: &HashSet<_>| !next.is_empty())
    };
    let layers = std::iter::successors(Some(HashSet::from([problem.start()])), next);
    layers.map(|layer| layer.len() as u64).collect()
}

#[test]
fn tame_rules_agree_with_the_reference_solver() {
    assert_eq!(compare(true).len(), 6);
}

#[test]
fn any_rules_agree_with_the_reference_solver() {
    assert!(compare(false).contains("frontier accelerated"));
}

/// Returns the engines and variants that were tried together.
fn compare(is_tame: bool) -> BTreeSet<String> {
    let solver = |(engine, device)| {
        let mut options = Options::default();
        options.engine = engine;
        options.device = device;
        (engine, Solver::new(options).unwrap())
    };

    let (_, reference) = solver((Engine::Reference, Device::Cpu));
    let (_, auto) = solver((Engine::Auto, Device::Auto));
    let machines = [Engine::Frontier, Engine::Dense].into_iter();
    let solvers = machines.cartesian_product([Device::Cpu, Device::Gpu]).map(solver).collect_vec();
    let mut random = ChaCha8Rng::seed_from_u64(15);
    let mut seen = BTreeSet::new();

    for case in 0..36 {
        let text = if is_tame && case % 5 == 0 {
            recurrence(&mut random)
        } else {
            rules(&mut random, is_tame)
        };
        let game = match Game::from_rules(&text) {
            Ok(game) => game.misere(case % 3 == 0),
            Err(fault) if fault.to_string().contains("circle") => continue,
            Err(fault) => panic!("{text}: {fault}"),
        };
        for variant in [Variant::Standard, Variant::Reversed, Variant::Accelerated] {
            let most = if case % 2 == 0 && variant != Variant::Accelerated { 90 } else { 30 };
            let n = random.random_range(most / 2..most);
            let Ok(problem) = Problem::new(game.clone(), variant, n) else { continue };
            let expected = reference.solve(&problem).unwrap();
            let context = (&text, variant, n);
            let layers = solvers[0].1.layers_by_pieces(&problem).unwrap();

            for (engine, solver) in solvers.iter().filter(|own| own.0.obstacle(&problem).is_none())
            {
                assert_eq!(solver.solve(&problem).unwrap(), expected, "{engine} {context:?}");
                assert_eq!(solver.layers_by_pieces(&problem).unwrap(), layers, "{context:?}");
                let team = solver.teams(&problem, &["AB".parse().unwrap()]).unwrap().remove(0);
                assert_eq!(team.unwrap() == "A", expected.winner.number() == 1, "{context:?}");
                seen.insert(format!("{engine} {variant}"));
            }

            if n < 30 {
                let layers = auto.layers(&problem).unwrap().into_iter().map(|layer| layer.states);
                assert_eq!(layers.collect_vec(), layer_sizes(&problem), "{context:?}");
            }
        }
    }
    seen
}

#[test]
fn counts_without_labels_are_those_of_the_labelled_layers() {
    let solver = |engine| {
        let mut options = Options::default();
        options.engine = engine;
        Solver::new(options).unwrap()
    };
    let [auto, frontier] = [Engine::Auto, Engine::Frontier].map(solver);
    let mut random = ChaCha8Rng::seed_from_u64(42);
    let mut dense = 0;

    for case in 0..150 {
        let game = match case % 5 {
            0 => Ok(Game::FIBONACCI),
            1 => format!("{},{}", random.random_range(1..6), random.random_range(1..4)).parse(),
            2 => Game::from_rules(&recurrence(&mut random)),
            _ => Game::from_rules(&rules(&mut random, case % 5 == 3)),
        };
        let variants =
            [Variant::Standard, Variant::Standard, Variant::Reversed, Variant::Accelerated];
        let variant = *variants.choose(&mut random).unwrap();
        // In any order, with a repeat now and then.
        let ns = [70, 4, 30].map(|most| random.random_range(1..most)).iter().join(",");
        let problems = game.and_then(|game| Problems::new(game, variant, ns.parse().unwrap()));
        let Ok(problems) = problems else { continue };
        dense += usize::from(Engine::Dense.obstacle(problems.largest()).is_none());

        for by in [LayersBy::Depth, LayersBy::Pieces] {
            let mut counted = Vec::new();
            let check = |problem: &Problem, layers: Vec<LayerCount>| {
                let labelled = frontier.layers_by(problem, by)?;
                assert_eq!(auto.layers_by(problem, by)?, labelled, "{problem:?}");
                let mut expected = labelled.iter().map(LayerCount::from).collect_vec();
                expected.iter_mut().for_each(|layer| layer.losing = None);
                assert_eq!(layers, expected, "{problem:?}");
                assert_eq!(auto.count_positions(problem)?, frontier.solve(problem)?.states.into());
                counted.push(problem.n());
                Ok(())
            };
            auto.count_layers(problems.clone(), by, check).unwrap();
            assert_eq!(counted, problems.iter().map(|problem| problem.n()).collect_vec());
        }
    }
    assert!(dense > 50, "{dense}");
}
