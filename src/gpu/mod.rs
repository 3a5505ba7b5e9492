//! Adapters, buffers and batches of dispatches. Knows nothing of the game.

mod adapter;
mod device;
mod shader;
mod stream;

pub use adapter::{Adapter, adapters, choose, has_hardware};
#[cfg(test)]
pub use device::Sabotage;
pub use device::{Gpu, Traffic};
pub(crate) use shader::shader;
pub use shader::{Access, Shader};
pub use stream::{Dispatch, Stream};
pub use wgpu::Buffer;

/// Invocations in a workgroup, as `shaders/common.wgsl` has it.
pub const WORKGROUP: u32 = 64;
/// The most workgroups along one dimension of a dispatch.
pub const MAX_WORKGROUPS: u32 = 65_535;
/// Older versions of Mesa's software driver end an invocation's loops after this many rounds.
pub const MAX_ITERATIONS: u64 = 65_535;
/// The largest power of two that every backend can bind.
pub const MAX_BINDING: u64 = 1 << 30;
