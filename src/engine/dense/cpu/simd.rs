//! Vectors of eight words, and the choice of instructions at run time.
//!
//! Lane-wise work is written on plain arrays, which the compiler turns into whatever the
//! enclosing function may use. [`Simd`] spells out the steps that it would otherwise do in pieces.

use bytemuck::cast;
#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::{__m128i, __m256i};
use std::array::from_fn;

pub const LANES: usize = 8;
pub type Vector = [u32; LANES];
/// The words in a line of the cache, and in the widest vectors.
pub const LINE: usize = 16;
pub type Line = [u32; LINE];
/// A wide sum for each lane: the even lanes, and then the odd ones.
pub type Sums = [[u64; LANES / 2]; 2];

#[inline(always)]
pub fn zip(a: Vector, b: Vector, f: impl Fn(u32, u32) -> u32) -> Vector {
    from_fn(|lane| f(a[lane], b[lane]))
}

#[cfg(target_arch = "x86_64")]
pulp::simd_type!({
    /// AVX-512 with counts of bits and funnel shifts: Ice Lake, Zen 4 and later.
    pub struct Avx512 {
        bmi1: f!("bmi1"),
        bmi2: f!("bmi2"),
        lzcnt: f!("lzcnt"),
        popcnt: f!("popcnt"),
        foundation: f!("avx512f"),
        quadwords: f!("avx512dq"),
        short_vectors: f!("avx512vl"),
        funnel_shifts: f!("avx512vbmi2"),
        bit_counts: f!("avx512vpopcntdq"),
    }
});

#[derive(Clone, Copy)]
pub enum Isa {
    /// What every processor of the target has: SSE2 or NEON.
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(pulp::x86::V3),
    #[cfg(target_arch = "x86_64")]
    Avx512(pulp::x86::V3, Avx512),
}

/// Code to be compiled once for each instruction set. `run` must be `#[inline(always)]`.
pub trait Kernel {
    fn run(self, simd: impl Simd);
}

impl Isa {
    /// All that this processor has, the best last.
    pub fn all() -> impl Iterator<Item = Self> {
        #[cfg(target_arch = "x86_64")]
        let more = pulp::x86::V3::try_new().into_iter().flat_map(|avx2| {
            [Some(Self::Avx2(avx2)), Avx512::try_new().map(|more| Self::Avx512(avx2, more))]
        });
        #[cfg(not(target_arch = "x86_64"))]
        let more = [];
        [Some(Self::Portable)].into_iter().chain(more).flatten()
    }

    pub fn detect() -> Self {
        Self::all().last().unwrap_or(Self::Portable)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Portable if cfg!(target_feature = "neon") => "NEON",
            Self::Portable => "portable vectors",
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => "AVX2",
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(..) => "AVX-512",
        }
    }

    pub fn run(self, kernel: impl Kernel) {
        match self {
            Self::Portable => kernel.run(Portable),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(avx2) => avx2.vectorize(
                #[inline(always)]
                || kernel.run(avx2),
            ),
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(avx2, avx512) => avx512.vectorize(
                #[inline(always)]
                || kernel.run((avx2, avx512)),
            ),
        }
    }
}

pub trait Simd: Copy {
    fn transpose(self, rows: [&Vector; LANES]) -> [Vector; LANES];

    fn and(self, a: Vector, b: Vector) -> Vector;

    /// `a | b & mask`
    #[inline(always)]
    fn or_within(self, a: Line, b: Line, mask: Line) -> Line {
        let [a0, a1]: [Vector; 2] = cast(a);
        let [b0, b1]: [Vector; 2] = cast(b);
        let [mask0, mask1]: [Vector; 2] = cast(mask);
        cast([
            zip(a0, self.and(b0, mask0), |a, b| a | b),
            zip(a1, self.and(b1, mask1), |a, b| a | b),
        ])
    }

    /// Adds `factor` times each lane to its sum.
    fn add_products(self, sums: Sums, lanes: Vector, factor: u32) -> Sums;

    /// Hints that the cache line at this address will be read soon.
    fn prefetch(self, _address: *const u32) {}
}

#[derive(Clone, Copy)]
pub struct Portable;

impl Simd for Portable {
    #[inline(always)]
    fn transpose(self, rows: [&Vector; LANES]) -> [Vector; LANES] {
        from_fn(|i| from_fn(|j| rows[j][i]))
    }

    #[inline(always)]
    fn and(self, a: Vector, b: Vector) -> Vector {
        zip(a, b, |a, b| a & b)
    }

    #[inline(always)]
    fn add_products(self, sums: Sums, lanes: Vector, factor: u32) -> Sums {
        let product = |lane: usize| u64::from(lanes[lane]) * u64::from(factor);
        from_fn(|odd| from_fn(|pair| sums[odd][pair].wrapping_add(product(2 * pair + odd))))
    }
}

#[cfg(target_arch = "x86_64")]
impl Simd for pulp::x86::V3 {
    #[inline(always)]
    fn transpose(self, rows: [&Vector; LANES]) -> [Vector; LANES] {
        let mut columns = [[0; LANES]; LANES];
        for half in 0..2 {
            // Pairing rows i and i + 4 while loading leaves only shuffles within 128 bits.
            let mut pairs: [__m256i; 4] = cast([0u32; 32]);
            for (i, pair) in pairs.iter_mut().enumerate() {
                let low: [__m128i; 2] = cast(*rows[i]);
                let high: [__m128i; 2] = cast(*rows[i + 4]);
                *pair = self.avx._mm256_set_m128i(high[half], low[half]);
            }

            let [a, b, c, d] = pairs;
            let avx2 = self.avx2;
            let ab01 = avx2._mm256_unpacklo_epi32(a, b);
            let ab23 = avx2._mm256_unpackhi_epi32(a, b);
            let cd01 = avx2._mm256_unpacklo_epi32(c, d);
            let cd23 = avx2._mm256_unpackhi_epi32(c, d);
            columns[4 * half] = cast(avx2._mm256_unpacklo_epi64(ab01, cd01));
            columns[4 * half + 1] = cast(avx2._mm256_unpackhi_epi64(ab01, cd01));
            columns[4 * half + 2] = cast(avx2._mm256_unpacklo_epi64(ab23, cd23));
            columns[4 * half + 3] = cast(avx2._mm256_unpackhi_epi64(ab23, cd23));
        }
        columns
    }

    #[inline(always)]
    fn and(self, a: Vector, b: Vector) -> Vector {
        cast(self.avx2._mm256_and_si256(cast(a), cast(b)))
    }

    #[inline(always)]
    fn add_products(self, [even, odd]: Sums, lanes: Vector, factor: u32) -> Sums {
        let avx2 = self.avx2;
        let lanes = cast(lanes);
        let factor = cast([factor; LANES]);
        let odd_lanes = avx2._mm256_srli_epi64::<32>(lanes);
        cast([
            avx2._mm256_add_epi64(cast(even), avx2._mm256_mul_epu32(lanes, factor)),
            avx2._mm256_add_epi64(cast(odd), avx2._mm256_mul_epu32(odd_lanes, factor)),
        ])
    }

    #[inline(always)]
    fn prefetch(self, address: *const u32) {
        self.sse._mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
}

/// Child slabs are ORed in a line at a time. The sweep keeps its eight lanes.
#[cfg(target_arch = "x86_64")]
impl Simd for (pulp::x86::V3, Avx512) {
    #[inline(always)]
    fn transpose(self, rows: [&Vector; LANES]) -> [Vector; LANES] {
        self.0.transpose(rows)
    }

    #[inline(always)]
    fn and(self, a: Vector, b: Vector) -> Vector {
        Simd::and(self.0, a, b)
    }

    #[inline(always)]
    fn or_within(self, a: Line, b: Line, mask: Line) -> Line {
        let avx512 = self.1.foundation;
        cast(avx512._mm512_or_si512(cast(a), avx512._mm512_and_si512(cast(b), cast(mask))))
    }

    #[inline(always)]
    fn add_products(self, sums: Sums, lanes: Vector, factor: u32) -> Sums {
        self.0.add_products(sums, lanes, factor)
    }

    #[inline(always)]
    fn prefetch(self, address: *const u32) {
        self.0.prefetch(address);
    }
}
