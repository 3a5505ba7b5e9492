//! Plain loops, which the compiler turns into what every processor of the target has.

use super::{Counts, HALF, Half, Op, Simd, Sums, Vector};

#[inline(always)]
fn zip(mut a: Vector, b: Vector, f: impl Fn(u32, u32) -> u32) -> Vector {
    for lane in 0..a.len() {
        a[lane] = f(a[lane], b[lane]);
    }
    a
}

#[derive(Clone, Copy)]
pub struct Portable;

impl Simd for Portable {
    #[inline(always)]
    fn transpose(self, rows: [&Half; HALF]) -> [Half; HALF] {
        let mut columns = [[0; HALF]; HALF];
        for (i, column) in columns.iter_mut().enumerate() {
            for (word, row) in column.iter_mut().zip(rows) {
                *word = row[i];
            }
        }
        columns
    }

    #[inline(always)]
    fn apply(self, op: Op, a: Vector, b: Vector) -> Vector {
        match op {
            Op::And => zip(a, b, |a, b| a & b),
            Op::Or => zip(a, b, |a, b| a | b),
            Op::Xor => zip(a, b, |a, b| a ^ b),
            Op::Add => zip(a, b, u32::wrapping_add),
            Op::Sub => zip(a, b, u32::wrapping_sub),
            Op::Min => zip(a, b, u32::min),
            Op::Left => zip(a, b, u32::unbounded_shl),
            Op::Right => zip(a, b, u32::unbounded_shr),
        }
    }

    #[inline(always)]
    fn add_ones(self, mut counts: Counts, lanes: Vector) -> Counts {
        for (count, pair) in counts.iter_mut().zip(bytemuck::cast::<_, Counts>(lanes)) {
            *count += u64::from(pair.count_ones());
        }
        counts
    }

    #[inline(always)]
    fn add_products(self, mut sums: Sums, lanes: Vector, factor: u32) -> Sums {
        for (lane, word) in lanes.into_iter().enumerate() {
            let sum = &mut sums[lane % 2][lane / 2];
            *sum = sum.wrapping_add(u64::from(word) * u64::from(factor));
        }
        sums
    }
}
