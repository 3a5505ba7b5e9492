//! A position near the start, for every large n at once.

use super::{Game, Position, Rules};
use serde::{Deserialize, Serialize};

/// How a position's counts differ from those of n ones: `[-4, 2]` is 1^(n−4)+2^2.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct EarlyPosition(Vec<i64>);

impl EarlyPosition {
    pub fn start() -> Self {
        Self(vec![0])
    }

    /// The position that has these counts at the rules' n.
    pub fn of(rules: &Rules, counts: &[u64]) -> Self {
        let last = counts.iter().rposition(|&count| count > 0).unwrap_or(0);
        let mut changes: Vec<i64> = counts[..=last].iter().map(|&count| count as i64).collect();
        changes[0] -= rules.n as i64;
        Self(changes)
    }

    /// Its counts at the rules' n, if it exists there.
    pub fn at(&self, rules: &Rules) -> Option<Vec<u64>> {
        let mut counts = rules.ones();
        let mut room = rules.n;
        for (term, &change) in self.0.iter().enumerate() {
            let count = counts.get_mut(term)?;
            *count = count.checked_add_signed(change)?;
            room = room.checked_sub(count.checked_mul(rules.terms[term])?)?;
        }
        rules.check_spread(&counts).ok().map(|()| counts)
    }

    /// How many of the n ones are gone.
    pub fn spent(&self) -> u64 {
        self.0.first().map_or(0, |ones| ones.unsigned_abs())
    }

    /// Such as `1^(n−4)+2^2`.
    pub fn text(&self, game: &Game) -> String {
        let one = Position::new(game, &[1]);
        let ones = match self.spent() {
            0 => format!("{one}^n"),
            spent => format!("{one}^(n−{spent})"),
        };
        let others: Vec<u64> = self.0.iter().map(|&change| change.max(0) as u64).collect();
        if others.iter().all(|&count| count == 0) {
            return ones;
        }
        format!("{ones}+{}", Position::new(game, &others))
    }
}
