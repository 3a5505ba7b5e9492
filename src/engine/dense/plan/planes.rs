//! The bits of a [`Contest`], as planes that each have the layout of two-player labels.
//!
//! A seat's bit follows from the next seat's bit in each child, and combine 1 leads to the next
//! position of the same row. So the planes are skewed: from one position of a row to the next, a
//! plane moves on by a seat. Combine 1 then stays in its plane, and one addition settles a word.
//!
//! A slab holds its first word in every plane, then its second word, and so on.

use crate::game::{contest::Contest, fingerprint::bit};
use itertools::{Itertools, iproduct};
use std::ops::{BitAnd, BitOr, BitXor, Not};

#[derive(Clone)]
pub struct Planes {
    pub contest: Contest,
    pub count: usize,
    reversed: bool,
    /// By turn, and then by plane.
    turned: Vec<u8>,
    /// By column modulo the seats, and then by plane.
    parities: Vec<u32>,
}

/// The labels of a word, in the bits of `mask`.
///
/// `wins` is the OR of the children by all moves but combine 1, and `carry` is the label just below
/// the word. Each label is (its win OR the label below) XOR its change. With the running parity of
/// the changes taken out, a win sets or clears a bit and any other bit copies the one below, which
/// is what a carry does.
#[inline(always)]
pub fn settle<W: Bits>(wins: W, parities: u32, mask: u32, carry: W) -> W {
    let sets = wins & (!(parities << 1) & mask) | parities & !mask;
    let copies = !wins & mask;
    let sum = (sets | copies).wrapping_add(sets).wrapping_add(carry);
    ((sets | copies & !sum) ^ parities) & mask
}

/// A word, or a vector of them.
pub trait Bits:
    Copy
    + Not<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitAnd<u32, Output = Self>
    + BitOr<u32, Output = Self>
    + BitXor<u32, Output = Self>
{
    fn wrapping_add(self, other: Self) -> Self;
}

impl Bits for u32 {
    #[inline(always)]
    fn wrapping_add(self, other: Self) -> Self {
        self.wrapping_add(other)
    }
}

impl Planes {
    pub fn new(contest: Contest, reversed: bool) -> Self {
        let seats = contest.seats as usize;
        let count = contest.bits() as usize;
        let planes = Self { contest, count, reversed, turned: vec![], parities: vec![] };
        let turned = |(turn, plane)| planes.rotate(plane, turn as i64) as u8;
        let parities = |(column, plane): (usize, usize)| {
            let ts = 32 * column as u64..32 * (column as u64 + 1);
            let changing = ts.filter(|&t| contest.changes >> planes.seat(plane, t) & 1 == 1);
            changing.fold(0, |parities, t| parities ^ u32::MAX << bit(reversed, t))
        };

        let all = || iproduct!(0..seats, 0..count);
        Self {
            turned: all().map(turned).collect_vec(),
            parities: all().map(parities).collect(),
            ..planes
        }
    }

    /// Whether a set bit simply means a losing position.
    pub fn are_two_players(&self) -> bool {
        (self.count, self.contest.changes) == (1, 1)
    }

    /// The plane so many further on, within its pattern.
    fn rotate(&self, plane: usize, by: i64) -> usize {
        let seats = self.contest.seats as usize;
        plane - plane % seats + ((plane % seats) as i64 + by).rem_euclid(seats as i64) as usize
    }

    /// What combine 1 adds to t.
    fn skew(&self) -> i64 {
        if self.reversed { -1 } else { 1 }
    }

    /// The bit of the contest's label that a plane holds at the position t of a row.
    pub fn seat(&self, plane: usize, t: u64) -> usize {
        self.rotate(plane, self.skew() * t as i64)
    }

    /// How many planes further on the child is read, by a move that adds `second` to t.
    pub fn turn(&self, second: i64) -> usize {
        (1 - self.skew() * second).rem_euclid(self.contest.seats.into()) as usize
    }

    /// For each plane, the one so many further on.
    #[inline(always)]
    pub fn turned(&self, turn: usize) -> &[u8] {
        &self.turned[turn % self.contest.seats as usize * self.count..][..self.count]
    }

    /// For each plane, the `parities` of [`settle`].
    #[inline(always)]
    pub fn parities(&self, column: u32) -> &[u32] {
        &self.parities[(column % self.contest.seats) as usize * self.count..][..self.count]
    }

    /// A label whose OR with those of no children gives a position with no move its own.
    pub fn wins_at_the_end(&self) -> u64 {
        self.contest.terminal() ^ self.contest.changes
    }

    /// That label's bit in a plane, at the position t of a row.
    pub fn wins_at_end(&self, plane: usize, t: u64) -> bool {
        self.wins_at_the_end() >> self.seat(plane, t) & 1 == 1
    }

    /// The label of the position t of a row, from its word in each plane.
    pub fn label(&self, words: &[u32], t: u64) -> u64 {
        let held = |plane: usize| u64::from(words[plane] >> bit(self.reversed, t) & 1);
        (0..self.count).map(|plane| held(plane) << self.seat(plane, t)).sum()
    }
}
