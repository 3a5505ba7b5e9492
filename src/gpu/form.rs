//! The two ways in which a shader reaches many buffers at once. `examples/amd_registers.rs`
//! includes this file, so it imports nothing from the crate.

use std::fmt;

/// How some number of arenas are bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Form {
    /// A binding each, and a branch to pick one. Every device can do that.
    Bindings(u32),
    /// One binding array, which only some Vulkan drivers have.
    Array(u32),
}

impl Form {
    /// The WGSL that declares the arenas, and the functions that read and write them.
    pub fn source(self) -> String {
        let (Self::Bindings(count) | Self::Array(count)) = self;
        let template = match self {
            Self::Bindings(_) => include_str!("../../shaders/arenas_bindings.wgsl"),
            Self::Array(_) => include_str!("../../shaders/arenas_array.wgsl"),
        };
        let expand = |line: &str| -> String {
            let copies = if line.contains('$') && !line.starts_with("//") { count } else { 1 };
            (0..copies).map(|arena| line.replace('$', &arena.to_string())).collect()
        };
        let text: String = template.split_inclusive('\n').map(expand).collect();
        format!("{text}const ARENAS: u32 = {count}u;\n")
    }
}

impl fmt::Display for Form {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bindings(1) => f.write_str("a single buffer"),
            Self::Bindings(count) => write!(f, "{count} plain bindings"),
            Self::Array(count) => write!(f, "a binding array of {count}"),
        }
    }
}
