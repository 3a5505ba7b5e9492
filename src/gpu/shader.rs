//! A compute shader, with the storage buffers that it binds.

use super::Form;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Read,
    Write,
}

pub struct Shader {
    pub name: &'static str,
    pub source: &'static str,
    /// From binding 2 on. Bindings 0 and 1 are the dispatch's parameters and counters.
    pub buffers: &'static [Access],
}

impl Shader {
    /// The whole WGSL, for a shader that has arenas in this form.
    pub fn text(&self, form: Option<Form>) -> String {
        form.map(Form::source).unwrap_or_default() + self.source
    }
}

/// The named files of `shaders/`, after `common.wgsl`. The last one names the shader.
macro_rules! shader {
    ([$($shared:literal),*], $name:literal, [$($access:ident),*]) => {
        $crate::gpu::Shader {
            name: $name,
            source: $crate::gpu::shader!(@files "common", $($shared,)* $name),
            buffers: &[$($crate::gpu::Access::$access),*],
        }
    };
    (@files $($file:literal),*) => {
        concat!($(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders/", $file, ".wgsl"))),*)
    };
}
pub(crate) use shader;
