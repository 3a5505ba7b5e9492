//! A shader, compiled for a device.

use super::{Access, Form, Shader};
use itertools::Itertools;
use std::num::NonZero;
use wgpu::{BindGroupLayout, BindGroupLayoutEntry, BufferBindingType};

#[derive(Clone)]
pub struct Kernel {
    pub name: &'static str,
    pub pipeline: wgpu::ComputePipeline,
    /// The shader's own buffers, and then its arenas if it has any. A binding array may not share
    /// a group with a dynamic offset.
    pub groups: Vec<BindGroupLayout>,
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

/// Bounds checks stay on: a card that corrupts an index must not reach other memory.
fn module(device: &wgpu::Device, name: &str, form: Option<Form>, text: &str) -> wgpu::ShaderModule {
    let label = Some(name);
    match form {
        // No browser has binding arrays, so a page is spared the translator.
        #[cfg(not(target_family = "wasm"))]
        Some(Form::Array(_)) => translated_module(device, label, text),
        _ => {
            let source = wgpu::ShaderSource::Wgsl(text.into());
            device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source })
        }
    }
}

#[cfg(not(target_family = "wasm"))]
fn translated_module(device: &wgpu::Device, label: Option<&str>, text: &str) -> wgpu::ShaderModule {
    let words = super::spirv::translate(text).expect("the tests translate every shader");
    // Only Metal reads the size of a workgroup from here.
    let main = wgpu::PassthroughShaderEntryPoint { name: "main".into(), workgroup_size: (0, 0, 0) };
    let descriptor = wgpu::ShaderModuleDescriptorPassthrough {
        label,
        entry_points: vec![main].into(),
        spirv: Some(words.into()),
        ..Default::default()
    };

    #[expect(unsafe_code, reason = "wgpu's own translation of binding arrays is wrong")]
    // SAFETY: naga has validated the shader and written this SPIR-V. Its bindings are those of the
    // pipeline's layout, and a device with binding arrays was opened with all that it declares.
    unsafe {
        device.create_shader_module_passthrough(descriptor)
    }
}

impl Kernel {
    /// `text` is the shader's in this form.
    pub fn compile(device: &wgpu::Device, shader: &Shader, form: Option<Form>, text: &str) -> Self {
        let writable = storage(Access::Write);
        let mut own = vec![entry(0, BufferBindingType::Uniform, true), entry(1, writable, true)];
        own.extend((2..).zip(shader.buffers).map(|(at, &kind)| entry(at, storage(kind), false)));

        let arenas = form.map(|form| match form {
            Form::Bindings(count) => (0..count).map(|at| entry(at, writable, false)).collect(),
            Form::Array(count) => {
                vec![BindGroupLayoutEntry {
                    count: NonZero::new(count),
                    ..entry(0, writable, false)
                }]
            }
        });

        let label = Some(shader.name);
        let group = |entries: Vec<_>| {
            let descriptor = wgpu::BindGroupLayoutDescriptor { label, entries: &entries };
            device.create_bind_group_layout(&descriptor)
        };
        let groups = [own].into_iter().chain(arenas).map(group).collect_vec();
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label,
            bind_group_layouts: &groups.iter().map(Some).collect_vec(),
            immediate_size: 0,
        });

        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label,
            layout: Some(&layout),
            module: &module(device, shader.name, form, text),
            entry_point: Some("main"),
            // Where the driver does not clear it, wgpu has one invocation do so alone.
            compilation_options: wgpu::PipelineCompilationOptions {
                zero_initialize_workgroup_memory: false,
                ..Default::default()
            },
            cache: None,
        });
        Self { name: shader.name, pipeline, groups }
    }
}
