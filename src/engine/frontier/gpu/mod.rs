//! The frontier engine on a GPU. The kernels are `shaders/frontier_*.wgsl`; the host cuts the
//! batches and merges their successors.

mod expand;
mod label;
mod records;

pub use expand::Expander;
pub use label::label;

use super::{GpuShare, moves};
use crate::{
    error::{Result, bail},
    gpu::{Buffer, MAX_ITERATIONS, Stream},
};
use bytemuck::Pod;
use records::{Guard, KeyMove};
use std::{marker::PhantomData, ops::Range};

/// The most buffers of the largest size that are in use at once.
const BUFFERS: u64 = 16;
/// An invocation goes through a move's guards for each parent of a bundle.
const MAX_GUARDS: usize = MAX_ITERATIONS as usize / records::BUNDLE * 3 / 4;

impl<'a> GpuShare<'a> {
    /// The most words in one buffer. 64 MiB of keys is a dispatch of some milliseconds.
    fn words(self) -> usize {
        let most = (64 << 20) / u64::from(self.gpu.caution());
        (self.gpu.limits.binding.min((self.bytes / BUFFERS).clamp(1 << 10, most)) / 4) as usize
    }

    fn stream(self) -> Result<Stream<'a>> {
        Stream::new(self.gpu, Stream::piece_for(self.bytes))
    }
}

/// A storage buffer that is replaced by a larger one when need be.
struct Growing<T> {
    buffer: Buffer,
    items: PhantomData<T>,
}

impl<T: Pod> Growing<T> {
    fn new(device: GpuShare<'_>) -> Result<Self> {
        Ok(Self { buffer: device.gpu.storage(size_of::<T>() as u64)?, items: PhantomData })
    }

    fn capacity(&self) -> usize {
        self.buffer.size() as usize / size_of::<T>()
    }

    fn reserve(
        &mut self,
        device: GpuShare<'_>,
        stream: &mut Stream<'_>,
        items: usize,
    ) -> Result<()> {
        if self.capacity() < items {
            let bytes = items * size_of::<T>();
            self.buffer =
                device.gpu.storage((2 * bytes).min(4 * device.words()).max(bytes) as u64)?;
            stream.forget_bindings();
        }
        Ok(())
    }

    async fn fill(
        &mut self,
        device: GpuShare<'_>,
        stream: &mut Stream<'_>,
        items: &[T],
    ) -> Result<()> {
        self.reserve(device, stream, items.len())?;
        stream.write(&self.buffer, 0, items).await
    }

    async fn read(&self, stream: &mut Stream<'_>, items: usize) -> Result<Vec<T>> {
        stream.read(&[(&self.buffer, 0..(items * size_of::<T>()) as u64)]).await
    }
}

/// Some moves on the device, with their guards and deltas.
struct KeyMoves {
    moves: Growing<KeyMove>,
    guards: Growing<Guard>,
    deltas: Growing<u32>,
}

impl KeyMoves {
    fn new(device: GpuShare<'_>) -> Result<Self> {
        Ok(Self {
            moves: Growing::new(device)?,
            guards: Growing::new(device)?,
            deltas: Growing::new(device)?,
        })
    }

    /// Each key move comes with the range of its children.
    async fn fill<'s>(
        &mut self,
        device: GpuShare<'_>,
        stream: &mut Stream<'_>,
        all: impl Iterator<Item = (&'s moves::KeyMove, Range<usize>)>,
    ) -> Result<()> {
        let mut moves = Vec::new();
        let mut guards = Vec::new();
        let mut deltas = Vec::new();
        for (key_move, children) in all {
            if key_move.guard_count() > MAX_GUARDS {
                bail!(
                    TooLarge,
                    "a last resort has too many conditions for the GPU; use `device = cpu`"
                );
            }

            moves.push(KeyMove {
                first_guard: guards.len() as u32,
                end_guard: (guards.len() + key_move.guard_count()) as u32,
                delta: deltas.len() as u32,
                low: children.start as u32,
                high: children.end as u32,
            });
            for all in [&key_move.guards].into_iter().chain(&key_move.bars) {
                guards.extend((1..).zip(all).map(|(nth, &moves::Guard { field, least, most })| {
                    Guard {
                        word: field.word as u32,
                        shift: field.shift,
                        mask: field.mask,
                        least,
                        most,
                        is_last: (nth == all.len()).into(),
                    }
                }));
            }
            deltas.extend(&key_move.delta);
        }

        self.moves.fill(device, stream, &moves).await?;
        self.guards.fill(device, stream, &guards).await?;
        self.deltas.fill(device, stream, &deltas).await
    }

    fn buffers(&self) -> [&Buffer; 3] {
        [&self.moves.buffer, &self.guards.buffer, &self.deltas.buffer]
    }
}

#[cfg(test)]
#[test]
fn the_kernels_agree_with_the_host_and_suit_every_backend() {
    use crate::testing::shaders::check;
    let workgroup = ("WORKGROUP", records::WORKGROUP as usize);
    check(&expand::EXPAND, &[records::MIRRORS], &[workgroup, ("BUNDLE", records::BUNDLE)]);
    check(&label::LABEL, &[records::MIRRORS], &[workgroup]);
    check(&label::SETTLE, &[records::MIRRORS], &[workgroup]);
}

#[cfg(test)]
#[test]
#[ignore = "needs spirv-val; .ci/run installs it and runs this"]
fn the_kernels_are_valid_spirv() {
    for shader in [&expand::EXPAND, &label::LABEL, &label::SETTLE] {
        crate::testing::shaders::check_with_spirv_val(shader);
    }
}
