//! Who wins the two-player game, and at which positions.

use super::attempts::{Diary, carry_out};
use crate::{
    engine::{
        baseline::reference,
        dense::{
            plan::{GroupId, Plan, positions::for_each_row},
            sweep::{DenseRun, Sink},
        },
        frontier::Solved,
        journal::Journal,
    },
    error::{Result, bail},
    game::{Solution, places::Places},
    router::{Route, Run},
    store::table::Target,
};
use itertools::Itertools;
use rustc_hash::FxHashMap;

/// Receives the code of a losing position.
pub type Listener<'a> = dyn FnMut(&[u64]) -> Result<()> + 'a;

/// The checksum of each group's labels, as they were when its positions were passed on.
type Checksums = FxHashMap<GroupId, u32>;

pub fn solve(route: Route, diary: Diary<'_>) -> Result<Solution> {
    carry_out(route, diary, |route, journal| {
        let problem = &route.problem;
        Ok(match route.run() {
            Run::Dense(run) => sweep(&run, journal, None)?,
            Run::Frontier(resources) => {
                Solved::new(problem, resources)?.solution(resources.monitor)?
            }
            Run::Ordered(run) => run.solve(journal)?.solution(problem),
            Run::Reference(resources) => {
                reference::solution(problem, &reference::label(problem, resources)?)
            }
        })
    })
}

/// Another start than the usual one keeps every label, and so no journal.
fn sweep(
    run: &DenseRun<'_>,
    journal: Option<&mut Journal>,
    sink: Option<&mut Sink<'_>>,
) -> Result<Solution> {
    if run.problem.has_usual_start() { run.solve(journal, sink) } else { run.solve_reached(sink) }
}

/// The table is left finished, but not yet published.
pub fn save(route: Route, diary: Diary<'_>, table: &Target) -> Result<Solution> {
    carry_out(route, diary, |route, journal| {
        Ok(route.require_dense("`save`")?.save(journal, table)?)
    })
}

/// Passes the losing positions on as they are found.
pub fn list(route: Route, listener: &mut Listener<'_>) -> Result<Solution> {
    route.router.require_alone("a list of positions")?;
    let mut listed = Checksums::default();
    carry_out(route, Diary::default(), |route, _| {
        let problem = &route.problem;
        Ok(match route.run() {
            Run::Dense(run) => list_by_sweep(&run, &mut listed, listener)?,
            Run::Frontier(resources) => {
                let solved = Solved::new(problem, resources)?;
                let mut counts = Vec::new();
                for index in solved.losing.iter().positions(|&losing| losing) {
                    solved.graph.unpack(index, &mut counts);
                    listener(&counts)?;
                }
                solved.solution(resources.monitor)?
            }
            Run::Ordered(run) => {
                let solved = run.solve(None)?;
                for list in Places::all(&problem.rules).filter(|list| solved.is_losing(list)) {
                    listener(&list)?;
                }
                solved.solution(problem)
            }
            Run::Reference(resources) => {
                let labels = reference::label(problem, resources)?;
                for (counts, _) in labels.iter().filter(|(_, losing)| **losing).sorted() {
                    listener(counts)?;
                }
                reference::solution(problem, &labels)
            }
        })
    })
}

/// A second try repeats no position, and finds out whether the first passed on a wrong one.
fn list_by_sweep(
    run: &DenseRun<'_>,
    listed: &mut Checksums,
    listener: &mut Listener<'_>,
) -> Result<Solution> {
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
    sweep(run, None, Some(&mut list))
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
