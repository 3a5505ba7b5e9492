//! Shows why the shaders with a binding array do not go through wgpu's own translation.
//!
//! Each of 32 invocations reads the last word of one of two buffers, a short one and a long one.
//! On a device without `robustBufferAccess2`, such as SwiftShader, wgpu clamps the index. It does so
//! by the number of buffers in place of their length, and all of them read the second word.
//! `src/gpu/spirv.rs` has the details, and the translation that the program uses.
//!
//! `cargo run --example binding_array_fault` fails if that translation reads a wrong word too.

#[path = "../src/gpu/spirv.rs"]
mod spirv;

use std::{error::Error, num::NonZero};
use wgpu::{BufferUsages as Usage, Features, util::DeviceExt};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const LANES: usize = 32;
const LENGTHS: [u32; 2] = [4, 64];
const SOURCE: &str = "
    enable wgpu_binding_array;

    struct Arena { words: array<u32> }

    @group(0) @binding(0) var<storage, read_write> arenas: binding_array<Arena, 2>;
    @group(0) @binding(1) var<storage, read_write> found: array<u32>;

    @compute @workgroup_size(32)
    fn main(@builtin(local_invocation_index) lane: u32) {
        let arena = lane % 2u;
        found[lane] = arenas[arena].words[select(3u, 63u, arena == 1u)];
    }";

fn open() -> Result<(wgpu::Device, wgpu::Queue)> {
    let instance =
        wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
    println!("{}", adapter.get_info().name);

    let descriptor = wgpu::DeviceDescriptor {
        required_features: Features::BUFFER_BINDING_ARRAY
            | Features::TEXTURE_BINDING_ARRAY
            | Features::STORAGE_RESOURCE_BINDING_ARRAY
            | Features::SAMPLED_TEXTURE_AND_STORAGE_BUFFER_ARRAY_NON_UNIFORM_INDEXING
            | Features::PASSTHROUGH_SHADERS
            | Features::MAPPABLE_PRIMARY_BUFFERS,
        required_limits: adapter.limits(),
        ..Default::default()
    };
    Ok(pollster::block_on(adapter.request_device(&descriptor))?)
}

fn layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    let entry = |binding, count| wgpu::BindGroupLayoutEntry {
        binding,
        visibility: wgpu::ShaderStages::COMPUTE,
        ty: wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Storage { read_only: false },
            has_dynamic_offset: false,
            min_binding_size: None,
        },
        count,
    };
    let entries = &[entry(0, NonZero::new(2)), entry(1, None)];
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries })
}

/// A buffer in which each word is its own index.
fn numbered(device: &wgpu::Device, length: u32) -> wgpu::Buffer {
    let words: Vec<u32> = (0..length).collect();
    device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
        label: None,
        contents: bytemuck::cast_slice(&words),
        usage: Usage::STORAGE | Usage::MAP_READ,
    })
}

/// Runs the shader, and counts the invocations that read a wrong word.
fn misreads(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    module: &wgpu::ShaderModule,
) -> Result<usize> {
    let layout = &layout(device);
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: Some(&device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(layout)],
            ..Default::default()
        })),
        module,
        entry_point: Some("main"),
        compilation_options: Default::default(),
        cache: None,
    });

    let arenas = LENGTHS.map(|length| numbered(device, length));
    let arenas = arenas.each_ref().map(wgpu::Buffer::as_entire_buffer_binding);
    let found = numbered(device, LANES as u32);
    let entries = &[
        wgpu::BindGroupEntry { binding: 0, resource: wgpu::BindingResource::BufferArray(&arenas) },
        wgpu::BindGroupEntry { binding: 1, resource: found.as_entire_binding() },
    ];
    let bindings =
        device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries });

    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &bindings, &[]);
    pass.dispatch_workgroups(1, 1, 1);
    drop(pass);
    queue.submit([encoder.finish()]);

    found.map_async(wgpu::MapMode::Read, .., |_| ());
    device.poll(wgpu::PollType::wait_indefinitely())?;
    let words: Vec<u32> = bytemuck::pod_collect_to_vec(&found.get_mapped_range(..)?);
    Ok((0..LANES).filter(|&lane| words[lane] != LENGTHS[lane % 2] - 1).count())
}

fn main() -> Result<()> {
    let (device, queue) = &open()?;

    let source = wgpu::ShaderSource::Wgsl(SOURCE.into());
    let theirs = device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
    println!("wgpu's translation: {} of {LANES} words wrong", misreads(device, queue, &theirs)?);

    let main = wgpu::PassthroughShaderEntryPoint { name: "main".into(), workgroup_size: (0, 0, 0) };
    let descriptor = wgpu::ShaderModuleDescriptorPassthrough {
        entry_points: vec![main].into(),
        spirv: Some(spirv::translate(SOURCE)?.into()),
        ..Default::default()
    };
    // SAFETY: naga has validated the shader and written this SPIR-V, whose bindings are those of
    // `layout`.
    let ours = unsafe { device.create_shader_module_passthrough(descriptor) };
    let wrong = misreads(device, queue, &ours)?;
    println!("our translation: {wrong} of {LANES} words wrong");

    if wrong == 0 { Ok(()) } else { Err("this driver misreads a binding array".into()) }
}
