//! The frontier engine against the definition, however the work is cut.

use super::{
    GpuShare, Resources, Solved, explore, explore::explore_from, gpu::Expander, keys::Packing,
    label, spread::Spread,
};
use crate::{
    Game, Position, Problem, Seating, Variant,
    game::{Rules, contest::Tournament},
    runtime::SILENT,
    testing::{GPU, by_reference, problem, seeded},
};
use itertools::Itertools;
use proptest::prelude::*;
use std::collections::HashMap;

/// With no GPU if `gpu_bytes` is `None`.
fn resources(gpu_bytes: Option<u64>) -> Resources<'static> {
    Resources {
        memory: 1 << 30,
        gpu: gpu_bytes.map(|bytes| GpuShare { gpu: &GPU, bytes }),
        monitor: &SILENT,
    }
}

fn variants() -> impl Strategy<Value = Variant> {
    prop_oneof![Just(Variant::Standard), Just(Variant::Reversed), Just(Variant::Accelerated)]
}

/// Whether `team` can force the last move, straight from the definition.
fn team_wins(
    rules: &Rules,
    teams: &[u8],
    team: u8,
    counts: Vec<u64>,
    seat: usize,
    known: &mut HashMap<(Vec<u64>, usize), bool>,
) -> bool {
    if let Some(&wins) = known.get(&(counts.clone(), seat)) {
        return wins;
    }

    let next = |turn| {
        team_wins(rules, teams, team, rules.after(&counts, turn), (seat + 1) % teams.len(), known)
    };
    let wins = match rules.turns(&counts).map(next).collect_vec() {
        none if none.is_empty() => teams[(seat + teams.len() - 1) % teams.len()] == team,
        outcomes if teams[seat] == team => outcomes.contains(&true),
        outcomes => !outcomes.contains(&false),
    };
    known.insert((counts, seat), wins);
    wins
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn any_start_is_solved_in_batches_of_any_size(
        (c, k) in (1..3u32, 1..4u32),
        variant in variants(),
        counts in prop::collection::vec(0..7u64, 1..5),
        gpu_bytes in 14..22u32,
    ) {
        let start = Position::new(&Game::new(c, k)?, &counts);
        prop_assume!((1..=90).contains(&start.total()));
        let problem = Problem::starting_at(&start, variant);
        for gpu_bytes in [None, Some(1 << gpu_bytes)] {
            prop_assert_eq!(Solved::new(&problem, resources(gpu_bytes))?.solution(&SILENT)?, by_reference(&problem));
        }
    }

    #[test]
    fn contests_follow_the_definition_for_up_to_64_seats(
        (c, n) in (1..3u32, 1..22u64),
        variant in variants(),
        seats in prop_oneof![2..8usize, 30..35usize, Just(64)],
        teams in prop::collection::vec(prop::collection::vec(prop_oneof![8 => Just(0u8), 1 => 1..3u8], 64), 6),
    ) {
        let problem = problem(c, 1, variant, n);
        let seatings = teams.iter().filter_map(|teams| Seating::lettered(teams[..seats].to_vec()).ok()).collect_vec();
        let winner = |seating: &Seating| {
            let wins = |&team: &u8| team_wins(&problem.rules, seating.teams(), team, problem.start.clone(), 0, &mut HashMap::new());
            seating.teams().iter().copied().unique().find(wins)
        };
        let expected = seatings.iter().map(winner).collect_vec();
        let tournament = Tournament::new(&seatings, u64::BITS);
        let graph = explore(&problem, resources(None))?;
        for gpu_bytes in [None, Some(1 << 20)] {
            let labels = tournament.contests.iter().map(|&contest| label(&graph, contest, resources(gpu_bytes), &mut |_, _| ()));
            let labels: Vec<u64> = labels.try_collect()?;
            prop_assert_eq!(&tournament.winners(&labels, 0), &expected);
        }
        let named = seatings.iter().zip(expected).map(|(seating, team)| team.map(|team| seating.name(team)));
        prop_assert_eq!(crate::Solver::new(crate::Options::default())?.teams(&problem, &seatings)?, named.collect_vec());
    }
}

#[test]
fn keys_are_as_wide_as_the_start_needs() {
    for (start, widths) in [
        ("1^20", 1..=1),
        ("1^70", 2..=2),
        ("1^9+F20^4+F21^2", 3..=4),
        ("1^8+F30^5+F80^3+F81", 10..=20),
    ] {
        let problem = Problem::starting_at(
            &Position::parse(Game::FIBONACCI, start).unwrap(),
            Variant::Standard,
        );
        assert!(widths.contains(&Packing::new(&problem).unwrap().width), "{start}");
        for gpu_bytes in [None, Some(1 << 16)] {
            assert_eq!(
                Solved::new(&problem, resources(gpu_bytes)).unwrap().solution(&SILENT).unwrap(),
                by_reference(&problem)
            );
        }
    }
}

#[test]
fn an_overflowing_batch_is_run_again_and_loses_nothing() {
    let problem = problem(1, 1, Variant::Standard, 90);
    let graph = explore(&problem, resources(None)).unwrap();
    let moves = problem
        .rules
        .moves
        .iter()
        .filter_map(|one| graph.packing.key_move(&problem.rules, one, 1, false))
        .collect_vec();

    let widest = graph.levels.iter().max_by_key(|level| level.indices.len()).unwrap();
    let parents = graph.keys_of(widest.indices.clone());
    let width = graph.packing.width;

    // Buffers of 1 KiB: the parents take several, and their successors overflow each.
    assert!(4 * parents.len() > 2048);
    let mut expander =
        pollster::block_on(Expander::new(GpuShare { gpu: &GPU, bytes: 1 }, &moves, width)).unwrap();
    let mut runs = vec![Vec::new(); moves.len()];
    for (one, run) in moves.iter().zip(&mut runs) {
        one.successors(parents, width, run);
    }
    assert_eq!(pollster::block_on(expander.expand(parents)).unwrap(), runs);
    assert!(expander.overflows > 3);
}

#[test]
fn a_spread_that_is_too_narrow_is_widened() {
    let problem = Problem::new("bergman".parse().unwrap(), Variant::Standard, 9).unwrap();
    for gpu_bytes in [None, Some(1 << 16)] {
        let graph =
            explore_from(&problem, Spread::of_start(&problem), resources(gpu_bytes)).unwrap();
        assert_eq!((graph.len(), graph.moves), (338, 1323));
    }
}
