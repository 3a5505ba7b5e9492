//! The ordered game (arXiv:2508.20222), whose positions are lists.
//!
//! A move replaces two neighbours. Equal or rising ones have the Fibonacci game's moves, with the
//! pieces that those give put in rising order. Falling ones switch places. In code a list has the
//! number of each piece's term, from left to right.

use super::{
    family,
    rule::{Name, Pile, Rule, Turn},
};
use itertools::Itertools;
use std::iter;

/// Far past what can be solved, and short enough to print.
pub const MAX_TOTAL: u64 = 1000;

/// C1, C2, S2, … and then the switches, among so many terms. Their piles stand from left to right.
pub fn moves(terms: usize) -> Vec<Rule> {
    let switch = |(small, large)| {
        let rising = [small, large].map(|term| Pile { term, count: 1 });
        let falling = rising.into_iter().rev().collect();
        Rule { name: Name::Given("W".into()), ..Rule::new(falling, rising.into()) }
    };
    let switches = (0..terms).flat_map(|large| (0..large).map(move |small| (small, large)));
    family::moves(1, 1, terms).into_iter().chain(switches.map(switch)).collect()
}

/// One side of a move, as a list.
pub fn spell(piles: &[Pile]) -> impl DoubleEndedIterator<Item = u64> {
    piles.iter().flat_map(|pile| iter::repeat_n(pile.term as u64, pile.count as usize))
}

/// From left to right.
pub fn turns<'a>(moves: &'a [Rule], list: &'a [u64]) -> impl Iterator<Item = Turn> + 'a {
    (0..list.len()).filter_map(|at| {
        let which = moves.iter().position(|one| begins_with(&list[at..], one))?;
        Some(Turn { at: Some(at), ..Turn::once(which) })
    })
}

fn begins_with(list: &[u64], one: &Rule) -> bool {
    let mut pieces = list.iter().copied();
    spell(&one.takes).all(|taken| pieces.next() == Some(taken))
}

/// `at` is the index of the first piece that the move takes.
pub fn after(list: &[u64], one: &Rule, at: usize) -> Vec<u64> {
    let rest = &list[at + spell(&one.takes).count()..];
    let mut next = Vec::with_capacity(list.len());
    next.extend(&list[..at]);
    next.extend(spell(&one.gives));
    next.extend(rest);
    next
}

/// Such as `(1,3,1)`.
pub fn write(list: impl Iterator<Item = u64>) -> String {
    let terms = family::terms(1, 1).take_while(|&term| term <= MAX_TOTAL).collect_vec();
    format!("({})", list.map(|term| terms[term as usize]).format(","))
}

#[cfg(test)]
mod tests {
    use crate::{Game, Position, Variant};
    use itertools::Itertools;

    #[test]
    fn moves_are_those_of_the_paper() {
        let list = Position::parse(Game::ORDERED, "(1,1,2,2,5,5,3,8,13)").unwrap();
        let moves = list.moves(Variant::Standard);
        let played = moves.map(|one| format!("{one} {}", list.play(&one).unwrap())).collect_vec();
        let expected = [
            "C1@1 (2,2,2,5,5,3,8,13)",
            "C2@2 (1,3,2,5,5,3,8,13)",
            "S2@3 (1,1,1,3,5,5,3,8,13)",
            "S4@5 (1,1,2,2,2,8,3,8,13)",
            "W@6 (1,1,2,2,5,3,5,8,13)",
            "C6@8 (1,1,2,2,5,5,3,21)",
        ];
        assert_eq!(played, expected);
    }
}
