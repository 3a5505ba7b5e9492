//! Translates a shader that has a binding array to the SPIR-V that Vulkan asks for.
//! `examples/amd_registers.rs` includes this file, so it imports nothing from the crate.
//!
//! What wgpu 31 itself makes of such a shader is wrong in three ways. The first two show only on a
//! device without `robustBufferAccess2`, where it clamps each index by the length of its buffer.
//!
//! - It takes the number of buffers for that length, so that all invocations read and write the
//!   first few words. `examples/binding_array_fault.rs` shows it.
//! - If it is not told that number, it asks for the length through a pointer that is not marked
//!   `NonUniform`. A driver may then answer for another invocation's buffer, and SwiftShader does.
//! - It does not declare the capabilities for picking a storage buffer at run time.
//!
//! Here no length is asked for. `robustBufferAccess`, which every Vulkan device has and wgpu turns
//! on, keeps a bad index within its buffer.

use naga::{
    back::spv::{self, Capability},
    front::wgsl,
    proc::{BoundsCheckPolicies, BoundsCheckPolicy},
    valid::{Capabilities, ValidationFlags, Validator},
};
use std::error::Error;

/// The words before a module's first instruction. Its capabilities come first.
const HEADER: usize = 5;
/// The first word of `OpCapability`: its length, and its number.
const OP_CAPABILITY: u32 = 2 << 16 | 17;

pub const NEEDED: [Capability; 2] = [
    Capability::StorageBufferArrayDynamicIndexing,
    Capability::StorageBufferArrayNonUniformIndexing,
];

/// With the bindings numbered as in the source. wgpu numbers those of a group from 0 with no gaps,
/// so the source must too.
pub fn translate(source: &str) -> Result<Vec<u32>, Box<dyn Error>> {
    let module = wgsl::parse_str(source)?;
    let arrays = Capabilities::STORAGE_BUFFER_BINDING_ARRAY
        | Capabilities::STORAGE_BUFFER_BINDING_ARRAY_NON_UNIFORM_INDEXING;
    let info = Validator::new(ValidationFlags::all(), arrays).validate(&module)?;

    let options = spv::Options {
        bounds_check_policies: BoundsCheckPolicies {
            index: BoundsCheckPolicy::Restrict,
            buffer: BoundsCheckPolicy::Unchecked,
            ..Default::default()
        },
        zero_initialize_workgroup_memory: spv::ZeroInitializeWorkgroupMemoryMode::None,
        ..Default::default()
    };
    let mut words = spv::write_vec(&module, &info, &options, None)?;

    if source.contains("enable wgpu_binding_array") {
        let declarations = NEEDED.map(|capability| [OP_CAPABILITY, capability as u32]);
        words.splice(HEADER..HEADER, declarations.concat());
    }
    Ok(words)
}
