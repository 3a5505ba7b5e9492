//! The frontier engine on a GPU. The kernels are `shaders/frontier_*.wgsl`; the host cuts the
//! batches and merges their successors.

mod expand;
mod label;
mod records;

pub use expand::Expander;
pub use label::label;

use super::keys;
use crate::{
    error::Result,
    gpu::{Buffer, Gpu, Stream},
};
use bytemuck::Pod;
use records::{Guard, Step};
use std::{marker::PhantomData, ops::Range};

/// The most buffers of the largest size that are in use at once.
const BUFFERS: u64 = 16;

/// A GPU, and the bytes of it that may be used.
#[derive(Clone, Copy)]
pub struct Device<'a> {
    pub gpu: &'a Gpu,
    pub bytes: u64,
}

impl<'a> Device<'a> {
    /// The most words in one buffer. 64 MiB of keys is a dispatch of some milliseconds.
    fn words(self) -> usize {
        (self.gpu.limits.binding.min((self.bytes / BUFFERS).clamp(1 << 10, 64 << 20)) / 4) as usize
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
    fn new(device: Device<'_>) -> Result<Self> {
        Ok(Self { buffer: device.gpu.storage(size_of::<T>() as u64)?, items: PhantomData })
    }

    fn capacity(&self) -> usize {
        self.buffer.size() as usize / size_of::<T>()
    }

    fn reserve(&mut self, device: Device<'_>, stream: &mut Stream<'_>, items: usize) -> Result<()> {
        if self.capacity() < items {
            let bytes = items * size_of::<T>();
            self.buffer =
                device.gpu.storage((2 * bytes).min(4 * device.words()).max(bytes) as u64)?;
            stream.forget_bindings();
        }
        Ok(())
    }

    fn fill(&mut self, device: Device<'_>, stream: &mut Stream<'_>, items: &[T]) -> Result<()> {
        self.reserve(device, stream, items.len())?;
        stream.write(&self.buffer, 0, items)
    }

    fn read(&self, stream: &mut Stream<'_>, items: usize) -> Result<Vec<T>> {
        stream.read(&[(&self.buffer, 0..(items * size_of::<T>()) as u64)])
    }
}

/// Some steps on the device, with their guards and deltas.
struct Steps {
    steps: Growing<Step>,
    guards: Growing<Guard>,
    deltas: Growing<u32>,
}

impl Steps {
    fn new(device: Device<'_>) -> Result<Self> {
        Ok(Self {
            steps: Growing::new(device)?,
            guards: Growing::new(device)?,
            deltas: Growing::new(device)?,
        })
    }

    /// Each step comes with the range of its children.
    fn fill<'s>(
        &mut self,
        device: Device<'_>,
        stream: &mut Stream<'_>,
        all: impl Iterator<Item = (&'s keys::Step, Range<usize>)>,
    ) -> Result<()> {
        let (mut steps, mut guards, mut deltas) = (Vec::new(), Vec::new(), Vec::new());
        for (step, children) in all {
            steps.push(Step {
                first_guard: guards.len() as u32,
                end_guard: (guards.len() + step.guards.len()) as u32,
                delta: deltas.len() as u32,
                low: children.start as u32,
                high: children.end as u32,
            });
            guards.extend(step.guards.iter().map(|&keys::Guard { field, least, most }| Guard {
                word: field.word as u32,
                shift: field.shift,
                mask: field.mask,
                least,
                most,
            }));
            deltas.extend(&step.delta);
        }
        self.steps.fill(device, stream, &steps)?;
        self.guards.fill(device, stream, &guards)?;
        self.deltas.fill(device, stream, &deltas)
    }

    fn buffers(&self) -> [&Buffer; 3] {
        [&self.steps.buffer, &self.guards.buffer, &self.deltas.buffer]
    }
}

#[cfg(test)]
#[test]
fn the_kernels_agree_with_the_host_and_suit_every_backend() {
    use crate::testing::shaders::check;
    let workgroup = ("WORKGROUP", records::WORKGROUP as usize);
    check(&expand::EXPAND, None, &[records::MIRRORS], &[workgroup, ("TILE", records::TILE)]);
    check(&label::LABEL, None, &[records::MIRRORS], &[workgroup]);
    check(&label::SETTLE, None, &[records::MIRRORS], &[workgroup]);
}
