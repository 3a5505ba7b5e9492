// What all kernels of the dense engine share. A dispatch works on one level, which is one buffer.
//
// A kernel that labels is put together from these files, and from what `engine/dense/gpu/wgsl.rs`
// writes out for the game:
//
// - `dense_slabs` tells an invocation which slab it has, and `dense_children` where its children are;
// - `dense_short_rows` looks up what each word of a slab stands for, or `dense_any_rows` works it out;
// - `dense_label` sweeps the slab, or `dense_rays` in the accelerated game, both with `dense_two_players`; for
//   teams it is `dense_planes`. On a device that cannot bind all the older levels at once, `dense_gather` goes
//   before them, and `dense_spread` after `dense_rays`.
//
// `dense_census` counts what has been labelled, and `dense_audit` checks that it is still what was
// stored. `engine/dense/gpu/records.rs` explains the structs.

const LANES: u32 = 64u;
const UNIT: u32 = 4u;

// Four neighbouring words of a slab, or a number for each of them.
alias Unit = vec4<u32>;

struct Params {
    first_job: u32,
    last_job: u32,
    job_length: u32,
    swept: u32,
    span: u32,
    width: u32,
    second_term: u32,
    third_term: u32,
    reversed: u32,
    prefix_terms: u32,
    has_depths: u32,
    depth_slots: u32,
    slots: u32,
    copies: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(2) var<storage, read_write> level: array<Unit>;

// The fingerprint's hash; see `game/fingerprint.rs`.
fn mix_four(seeds: Unit) -> Unit {
    var x = seeds + 0x9e3779b9u;
    x = (x ^ (x >> Unit(16u))) * 0x85ebca6bu;
    x = (x ^ (x >> Unit(13u))) * 0xc2b2ae35u;
    return x ^ (x >> Unit(16u));
}

// What a unit adds to the checksum; see `engine/dense/gpu/audit.rs`.
fn checksum_of(unit: Unit) -> u32 {
    let mixed = mix_four(Unit(unit.x + 3u * unit.y + 5u * unit.z + 7u * unit.w, 0u, 0u, 0u));
    return mixed.x - mixed.y;
}
