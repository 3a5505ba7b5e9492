//! Proves that every game ends, by weights whose sum over the pieces rises with every move.
//!
//! By Farkas's lemma there are such weights unless some mix of moves changes nothing. A linear
//! program suggests them, and whole numbers confirm them.

use crate::game::rule::Rule;
use itertools::Itertools;
use microlp::{ComparisonOp, OptimizationDirection::Minimize, Problem, Variable};
use std::time::Duration;

/// Far more than any game of the field takes.
const PATIENCE: Duration = Duration::from_millis(400);

fn solve(mut problem: Problem, variables: &[Variable]) -> Option<Vec<f64>> {
    problem.set_time_limit(PATIENCE);
    let solution = problem.solve().ok()?.into_solution().ok()?;
    Some(variables.iter().map(|&variable| solution.var_value(variable)).collect())
}

fn changes(one: &Rule) -> impl Iterator<Item = (usize, f64)> {
    one.piles().map(|pile| pile.term).unique().map(|term| (term, one.change(term) as f64))
}

/// Small ones, for so many terms.
pub fn weights(moves: &[Rule], terms: usize) -> Option<Vec<i128>> {
    // Each weight is the difference of two that are not negative.
    let mut problem = Problem::new(Minimize);
    let halves = (0..2 * terms).map(|_| problem.add_var(1.0, (0.0, f64::INFINITY))).collect_vec();
    for one in moves {
        let rise = changes(one)
            .flat_map(|(term, by)| [(halves[2 * term], by), (halves[2 * term + 1], -by)]);
        problem.add_constraint(rise, ComparisonOp::Ge, 1.0);
    }

    let halves = solve(problem, &halves)?;
    let scales = (1..64).map(f64::from).chain((6..48).map(|bits| 2f64.powi(bits)));
    let whole = |scale: f64| {
        halves
            .chunks(2)
            .map(|pair| ((pair[0] - pair[1]) * scale).round() as i32)
            .map(i128::from)
            .collect_vec()
    };

    let rises = |weights: &Vec<i128>, one: &Rule| {
        (1..=u32::MAX.into()).contains(&one.gain(|term| weights[term]))
    };
    scales.map(whole).find(|weights| moves.iter().all(|one| rises(weights, one)))
}

/// Some early moves that, each played often enough, together change nothing.
pub fn circle(moves: &[Rule], terms: usize) -> Option<Vec<&Rule>> {
    let mut problem = Problem::new(Minimize);
    let times = moves
        .iter()
        .map(|one| problem.add_var(one.top() as f64 + 1.0, (0.0, f64::INFINITY)))
        .collect_vec();
    problem.add_constraint(times.iter().map(|&times| (times, 1.0)), ComparisonOp::Eq, 1.0);

    let mut by_term = vec![Vec::new(); terms];
    for (one, &times) in moves.iter().zip(&times) {
        for (term, by) in changes(one) {
            by_term[term].push((times, by));
        }
    }

    for change in by_term {
        problem.add_constraint(change, ComparisonOp::Eq, 0.0);
    }
    let played = moves.iter().zip(solve(problem, &times)?).filter(|&(_, times)| times > 1e-12);
    Some(played.map(|(one, _)| one).collect())
}
