//! Who wins the two-player game.

use super::retry::retrying;
use crate::{
    engine::{
        baseline::reference,
        dense::{
            plan::{GroupId, Plan, positions::for_each_row},
            sweep::Sink,
        },
        frontier::Solved,
        journal::{Journal, Midway},
    },
    error::{Result, bail},
    game::{Problem, Solution},
    router::{Engine, Question, Router},
    store::table::Target,
};
use itertools::Itertools;

/// Receives the counts of a losing position.
pub type Listener<'a> = dyn FnMut(&[u64]) -> Result<()> + 'a;

/// Solves, and tries again if a GPU fails. A table is left finished, but not yet published.
pub fn solve(
    router: &Router,
    problem: &Problem,
    journal: Option<&mut Journal>,
    table: Option<&Target>,
) -> Result<Solution> {
    if table.is_some() {
        router.route(problem, &Question::Winner)?.require_dense(problem, "`save`")?;
    }
    retrying(router, journal, |journal| attempt(router, problem, journal, table))
}

/// Fails unless a run that stopped midway can go on with this table, or with none.
pub fn check_resumable(
    router: &Router,
    problem: &Problem,
    midway: &Midway,
    table: Option<&Target>,
) -> Result<()> {
    match (midway.with_table, table) {
        (false, None) => Ok(()),
        (false, Some(_)) => bail!(
            Input,
            "this checkpoint's run kept no table, so `save` cannot continue it; use another folder, or start over with `force`"
        ),
        (true, None) => bail!(
            Input,
            "this checkpoint's run was writing a table. Give the same `save` again, or give that table up with `force`"
        ),
        (true, Some(target)) => router
            .assign(problem, &Question::Winner)?
            .dense()
            .map_or(Ok(()), |run| run.check_table(midway, target)),
    }
}

fn attempt(
    router: &Router,
    problem: &Problem,
    journal: Option<&mut Journal>,
    table: Option<&Target>,
) -> Result<Solution> {
    let job = router.start(problem, &Question::Winner)?;
    match (job.dense(), table) {
        (Some(run), Some(target)) => run.save(journal, target),
        (Some(run), None) => run.solve(journal, None),
        _ if job.route.engine == Engine::Reference => {
            let labels = reference::label(problem, job.budget.host, &router.monitor)?;
            Ok(reference::solution(problem, &labels))
        }
        _ => Solved::new(problem, job.resources())?.solution(&router.monitor),
    }
}

/// Solves, and passes on every losing position. There is no second try, which would repeat some.
pub fn list_losing(
    router: &Router,
    problem: &Problem,
    listener: &mut Listener<'_>,
) -> Result<Solution> {
    router.require_alone("a list of positions")?;
    let job = router.start(problem, &Question::Winner)?;
    if let Some(run) = job.dense() {
        return run.solve(None, Some(&mut lister(run.plan, listener) as &mut Sink<'_>));
    }
    if job.route.engine == Engine::Reference {
        let labels = reference::label(problem, job.budget.host, &router.monitor)?;
        let losing = labels.iter().filter(|(_, losing)| **losing).sorted();
        losing.into_iter().try_for_each(|(counts, _)| listener(counts))?;
        return Ok(reference::solution(problem, &labels));
    }
    let (solved, mut counts) = (Solved::new(problem, job.resources())?, Vec::new());
    for index in solved.losing.iter().positions(|&losing| losing) {
        solved.graph.unpack(index, &mut counts);
        listener(&counts)?;
    }
    solved.solution(&router.monitor)
}

/// Passes on the losing positions among a dense run's labels.
fn lister<'a>(
    plan: &'a Plan,
    listener: &'a mut Listener<'_>,
) -> impl FnMut(GroupId, Vec<u32>) -> Result<()> {
    move |id, labels| {
        let mut outcome = Ok(());
        for_each_row(plan, id, |row| {
            if outcome.is_ok() {
                outcome = (0..row.degrees.len())
                    .filter(|&t| row.is_losing(&labels, t))
                    .try_for_each(|t| listener(&row.counts(t)));
            }
        });
        outcome
    }
}
