//! The choice of instructions at run time.

#[cfg(target_arch = "x86_64")]
use super::x86::Avx512;
use super::{Portable, Simd};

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
    type Output;

    fn run(self, simd: impl Simd) -> Self::Output;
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

    pub fn run<K: Kernel>(self, kernel: K) -> K::Output {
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
