//! Who wins the two-player game.

use super::attempts::carry_out;
use crate::{
    engine::{
        baseline::reference,
        frontier::Solved,
        journal::{Journal, Midway},
    },
    error::{Result, bail},
    game::Solution,
    router::{Engine, Route},
    store::table::Target,
};

/// A table is left finished, but not yet published.
pub fn solve(
    route: Route,
    journal: Option<&mut Journal>,
    table: Option<&Target>,
) -> Result<Solution> {
    if table.is_some() {
        route.require_dense("`save`")?;
    }
    carry_out(route, journal, |route, journal| Ok(attempt(route, journal, table)?))
}

fn attempt(
    route: &Route,
    journal: Option<&mut Journal>,
    table: Option<&Target>,
) -> Result<Solution> {
    let problem = &route.problem;
    let monitor = &route.router.monitor;
    if let Some(run) = route.ordered() {
        return Ok(run.solve(journal)?.solution(problem));
    }
    match (route.dense(), table) {
        (Some(run), Some(target)) => run.save(journal, target),
        (Some(run), None) => run.solve(journal, None),
        _ if route.engine() == Engine::Reference => {
            let labels = reference::label(problem, route.budget.host, monitor)?;
            Ok(reference::solution(problem, &labels))
        }
        _ => Solved::new(problem, route.resources())?.solution(monitor),
    }
}

/// Fails unless a run that stopped midway can go on with this table, or with none.
pub fn check_resumable(route: &Route, midway: &Midway, table: Option<&Target>) -> Result<()> {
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
        (true, Some(target)) => route.dense().map_or(Ok(()), |run| run.check_table(midway, target)),
    }
}
