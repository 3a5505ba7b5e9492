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
pub use portable::Portable;

/// The words in a line of the cache, and in the widest vectors.
pub const LANES: usize = 16;
pub type Vector = [u32; LANES];
pub const ZERO: Vector = [0; LANES];
/// Words are transposed in squares with this side.
pub const HALF: usize = LANES / 2;
pub type Half = [u32; HALF];
/// A wide sum for each lane: the even lanes, and then the odd ones.
pub type Sums = [[u64; HALF]; 2];

/// Counts of bits, which are yet to be added up.
pub type Counts = [u64; HALF];

/// All bits in so many lanes, and none in the others.
#[inline(always)]
pub fn heads(lanes: usize) -> Vector {
    static HEADS: [Vector; 2] = [[u32::MAX; LANES], ZERO];
    HEADS.as_flattened()[LANES - lanes..].as_chunks().0[0]
}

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
    fn transpose(self, rows: [&Half; HALF]) -> [Half; HALF];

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
    fn lanes(self, words: Vector) -> Lanes<Self> {
        Lanes { simd: self, words }
    }

    #[inline(always)]
    fn splat(self, word: u32) -> Lanes<Self> {
        self.lanes([word; LANES])
    }
}
