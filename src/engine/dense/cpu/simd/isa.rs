//! The choice of instructions at run time.

#[cfg(target_arch = "x86_64")]
use super::x86::Avx512;
use super::{PORTABLE, Simd};

#[derive(Clone, Copy)]
pub enum Isa {
    /// What every processor of the target has: SSE2, NEON or WebAssembly's SIMD.
    Portable,
    /// The shuffles of the last two, on any processor.
    #[cfg(test)]
    Shuffling,
    #[cfg(target_arch = "x86_64")]
    Avx2(pulp::x86::V3),
    #[cfg(target_arch = "x86_64")]
    Avx512(pulp::x86::V3, Avx512),
}

/// Code to be compiled once for each instruction set. `run` must be `#[inline(always)]`.
pub trait Kernel {
    type Output;

    fn run<S: Simd>(self, simd: S) -> Self::Output;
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
        let portable = [
            Self::Portable,
            #[cfg(test)]
            Self::Shuffling,
        ];
        portable.map(Some).into_iter().chain(more).flatten()
    }

    pub fn detect() -> Self {
        Self::all().last().unwrap_or(Self::Portable)
    }

    pub fn name(self) -> &'static str {
        match self {
            _ if cfg!(target_feature = "neon") => "NEON",
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => "AVX2",
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(..) => "AVX-512",
            _ => "portable vectors",
        }
    }

    pub fn run<K: Kernel>(self, kernel: K) -> K::Output {
        match self {
            Self::Portable => kernel.run(PORTABLE),
            #[cfg(test)]
            Self::Shuffling => {
                kernel.run(super::portable::Portable::<[u32; 4]>(Default::default()))
            }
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
