//! Who wins at some chosen positions, found in no more memory than solving takes.

use super::retry::retrying;
use crate::{
    engine::{
        dense::plan::{Purpose, positions::address},
        frontier::{self, explore},
    },
    error::Result,
    game::{
        Problem, Seating,
        contest::{Contest, Tournament},
    },
    router::{Engine, PLANES_AT_ONCE, Question, Router},
};
use itertools::Itertools;

/// Each position's label in a contest, unless the start does not reach it.
fn labels(
    router: &Router,
    problem: &Problem,
    question: &Question,
    contest: Contest,
    positions: &[Vec<u64>],
) -> Result<Vec<Option<u64>>> {
    retrying(router, None, |_| attempt(router, problem, question, contest, positions))
}

fn attempt(
    router: &Router,
    problem: &Problem,
    question: &Question,
    contest: Contest,
    positions: &[Vec<u64>],
) -> Result<Vec<Option<u64>>> {
    let mut found = vec![None; positions.len()];
    if router.engine(problem, question)? != Engine::Dense {
        let job = router.start(problem, question)?;
        let graph = explore(problem, job.resources())?;
        let indices = positions
            .iter()
            .enumerate()
            .filter_map(|(nth, counts)| Some((graph.index_of(counts)?, nth)));
        let wanted = indices.sorted().collect_vec();
        frontier::label(&graph, contest, job.resources(), &mut |first, labels| {
            let later = &wanted[wanted.partition_point(|&(index, _)| index < first)..];
            for &(index, nth) in later.iter().take_while(|(index, _)| index - first < labels.len())
            {
                found[nth] = Some(labels[index - first]);
            }
        })?;
        return Ok(found);
    }
    let job = router.start_sweep(problem, question, Purpose { contest, counting: None })?;
    let run = job.dense().expect("the engine is the dense one");
    let addresses = positions.iter().map(|counts| address(run.plan, counts)).enumerate();
    let wanted = addresses.map(|(nth, (id, word, _))| (id, (nth, word))).into_group_map();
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

/// Whether each position is losing, unless the start does not reach it.
pub fn losing(
    router: &Router,
    problem: &Problem,
    positions: &[Vec<u64>],
) -> Result<Vec<Option<bool>>> {
    let labels = labels(router, problem, &Question::Picture, Contest::TWO_PLAYERS, positions)?;
    Ok(labels.into_iter().map(|label| label.map(|label| label == 1)).collect())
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
    let (problem, tournament) =
        (router.widen(problem, &question)?, Tournament::new(&seatings, PLANES_AT_ONCE));
    let (positions, turns): (Vec<_>, Vec<_>) = places.into_iter().unzip();
    let in_contest = |&contest| labels(router, &problem, &question, contest, &positions);
    let all: Vec<_> = tournament.contests.iter().map(in_contest).try_collect()?;
    let winner = |(nth, turns): (usize, usize)| {
        let own = all.iter().map(|labels| labels[nth].expect("play reaches it")).collect_vec();
        tournament.winners(&own, turns)[0]
    };
    Ok(turns.into_iter().enumerate().map(winner).collect())
}
