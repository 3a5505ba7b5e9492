//! The structs of `shaders/dense_*.wgsl`. Negative numbers wrap, here and in the shaders' sums.

use super::blocks::{MAX_WIDTH, Unit};
use crate::{
    engine::dense::plan::{MAX_TERMS, links::MAX_OUTER_MOVES, prefixes::FIRST},
    game::slabs::MAX_PILES,
    gpu::mirror,
};

/// The invocations in a workgroup, and so the slabs.
pub const LANES: u32 = MAX_WIDTH;
pub const PREFIX_TERMS: usize = MAX_TERMS - FIRST;
pub const MAX_TAPS: usize = MAX_OUTER_MOVES;
pub const MAX_LINKS: usize = MAX_OUTER_MOVES;
pub const MAX_DEMANDS: usize = (1 + MAX_PILES) * PREFIX_TERMS;
/// Enough for every game whose k is 4 or less.
pub const PROGRAM_TAPS: usize = 8;

/// The bits in a contest's label.
pub const MAX_PLANES: usize = 64;

/// Counts units. The bits from `Params::arena_bits` up name an arena.
pub type Address = u32;
/// A set of prefixes: the index of its rung, and in the low bits its highest term, counted from the
/// prefix's first. 0 is the set that holds only the empty prefix.
pub type SetId = u32;
pub const TERM_BITS: u32 = PREFIX_TERMS.ilog2();
/// Marks a rung that no prefix has. The other bits count the rungs to the next that some prefix has.
pub const GAP: u32 = 1 << 31;
/// A number for each word of a unit.
pub type Eight = Unit;

mirror! {
    pub struct Params {
        /// The dispatch's jobs, both ends included.
        pub first_job: u32,
        pub last_job: u32,
        /// How many units of each slab earlier dispatches have labelled, and this one may.
        pub swept: u32,
        pub span: u32,
        /// The slabs in a block.
        pub width: u32,
        pub arena_bits: u32,
        /// 1 or 0.
        pub reversed: u32,
        pub second_term: u32,
        pub third_term: u32,
        pub prefix_terms: u32,
        pub demand_count: u32,
        pub tap_count: u32,
        /// A bit for each link that is aligned, and for the one of them that shortens the slab.
        pub aligned_links: u32,
        pub shorter_link: u32,
        /// The planes, and how many of them make one pattern.
        pub planes: u32,
        pub seats: u32,
        /// For the census: 1 if there is a gauge of depths, and its first slot.
        pub has_depths: u32,
        pub depth_slots: u32,
        /// The census's slots in all, and how many copies of them the workgroups share out.
        pub slots: u32,
        pub copies: u32,
    }

    /// The links that take exactly so many copies of a term, counted from the prefix's first.
    pub struct Demand {
        pub term: u32,
        pub count: u32,
        pub links: u32,
    }

    /// A `links::Tap`, with the link that has it.
    pub struct Tap {
        pub link: u32,
        pub third: u32,
        pub left: u32,
        pub right: u32,
        pub shift: u32,
        /// `Planes::turn`
        pub turn: u32,
    }

    /// One count of the highest term of a set; see `ladders`.
    pub struct Rung {
        /// The prefixes with more copies.
        pub after: u32,
        /// What is left of those with just so many, or else a [`GAP`].
        pub rest: SetId,
    }

    /// What the kernel knows of the plan. It is uploaded once.
    pub struct Tables {
        /// By link, what it adds to each count of the prefix.
        pub changes: [[u32; PREFIX_TERMS]; MAX_LINKS],
        pub demands: [Demand; MAX_DEMANDS],
        /// Those of the links that are not aligned.
        pub taps: [Tap; MAX_TAPS],
        /// Combine 2 and split 2.
        pub inner: [Tap; 2],
        /// `Planes::parities`, by column modulo the seats.
        pub parities: [[u32; MAX_PLANES]; MAX_PLANES],
        /// Those of the gauge of depths.
        pub weights: [u32; MAX_TERMS],
        pub _padding: u32,
        /// The ladders follow.
        pub rungs: [Rung; 0],
    }

    /// A group to label.
    pub struct GroupJob {
        pub first_workgroup: u32,
        /// An index into the list of groups, as are the children.
        pub group: u32,
        /// A bit for each link that leads to a group which is held.
        pub links: u32,
        pub children: [u32; MAX_LINKS],
    }

    /// A group that some job writes or reads.
    pub struct Group {
        pub root: SetId,
        pub slabs: u32,
        /// In each slab.
        pub words: u32,
        pub remainder: u32,
        /// The first unit of its program, or else the entry of the row ends that closes its last row.
        pub shape: u32,
        /// An index into the list of extents. The group's others follow, by falling first slab.
        pub first_extent: u32,
    }

    /// Blocks of one group that lie together.
    pub struct Extent {
        pub first_slab: u32,
        pub address: Address,
    }

    /// A page of labels, and how many of its units are in use.
    pub struct Page {
        pub address: Address,
        pub units: u32,
    }

    /// Eight words of a `program::Program`.
    pub struct ProgramUnit {
        pub masks: Eight,
        pub continues: Eight,
        pub factors: Eight,
        /// The left source in the low half of each number, and the right one in the high half.
        /// They count from 0, and all ones means none.
        pub inner: Eight,
        /// The same for each of `Tables::taps`.
        pub outer: [Eight; PROGRAM_TAPS],
    }
}
