//! Adapters, buffers and batches of dispatches. Knows nothing of the game.

mod adapter;
mod allotment;
mod buffer;
mod choice;
mod closing;
mod device;
mod kernel;
mod measure;
pub mod mirror;
mod nvidia;
mod panics;
mod recovery;
#[cfg(test)]
mod sabotage;
mod shader;
pub mod stream;
mod timer;
mod waiting;

pub use adapter::{Adapter, Identity, Limits, adapters, advice, advice_here, has_hardware};
pub use buffer::Buffer;
pub use choice::choose;
pub use device::{Gpu, KernelTimes, Traffic};
pub(crate) use mirror::mirror;
pub use panics::panic_is_expected;
pub use recovery::reopen;
#[cfg(test)]
pub use sabotage::Sabotage;
pub use shader::{Access, Shader};
pub(crate) use shader::{shader, wgsl};
pub use stream::{Dispatch, Download, Stream};

/// What the shaders write for a missing index.
pub const NONE: u32 = u32::MAX;
/// The most workgroups along one dimension of a dispatch.
pub const MAX_WORKGROUPS: u32 = 65_535;
/// Older versions of Mesa's software driver end an invocation's loops after this many rounds.
pub const MAX_ITERATIONS: u64 = 65_535;
/// No storage buffer has fewer bytes, so that each holds an item of any array.
pub const LEAST_BUFFER: u64 = 32;
/// Keeps every offset into a buffer within an `i32`, as some drivers need.
pub const MAX_BINDING: u64 = (1 << 31) - 256;
