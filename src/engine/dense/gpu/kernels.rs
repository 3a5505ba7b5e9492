//! The shaders of the dense engine, and which of them a run takes.

use crate::gpu::{Form, Shader, shader};

macro_rules! kernel {
    ([$($shared:literal),*], $name:literal, $last:ident) => {
        shader!(["dense_common", "dense_locate" $(, $shared)*], $name, [Read, Read, Read, Read, $last])
    };
}

pub static SHORT_ROWS: Shader = kernel!(["dense_gather", "dense_label"], "dense_short_rows", Read);
pub static ANY_ROWS: Shader = kernel!(["dense_gather", "dense_label"], "dense_any_rows", Read);
pub static PLANES: Shader = kernel!(["dense_gather", "dense_any_rows"], "dense_planes", Read);
pub static CENSUS: Shader = kernel!([], "dense_census", Write);
pub static AUDIT: Shader = shader!(["dense_common"], "dense_audit", [Read, Read, Read, Read, Read]);

/// The kernel that labels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Labelling {
    ShortRows,
    AnyRows,
    Planes,
}

impl Labelling {
    pub fn shader(self) -> &'static Shader {
        match self {
            Self::ShortRows => &SHORT_ROWS,
            Self::AnyRows => &ANY_ROWS,
            Self::Planes => &PLANES,
        }
    }
}

/// All that decides the code which a driver compiles for a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Kernels {
    pub labelling: Labelling,
    pub census: bool,
    pub form: Form,
}
