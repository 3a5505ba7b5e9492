//! A compute shader, with the storage buffers that it binds.

use std::borrow::Cow;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Access {
    Read,
    Write,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Shader {
    pub name: &'static str,
    pub source: Cow<'static, str>,
    /// From binding 2 on. Bindings 0 and 1 are the dispatch's parameters and counters.
    pub buffers: Cow<'static, [Access]>,
}

/// The text of the named files of `shaders/`.
macro_rules! wgsl {
    ($($file:literal),*) => {
        concat!($(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders/", $file, ".wgsl"))),*)
    };
}
pub(crate) use wgsl;

/// A shader of these files, after `common.wgsl`. The last one names it.
macro_rules! shader {
    ([$($shared:literal),*], $name:literal, [$($access:ident),*]) => {
        $crate::gpu::Shader {
            name: $name,
            source: std::borrow::Cow::Borrowed($crate::gpu::wgsl!("common", $($shared,)* $name)),
            buffers: std::borrow::Cow::Borrowed(&[$($crate::gpu::Access::$access),*]),
        }
    };
}
pub(crate) use shader;
