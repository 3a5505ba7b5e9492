//! A compute shader, with the storage buffers that it binds.

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Read,
    Write,
}

pub struct Shader {
    pub name: &'static str,
    pub entry_point: &'static str,
    pub source: &'static str,
    /// From binding 2 on. Bindings 0 and 1 are the dispatch's parameters and counters.
    pub buffers: &'static [Access],
}

/// The file `shaders/ENGINE_STAGE.wgsl`, after what all kernels and that engine's kernels share.
macro_rules! shader {
    ($engine:literal, $stage:literal, [$($access:ident),*]) => {
        $crate::gpu::Shader {
            name: concat!($engine, "_", $stage),
            entry_point: "main",
            source: concat!(
                include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders/common.wgsl")),
                include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders/", $engine, "_common.wgsl")),
                include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders/", $engine, "_", $stage, ".wgsl")),
            ),
            buffers: &[$($crate::gpu::Access::$access),*],
        }
    };
}
pub(crate) use shader;
