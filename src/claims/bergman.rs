//! The claim about the Bergman game, whose terms are the powers of φ.

use super::{Claim, Finding, standard};
use crate::{
    error::Result,
    game::{Game, Position},
    solver::Solver,
};
use itertools::Itertools;

/// The positions grow about 2.4 times with each n.
const MAX_N: u64 = 20;

pub static CLAIMS: [Claim; 1] = [Claim {
    name: "bergman-end",
    source: "arXiv:2109.00117",
    statement: "Bergman: every game ends in the base-phi expansion of n",
    threshold: "n >= 1",
    default_max_n: 14,
    known_false: false,
    check: |solver, max_n| {
        let game = "bergman".parse()?;
        Finding::single(1, max_n.min(MAX_N), |n| other_end(solver, &game, n))
    },
}];

/// A final position that is not the expansion of n, if there is one.
fn other_end(solver: &Solver, game: &Game, n: u64) -> Result<Option<String>> {
    let problem = standard(game, n)?;
    let rules = &problem.rules;
    let is_final = |position: &Position| {
        let counts = position.counts().iter().copied().pad_using(rules.terms.len(), |_| 0);
        rules.degree(&counts.collect_vec()) == 0
    };

    let labels = solver.labels(&problem)?;
    let mut ends = labels.positions().filter(is_final);
    Ok(ends.find(|end| !is_expansion(end, n)).map(|end| format!("a game ends at {end}")))
}

/// Whether it has different powers, no two of them neighbours, that add up to n.
fn is_expansion(position: &Position, n: u64) -> bool {
    let piles = position.indexed_piles().collect_vec();
    let are_single = piles.iter().all(|&(_, count)| count == 1);
    let are_apart = piles.iter().tuple_windows().all(|(low, high)| high.0 - low.0 > 1);
    let sum =
        piles.iter().map(|&(index, _)| power(index)).fold([0, 0], |[a, b], [c, d]| [a + c, b + d]);
    are_single && are_apart && sum == [n.into(), 0]
}

/// The whole numbers a and b with φ^index = a + bφ.
fn power(index: i64) -> [i128; 2] {
    let step = |[a, b]: [i128; 2], _| if index > 0 { [b, a + b] } else { [b - a, a] };
    (0..index.abs()).fold([1, 0], step)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_expansion_passes_for_it() {
        let passes =
            |text, n| is_expansion(&Position::parse("bergman".parse().unwrap(), text).unwrap(), n);
        assert!(passes("a(-2)+a(1)", 2) && passes("a(-4)+a(-1)+a(3)", 5));
        assert!(!passes("a(-2)+a(1)", 3) && !passes("a(0)^2", 2) && !passes("a(-2)+a(-1)", 1));
    }
}
