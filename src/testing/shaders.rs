//! What can be checked of a shader without a device.

use crate::gpu::{Shader, mirror::Mirror, stream};
use itertools::Itertools;
use naga::{
    AddressSpace, ArraySize, Expression, Handle, Literal, Module, Type, TypeInner, back,
    proc::{BoundsCheckPolicies, BoundsCheckPolicy},
    valid::{Capabilities, ModuleInfo, ValidationFlags, Validator},
};
use std::{collections::HashSet, fs, process::Command};

/// What every device offers: wgpu's `downlevel_defaults`, with the buffers of its plain ones.
const STORAGE_BUFFERS: usize = 8;
const WORKGROUP_BYTES: u32 = 16_352;

/// Panics unless every struct in the shader's buffers is laid out as its mirror is, these
/// constants have these values, and the shader suits every backend.
pub fn check(shader: &Shader, mirrors: &[&[Mirror]], consts: &[(&str, usize)]) {
    let module = naga::front::wgsl::parse_str(&shader.source).unwrap();
    let mirrors = mirrors.iter().copied().flatten().chain(stream::MIRRORS).collect_vec();
    assert_eq!(mismatches(&module, &mirrors), [""; 0], "in {}", shader.name);
    for &(name, value) in consts.iter().chain(&[("COUNTER_SETS", stream::COUNTER_SETS)]) {
        assert_eq!(constant(&module, name), Some(value), "{name} in {}", shader.name);
    }

    let info = validate(&module);
    check_limits(&module);
    assert!(!translate_for_vulkan(&module, &info, BoundsCheckPolicy::Restrict).is_empty());
    translate_for_metal_and_dx12(&module, &info);
}

/// Panics unless `spirv-val` accepts the shader as each kind of Vulkan device would get it.
pub fn check_with_spirv_val(shader: &Shader) {
    let module = &naga::front::wgsl::parse_str(&shader.source).unwrap();
    let file = tempfile::NamedTempFile::new().unwrap();
    for buffer in [BoundsCheckPolicy::Restrict, BoundsCheckPolicy::Unchecked] {
        let words = translate_for_vulkan(module, &validate(module), buffer);
        fs::write(&file, bytemuck::cast_slice(&words)).unwrap();
        let mut validator = Command::new("spirv-val");
        let found =
            validator.args(["--target-env", "vulkan1.1"]).arg(file.path()).output().unwrap();
        let complaint = String::from_utf8_lossy(&found.stderr);
        assert!(found.status.success(), "{}: {complaint}", shader.name);
    }
}

/// With no optional feature.
fn validate(module: &Module) -> ModuleInfo {
    Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(module).unwrap()
}

fn constant(module: &Module, name: &str) -> Option<usize> {
    let (_, found) = module.constants.iter().find(|(_, c)| c.name.as_deref() == Some(name))?;
    match module.global_expressions[found.init] {
        Expression::Literal(Literal::U32(value)) => Some(value as usize),
        _ => None,
    }
}

/// The names of the structs in its buffers that have no mirror of the same layout.
fn mismatches<'m>(module: &'m Module, mirrors: &[&Mirror]) -> Vec<&'m str> {
    let globals = module.global_variables.iter().map(|(_, global)| global);
    let bound = globals.filter(|global| global.binding.is_some());
    let mut rest = bound.map(|global| global.ty).collect_vec();
    let mut seen = HashSet::new();
    let mut wrong = Vec::new();
    while let Some(handle) = rest.pop() {
        match &module.types[handle] {
            _ if !seen.insert(handle) => {}
            Type { inner: TypeInner::Array { base, .. }, .. } => rest.push(*base),
            Type { name: Some(name), inner: TypeInner::Struct { members, .. } } => {
                rest.extend(members.iter().map(|member| member.ty));
                let fields = members.iter().map(|member| {
                    let name = member.name.as_deref().unwrap_or_default();
                    (name, member.offset as usize, size(module, member.ty))
                });
                let agrees = |mirror: &&Mirror| {
                    let named = mirror.fields.iter().filter(|(name, ..)| !name.starts_with('_'));
                    (mirror.name, mirror.size) == (name, size(module, handle))
                        && named.copied().eq(fields.clone())
                };

                if !mirrors.iter().any(agrees) {
                    wrong.push(name.as_str());
                }
            }
            _ => {}
        }
    }
    wrong
}

/// An array of no fixed length counts as empty.
fn size(module: &Module, handle: Handle<Type>) -> usize {
    let is_open = |handle: Handle<Type>| {
        matches!(module.types[handle].inner, TypeInner::Array { size: ArraySize::Dynamic, .. })
    };
    match &module.types[handle].inner {
        _ if is_open(handle) => 0,
        TypeInner::Struct { members, .. } if is_open(members[members.len() - 1].ty) => {
            members[members.len() - 1].offset as usize
        }
        inner => inner.size(module.to_ctx()) as usize,
    }
}

fn check_limits(module: &Module) {
    let globals = || module.global_variables.iter().map(|(_, global)| global);
    let buffers = globals().filter(|global| matches!(global.space, AddressSpace::Storage { .. }));
    assert!(buffers.count() <= STORAGE_BUFFERS);
    let shared = globals().filter(|global| global.space == AddressSpace::WorkGroup);
    assert!(shared.map(|global| size(module, global.ty) as u32).sum::<u32>() <= WORKGROUP_BYTES);
}

/// wgpu leaves the buffers unchecked on a device that checks them itself.
fn translate_for_vulkan(module: &Module, info: &ModuleInfo, buffer: BoundsCheckPolicy) -> Vec<u32> {
    let index = BoundsCheckPolicy::Restrict;
    let options = back::spv::Options {
        lang_version: (1, 3),
        bounds_check_policies: BoundsCheckPolicies { index, buffer, ..Default::default() },
        ..Default::default()
    };
    back::spv::write_vec(module, info, &options, None).unwrap()
}

fn translate_for_metal_and_dx12(module: &Module, info: &ModuleInfo) {
    let options = back::msl::Options { lang_version: (2, 0), ..Default::default() };
    let (_, msl) = back::msl::write_string(module, info, &options, &Default::default()).unwrap();
    assert!(matches!(msl.entry_point_names[..], [Ok(_)]));
    let mut text = String::new();
    let options = Default::default();
    let pipeline = Default::default();
    let hlsl = back::hlsl::Writer::new(&mut text, &options, &pipeline).write(module, info, None);
    assert!(matches!(hlsl.unwrap().entry_point_names[..], [Ok(_)]));
}

#[test]
fn a_struct_that_differs_from_its_mirror_is_found() {
    let pair = Mirror { name: "Pair", size: 12, fields: &[("a", 0, 4), ("b", 4, 8)] };
    for (fields, agrees) in [
        ("a: u32, b: array<u32, 2>", true),
        ("b: u32, a: array<u32, 2>", false),
        ("a: u32, b: vec2<u32>", false),
        ("a: u32, b: array<u32, 2>, c: u32", false),
    ] {
        let source = format!(
            "struct Pair {{ {fields} }} @group(0) @binding(0) var<storage> pairs: array<Pair>;"
        );
        let module = naga::front::wgsl::parse_str(&source).unwrap();
        assert_eq!(mismatches(&module, &[&pair]).is_empty(), agrees, "{fields}");
    }
}
