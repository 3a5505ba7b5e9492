//! A buffer whose memory goes back when its last owner lets go. A browser would otherwise keep that until
//! JavaScript next collects its garbage.

use std::{ops::Deref, sync::Arc};

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Buffer(Arc<Allocation>);

#[derive(PartialEq, Eq, Hash)]
struct Allocation(wgpu::Buffer);

impl From<wgpu::Buffer> for Buffer {
    fn from(buffer: wgpu::Buffer) -> Self {
        Self(Allocation(buffer).into())
    }
}

impl Deref for Buffer {
    type Target = wgpu::Buffer;

    fn deref(&self) -> &wgpu::Buffer {
        &self.0.0
    }
}

#[cfg(target_family = "wasm")]
impl Drop for Allocation {
    fn drop(&mut self) {
        self.0.destroy();
    }
}
