//! Runs a program on a block whose children have been gathered: for two players, for the planes of any contest, and
//! for rays.

use super::{
    program::{Programs, Recipe, Source},
    simd::{Counts, Lanes, Simd, Sums, Vector},
};
use crate::{
    engine::dense::plan::{
        Plan,
        planes::{Bits, settle},
    },
    game::fingerprint::Tally,
};
use std::ptr;

#[derive(Clone, Copy)]
pub struct Sweep<'a, S> {
    pub simd: S,
    pub is_reversed: bool,
    /// As many as the longest slab has words.
    pub recipes: &'a [Recipe],
    pub sources: &'a [Source],
    /// The words of each slab, in all planes.
    pub lengths: Vector,
    /// The addresses of blocks that will soon be needed. They are only hints, and are never read through.
    pub ahead: &'a [usize],
}

/// What a block adds to the tally.
#[derive(Default)]
pub struct Losers {
    counts: Counts,
    /// Each slab's fingerprint, but for the factor of its prefix.
    sums: Sums,
}

impl Losers {
    #[inline(always)]
    fn add<S: Simd>(&mut self, Lanes { simd, words }: Lanes<S>, recipe: &Recipe) {
        self.counts = simd.add_ones(self.counts, words);
        self.sums = simd.add_products(self.sums, words, recipe.factor);
    }

    /// `factors` starts with those of the block.
    #[inline(always)]
    pub fn tally(self, factors: &[u64]) -> Tally {
        let mut tally = Tally { losing: self.counts.iter().sum(), ..Tally::default() };
        for (lane, factor) in factors.iter().enumerate().take(self.sums.as_flattened().len()) {
            let term = self.sums[lane % 2][lane / 2].wrapping_mul(*factor);
            tally.fingerprint = tally.fingerprint.wrapping_add(term);
        }
        tally
    }
}

/// The losing positions of a word, given those that no move but combine 1 can win.
///
/// Combine 1 leads one bit down, so in each run of open bits the lowest loses, the next wins, and
/// so on. One subtraction finds them all; simdjson finds escaped characters the same way.
#[inline(always)]
fn alternate<S: Simd>(open: Lanes<S>) -> Lanes<S> {
    const ODD: u32 = 0xaaaa_aaaa;
    (((open << 1 | ODD) - open) ^ ODD) & open
}

impl<S: Simd> Bits for Lanes<S> {
    #[inline(always)]
    fn wrapping_add(self, other: Self) -> Self {
        self + other
    }
}

impl<S: Simd> Sweep<'_, S> {
    /// Fills the region of labels.
    #[inline(always)]
    pub fn run(self, plan: &Plan, programs: &Programs, space: &mut [Vector]) -> Losers {
        // Most games have five taps, and a loop of known length is unrolled.
        match <[u32; 5]>::try_from(&programs.shifts[..]) {
            Ok(five) => self.with(&five, plan, programs, space),
            Err(_) => self.with(&programs.shifts, plan, programs, space),
        }
    }

    #[inline(always)]
    fn with(self, shifts: &[u32], plan: &Plan, all: &Programs, space: &mut [Vector]) -> Losers {
        match (&plan.rays, plan.planes.are_two_players()) {
            (Some(_), _) => self.for_rays(all, shifts, space),
            (None, true) => self.for_two_players(shifts, all.labels(), space),
            (None, false) => self.for_planes(shifts, all.labels(), space),
        }
    }

    /// The nth word in an order that has every word after its children: its index, its recipe and its sources.
    #[inline(always)]
    fn word(&self, nth: usize, taps: usize) -> (usize, &Recipe, &[Source]) {
        for address in self.ahead {
            self.simd.prefetch_far(ptr::without_provenance(address + nth * size_of::<Vector>()));
        }
        let index = if self.is_reversed { self.recipes.len() - 1 - nth } else { nth };
        (index, &self.recipes[index], &self.sources[index * taps..][..taps])
    }

    /// All bits in the lanes whose slabs have this word.
    #[inline(always)]
    fn has(&self, index: usize) -> Lanes<S> {
        self.simd.lanes(self.lengths).above(index)
    }

    /// [`Tap::join`](crate::engine::dense::plan::links::Tap::join), in all lanes. With no shift, `right` is the word of zeros.
    #[inline(always)]
    fn join(&self, shift: u32, [left, right]: Source, space: &[Vector]) -> Lanes<S> {
        let simd = self.simd;
        simd.lanes(space[left as usize]) << (shift % 32)
            | simd.lanes(space[right as usize]) >> (shift.wrapping_neg() % 32)
    }

    /// By all moves but combine 1.
    #[inline(always)]
    fn wins(
        &self,
        recipe: &Recipe,
        shifts: &[u32],
        sources: &[Source],
        space: &[Vector],
    ) -> Lanes<S> {
        let mut wins = self.simd.lanes(space[recipe.aligned as usize]);
        for (&shift, &source) in shifts.iter().zip(sources) {
            wins = wins | self.join(shift, source, space);
        }
        wins
    }

    #[inline(always)]
    fn for_two_players(self, shifts: &[u32], labels: usize, space: &mut [Vector]) -> Losers {
        let mut losers = Losers::default();
        let mut losing = self.simd.splat(0);
        for nth in 0..self.recipes.len() {
            let (index, recipe, sources) = self.word(nth, shifts.len());
            let open = !self.wins(recipe, shifts, sources, space) & (self.has(index) & recipe.mask);

            // Combine 1 reads the bit below, which for the lowest bit is in the word before.
            losing = alternate(open & !(losing >> 31 & recipe.continues));
            space[labels + index] = losing.words;
            losers.add(losing, recipe);
        }
        losers
    }

    #[inline(always)]
    fn for_planes(self, shifts: &[u32], labels: usize, space: &mut [Vector]) -> Losers {
        for nth in 0..self.recipes.len() {
            let (index, recipe, sources) = self.word(nth, shifts.len());
            let wins = self.wins(recipe, shifts, sources, space);
            let carry = self.simd.lanes(space[recipe.before as usize]) >> 31;
            let settled = settle(wins, recipe.parities, recipe.mask, carry);
            space[labels + index] = (settled & self.has(index)).words;
        }
        Losers::default()
    }

    /// Each tap has a region for its rays. The ray of combine 1 is the row itself, in which only the first open
    /// position loses.
    #[inline(always)]
    fn for_rays(self, programs: &Programs, shifts: &[u32], space: &mut [Vector]) -> Losers {
        let simd = self.simd;
        let zero = simd.splat(0);
        let mut losers = Losers::default();
        let mut has_loser = zero;
        let (labels, rays, room) = (programs.labels(), programs.ray(0), programs.room);
        for nth in 0..self.recipes.len() {
            let (index, recipe, sources) = self.word(nth, shifts.len());
            let mask = self.has(index) & recipe.mask;
            let mut wins = simd.lanes(space[recipe.aligned as usize]);
            for (tap, (&shift, &source)) in shifts.iter().zip(sources).enumerate() {
                let beyond = self.join(shift, source, space) & mask;
                space[rays + tap * room + index] = beyond.words;
                wins = wins | beyond;
            }

            has_loser = has_loser & recipe.continues.wrapping_neg();
            let open = !(wins | has_loser) & mask;
            let losing = open & (zero - open);
            has_loser = has_loser | (zero - open.min(1));

            for tap in 0..shifts.len() {
                let ray = &mut space[rays + tap * room + index];
                *ray = (simd.lanes(*ray) | losing).words;
            }
            space[labels + index] = losing.words;
            losers.add(losing, recipe);
        }
        losers
    }
}
