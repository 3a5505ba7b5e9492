//! Large buffers that a shader binds all at once, to hold more than one binding can.

use super::{Buffer, Form, Gpu, Shader};
use crate::error::Result;
use itertools::Itertools;
use wgpu::{BindGroupEntry, BindingResource};

pub struct Arenas {
    pub buffers: Vec<Buffer>,
    pub(super) form: Form,
    pub(super) bindings: wgpu::BindGroup,
}

impl Arenas {
    /// Allocates arenas of so many bytes each, for one shader.
    pub fn new(gpu: &Gpu, shader: &Shader, form: Form, sizes: &[u64]) -> Result<Self> {
        let buffers: Vec<_> = sizes.iter().map(|&bytes| gpu.storage(bytes)).try_collect()?;
        let all = buffers.iter().map(Buffer::as_entire_buffer_binding).collect_vec();
        let resources = match form {
            Form::Bindings(_) => all.iter().cloned().map(BindingResource::Buffer).collect(),
            Form::Array(_) => vec![BindingResource::BufferArray(&all)],
        };
        let entry = |(binding, resource)| BindGroupEntry { binding, resource };
        let bindings = gpu.guarded(|| {
            gpu.device().create_bind_group(&wgpu::BindGroupDescriptor {
                label: None,
                layout: &gpu.kernel(shader, Some(form)).groups[1],
                entries: &(0..).zip(resources).map(entry).collect_vec(),
            })
        })?;
        Ok(Self { buffers, form, bindings })
    }
}
