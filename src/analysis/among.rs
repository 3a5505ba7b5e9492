//! Who wins at some chosen positions, found in no more memory than solving takes.

use super::{
    attempts::carry_out,
    labels::{self, Detail},
};
use crate::{
    engine::{
        dense::{plan::positions::address, sweep::Run},
        frontier::{self, Graph, Resources, explore},
    },
    error::Result,
    game::{
        Problem, Seating,
        contest::{Contest, Tournament},
    },
    router::{Engine, PLANES_AT_ONCE, Question, Route, Router},
};
use itertools::Itertools;

/// Each position's label in one contest, unless the start does not reach it.
type Found = Vec<Option<u64>>;

/// Whether each position is losing, unless the start does not reach it. The route is that of a
/// [picture](Question::Picture).
pub fn losing(route: Route, positions: &[Vec<u64>]) -> Result<Vec<Option<bool>>> {
    let found = labels(route, &[Contest::TWO_PLAYERS], positions)?.concat();
    Ok(found.into_iter().map(|label| label.map(|label| label == 1)).collect())
}

/// The team that wins at each of some positions, which play reaches after so many turns. With no
/// seating, the two players are teams 0 and 1.
pub fn winners(
    router: &Router,
    problem: &Problem,
    seating: Option<&Seating>,
    places: Vec<(Vec<u64>, usize)>,
) -> Result<Vec<Option<u8>>> {
    let question =
        seating.map_or(Question::Picture, |seating| Question::Teams(seating.clone().into()));
    let seatings = [seating.cloned().map_or_else(|| Seating::players(2), Ok)?];
    let tournament = Tournament::new(&seatings, PLANES_AT_ONCE);
    let (positions, turns): (Vec<_>, Vec<_>) = places.into_iter().unzip();

    let route = router.route_widened(problem, &question)?;
    let by_contest = labels(route, &tournament.contests, &positions)?;

    let winner = |(nth, turns): (usize, usize)| {
        let own = by_contest.iter().map(|found| found[nth].expect("play reaches it"));
        tournament.winners(&own.collect_vec(), turns)[0]
    };
    Ok(turns.into_iter().enumerate().map(winner).collect())
}

fn labels(route: Route, contests: &[Contest], positions: &[Vec<u64>]) -> Result<Vec<Found>> {
    // Lists have only the contest of two players, and solving them keeps every label anyway.
    if route.problem.game().is_ordered() {
        let all = labels::labels(route, Detail::Winner)?;
        let label = |code: &Vec<u64>| all.holds(code).then(|| all.loses_at(code).map(u64::from));
        return Ok(vec![positions.iter().map(|code| label(code).transpose()).try_collect()?]);
    }

    carry_out(route, None, |route, _| {
        let mut by_contest = Vec::new();
        if route.engine() == Engine::Dense {
            for &contest in contests {
                route.turn_to(contest)?;
                by_contest.push(in_sweep(&route.dense().expect("it is dense"), positions)?);
            }
        } else {
            let graph = explore(&route.problem, route.resources())?;
            for &contest in contests {
                by_contest.push(in_graph(&graph, contest, route.resources(), positions)?);
            }
        }
        Ok(by_contest)
    })
}

fn in_sweep(run: &Run<'_>, positions: &[Vec<u64>]) -> Result<Found> {
    let addresses = positions.iter().map(|counts| address(run.plan, counts)).enumerate();
    let wanted = addresses.map(|(nth, (id, word, _))| (id, (nth, word))).into_group_map();

    let mut found = vec![None; positions.len()];
    let mut look_up = |id, words: Vec<u32>| {
        for &(nth, word) in wanted.get(&id).into_iter().flatten() {
            let t = positions[nth].get(1).copied().unwrap_or(0);
            found[nth] = Some(run.plan.planes.label(&words[word..], t));
        }
        Ok(())
    };
    run.solve(None, Some(&mut look_up))?;
    Ok(found)
}

fn in_graph(
    graph: &Graph,
    contest: Contest,
    resources: Resources<'_>,
    positions: &[Vec<u64>],
) -> Result<Found> {
    let indexed = |(nth, counts): (usize, &Vec<u64>)| Some((graph.index_of(counts)?, nth));
    let wanted = positions.iter().enumerate().filter_map(indexed).sorted().collect_vec();

    let mut found = vec![None; positions.len()];
    frontier::label(graph, contest, resources, &mut |first, labels| {
        let later = &wanted[wanted.partition_point(|&(index, _)| index < first)..];
        for &(index, nth) in later.iter().take_while(|(index, _)| index - first < labels.len()) {
            found[nth] = Some(labels[index - first]);
        }
    })?;
    Ok(found)
}
