//! The worked example of docs/architecture.md, drawn from a real sweep.

use super::AMPLE;
use crate::{
    Fingerprint, Problem,
    Variant::Standard,
    engine::dense::{
        cpu::CpuLabeller,
        plan::{GroupId, Plan, positions::for_each_row},
        sweep::Sweep,
    },
    testing::problem,
};
use itertools::Itertools;
use pollster::FutureExt;

const PAGE: &str = include_str!("../../../../docs/architecture.md");
const HEADS: [&str; 4] = ["step", "level", "prefix", "remainder"];

/// A group's lines in the picture, from the top. Every group here has a single slab.
fn column(problem: &Problem, plan: &Plan, id: GroupId, labels: &[u32]) -> Vec<String> {
    assert_eq!(plan.group(id).slabs, 1);
    let mut rows = vec![String::new(); problem.n() as usize / 3 + 1];
    let mut prefix = Vec::new();
    for_each_row(plan, id, |row| {
        let mark = |t| if row.is_losing(labels, t) { 'L' } else { '.' };
        prefix = row.counts(0).to_vec();
        rows[prefix[2] as usize] = (0..row.degrees.len()).map(mark).collect();
    });
    prefix[..3].fill(0);

    let step = id.step as usize;
    let heads = [
        step.to_string(),
        plan.step_of(step).to_string(),
        problem.position(&prefix).to_string(),
        plan.group(id).remainder.to_string(),
    ];
    heads.into_iter().chain(rows.into_iter().rev()).collect()
}

#[test]
fn the_manual_shows_the_real_sweep_of_sixteen() {
    let problem = &problem(1, 1, Standard, 16);
    let plan = &Plan::plain(&problem.rules).unwrap();
    let threes = (0..=5).rev().map(|count| format!("threes: {count}"));
    let mut columns = vec![HEADS.map(String::from).into_iter().chain(threes).collect_vec()];
    let mut totals = String::new();

    let mut sweep = Sweep::new(plan, Box::new(CpuLabeller::new(plan, 0)), AMPLE);
    sweep.sink = Some(Box::new(|id, labels| {
        columns.push(column(problem, plan, id, &labels));
        Ok(())
    }));
    for step in 0..plan.steps() {
        sweep.advance().block_on().unwrap();
        let tally = sweep.totals().block_on().unwrap();
        let fingerprint = Fingerprint(tally.fingerprint);
        totals += &format!("| {step} | {} | {} | `{fingerprint}` |\n", tally.states, tally.losing);
    }
    drop(sweep);

    let line = |nth: usize| columns.iter().map(|column| format!("{:11}", column[nth])).join("");
    let picture = (0..columns[0].len()).map(|nth| line(nth).trim_end().to_owned()).join("\n");
    assert!(PAGE.contains(&picture) && PAGE.contains(&totals), "{picture}\n\n{totals}");
}
