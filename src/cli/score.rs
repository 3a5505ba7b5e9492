//! The line that sums up who wins a range of n.

use itertools::Itertools;
use std::collections::BTreeMap;

/// More exceptions than this are counted, and not listed.
const FEW: usize = 30;

/// The n that each side wins.
#[derive(Clone, Default)]
pub struct Score(BTreeMap<String, Wins>);

#[derive(Clone, Default)]
struct Wins {
    count: usize,
    /// The first few.
    at: Vec<u64>,
}

impl Score {
    /// `side` is such as `Player 2`.
    pub fn add(&mut self, n: u64, side: String) {
        let wins = self.0.entry(side).or_default();
        wins.count += 1;
        if wins.at.len() < FEW {
            wins.at.push(n);
        }
    }

    /// Such as `Player 2 wins all of these n but 2`.
    pub fn line(&self) -> Option<String> {
        let (most_often, _) = self.0.iter().max_by_key(|(_, wins)| wins.count)?;
        let others = self.0.iter().filter(|(side, _)| *side != most_often).map(|(_, wins)| wins);
        let all: usize = self.0.values().map(|wins| wins.count).sum();

        Some(match others.clone().map(|wins| wins.count).sum() {
            0 => format!("{most_often} wins all of these n"),
            1..=FEW => {
                let exceptions = others.flat_map(|wins| &wins.at).sorted().dedup().join(", ");
                format!("{most_often} wins all of these n but {exceptions}")
            }
            _ => {
                let each = self.0.iter().map(|(side, wins)| format!("{side} wins {}", wins.count));
                format!("of these {all} n, {}", each.format(" and "))
            }
        })
    }
}
