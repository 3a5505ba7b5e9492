//! Failures that the tests stage on a sound adapter.

use super::{Gpu, Shader};

#[derive(Clone, Copy)]
pub enum Sabotage {
    /// At the dispatch with this number, as is the next.
    DropWorkgroup(u64),
    LoseDevice(u64),
    /// The submission with this number does nothing, and is reported as done.
    DropSubmission(u64),
    /// A probe finds only this many bytes.
    Grant(u64),
    /// Every sum comes back wrong.
    Miscount,
    /// Each shader is compiled as this rewrites it.
    Plant(fn(String) -> String),
}

impl Gpu {
    pub(super) fn sabotage_dispatch(&self, [columns, rows]: [u32; 2]) -> [u32; 2] {
        let number = self.traffic().dispatches;
        match self.sabotage {
            Some(Sabotage::DropWorkgroup(at)) if at == number => return [columns - 1, rows],
            Some(Sabotage::LoseDevice(at)) if at == number => self.device().destroy(),
            _ => {}
        }
        [columns, rows]
    }

    pub(super) fn drops_submission(&self) -> bool {
        let number = self.traffic().submissions;
        matches!(self.sabotage, Some(Sabotage::DropSubmission(at)) if at == number)
    }

    pub(super) fn sabotage_shader(&self, shader: &Shader) -> Shader {
        let mut shader = shader.clone();
        if let Some(Sabotage::Plant(rewrite)) = self.sabotage {
            shader.source = rewrite(shader.source.into()).into();
        }
        shader
    }
}
