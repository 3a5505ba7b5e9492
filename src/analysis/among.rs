//! Who wins at some chosen positions, found in no more memory than solving takes.

use super::attempts::{Diary, Setback, carry_out};
use crate::{
    engine::{
        baseline::reference,
        dense::{plan::positions::address, sweep::DenseRun},
        fold::Fold,
        frontier::{self, Graph, Resources, explore},
        journal::Journal,
        ordered::OrderedRun,
    },
    error::Result,
    game::{
        Problem, Seating,
        contest::{Contest, Tournament},
    },
    router::{PLANES_AT_ONCE, Question, Route, Router, Run},
};
use bytemuck::Pod;
use itertools::Itertools;
use num_traits::{AsPrimitive, ConstZero, PrimInt};
use std::marker::PhantomData;

/// Each position's label in one contest, unless the start does not reach it.
type Outcomes = Vec<Option<u64>>;

/// Whether each position is losing, unless the start does not reach it. The route is that of a
/// [picture](Question::Picture).
pub fn losing(route: Route, positions: &[Vec<u64>]) -> Result<Vec<Option<bool>>> {
    let found = labels(route, Diary::default(), &[Contest::TWO_PLAYERS], positions)?.concat();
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
    let by_contest = labels(route, Diary::default(), &tournament.contests, &positions)?;

    let winner = |(nth, turns): (usize, usize)| {
        let own = by_contest.iter().map(|found| found[nth].expect("play reaches it"));
        tournament.winners(&own.collect_vec(), turns)[0]
    };
    Ok(turns.into_iter().enumerate().map(winner).collect())
}

/// For each contest in turn. Only a run for the start alone can keep a journal.
pub fn labels(
    route: Route,
    diary: Diary<'_>,
    contests: &[Contest],
    positions: &[Vec<u64>],
) -> Result<Vec<Outcomes>> {
    let midway = diary.journal.as_deref().and_then(Journal::midway);
    let earlier = midway.into_iter().flat_map(|midway| midway.earlier);
    let mut swept = earlier.map(|label| vec![Some(label)]).collect_vec();

    carry_out(route, diary, |route, mut journal| match route.run() {
        Run::Dense(run) => {
            while let Some(&contest) = contests.get(swept.len()) {
                if contest != run.plan.purpose.contest {
                    return Err(Setback::NeedsSweep(contest));
                }
                swept.push(match positions {
                    [only] if *only == run.problem.start => {
                        let earlier = swept.iter().flatten().flatten().copied().collect_vec();
                        vec![Some(run.sweep_after(&earlier, journal.as_deref_mut())?.start)]
                    }
                    _ => in_sweep(&run, positions)?,
                });
            }
            Ok(swept.clone())
        }
        Run::Frontier(resources) => {
            let graph = explore(&route.problem, resources)?;
            let label = |&contest| in_graph(&graph, contest, resources, positions);
            Ok(contests.iter().map(label).try_collect()?)
        }
        Run::Ordered(run) => {
            Ok(contests.iter().map(|&contest| in_lists(&run, contest, positions)).try_collect()?)
        }
        Run::Reference(resources) => {
            let label = |&contest| by_search(&route.problem, contest, resources, positions);
            Ok(contests.iter().map(label).try_collect()?)
        }
    })
}

/// A contest whose labels fit a `W`.
struct InCells<W>(Contest, PhantomData<W>);

impl<W> Fold for InCells<W>
where
    W: Pod + PrimInt + ConstZero + Into<u64> + Send + Sync,
    u64: AsPrimitive<W>,
{
    type Cell = W;
    const NOTHING: W = W::ZERO;

    #[inline]
    fn join(a: W, b: W) -> W {
        a | b
    }

    fn terminal(&self) -> W {
        self.0.terminal().as_()
    }

    #[inline]
    fn finish(&self, joined: W) -> Option<W> {
        Some(self.0.label(joined.into()).as_())
    }
}

fn in_lists(run: &OrderedRun<'_>, contest: Contest, lists: &[Vec<u64>]) -> Result<Outcomes> {
    fn look_up<F: Fold<Cell: Into<u64>>>(
        run: &OrderedRun<'_>,
        fold: F,
        lists: &[Vec<u64>],
    ) -> Result<Outcomes> {
        let cells = run.cells(&fold)?.expect("it never gives up");
        Ok(lists.iter().map(|list| Some(cells.get(list).into())).collect())
    }

    if contest == Contest::TWO_PLAYERS {
        let solved = run.solve(None)?;
        return Ok(lists.iter().map(|list| Some(solved.is_losing(list).into())).collect());
    }
    let contest = contest.of(&run.problem.rules.game);
    match contest.bytes() {
        1 => look_up(run, InCells::<u8>(contest, PhantomData), lists),
        2 => look_up(run, InCells::<u16>(contest, PhantomData), lists),
        _ => look_up(run, InCells::<u64>(contest, PhantomData), lists),
    }
}

fn by_search(
    problem: &Problem,
    contest: Contest,
    resources: Resources<'_>,
    positions: &[Vec<u64>],
) -> Result<Outcomes> {
    let contest = contest.of(&problem.rules.game);
    let found = reference::search(problem, resources, |children: &[&u64]| {
        contest.label_or_terminal(children.iter().map(|&&label| label).reduce(|a, b| a | b))
    })?;
    Ok(positions.iter().map(|code| found.get(code).copied()).collect())
}

fn in_sweep(run: &DenseRun<'_>, positions: &[Vec<u64>]) -> Result<Outcomes> {
    let addresses = positions.iter().map(|counts| address(run.plan, counts)).enumerate();
    let wanted = addresses.map(|(nth, (id, word, _))| (id, (nth, word))).into_group_map();

    let mut found = vec![None; positions.len()];
    let mut look_up = |id, words: Vec<u32>| {
        for &(nth, word) in &wanted[&id] {
            let t = positions[nth].get(1).copied().unwrap_or(0);
            found[nth] = Some(run.plan.planes.label(&words[word..], t));
        }
        Ok(())
    };
    run.look_up(wanted.keys().copied().collect(), &mut look_up)?;
    Ok(found)
}

fn in_graph(
    graph: &Graph,
    contest: Contest,
    resources: Resources<'_>,
    positions: &[Vec<u64>],
) -> Result<Outcomes> {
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
