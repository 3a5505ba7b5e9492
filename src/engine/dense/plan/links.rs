//! The moves, as the dense engine sees them: which slab they lead to, and which bits they read.

use super::prefixes::FIRST;
use crate::{
    game::{Pile, Rule, Rules},
    sorting::Sorting,
};
use itertools::Itertools;

/// How one move reads the slab that it leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tap {
    /// The changes in the counts of the second and third terms, and in a row's q.
    pub second: i64,
    pub third: i64,
    pub q: i64,
    /// The children of a word lie in two columns, this far from its own; see [`Tap::join`].
    pub left: i64,
    pub right: i64,
    pub shift: u32,
}

impl Tap {
    /// One that reads a row which no slab has.
    pub const NOWHERE: Self =
        Self { second: 0, third: 1 << 31, q: i32::MIN as i64, left: 0, right: 0, shift: 0 };

    fn new(rules: &Rules, one: &Rule) -> Self {
        let second = one.change(1);
        let column = second.div_euclid(32);
        let bits = second.rem_euclid(32) as u32;
        let (left, right, shift) = match rules.is_reversed() && bits > 0 {
            true => (column + 1, column, 32 - bits),
            false => (column, column + 1, bits),
        };
        let q = one.change(0) + second * rules.terms[1] as i64;
        Self { second, third: one.change(2), q, left, right, shift }
    }

    /// Lines up each child with its parent's bit.
    #[inline(always)]
    pub fn join(self, left: u32, right: u32) -> u32 {
        left << self.shift | right >> 1 >> (31 - self.shift)
    }
}

/// From a group to the group that holds some of its children.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hop {
    /// How many steps earlier the children were labelled.
    pub age: usize,
    /// The children's remainder less the parents'.
    pub remainder: i64,
}

/// The moves that change the prefix in one way, and so lead from a slab to one other slab.
#[derive(Debug, Clone)]
pub struct Link {
    /// What the parent's prefix must hold, and what the child's then holds.
    pub takes: Vec<Pile>,
    pub gives: Vec<Pile>,
    /// An index into [`Links::hops`].
    pub hop: usize,
    pub taps: Vec<Tap>,
    aligned: bool,
}

impl Link {
    /// Whether each child lies at the same word and bit of its slab as its parent.
    pub fn is_aligned(&self) -> bool {
        self.aligned
    }
}

/// The most moves that change the prefix. The links then fit a mask of 32 bits.
pub const MAX_OUTER_MOVES: usize = 32;

#[derive(Clone)]
pub struct Links {
    /// Combine 2 and split 2, which lead to another row of the slab. Combine 1 stays in its row.
    pub inner: Vec<Tap>,
    pub outer: Vec<Link>,
    /// How many of those are aligned. They come first, and end with any that shortens the slab.
    pub aligned: usize,
    pub hops: Vec<Hop>,
    /// By a slab's highest term: the greatest age at which a link can still lead to it.
    lifetimes: Vec<usize>,
}

impl Links {
    pub fn new(rules: &Rules, weights: &[i128]) -> Self {
        let mut inner = vec![];
        let mut outer = Vec::<Link>::new();
        let mut hops = vec![];
        for one in rules.moves.iter().filter(|one| one.top() > 1) {
            let tap = Tap::new(rules, one);
            if one.top() < FIRST {
                inner.push(tap);
                continue;
            }

            let [takes, gives] = [&one.takes, &one.gives]
                .map(|piles| piles.iter().copied().filter(|pile| pile.term >= FIRST).collect_vec());
            let alike = outer.iter_mut().find(|link| link.takes == takes && link.gives == gives);
            // In the accelerated game each move has rays of its own.
            if let Some(link) = alike.filter(|_| rules.repeat_limit() == 1) {
                link.taps.push(tap);
                continue;
            }

            let low_value = |term: usize| if term < FIRST { rules.terms[term].into() } else { 0 };
            let age = rules.rise(one, weights) as usize;
            let new = Hop { age, remainder: one.gain(low_value) as i64 };
            let hop = hops.iter().position(|&known| known == new).unwrap_or_else(|| {
                hops.push(new);
                hops.len() - 1
            });
            outer.push(Link { takes, gives, hop, taps: vec![tap], aligned: false });
        }

        // The shaders expect two inner taps, and at most one aligned link to a shorter slab.
        if let [only] = inner[..] {
            inner.push(only);
        }

        let mut has_shorter = false;
        for link in &mut outer {
            link.aligned = matches!(link.taps[..], [Tap { second: 0, q: 0, .. }])
                && !(hops[link.hop].remainder < 0 && std::mem::replace(&mut has_shorter, true));
        }

        outer = outer
            .into_iter()
            .in_order_by(|link| (!link.is_aligned(), hops[link.hop].remainder < 0))
            .collect();
        let lifetime = |highest: usize| {
            let possible = |link: &&Link| link.gives.iter().all(|pile| pile.term <= highest);
            outer.iter().filter(possible).map(|link| hops[link.hop].age).max().unwrap_or(0)
        };
        let lifetimes = (0..rules.terms.len()).map(lifetime).collect();
        let aligned = outer.partition_point(Link::is_aligned);
        Self { inner, outer, aligned, hops, lifetimes }
    }

    #[inline(always)]
    pub fn hop(&self, link: usize) -> Hop {
        self.hops[self.outer[link].hop]
    }

    pub fn age(&self, link: usize) -> usize {
        self.hop(link).age
    }

    pub fn lifetime(&self, highest_term: usize) -> usize {
        self.lifetimes[highest_term]
    }

    /// The most that a move changes the remainder, and at least 1.
    pub fn reach(&self) -> u64 {
        self.hops.iter().map(|hop| hop.remainder.unsigned_abs()).fold(1, u64::max)
    }

    /// How many earlier steps a step reads.
    pub fn depth(&self) -> usize {
        self.lifetimes.last().copied().unwrap_or(0)
    }
}
