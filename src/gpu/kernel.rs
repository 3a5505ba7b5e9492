//! A shader, compiled for a device.

use super::{Access, Shader};
use wgpu::{BindGroupLayout, BindGroupLayoutEntry, BufferBindingType};

#[derive(Clone)]
pub struct Kernel {
    pub name: &'static str,
    pub pipeline: wgpu::ComputePipeline,
    pub layout: BindGroupLayout,
}

fn entry(binding: u32, ty: BufferBindingType, has_dynamic_offset: bool) -> BindGroupLayoutEntry {
    BindGroupLayoutEntry {
        binding,
        visibility: wgpu::ShaderStages::COMPUTE,
        ty: wgpu::BindingType::Buffer { ty, has_dynamic_offset, min_binding_size: None },
        count: None,
    }
}

fn storage(access: Access) -> BufferBindingType {
    BufferBindingType::Storage { read_only: access == Access::Read }
}

impl Kernel {
    pub fn compile(device: &wgpu::Device, shader: &Shader) -> Self {
        let label = Some(shader.name);
        let mut entries = vec![
            entry(0, BufferBindingType::Uniform, true),
            entry(1, storage(Access::Write), true),
        ];
        entries
            .extend((2..).zip(&*shader.buffers).map(|(at, &kind)| entry(at, storage(kind), false)));
        let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label,
            entries: &entries,
        });
        let pipeline_layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label,
            bind_group_layouts: &[Some(&layout)],
            immediate_size: 0,
        });

        // Bounds checks stay on: a card that corrupts an index must not reach other memory.
        let source = wgpu::ShaderSource::Wgsl(shader.source.clone());
        let module = device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source });
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label,
            layout: Some(&pipeline_layout),
            module: &module,
            entry_point: Some("main"),
            // Where the driver does not clear it, wgpu has one invocation do so alone.
            compilation_options: wgpu::PipelineCompilationOptions {
                zero_initialize_workgroup_memory: false,
                ..Default::default()
            },
            cache: None,
        });
        Self { name: shader.name, pipeline, layout }
    }
}
