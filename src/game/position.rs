//! A position, which is a count of each term, and the moves out of it.

use super::{
    Game, MAX_TOTAL, Pile, Rule, Rules, Turn, Variant, notation, symbols::Symbols, two_sided,
};
use crate::error::{Result, bail};
use itertools::Itertools;
use std::{fmt, iter};

/// A multiset of terms of one game. Displays as in the papers: `1^3+2^2+5`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    game: Game,
    /// Ends with the largest term present.
    counts: Vec<u64>,
}

impl Position {
    pub(crate) fn new(game: &Game, counts: &[u64]) -> Self {
        let used = counts.iter().rposition(|&count| count > 0).map_or(0, |last| last + 1);
        Self { game: game.clone(), counts: counts[..used].to_vec() }
    }

    /// The position with so many copies of S1, S2, …
    pub fn from_counts(game: Game, counts: &[u64]) -> Result<Self> {
        let position = Self::new(&game, counts);
        let terms = game.worths().chain(iter::repeat(u64::MAX));
        let worths = terms.zip(&position.counts).map(|(term, &count)| term.saturating_mul(count));
        if !(1..=MAX_TOTAL).contains(&worths.fold(0, u64::saturating_add)) {
            bail!(Input, "the pieces of a position must add up to a number from 1 to 10^18");
        }
        if game.is_two_sided() {
            two_sided::check_spread(counts)?;
        }
        game.check_total(position.total()).map(|()| position)
    }

    /// Reads a position such as `1^3+2^2+5`, `3F1+2F2+F4`, `1 1 1 2 2 5` or `{1^3 ∧ 2^2 ∧ 5}`.
    /// One of a two-sided game goes by its indices, as `a(-2)+a(0)^3` does.
    pub fn parse(game: Game, text: &str) -> Result<Self> {
        Self::parse_at(game, text, None)
    }

    /// The same, where multiplicities may depend on this n.
    pub(super) fn parse_at(game: Game, text: &str, n: Option<u64>) -> Result<Self> {
        let counts = notation::parse(&game, text, n)?;
        Self::from_counts(game, &counts)
    }

    /// The game whose terms these are.
    pub fn game(&self) -> Game {
        self.game.clone()
    }

    pub(crate) fn is_of(&self, game: &Game) -> bool {
        self.game == *game
    }

    /// How many copies of S1, S2, … there are, up to the largest term present.
    pub fn counts(&self) -> &[u64] {
        &self.counts
    }

    /// The sum of all pieces, which only a move that loses value changes. In a
    /// [two-sided](Game::is_two_sided) game it is their number.
    pub fn total(&self) -> u64 {
        let worths =
            self.game.worths().zip(&self.counts).map(|(term, &count)| term.saturating_mul(count));
        worths.fold(0, u64::saturating_add)
    }

    /// The legal moves, in the order C1, C2, S2, C3, …
    pub fn moves(&self, variant: Variant) -> impl Iterator<Item = Move> + use<> {
        let (rules, counts) = self.under(variant);
        (0..rules.moves.len()).flat_map(move |which| {
            let most = rules.turns_of(&rules.moves[which], &counts);
            let once = Move::new(&rules, Turn { which, times: 1 });
            (1..=most).map(move |times| Move { times, ..once.clone() })
        })
    }

    /// The position that a move leads to. Fails if it is not legal here.
    pub fn play(&self, one: &Move) -> Result<Self> {
        let (rules, mut counts) = self.under(one.variant);
        let is_known = self.game == one.game && rules.moves.contains(&one.rule);
        if !is_known || rules.turns_of(&one.rule, &counts) < one.times {
            bail!(Input, "{one} ({}) is not a legal move at {self}", one.equation());
        }
        one.rule.play(&mut counts, one.times);
        rules.check_spread(&counts)?;
        Ok(Self::new(&self.game, &counts))
    }

    /// The rules for this total, and a count for each of their terms.
    pub(crate) fn under(&self, variant: Variant) -> (Rules, Vec<u64>) {
        let rules = Rules::new(&self.game, variant, self.total());
        let mut counts = self.counts.clone();
        counts.resize(rules.terms.len(), 0);
        (rules, counts)
    }

    /// Each of the game's [terms](Game::terms) that is present, with its count.
    pub fn piles(&self) -> impl Iterator<Item = (u64, u64)> {
        self.game.terms().zip(self.counts.iter().copied()).filter(|&(_, count)| count > 0)
    }

    /// The i of each a(i) that is present, with its count, from the lowest up.
    pub fn indexed_piles(&self) -> impl Iterator<Item = (i64, u64)> + use<> {
        let symbols = Symbols::new(&[], self.game.is_two_sided());
        let piles = self.counts.iter().enumerate().filter(|&(_, &count)| count > 0);
        piles.map(|(term, &count)| (symbols.index(term), count)).sorted()
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.game.is_two_sided() {
            let write = |(index, count)| match count {
                1 => format!("a({index})"),
                _ => format!("a({index})^{count}"),
            };
            return f.pad(&self.indexed_piles().map(write).join("+"));
        }

        let mut text = String::with_capacity(64);
        let mut digits = itoa::Buffer::new();
        for (term, count) in self.piles() {
            text += if text.is_empty() { "" } else { "+" };
            text += digits.format(term);
            if count > 1 {
                text.push('^');
                text += digits.format(count);
            }
        }
        f.pad(if text.is_empty() { "nothing" } else { &text })
    }
}

/// What a player does in one turn. Displays as its name in the literature: `C2`, or `C2x3` for
/// three in a row in the accelerated variant.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Move {
    game: Game,
    variant: Variant,
    rule: Rule,
    times: u64,
}

impl Move {
    pub(crate) fn new(rules: &Rules, Turn { which, times }: Turn) -> Self {
        Self {
            game: rules.game.clone(),
            variant: rules.variant,
            rule: rules.moves[which].clone(),
            times,
        }
    }

    /// As a sum, such as `1+2=3`.
    pub fn equation(&self) -> String {
        let terms = self.game.terms().collect_vec();
        self.rule.equation(Symbols::new(&terms, self.game.is_two_sided()), self.times)
    }

    /// Whether it is legal only where no other kind of move is.
    pub fn is_last_resort(&self) -> bool {
        self.rule.is_last_resort
    }

    /// The pieces that it removes.
    pub fn takes(&self) -> Position {
        self.side(&self.rule.takes)
    }

    /// The pieces that it adds.
    pub fn gives(&self) -> Position {
        self.side(&self.rule.gives)
    }

    fn side(&self, piles: &[Pile]) -> Position {
        let mut counts = vec![0; piles.last().map_or(0, |pile| pile.term + 1)];
        for pile in piles {
            counts[pile.term] = pile.count.saturating_mul(self.times);
        }
        Position::new(&self.game, &counts)
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.rule.name(self.times))
    }
}
