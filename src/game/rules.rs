//! The rules as data: each move takes some pieces and gives others of the same sum.
//!
//! Terms are numbered from 0 in code, so `terms[0]` is the papers' S1. No move takes and gives
//! the same term. A move is therefore legal exactly when its result has no negative count, which
//! is what lets the dense engine treat a missing child as an illegal move.

use super::{Game, Variant};
use itertools::Itertools;

/// Some copies of one term.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pile {
    pub term: usize,
    pub count: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Combine,
    Split,
}

/// One way to move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rule {
    pub kind: Kind,
    /// The i of the papers' C*i* and S*i*: played forwards, the move makes S(i+1).
    pub index: usize,
    /// In rising order of term, as is `gives`.
    pub takes: Vec<Pile>,
    pub gives: Vec<Pile>,
}

impl Rule {
    fn combine(game: Game, i: usize) -> Self {
        let (c, k) = (u64::from(game.c()), game.k() as usize);
        let takes = ((i - 1).saturating_sub(k)..i)
            .map(|term| Pile { term, count: c + u64::from(term == 0 && i <= k) })
            .collect();
        Self { kind: Kind::Combine, index: i, takes, gives: vec![Pile { term: i, count: 1 }] }
    }

    fn split(game: Game, i: usize) -> Self {
        let (c, k) = (u64::from(game.c()), game.k() as usize);
        let change = match i.saturating_sub(k) {
            0 => None,
            1 => Some(Pile { term: 0, count: 1 }),
            past => Some(Pile { term: past - 2, count: c }),
        };
        let takes = vec![Pile { term: i - 1, count: c + 1 }];
        let gives = change.into_iter().chain([Pile { term: i, count: 1 }]).collect();
        Self { kind: Kind::Split, index: i, takes, gives }
    }

    pub fn is_legal(&self, counts: &[u64]) -> bool {
        self.takes.iter().all(|pile| counts[pile.term] >= pile.count)
    }

    /// How many times in a row the move can be played.
    pub fn repeats(&self, counts: &[u64]) -> u64 {
        self.takes.iter().map(|pile| counts[pile.term] / pile.count).min().unwrap_or(0)
    }

    pub fn play(&self, counts: &mut [u64], times: u64) {
        self.takes.iter().for_each(|pile| counts[pile.term] -= pile.count * times);
        self.gives.iter().for_each(|pile| counts[pile.term] += pile.count * times);
    }

    pub fn undo(&self, counts: &mut [u64]) {
        self.gives.iter().for_each(|pile| counts[pile.term] -= pile.count);
        self.takes.iter().for_each(|pile| counts[pile.term] += pile.count);
    }

    /// By how much the move changes the count of `term`.
    pub fn change(&self, term: usize) -> i64 {
        self.gain(|other| i128::from(other == term)) as i64
    }

    /// By how much the move changes the sum of `weight` over all pieces.
    pub fn gain(&self, weight: impl Fn(usize) -> i128) -> i128 {
        let weigh = |piles: &[Pile]| -> i128 {
            piles.iter().map(|pile| weight(pile.term) * i128::from(pile.count)).sum()
        };
        weigh(&self.gives) - weigh(&self.takes)
    }

    pub fn name(&self, times: u64) -> String {
        let letter = if self.kind == Kind::Combine { 'C' } else { 'S' };
        match times {
            1 => format!("{letter}{}", self.index),
            _ => format!("{letter}{}x{times}", self.index),
        }
    }

    pub fn equation(&self, terms: &[u64], times: u64) -> String {
        let side = |piles: &[Pile]| {
            let write = |pile: &Pile| match (terms[pile.term], pile.count * times) {
                (term, count @ ..=3) => (0..count).map(|_| term).join("+"),
                (term, count) => format!("{term}^{count}"),
            };
            piles.iter().map(write).join("+")
        };
        format!("{}={}", side(&self.takes), side(&self.gives))
    }

    pub fn reversed(&self) -> Self {
        Self { takes: self.gives.clone(), gives: self.takes.clone(), ..*self }
    }
}

/// What a player does in one turn: a move, and how often (once, outside the accelerated game).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Turn {
    /// An index into [`Rules::moves`].
    pub which: usize,
    pub times: u64,
}

/// One game and variant, cut down to the terms that a position with sum `n` can hold.
#[derive(Clone, Debug)]
pub struct Rules {
    pub game: Game,
    pub variant: Variant,
    pub n: u64,
    pub terms: Vec<u64>,
    /// C1, C2, S2, C3, S3, …
    pub moves: Vec<Rule>,
}

impl Rules {
    pub fn new(game: Game, variant: Variant, n: u64) -> Self {
        let terms: Vec<u64> = game.terms().take_while(|&term| term <= n).collect();
        let mut moves = forward_moves(game, terms.len());
        if variant == Variant::Reversed {
            moves = moves.iter().map(Rule::reversed).collect();
        }
        Self { game, variant, n, terms, moves }
    }

    pub fn is_reversed(&self) -> bool {
        self.variant == Variant::Reversed
    }

    /// The most times that one turn may repeat a move.
    pub fn repeat_limit(&self) -> u64 {
        if self.variant == Variant::Accelerated { u64::MAX } else { 1 }
    }

    /// How many different turns play `one` from `counts`.
    pub fn turns_of(&self, one: &Rule, counts: &[u64]) -> u64 {
        match self.variant {
            Variant::Accelerated => one.repeats(counts),
            _ => one.is_legal(counts).into(),
        }
    }

    /// The legal turns. No two have the same result.
    pub fn turns<'a>(&'a self, counts: &'a [u64]) -> impl Iterator<Item = Turn> + 'a {
        self.moves.iter().enumerate().flat_map(move |(which, one)| {
            (0..self.turns_of(one, counts)).map(move |before| Turn { which, times: before + 1 })
        })
    }

    /// The number of legal turns.
    pub fn degree(&self, counts: &[u64]) -> u64 {
        self.moves.iter().map(|one| self.turns_of(one, counts)).sum()
    }

    pub fn after(&self, counts: &[u64], turn: Turn) -> Vec<u64> {
        let mut counts = counts.to_vec();
        self.moves[turn.which].play(&mut counts, turn.times);
        counts
    }

    pub fn ones(&self) -> Vec<u64> {
        (0..self.terms.len()).map(|term| if term == 0 { self.n } else { 0 }).collect()
    }

    /// The Zeckendorf decomposition of n, found greedily.
    pub fn decomposition(&self) -> Vec<u64> {
        let (mut counts, mut rest) = (vec![0; self.terms.len()], self.n);
        for (count, term) in counts.iter_mut().zip(&self.terms).rev() {
            (*count, rest) = (rest / term, rest % term);
        }
        counts
    }

    /// The least weights that are zero below `first`, and whose sum over the pieces rises with
    /// every forward move that changes a count from `first` up. Such a sum is called a level.
    pub fn weights(&self, first: usize) -> Vec<i128> {
        let mut weights = vec![0; self.terms.len()];
        for one in forward_moves(self.game, self.terms.len()) {
            if one.index >= first {
                weights[one.index] += (1 - one.gain(|term| weights[term])).max(0);
            }
        }
        weights
    }

    /// How far `one` advances the level, in the direction of play.
    pub fn rise(&self, one: &Rule, weights: &[i128]) -> i128 {
        let gain = one.gain(|term| weights[term]);
        if self.is_reversed() { -gain } else { gain }
    }

    /// The level of a position under these weights.
    pub fn level(weights: &[i128], counts: &[u64]) -> i128 {
        weights.iter().zip(counts).map(|(weight, &count)| weight * i128::from(count)).sum()
    }

    /// No game from `start` is longer than this, since every move advances the level.
    pub fn length_bound(&self, start: &[u64]) -> u128 {
        let end = if self.is_reversed() { self.ones() } else { self.decomposition() };
        let weights = self.weights(1);
        Self::level(&weights, start).abs_diff(Self::level(&weights, &end))
    }

    /// A turn's name in the literature: `C2`, or `C2x3` for three in a row.
    pub fn name(&self, turn: Turn) -> String {
        self.moves[turn.which].name(turn.times)
    }

    /// A turn as a sum, such as `1+2=3`.
    pub fn equation(&self, turn: Turn) -> String {
        self.moves[turn.which].equation(&self.terms, turn.times)
    }
}

fn forward_moves(game: Game, terms: usize) -> Vec<Rule> {
    // Split 1 would be combine 1 again.
    let at = |i| [Some(Rule::combine(game, i)), (i > 1).then(|| Rule::split(game, i))];
    (1..terms).flat_map(at).flatten().collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{game::MAX_TOTAL, testing::seeded};
    use proptest::prelude::*;

    fn equations(game: Game, n: u64) -> String {
        let rules = Rules::new(game, Variant::Standard, n);
        let turns = (0..rules.moves.len()).map(|which| Turn { which, times: 1 });
        turns.map(|turn| format!("{}:{}", rules.name(turn), rules.equation(turn))).join(" ")
    }

    #[test]
    fn moves_are_those_of_the_papers() {
        assert_eq!(
            equations(Game::FIBONACCI, 5),
            "C1:1+1=2 C2:1+2=3 S2:2+2=1+3 C3:2+3=5 S3:3+3=1+5"
        );
        assert_eq!(
            equations(Game::TRIBONACCI, 13),
            "C1:1+1=2 C2:1+1+2=4 S2:2+2=4 C3:1+2+4=7 S3:4+4=1+7 C4:2+4+7=13 S4:7+7=1+13"
        );
    }

    #[test]
    fn fibonacci_weights_are_the_least() {
        let rules = Rules::new(Game::FIBONACCI, Variant::Standard, 34);
        assert_eq!(rules.weights(3), [0, 0, 0, 1, 3, 7, 14, 26]);
    }

    proptest! {
        #![proptest_config(seeded(500))]

        #[test]
        fn moves_keep_the_sum_and_advance_the_level(
            c in prop_oneof![1..5u32, 1..=u32::MAX],
            k in prop_oneof![1..5u32, 1..=u32::MAX],
            n in prop_oneof![1..2000u64, 1..=MAX_TOTAL],
            reversed: bool,
            first in 1..4usize,
        ) {
            let variant = if reversed { Variant::Reversed } else { Variant::Standard };
            let rules = Rules::new(Game::new(c, k).unwrap(), variant, n);
            let weights = rules.weights(first);
            for one in &rules.moves {
                prop_assert_eq!(one.gain(|term| rules.terms[term].into()), 0);
                prop_assert!(one.takes.iter().all(|a| one.gives.iter().all(|b| a.term != b.term)));
                prop_assert_eq!(rules.rise(one, &weights).signum(), i128::from(one.index >= first));
            }
        }
    }
}
