//! AVX2 and AVX-512.

use super::{Counts, HALF, LANES, Op, PORTABLE, RANKS, Simd, Sums, Vector};
use bytemuck::cast;
use std::arch::x86_64::{__m256i, __m512i};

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

type Half = [u32; HALF];

impl Simd for pulp::x86::V3 {
    type Register = Half;
    /// Where each lane comes from, and all bits in those that come from anywhere.
    type Route = [Half; 2];

    #[inline(always)]
    fn route(self, places: Half, first: u32, to: u16) -> (Self::Route, u16) {
        let avx2 = self.avx2;
        let ranks = avx2._mm256_cvtepi8_epi32(cast([RANKS[usize::from(to as u8)][1], [0; HALF]]));
        let lanes = avx2._mm256_sub_epi32(cast(places), cast([first; HALF]));
        let sources = avx2._mm256_permutevar8x32_epi32(lanes, ranks);
        let beyond = avx2._mm256_srli_epi32::<3>(avx2._mm256_or_si256(sources, ranks));
        let kept = avx2._mm256_cmpeq_epi32(beyond, cast([0; HALF]));
        (cast([sources, kept]), self.avx._mm256_movemask_ps(cast(kept)) as u16)
    }

    #[inline(always)]
    fn or_routed(self, sum: Half, [sources, kept]: Self::Route, words: Half) -> Half {
        let moved = self.avx2._mm256_permutevar8x32_epi32(cast(words), cast(sources));
        cast(self.avx2._mm256_or_si256(cast(sum), self.avx2._mm256_and_si256(moved, cast(kept))))
    }

    #[inline(always)]
    fn apply(self, op: Op, a: Vector, b: Vector) -> Vector {
        let avx2 = self.avx2;
        let mut halves: [__m256i; 2] = cast(a);
        for (a, b) in halves.iter_mut().zip(cast::<_, [__m256i; 2]>(b)) {
            *a = match op {
                Op::And => avx2._mm256_and_si256(*a, b),
                Op::Or => avx2._mm256_or_si256(*a, b),
                Op::Xor => avx2._mm256_xor_si256(*a, b),
                Op::Add => avx2._mm256_add_epi32(*a, b),
                Op::Sub => avx2._mm256_sub_epi32(*a, b),
                Op::Min => avx2._mm256_min_epu32(*a, b),
                Op::Left => avx2._mm256_sllv_epi32(*a, b),
                Op::Right => avx2._mm256_srlv_epi32(*a, b),
            };
        }
        cast(halves)
    }

    /// Looks up each half of a byte in a table, and adds up the bytes.
    #[inline(always)]
    fn add_ones(self, counts: Counts, lanes: Vector) -> Counts {
        const ONES: [u8; 16] = [0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4];
        let avx2 = self.avx2;
        let mut counts: [__m256i; 2] = cast(counts);
        for (counts, bytes) in counts.iter_mut().zip(cast::<_, [__m256i; 2]>(lanes)) {
            let mut ones = cast([0u8; 32]);
            for halves in [bytes, avx2._mm256_srli_epi32::<4>(bytes)] {
                let halves = avx2._mm256_and_si256(halves, cast([0xfu8; 32]));
                ones =
                    avx2._mm256_add_epi8(ones, avx2._mm256_shuffle_epi8(cast([ONES; 2]), halves));
            }
            *counts = avx2._mm256_add_epi64(*counts, avx2._mm256_sad_epu8(ones, cast([0u8; 32])));
        }
        cast(counts)
    }

    #[inline(always)]
    fn add_products(self, sums: Sums, lanes: Vector, factor: u32) -> Sums {
        let avx2 = self.avx2;
        let factor = cast([factor; HALF]);
        let [mut even, mut odd]: [[__m256i; 2]; 2] = cast(sums);
        for (half, lanes) in cast::<_, [__m256i; 2]>(lanes).into_iter().enumerate() {
            let odd_lanes = avx2._mm256_srli_epi64::<32>(lanes);
            even[half] = avx2._mm256_add_epi64(even[half], avx2._mm256_mul_epu32(lanes, factor));
            odd[half] = avx2._mm256_add_epi64(odd[half], avx2._mm256_mul_epu32(odd_lanes, factor));
        }
        cast([even, odd])
    }

    #[inline(always)]
    fn prefetch(self, address: *const u32) {
        self.sse._mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }

    #[inline(always)]
    fn prefetch_far(self, address: *const u32) {
        self.sse._mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T1 }>(address.cast());
    }
}

impl Simd for (pulp::x86::V3, Avx512) {
    type Register = Vector;
    /// Where each lane comes from, and a bit for those that come from anywhere.
    type Route = (Vector, u16);

    #[inline(always)]
    fn route(self, places: Vector, first: u32, to: u16) -> (Self::Route, u16) {
        let avx512 = self.1.foundation;
        let lanes = avx512._mm512_sub_epi32(cast(places), cast([first; LANES]));
        let sources = avx512._mm512_maskz_expand_epi32(to, lanes);
        let kept = to & avx512._mm512_cmplt_epu32_mask(sources, cast([LANES as u32; LANES]));
        ((cast(sources), kept), kept)
    }

    #[inline(always)]
    fn or_routed(self, sum: Vector, (sources, kept): Self::Route, words: Vector) -> Vector {
        let avx512 = self.1.foundation;
        let moved = avx512._mm512_maskz_permutexvar_epi32(kept, cast(sources), cast(words));
        cast(avx512._mm512_or_si512(cast(sum), moved))
    }

    #[inline(always)]
    fn apply(self, op: Op, a: Vector, b: Vector) -> Vector {
        let avx512 = self.1.foundation;
        let [a, b] = cast::<_, [__m512i; 2]>([a, b]);
        cast(match op {
            Op::And => avx512._mm512_and_si512(a, b),
            Op::Or => avx512._mm512_or_si512(a, b),
            Op::Xor => avx512._mm512_xor_si512(a, b),
            Op::Add => avx512._mm512_add_epi32(a, b),
            Op::Sub => avx512._mm512_sub_epi32(a, b),
            Op::Min => avx512._mm512_min_epu32(a, b),
            Op::Left => avx512._mm512_sllv_epi32(a, b),
            Op::Right => avx512._mm512_srlv_epi32(a, b),
        })
    }

    #[inline(always)]
    fn add_ones(self, counts: Counts, lanes: Vector) -> Counts {
        let ones = PORTABLE.add_ones(Counts::default(), lanes);
        cast(self.1.foundation._mm512_add_epi64(cast(counts), cast(ones)))
    }

    #[inline(always)]
    fn add_products(self, [even, odd]: Sums, lanes: Vector, factor: u32) -> Sums {
        let avx512 = self.1.foundation;
        let lanes = cast(lanes);
        let factor = cast([factor; LANES]);
        let odd_lanes = avx512._mm512_srli_epi64::<32>(lanes);
        cast([
            avx512._mm512_add_epi64(cast(even), avx512._mm512_mul_epu32(lanes, factor)),
            avx512._mm512_add_epi64(cast(odd), avx512._mm512_mul_epu32(odd_lanes, factor)),
        ])
    }

    #[inline(always)]
    fn prefetch(self, address: *const u32) {
        self.0.prefetch(address);
    }

    #[inline(always)]
    fn prefetch_far(self, address: *const u32) {
        self.0.prefetch_far(address);
    }
}
