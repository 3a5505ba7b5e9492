//! A yardstick for `bench`: the usual fast way, which numbers the positions and labels them one
//! at a time on one thread, with a bit for each.
//!
//! Positions are ranked by their counts from the largest term down. Every forward move raises the
//! rank, so one pass in the right direction finds each child labelled.

use crate::game::{Problem, Rules, Solution, count, fingerprint::Tally};

struct Ranked<'a> {
    problem: &'a Problem,
    /// `ways[i][v]` is the number of positions with sum v in the terms up to i.
    ways: Vec<Vec<u64>>,
    losing: Vec<u64>,
    tally: Tally,
    edges: u64,
}

/// The memory that [`solve`] takes.
pub fn bytes(rules: &Rules) -> f64 {
    count::positions_at_least(rules) / 8.0 + rules.n as f64 * (8 * rules.terms.len() + 16) as f64
}

/// The problem is one that the dense engine takes.
pub fn solve(problem: &Problem) -> Solution {
    let terms = &problem.rules.terms;
    let n = problem.n() as usize;
    let ways =
        |last| count::partitions(&terms[..=last], n).into_iter().map(|ways| ways as u64).collect();
    let ways: Vec<Vec<u64>> = (0..terms.len()).map(ways).collect();
    let losing = vec![0; ways[terms.len() - 1][n].div_ceil(64) as usize];
    let mut ranked = Ranked { problem, ways, losing, tally: Tally::default(), edges: 0 };
    ranked.visit(terms.len() - 1, problem.n(), &mut vec![0; terms.len()]);
    Solution::new(problem, ranked.is_losing(&problem.start), ranked.tally, ranked.edges)
}

impl Ranked<'_> {
    fn rank(&self, counts: &[u64]) -> usize {
        let mut rank = 0;
        let mut sum = counts[0];
        for ((count, term), ways) in
            counts.iter().zip(&self.problem.rules.terms).zip(&self.ways).skip(1)
        {
            rank += ways[(sum + count * term) as usize] - ways[sum as usize];
            sum += count * term;
        }
        rank as usize
    }

    fn is_losing(&self, counts: &[u64]) -> bool {
        let rank = self.rank(counts);
        self.losing[rank / 64] >> (rank % 64) & 1 == 1
    }

    /// Goes through every way to make `rest` from the terms up to `term`.
    fn visit(&mut self, term: usize, rest: u64, counts: &mut [u64]) {
        let rules = &self.problem.rules;
        if term == 0 {
            counts[0] = rest;
            return self.label(counts);
        }
        let most = rest / rules.terms[term];
        for nth in 0..=most {
            counts[term] = if rules.is_reversed() { nth } else { most - nth };
            self.visit(term - 1, rest - counts[term] * rules.terms[term], counts);
        }
    }

    fn label(&mut self, counts: &mut [u64]) {
        let rules = &self.problem.rules;
        let mut wins = false;
        let before = self.edges;
        for one in &rules.moves {
            if one.has_pieces(counts) {
                self.edges += 1;
                if !wins {
                    one.play(counts, 1);
                    wins = self.is_losing(counts);
                    one.undo(counts);
                }
            }
        }

        wins |= self.edges == before && !rules.game.is_lost_at_the_end();
        let rank = self.rank(counts);
        self.losing[rank / 64] |= u64::from(!wins) << (rank % 64);
        self.tally = self.tally + Tally::of(rules, counts, !wins);
    }
}
