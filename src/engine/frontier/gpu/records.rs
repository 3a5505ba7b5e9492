//! The structs of `shaders/frontier_*.wgsl`.

use crate::gpu::mirror;

/// The invocations in a workgroup.
pub const WORKGROUP: u32 = 64;
/// The parents for one invocation of `frontier_expand`.
pub const BUNDLE: usize = 32;

mirror! {
    pub struct Params {
        /// The words in a key, and the parents.
        pub width: u32,
        pub count: u32,
        pub move_count: u32,
        /// To expand: how many keys the output can take.
        pub capacity: u32,
        /// To settle: the `Contest`.
        pub last_seats: u64,
        pub changes: u64,
        pub terminal: u64,
        pub seats: u32,
        pub _padding: u32,
    }

    pub struct KeyMove {
        /// Indices into the guards, and into the words of all deltas.
        pub first_guard: u32,
        pub end_guard: u32,
        pub delta: u32,
        /// To label: which keys of the bound page the child can be among.
        pub low: u32,
        pub high: u32,
    }

    pub struct Guard {
        pub word: u32,
        pub shift: u32,
        pub mask: u32,
        pub least: u32,
        pub most: u32,
        /// 1 for the last of a move's own guards, and for the last of each of its bars.
        pub is_last: u32,
    }

    /// Which of the successors come from one bundle by one key move.
    pub struct Note {
        pub start: u32,
        pub length: u32,
    }

    /// The OR of the labels of a parent's children so far, and their number.
    pub struct Found {
        labels: u64,
        children: u32,
        _padding: u32,
    }
}
