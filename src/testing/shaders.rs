//! What can be checked of a shader without a device.

use crate::gpu::{Form, Shader, mirror::Mirror, stream};
use itertools::Itertools;
use naga::{
    AddressSpace, ArraySize, Expression, Handle, Literal, Module, Type, TypeInner, back,
    valid::{Capabilities, ModuleInfo, ValidationFlags, Validator},
};
use std::collections::HashSet;

/// What every device offers: wgpu's `downlevel_defaults`, with the buffers of its plain ones.
const STORAGE_BUFFERS: usize = 8;
const WORKGROUP_BYTES: u32 = 16_352;

/// Panics unless every struct in the shader's buffers is laid out as its mirror is, these
/// constants have these values, and the shader suits every backend that can have this form.
pub fn check(shader: &Shader, form: Option<Form>, mirrors: &[&[Mirror]], consts: &[(&str, usize)]) {
    let module = naga::front::wgsl::parse_str(&shader.text(form)).unwrap();
    let mirrors = mirrors.iter().copied().flatten().chain(stream::MIRRORS).collect_vec();
    assert_eq!(mismatches(&module, &mirrors), [""; 0], "in {}", shader.name);
    for &(name, value) in consts.iter().chain(&[("COUNTER_SETS", stream::COUNTER_SETS)]) {
        assert_eq!(constant(&module, name), Some(value), "{name} in {}", shader.name);
    }
    let validate = |needs| Validator::new(ValidationFlags::all(), needs).validate(&module).unwrap();
    if let Some(Form::Array(_)) = form {
        let arrays = Capabilities::STORAGE_BUFFER_BINDING_ARRAY
            | Capabilities::STORAGE_BUFFER_BINDING_ARRAY_NON_UNIFORM_INDEXING;
        translate_for_vulkan(&module, &validate(arrays));
    } else {
        let info = validate(Capabilities::empty());
        check_limits(&module);
        translate_for_vulkan(&module, &info);
        translate_for_metal_and_dx12(&module, &info);
    }
}

fn constant(module: &Module, name: &str) -> Option<usize> {
    let (_, found) = module.constants.iter().find(|(_, c)| c.name.as_deref() == Some(name))?;
    match module.global_expressions[found.init] {
        Expression::Literal(Literal::U32(value)) => Some(value as usize),
        _ => None,
    }
}

/// The names of the structs in the first bind group that have no mirror of the same layout.
fn mismatches<'m>(module: &'m Module, mirrors: &[&Mirror]) -> Vec<&'m str> {
    let globals = module.global_variables.iter().map(|(_, global)| global);
    let bound = globals.filter(|global| global.binding.is_some_and(|at| at.group == 0));
    let (mut rest, mut seen) = (bound.map(|global| global.ty).collect_vec(), HashSet::new());
    let mut wrong = Vec::new();
    while let Some(handle) = rest.pop() {
        match &module.types[handle] {
            _ if !seen.insert(handle) => {}
            Type { inner: TypeInner::Array { base, .. }, .. } => rest.push(*base),
            // `Eight` is two vectors where the host has an array.
            Type { name: Some(name), inner: TypeInner::Struct { members, .. } }
                if name != "Eight" =>
            {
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

fn translate_for_vulkan(module: &Module, info: &ModuleInfo) {
    assert!(!back::spv::write_vec(module, info, &Default::default(), None).unwrap().is_empty());
}

fn translate_for_metal_and_dx12(module: &Module, info: &ModuleInfo) {
    let options = back::msl::Options { lang_version: (2, 0), ..Default::default() };
    let (_, msl) = back::msl::write_string(module, info, &options, &Default::default()).unwrap();
    assert!(matches!(msl.entry_point_names[..], [Ok(_)]));
    let (mut text, options, pipeline) = (String::new(), Default::default(), Default::default());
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
