//! Which team can force the last move, for many seatings at once.

use super::{among, attempts::carry_out};
use crate::{
    engine::{
        frontier::{self, explore},
        journal::Journal,
    },
    error::Result,
    game::{
        Problem, Seating,
        contest::{Contest, Tournament},
    },
    router::{Engine, PLANES_AT_ONCE, Route, Router},
};
use itertools::Itertools;

pub fn teams(
    route: Route,
    seatings: &[Seating],
    journal: Option<&mut Journal>,
) -> Result<Vec<Option<String>>> {
    let is_dense = route.engine() == Engine::Dense;
    let tournament = Tournament::new(seatings, if is_dense { PLANES_AT_ONCE } else { u64::BITS });
    let contests = &tournament.contests;

    let labels = carry_out(route, journal, |route, journal| match is_dense {
        true => Ok(sweep_each(route, contests, journal)?),
        false => Ok(label_each(route, contests)?),
    })?;

    let winners = seatings.iter().zip(tournament.winners(&labels, 0));
    Ok(winners.map(|(seating, team)| team.map(|team| seating.name(team))).collect())
}

/// The winning team at the start, and then after each legal move.
pub fn by_move(
    router: &Router,
    problem: &Problem,
    seating: &Seating,
) -> Result<Vec<Option<String>>> {
    let rules = &problem.rules;
    let start = &problem.start;
    let children = rules.turns(start).map(|turn| (rules.after(start, turn), 1));
    let places = [(start.clone(), 0)].into_iter().chain(children).collect();
    let winners = among::winners(router, problem, Some(seating), places)?;
    Ok(winners.into_iter().map(|team| team.map(|team| seating.name(team))).collect())
}

/// The start's label in each contest.
fn sweep_each(
    route: &mut Route,
    contests: &[Contest],
    mut journal: Option<&mut Journal>,
) -> Result<Vec<u64>> {
    let midway = journal.as_ref().and_then(|journal| journal.midway());
    let mut labels = midway.map_or(Vec::new(), |midway| midway.earlier);
    let left = contests.iter().skip(labels.len());
    route.router.monitor.expect(&left.map(|contest| contest.bits().into()).collect_vec());

    while let Some(&contest) = contests.get(labels.len()) {
        route.turn_to(contest)?;
        let run = route.dense().expect("the engine is the dense one");
        labels.push(run.sweep_after(&labels, journal.as_deref_mut())?.start);
    }
    Ok(labels)
}

/// The same on the frontier engine.
fn label_each(route: &Route, contests: &[Contest]) -> Result<Vec<u64>> {
    let graph = explore(&route.problem, route.resources())?;
    let label = |&contest| frontier::label(&graph, contest, route.resources(), &mut |_, _| ());
    contests.iter().map(label).collect()
}
