//! Vectors of four words, in what every processor of the target has: NEON, WebAssembly's SIMD or SSE2.

use super::{Counts, HALF, Half, Op, Simd, Sums, Vector};
use bytemuck::cast;
use wide::{u32x4, u64x2};

type Quarters = [u32x4; 4];

#[derive(Clone, Copy)]
pub struct Portable;

impl Simd for Portable {
    #[inline(always)]
    fn transpose(self, rows: [&Half; HALF]) -> [Half; HALF] {
        let mut columns = [[u32x4::splat(0); 2]; HALF];
        for (down, rows) in rows.as_chunks::<4>().0.iter().enumerate() {
            let [a, b, c, d]: [[u32x4; 2]; 4] = cast([*rows[0], *rows[1], *rows[2], *rows[3]]);
            for across in 0..2 {
                let square = u32x4::transpose([a[across], b[across], c[across], d[across]]);
                for (nth, words) in square.into_iter().enumerate() {
                    columns[4 * across + nth][down] = words;
                }
            }
        }
        cast(columns)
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
