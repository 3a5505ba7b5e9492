//! The losing positions, passed on as they are found.

use super::attempts::carry_out;
use crate::{
    engine::{
        baseline::reference,
        dense::{
            plan::{GroupId, Plan, positions::for_each_row},
            sweep::Run,
        },
        frontier::Solved,
    },
    error::{Result, bail},
    game::Solution,
    router::{Engine, Route},
};
use itertools::Itertools;
use rustc_hash::FxHashMap;

/// Receives the code of a losing position.
pub type Listener<'a> = dyn FnMut(&[u64]) -> Result<()> + 'a;

/// The checksum of each group's labels, as they were when its positions were passed on.
type Listed = FxHashMap<GroupId, u32>;

pub fn list(route: Route, listener: &mut Listener<'_>) -> Result<Solution> {
    route.router.require_alone("a list of positions")?;
    let mut listed = Listed::default();
    carry_out(route, None, |route, _| {
        if let Some(run) = route.ordered() {
            let solved = run.solve(None)?;
            solved
                .lists()
                .filter(|list| solved.is_losing(list))
                .try_for_each(|list| listener(&list))?;
            return Ok(solved.solution(&route.problem));
        }
        Ok(match route.dense() {
            Some(run) => by_sweep(&run, &mut listed, listener)?,
            None if route.engine() == Engine::Reference => by_reference(route, listener)?,
            None => by_frontier(route, listener)?,
        })
    })
}

/// A second try repeats no position, and finds out whether the first passed on a wrong one.
fn by_sweep(run: &Run<'_>, listed: &mut Listed, listener: &mut Listener<'_>) -> Result<Solution> {
    let mut list = |id, labels: Vec<u32>| {
        let checksum = crc32fast::hash(bytemuck::cast_slice(&labels));
        match listed.insert(id, checksum) {
            None => list_group(run.plan, id, &labels, listener),
            Some(earlier) if earlier == checksum => Ok(()),
            Some(_) => {
                bail!(Check, "the fault has spoilt the list so far; discard it, and run again")
            }
        }
    };
    run.solve(None, Some(&mut list))
}

fn list_group(plan: &Plan, id: GroupId, labels: &[u32], listener: &mut Listener<'_>) -> Result<()> {
    let mut outcome = Ok(());
    for_each_row(plan, id, |row| {
        if outcome.is_ok() {
            let mut losing = (0..row.degrees.len()).filter(|&t| row.is_losing(labels, t));
            outcome = losing.try_for_each(|t| listener(&row.counts(t)));
        }
    });
    outcome
}

fn by_reference(route: &Route, listener: &mut Listener<'_>) -> Result<Solution> {
    let labels = reference::label(&route.problem, route.budget.host, &route.router.monitor)?;
    for (counts, _) in labels.iter().filter(|(_, losing)| **losing).sorted() {
        listener(counts)?;
    }
    Ok(reference::solution(&route.problem, &labels))
}

fn by_frontier(route: &Route, listener: &mut Listener<'_>) -> Result<Solution> {
    let solved = Solved::new(&route.problem, route.resources())?;
    let mut counts = Vec::new();
    for index in solved.losing.iter().positions(|&losing| losing) {
        solved.graph.unpack(index, &mut counts);
        listener(&counts)?;
    }
    solved.solution(&route.router.monitor)
}
