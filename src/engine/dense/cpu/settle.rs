//! What the fast kernel does to a sheet, which has a vector of eight slabs for each word: for two
//! players, and for the planes of any contest.

use super::simd::{LANES, Simd, Sums, Vector, zip};
use crate::engine::dense::plan::{
    links::Tap,
    planes::{Planes, settle},
    program::{Source, Word},
};
use std::array::from_fn;

const ZERO: Vector = [0; LANES];

pub trait Settler: Copy {
    fn planes(self) -> usize;

    /// Whether its bits are losing positions, with a fingerprint.
    fn has_tally(self) -> bool;

    /// ORs in what a tap reads of the child's sheet. `own` starts at the slab's first word.
    fn or_tap(self, tap: &Tap, sources: &[Source], child: &[Vector], own: &mut [Vector]);

    /// Turns a sheet of wins by outer moves into a sheet of labels. Returns each slab's
    /// fingerprint, but for the factor of its prefix.
    fn sweep<'a>(
        self,
        simd: impl Simd,
        words: impl Iterator<Item = (usize, &'a Word)>,
        inner: &[Tap],
        sheet: &mut [Vector],
    ) -> [u64; LANES];
}

/// The losing positions of a word, given those that no move but combine 1 can win.
///
/// Combine 1 leads one bit down, so in each run of open bits the lowest loses, the next wins, and
/// so on. One subtraction finds them all; simdjson finds escaped characters the same way.
#[inline(always)]
fn alternate(open: u32) -> u32 {
    const ODD: u32 = 0xaaaa_aaaa;
    ((open << 1 | ODD).wrapping_sub(open) ^ ODD) & open
}

#[inline(always)]
fn or(a: Vector, b: Vector) -> Vector {
    zip(a, b, |a, b| a | b)
}

/// [`Tap::join`], for a shift that is not zero.
#[inline(always)]
fn join(shift: u32, left: Vector, right: Vector) -> Vector {
    zip(left, right, |left, right| left << shift | right >> (32 - shift))
}

#[derive(Clone, Copy)]
pub struct TwoPlayers;

impl Settler for TwoPlayers {
    #[inline(always)]
    fn planes(self) -> usize {
        1
    }

    #[inline(always)]
    fn has_tally(self) -> bool {
        true
    }

    #[inline(always)]
    fn or_tap(self, tap: &Tap, sources: &[Source], child: &[Vector], own: &mut [Vector]) {
        let words = own.iter_mut().zip(sources);
        if tap.shift == 0 {
            for (wins, &[left, _]) in words {
                *wins = or(*wins, child[left as usize]);
            }
        } else {
            for (wins, &[left, right]) in words {
                *wins = or(*wins, join(tap.shift, child[left as usize], child[right as usize]));
            }
        }
    }

    #[inline(always)]
    fn sweep<'a>(
        self,
        simd: impl Simd,
        words: impl Iterator<Item = (usize, &'a Word)>,
        inner: &[Tap],
        sheet: &mut [Vector],
    ) -> [u64; LANES] {
        let combine = inner[0].shift;
        let split = inner[1].shift;
        let mut losing = ZERO;
        let mut sums = Sums::default();
        for (index, word) in words {
            // Combine 2 and split 2 read the row above, which is already settled.
            let left = sheet[word.inner[0] as usize];
            let right = sheet[word.inner[1] as usize];
            let wins =
                or(sheet[1 + index], or(join(combine, left, right), join(split, left, right)));

            // Combine 1 reads the bit below, which for the lowest bit is in the word before.
            losing = zip(wins, losing, |wins, before| {
                alternate(!(wins | before >> 31 & word.continues) & word.mask)
            });
            sheet[1 + index] = losing;
            sums = simd.add_products(sums, losing, word.factor);
        }
        from_fn(|lane| sums[lane % 2][lane / 2])
    }
}

/// Aligned links are ORed in as they lie, so until the sweep a plane's wins wait one plane on.
impl Settler for &Planes {
    #[inline(always)]
    fn planes(self) -> usize {
        self.count
    }

    #[inline(always)]
    fn has_tally(self) -> bool {
        false
    }

    #[inline(always)]
    fn or_tap(self, tap: &Tap, sources: &[Source], child: &[Vector], own: &mut [Vector]) {
        let turned = self.turned(self.turn(tap.second) + self.contest.seats as usize - 1);
        for (own, source) in own.chunks_exact_mut(self.count).zip(sources) {
            let [left, right] = source.map(|word| word as usize * self.count);
            for (wins, &plane) in own.iter_mut().zip(turned) {
                let left = child[left + usize::from(plane)];
                let right = child[right + usize::from(plane)];
                *wins = or(*wins, zip(left, right, |left, right| tap.join(left, right)));
            }
        }
    }

    #[inline(always)]
    fn sweep<'a>(
        self,
        _: impl Simd,
        words: impl Iterator<Item = (usize, &'a Word)>,
        inner: &[Tap],
        sheet: &mut [Vector],
    ) -> [u64; LANES] {
        let planes = self.count;
        let waiting = self.turned(1);
        let [combine, split] = [0, 1].map(|nth| self.turned(self.turn(inner[nth].second)));
        let shifts = [inner[0].shift, inner[1].shift];
        let labels = &mut [ZERO; u64::BITS as usize][..planes];
        for (index, word) in words {
            let own = (1 + index) * planes;
            let parities = self.parities(word.column);
            let [left, right] = word.inner.map(|word| word as usize * planes);
            for plane in 0..planes {
                let combine = usize::from(combine[plane]);
                let split = usize::from(split[plane]);
                let inner = or(
                    join(shifts[0], sheet[left + combine], sheet[right + combine]),
                    join(shifts[1], sheet[left + split], sheet[right + split]),
                );
                let wins = or(sheet[own + usize::from(waiting[plane])], inner);
                let parities = parities[plane];
                labels[plane] = zip(wins, labels[plane], |wins, before| {
                    settle(wins, parities, word.mask, before >> 31 & word.continues)
                });
            }
            sheet[own..][..planes].copy_from_slice(labels);
        }
        [0; LANES]
    }
}
