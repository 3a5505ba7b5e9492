//! Structs that the host shares with the shaders.

/// Declares `Pod` structs that have twins of the same name and fields in WGSL. A field whose name
/// starts with `_` is padding. The module gets a list, `MIRRORS`, which a test holds against the
/// layouts that naga finds.
macro_rules! mirror {
    ($(
        $(#[$about:meta])*
        $visible:vis struct $name:ident {
            $($(#[$about_field:meta])* $field_visible:vis $field:ident: $type:ty,)*
        }
    )*) => {
        $(
            $(#[$about])*
            #[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
            #[repr(C)]
            $visible struct $name {
                $($(#[$about_field])* $field_visible $field: $type,)*
            }
        )*

        #[cfg(test)]
        pub const MIRRORS: &[$crate::gpu::mirror::Mirror] = &[$($crate::gpu::mirror::Mirror {
            name: stringify!($name),
            size: size_of::<$name>(),
            fields: &[$(
                (stringify!($field), std::mem::offset_of!($name, $field), size_of::<$type>())
            ),*],
        }),*];
    };
}
pub(crate) use mirror;

#[cfg(test)]
pub struct Mirror {
    pub name: &'static str,
    pub size: usize,
    /// Each field's name, offset and size.
    pub fields: &'static [(&'static str, usize, usize)],
}
