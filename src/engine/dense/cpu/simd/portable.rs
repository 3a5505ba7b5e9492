//! Vectors of four words, in what every processor of the target has: NEON, WebAssembly's SIMD or SSE2.

use super::{Counts, Op, RANKS, Simd, Sums, Vector};
use bytemuck::{Pod, cast};
use std::marker::PhantomData;
use wide::{u8x16, u32x4, u64x2};

type Quarters = [u32x4; 4];

/// It moves lanes as this register allows.
#[derive(Clone, Copy)]
pub struct Portable<R>(pub PhantomData<R>);

/// SSE2 has no shuffle that is chosen at run time, so it moves plain words.
#[cfg(not(any(target_feature = "neon", target_feature = "simd128")))]
pub const PORTABLE: Portable<u32> = Portable(PhantomData);
#[cfg(any(target_feature = "neon", target_feature = "simd128"))]
pub const PORTABLE: Portable<[u32; 4]> = Portable(PhantomData);

pub trait Register: Pod {
    fn route(self, first: u32, to: u16) -> (Self, u16);

    fn or_routed(self, route: Self, words: Self) -> Self;
}

impl Register for u32 {
    #[inline(always)]
    fn route(self, _: u32, to: u16) -> (Self, u16) {
        (0, to)
    }

    #[inline(always)]
    fn or_routed(self, _: Self, word: Self) -> Self {
        self | word
    }
}

/// A route says where each byte comes from. A place out of range gives zero.
impl Register for [u32; 4] {
    #[inline(always)]
    fn route(self, first: u32, to: u16) -> (Self, u16) {
        // The bytes of these lanes. Any lane past the last becomes the fifth, whose bytes are out of range.
        let bytes = |lanes: u32x4| {
            lanes.min(u32x4::splat(4)) * u32x4::splat(0x0404_0404) + u32x4::splat(0x0302_0100)
        };
        let [a, b, c, d, ..] = RANKS[usize::from(to as u8)][1];
        let ranks = bytes(u32x4::from([a as u32, b as u32, c as u32, d as u32]));
        let members: u8x16 = cast(bytes(u32x4::from(self) - u32x4::splat(first)));
        let route: u32x4 = cast(!(!members).shuffle_zeroing(cast(ranks)));
        let kept = (route & u32x4::splat(0x10)).simd_eq(u32x4::ZERO);
        (cast(route), kept.to_bitmask() as u16)
    }

    #[inline(always)]
    fn or_routed(self, route: Self, words: Self) -> Self {
        let [sum, route, words]: [u8x16; 3] = cast([self, route, words]);
        cast(sum | words.shuffle_zeroing(route))
    }
}

impl<R: Register> Simd for Portable<R> {
    type Register = R;
    type Route = R;

    #[inline(always)]
    fn route(self, places: R, first: u32, to: u16) -> (R, u16) {
        places.route(first, to)
    }

    #[inline(always)]
    fn or_routed(self, sum: R, route: R, words: R) -> R {
        sum.or_routed(route, words)
    }

    #[inline(always)]
    fn apply(self, op: Op, a: Vector, b: Vector) -> Vector {
        let shift = b[0];
        let [mut quarters, others]: [Quarters; 2] = cast([a, b]);
        for (a, b) in quarters.iter_mut().zip(others) {
            *a = match op {
                Op::And => *a & b,
                Op::Or => *a | b,
                Op::Xor => *a ^ b,
                Op::Add => *a + b,
                Op::Sub => *a - b,
                Op::Min => a.min(b),
                Op::Left => a.unbounded_shl_scalar(shift),
                Op::Right => a.unbounded_shr_scalar(shift),
            };
        }
        cast(quarters)
    }

    #[inline(always)]
    fn add_ones(self, mut counts: Counts, lanes: Vector) -> Counts {
        for (count, pair) in counts.iter_mut().zip(bytemuck::cast::<_, Counts>(lanes)) {
            *count += u64::from(pair.count_ones());
        }
        counts
    }

    #[inline(always)]
    fn add_products(self, sums: Sums, lanes: Vector, factor: u32) -> Sums {
        let [mut even, mut odd]: [[u64x2; 4]; 2] = cast(sums);
        let factor = u64x2::splat(factor.into());
        for (nth, pairs) in cast::<_, [u64x2; 4]>(lanes).into_iter().enumerate() {
            even[nth] += (pairs & u64x2::splat(u32::MAX.into())) * factor;
            odd[nth] += (pairs >> 32u32) * factor;
        }
        cast([even, odd])
    }
}
