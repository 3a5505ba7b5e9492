//! Questions beyond who wins: layers, lengths, teams, random play, and the papers' claims.

pub mod claims;
pub mod estimate;
pub mod extremes;
pub mod layers;
pub mod lengths;
pub mod moments;
pub mod oracle;
pub mod simulate;
pub mod teams;
pub mod tree;

use crate::{
    bytes::Bytes,
    engine::{
        Solver,
        dense::{plan::Plan, sizes},
        refusal,
    },
    error::Result,
    game::{Problem, Rules},
};

impl Solver {
    /// Plans a dense job that needs `need(plan)` bytes, and `at_least(rules)` by a quick count.
    fn plan_within_memory(
        &self,
        problem: &Problem,
        at_least: impl Fn(&Rules) -> f64,
        need: impl Fn(&Plan) -> u64,
    ) -> Result<Plan> {
        let plan = |rules: &Rules| {
            (at_least(rules) <= self.memory as f64).then(|| Plan::new(rules)).transpose()
        };
        let needed = match plan(&problem.rules)? {
            Some(plan) if need(&plan) <= self.memory => return Ok(plan),
            Some(plan) => need(&plan) as f64,
            None => at_least(&problem.rules),
        };
        let load = |rules: &Rules| {
            Plan::new(rules).map_or(f64::INFINITY, |plan| need(&plan) as f64 / self.memory as f64)
        };
        let fits = refusal::largest_by_scaling(&problem.rules, load, at_least);
        Err(refusal::too_large(
            problem.n(),
            needed,
            &Bytes(self.memory).to_string(),
            fits,
            "Raise --memory for more.",
        ))
    }
}

/// A lower bound on the bytes of a window of cells of this size.
fn cells_floor(rules: &Rules, cell: usize) -> f64 {
    sizes::floor(rules) * 8.0 * cell as f64
}

/// Whether a game that the dense engine could plan may be too long for cells of 16 bits. One that
/// it cannot plan stays with it, to be refused in its terms.
fn outruns_cells(problem: &Problem) -> bool {
    problem.rules.length_bound(&problem.start) >= u128::from(u16::MAX - 1)
        && Plan::check_limits(&problem.rules).is_ok()
}
