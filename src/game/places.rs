//! The lists of one total, in the order that tables and fingerprints go by.
//!
//! Lists are sorted by their rightmost piece, the largest first, then by the piece before it, and so on.
//! A list's *place* is the number of lists before it. Every move puts a larger piece where the rightmost
//! of its two stood, and so leads to an earlier place. The final position has place 0, and n ones the last.

use super::{Rules, fingerprint::Tally};

/// Counts and places are taken modulo 2⁶⁴, which they pass at n = 70.
pub struct Places {
    terms: Vec<u64>,
    /// How many lists have each total.
    lists: Vec<u64>,
}

impl Places {
    /// For the totals up to that of these rules.
    pub fn new(rules: &Rules) -> Self {
        let mut places = Self { terms: rules.terms.clone(), lists: vec![1] };
        for total in 1..=rules.n {
            let by_last = places.endings(total).map(|ending| places.count(ending.rest));
            let count = by_last.fold(0, u64::wrapping_add);
            places.lists.push(count);
        }
        places
    }

    pub fn count(&self, total: u64) -> u64 {
        self.lists[total as usize]
    }

    /// The pieces that a list with this total can end in, in the order of places.
    pub fn endings(&self, total: u64) -> impl Iterator<Item = Ending> {
        let terms = self.terms.iter().enumerate().rev().filter(move |&(_, &worth)| worth <= total);
        terms.scan(0u64, move |first, (term, worth)| {
            let ending = Ending { term, rest: total - worth, first: *first };
            *first = first.wrapping_add(self.count(ending.rest));
            Some(ending)
        })
    }

    /// That of the list at this place.
    pub fn ending_at(&self, total: u64, place: u64) -> Option<Ending> {
        self.endings(total).take_while(|ending| ending.first <= place).last()
    }

    /// The first place of the lists with this total that end in these pieces.
    pub fn place(&self, mut total: u64, pieces: impl DoubleEndedIterator<Item = u64>) -> u64 {
        let mut place = 0u64;
        for piece in pieces.rev() {
            let ending = self.endings(total).find(|ending| ending.term as u64 == piece);
            let Ending { rest, first, .. } = ending.expect("the pieces fit in the total");
            place = place.wrapping_add(first);
            total = rest;
        }
        place
    }

    /// Every list with the total of these rules, from n ones to the final position.
    pub fn all(rules: &Rules) -> impl Iterator<Item = Vec<u64>> + use<> {
        let places = Self::new(rules);
        let n = rules.n;
        (0..places.count(n)).rev().map(move |place| places.list(n, place))
    }

    pub fn list(&self, mut total: u64, mut place: u64) -> Vec<u64> {
        let mut list = Vec::new();
        while let Some(Ending { term, rest, first }) = self.ending_at(total, place) {
            list.push(term as u64);
            place -= first;
            total = rest;
        }
        list.reverse();
        list
    }
}

/// The lists of one total that end in the same piece.
#[derive(Clone, Copy)]
pub struct Ending {
    pub term: usize,
    /// What the other pieces are worth.
    pub rest: u64,
    /// The place of the first.
    pub first: u64,
}

/// What the places from 32·`word` on add to a fingerprint, where `losing` has a bit for each.
/// Fingerprints get published: this definition (docs/formats.md) must never change.
pub fn fingerprint(word: u64, losing: u32) -> u64 {
    // The output of SplitMix64 with this index.
    let x = word.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let x = (x ^ x >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let x = (x ^ x >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    ((x ^ x >> 31) | 1).wrapping_mul(losing.into())
}

/// That of one list.
pub fn tally(place: u64, losing: bool) -> Tally {
    let bits = u32::from(losing) << (place % 32);
    Tally { states: 1, losing: losing.into(), fingerprint: fingerprint(place / 32, bits) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Game, Variant, game::lists};
    use itertools::Itertools;

    #[test]
    fn lists_are_sorted_from_the_right_and_every_move_leads_back() {
        let rules = Rules::new(&Game::ORDERED, Variant::Standard, 14);
        let places = Places::new(&rules);
        let of_four = (0..7).map(|place| lists::write(places.list(4, place).into_iter())).join(" ");
        assert_eq!(of_four, "(1,3) (2,2) (1,1,2) (3,1) (1,2,1) (2,1,1) (1,1,1,1)");

        for place in 0..places.count(14) {
            let list = places.list(14, place);
            assert_eq!(places.place(14, list.iter().copied()), place);
            for turn in rules.turns(&list) {
                assert!(places.place(14, rules.after(&list, turn).into_iter()) < place);
            }
        }
    }
}
