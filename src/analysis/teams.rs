//! Which team can force the last move, for many seatings at once.

use super::{among, retry::retrying};
use crate::{
    engine::{
        dense::plan::Purpose,
        frontier::{self, explore},
        journal::Journal,
    },
    error::Result,
    game::{
        Problem, Seating, Seatings,
        contest::{Contest, Tournament},
    },
    router::{Engine, PLANES_AT_ONCE, Question, Router},
};

pub fn teams(
    router: &Router,
    problem: &Problem,
    seatings: &Seatings,
    journal: Option<&mut Journal>,
) -> Result<Vec<Option<String>>> {
    let question = &Question::Teams(seatings.clone());
    let is_dense = router.engine(problem, question)? == Engine::Dense;
    let tournament = Tournament::new(seatings, if is_dense { PLANES_AT_ONCE } else { u64::BITS });
    let contests = &tournament.contests;
    let labels = retrying(router, journal, |journal| {
        if is_dense {
            return sweep_each(router, problem, question, contests, journal);
        }
        let job = router.start(problem, question)?;
        let graph = explore(problem, job.resources())?;
        let label = |&contest| frontier::label(&graph, contest, job.resources(), &mut |_, _| ());
        contests.iter().map(label).collect()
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
    let (rules, start) = (&problem.rules, &problem.start);
    let children = rules.turns(start).map(|turn| (rules.after(start, turn), 1));
    let places = [(start.clone(), 0)].into_iter().chain(children).collect();
    let winners = among::winners(router, problem, Some(seating), places)?;
    Ok(winners.into_iter().map(|team| team.map(|team| seating.name(team))).collect())
}

/// The start's label in each contest.
fn sweep_each(
    router: &Router,
    problem: &Problem,
    question: &Question,
    contests: &[Contest],
    mut journal: Option<&mut Journal>,
) -> Result<Vec<u64>> {
    // If the widest sweep would be refused, the others are not begun.
    if contests.len() > 1 {
        router.assign(problem, question)?;
    }
    let midway = journal.as_ref().and_then(|journal| journal.midway());
    let mut labels = midway.map_or(Vec::new(), |midway| midway.earlier);
    let left = contests.iter().skip(labels.len());
    router.monitor.expect(&left.map(|contest| contest.bits().into()).collect::<Vec<_>>());
    while let Some(&contest) = contests.get(labels.len()) {
        let job = router.start_sweep(problem, question, Purpose { contest, counting: None })?;
        let run = job.dense().expect("the engine is the dense one");
        labels.push(run.sweep_after(&labels, journal.as_deref_mut())?.start);
    }
    Ok(labels)
}
