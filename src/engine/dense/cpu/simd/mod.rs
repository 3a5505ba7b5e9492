//! Vectors of sixteen words.
//!
//! The hot loops name their instructions, through [`Lanes`] and [`Simd`]. Left to plain arrays, the
//! compiler vectorises them well one day and across the wrong loop the next.

mod isa;
mod lanes;
mod portable;
#[cfg(target_arch = "x86_64")]
mod x86;

pub use isa::{Isa, Kernel};
pub use lanes::Lanes;
pub use portable::PORTABLE;

use bytemuck::Pod;

/// The words in a line of the cache, and in the widest vectors.
pub const LANES: usize = 16;
pub type Vector = [u32; LANES];
pub const ZERO: Vector = [0; LANES];
const HALF: usize = LANES / 2;
/// A wide sum for each lane: the even lanes, and then the odd ones.
pub type Sums = [[u64; HALF]; 2];

/// Counts of bits, which are yet to be added up.
pub type Counts = [u64; HALF];

/// Sums wrap. A shift must be the same in all lanes, and one by 32 leaves nothing.
#[derive(Clone, Copy)]
pub enum Op {
    And,
    Or,
    Xor,
    Add,
    Sub,
    Min,
    Left,
    Right,
}

/// One set of instructions.
pub trait Simd: Copy {
    /// So many lanes as one instruction permutes. It needs no more alignment than a word.
    type Register: Pod;
    /// Its lanes, and a bit for each.
    const WIDTH: usize = size_of::<Self::Register>() / size_of::<u32>();
    const ALL: u16 = u16::MAX >> (LANES - Self::WIDTH);
    /// Which lanes of one register go where in another.
    type Route: Copy;

    /// For a register whose lanes have the places from `first` on. The nth lane of the set `to` gets the nth of `places`,
    /// if that is among them. Also returns the lanes that get any.
    fn route(self, places: Self::Register, first: u32, to: u16) -> (Self::Route, u16);

    /// ORs into `sum` the lanes of `words` that the route leads there.
    fn or_routed(
        self,
        sum: Self::Register,
        route: Self::Route,
        words: Self::Register,
    ) -> Self::Register;

    /// Lane by lane.
    fn apply(self, op: Op, a: Vector, b: Vector) -> Vector;

    fn add_ones(self, counts: Counts, lanes: Vector) -> Counts;

    /// Adds `factor` times each lane to its sum.
    fn add_products(self, sums: Sums, lanes: Vector, factor: u32) -> Sums;

    /// Hints that the cache line at this address will be read soon.
    fn prefetch(self, _address: *const u32) {}

    /// The same for later, into the second level of the cache, which can wait for more lines at once.
    fn prefetch_far(self, _address: *const u32) {}

    #[inline(always)]
    fn prefetch_all<T>(self, items: &[T]) {
        for offset in (0..size_of_val(items)).step_by(size_of::<Vector>()) {
            self.prefetch(items.as_ptr().wrapping_byte_add(offset).cast());
        }
    }

    #[inline(always)]
    fn lanes(self, words: Vector) -> Lanes<Self> {
        Lanes { simd: self, words }
    }

    #[inline(always)]
    fn splat(self, word: u32) -> Lanes<Self> {
        self.lanes([word; LANES])
    }
}

/// For each set of eight lanes: its members in order, and the rank of each lane among those. What is absent is below zero.
static RANKS: [[[i8; HALF]; 2]; 1 << HALF] = {
    let mut table = [[[-16; HALF]; 2]; 1 << HALF];
    let mut entry = 0;
    while entry < HALF << HALF {
        let set = entry / HALF;
        let lane = entry % HALF;
        if set >> lane & 1 == 1 {
            let rank = (set % (1 << lane)).count_ones();
            table[set][0][rank as usize] = lane as i8;
            table[set][1][lane] = rank as i8;
        }
        entry += 1;
    }
    table
};

/// Lists the places of these lanes of the nth block, and counts them. It may write as far as a whole vector.
#[inline(always)]
pub fn list_lanes(lanes: u16, nth: usize, out: &mut [u32]) -> usize {
    let mut count = 0;
    for (half, lanes) in lanes.to_le_bytes().into_iter().enumerate() {
        let first = (nth * LANES + half * HALF) as u32;
        let members = &RANKS[usize::from(lanes)][0];
        for (place, &lane) in out[count..][..HALF].iter_mut().zip(members) {
            *place = first + u32::from(lane as u8);
        }
        count += lanes.count_ones() as usize;
    }
    count
}
