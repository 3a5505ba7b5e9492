//! The weights that give each prefix its level, and so put the slabs in order.
//!
//! Any weights will do under which every move that changes the prefix advances the level. The *least*
//! such weights, B, give few levels with large groups. But a move on a high term advances B a dozen
//! times as far as some others do, so a step is read for a dozen steps more.
//!
//! Let A be the least weights under which a move that makes the prefix's first term advances the level,
//! and no move sets it back. In Fibonacci every combine advances A by 1, and every split by 0. Under
//! m·A + B the levels are m times finer, while the longest move is only m levels longer. So the window
//! is narrower, at the price of more steps and smaller groups.

use super::{Rule, Rules, slabs::LOW};
use crate::error::{Result, bail};
use serde::{Deserialize, Serialize};
use std::ops::Deref;

const MAX_LEVELS: i128 = 1 << 20;

/// One for each term, and zero for those within a slab.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Weights(Vec<i128>);

impl Weights {
    /// B, by which a table is ordered.
    pub fn least(rules: &Rules) -> Self {
        Self(rules.weights(LOW))
    }

    /// m·A + B
    pub fn narrow(rules: &Rules, m: u32) -> Self {
        Self::with_rises(rules, |_| 1)
            .plus(m, Self::with_rises(rules, |one| (one.top() == LOW).into()))
    }

    /// The least under which each move that changes the prefix advances the level so far.
    pub fn with_rises(rules: &Rules, least_rise: impl FnMut(&Rule) -> i128) -> Self {
        Self(rules.weights_for(LOW, least_rise))
    }

    fn plus(self, times: u32, other: Self) -> Self {
        Self(self.iter().zip(other.0).map(|(own, other)| own + i128::from(times) * other).collect())
    }

    /// Those of a smaller n, which has fewer terms.
    pub fn within(&self, rules: &Rules) -> Self {
        Self(self.iter().copied().take(rules.terms.len()).collect())
    }

    /// No prefix of n has a higher level.
    pub fn top_level(&self, rules: &Rules) -> i128 {
        rules.level_bounds(self).1
    }

    /// About how large their window is, beside that of the least weights. A label is kept for as long as the
    /// longest move that can lead to it, which is mostly not the longest of all.
    pub fn breadth(&self, rules: &Rules) -> f64 {
        let least = Self::least(rules);
        let longest = |weights: &Self| {
            rules.moves.iter().map(|one| rules.rise(one, weights)).fold(1, i128::max) as f64
        };
        let share = |weights: &Self| {
            (longest(weights) - longest(&least) / 4.0) / (1 + weights.top_level(rules)) as f64
        };
        share(self) / share(&least)
    }

    /// Fails unless a sweep can go by these weights, which may have come from a file.
    pub fn check(&self, rules: &Rules) -> Result<()> {
        let is_too_large = |&weight: &i128| weight >= MAX_LEVELS;
        let are_formed = self.len() == rules.terms.len()
            && self
                .iter()
                .enumerate()
                .all(|(term, &weight)| weight.signum() == (term >= LOW).into());
        if are_formed && (self.iter().any(is_too_large) || self.top_level(rules) >= MAX_LEVELS) {
            bail!(
                TooLarge,
                "n = {} has over {MAX_LEVELS} levels, the dense engine's limit",
                rules.n
            );
        }

        let advances = |one: &Rule| one.top() < LOW || rules.rise(one, self) > 0;
        if !(are_formed && rules.moves.iter().all(advances)) {
            bail!(Check, "the weights {:?} do not put the positions of this game in order", self.0);
        }
        Ok(())
    }
}

impl Deref for Weights {
    type Target = [i128];

    fn deref(&self) -> &[i128] {
        &self.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Error, Game, Variant};

    #[test]
    fn narrow_weights_part_the_combines_from_the_splits() {
        for variant in [Variant::Standard, Variant::Reversed] {
            let rules = &Rules::new(&Game::FIBONACCI, variant, 50);
            assert_eq!(Weights::narrow(rules, 0), Weights::least(rules));
            assert_eq!(Weights::narrow(rules, 100)[LOW..], [101, 203, 407, 714, 1226]);
        }
    }

    #[test]
    fn weights_from_a_file_are_checked() {
        let rules = &Rules::new(&Game::FIBONACCI, Variant::Standard, 16);
        let check = |weights: &[i128]| Weights(weights.to_vec()).check(rules);
        assert!(check(&[0, 0, 0, 2, 5, 11]).is_ok());
        assert!(matches!(check(&[0, 0, 0, 1, 3, i128::MAX]), Err(Error::TooLarge(_))));

        let unsound: [&[i128]; 5] = [
            &[],
            &[0, 0, 0, 1, 3],
            &[0, 0, 0, 1, 2, 7],
            &[0, 0, 1, 3, 7, 15],
            &[0, 0, 0, i128::MIN, 3, 7],
        ];
        for weights in unsound {
            assert!(matches!(check(weights), Err(Error::Check(_))), "{weights:?}");
        }
    }
}
