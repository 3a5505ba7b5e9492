//! A vector with the operators of a word.

use super::{Op, Simd, Vector};
use std::ops::{Add, BitAnd, BitOr, BitXor, Not, Shl, Shr, Sub};

#[derive(Clone, Copy)]
pub struct Lanes<S> {
    pub simd: S,
    pub words: Vector,
}

/// The right side is another vector, or one word for all lanes. A shift takes only the latter.
macro_rules! operator {
    ($trait:ident, $method:ident, $op:ident) => {
        impl<S: Simd> $trait for Lanes<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self { words: self.simd.apply(Op::$op, self.words, other.words), ..self }
            }
        }

        operator!($trait<u32>, $method, $op);
    };
    ($trait:ident<u32>, $method:ident, $op:ident) => {
        impl<S: Simd> $trait<u32> for Lanes<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, word: u32) -> Self {
                let words = self.simd.apply(Op::$op, self.words, self.simd.splat(word).words);
                Self { words, ..self }
            }
        }
    };
}

operator!(BitAnd, bitand, And);
operator!(BitOr, bitor, Or);
operator!(BitXor, bitxor, Xor);
operator!(Add, add, Add);
operator!(Sub, sub, Sub);
operator!(Shl<u32>, shl, Left);
operator!(Shr<u32>, shr, Right);

impl<S: Simd> Not for Lanes<S> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self ^ u32::MAX
    }
}

impl<S: Simd> Lanes<S> {
    #[inline(always)]
    pub fn min(self, word: u32) -> Self {
        Self { words: self.simd.apply(Op::Min, self.words, self.simd.splat(word).words), ..self }
    }

    /// All bits in the lanes that hold more than `number`. Both must be below 2^31.
    #[inline(always)]
    pub fn above(self, number: usize) -> Self {
        self.simd.splat(0) - ((self.simd.splat(number as u32) - self) >> 31)
    }
}
