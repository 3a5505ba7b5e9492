// A dense kernel takes some groups of one level. A workgroup takes 32 neighbouring slabs of a group,
// so that all its invocations follow one control flow, and an invocation takes one slab.
//
// To label it, it finds the slab's children (`dense_locate`), and then, a unit of eight words at a
// time, gathers them (`dense_gather`) and settles the unit: for two players (`dense_label`) or in
// several planes (`dense_planes`). What each word stands for is looked up (`dense_short_rows`) or
// worked out (`dense_any_rows`). `dense_census` counts what has been labelled, and `dense_audit`
// checks that it is still what was stored.
//
// This file has what they share. `engine/dense/gpu/records.rs` explains the structs.

const LANES: u32 = 32u;
const UNIT: u32 = 8u;
const FIRST_TERM: u32 = 3u;
const PREFIX_TERMS: u32 = 16u;
const MAX_LINKS: u32 = 32u;
const MAX_TAPS: u32 = 32u;
const MAX_DEMANDS: u32 = 64u;
const MAX_PLANES: u32 = 64u;
const GAP: u32 = 0x80000000u;

struct Params {
    first_job: u32,
    last_job: u32,
    swept: u32,
    span: u32,
    width: u32,
    arena_bits: u32,
    reversed: u32,
    second_term: u32,
    third_term: u32,
    prefix_terms: u32,
    demand_count: u32,
    tap_count: u32,
    aligned_links: u32,
    shorter_link: u32,
    planes: u32,
    seats: u32,
    has_depths: u32,
    depth_slots: u32,
    slots: u32,
    copies: u32,
}

struct Demand {
    term: u32,
    count: u32,
    links: u32,
}

struct Tap {
    link: u32,
    third: u32,
    left: u32,
    right: u32,
    shift: u32,
    turn: u32,
}

struct Rung {
    after: u32,
    rest: u32,
}

struct Tables {
    changes: array<array<u32, PREFIX_TERMS>, MAX_LINKS>,
    demands: array<Demand, MAX_DEMANDS>,
    taps: array<Tap, MAX_TAPS>,
    inner: array<Tap, 2>,
    parities: array<array<u32, MAX_PLANES>, MAX_PLANES>,
    weights: array<u32, FIRST_TERM + PREFIX_TERMS>,
    @align(8) rungs: array<Rung>,
}

struct GroupJob {
    first_workgroup: u32,
    group: u32,
    links: u32,
    children: array<u32, MAX_LINKS>,
}

struct Group {
    root: u32,
    slabs: u32,
    words: u32,
    remainder: u32,
    shape: u32,
    first_extent: u32,
}

struct Extent {
    first_slab: u32,
    address: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(2) var<storage, read> tables: Tables;
@group(0) @binding(3) var<storage, read> jobs: array<GroupJob>;
@group(0) @binding(4) var<storage, read> groups: array<Group>;
@group(0) @binding(5) var<storage, read> extents: array<Extent>;

var<private> lane: u32;
// Whether the driver ended some loop early, in which case the invocation claims no work.
var<private> cut_short: bool;

// A number for each word of a unit.
struct Eight {
    low: vec4<u32>,
    high: vec4<u32>,
}

// The two words of another row that hold the children of each word, or numbers past the end of
// that row's slab where there is no such word.
struct Sources {
    left: Eight,
    right: Eight,
}

// What the words of a unit stand for.
struct Outline {
    // The bits that are positions.
    masks: Eight,
    // 1 if the word swept just before lies in the same row.
    continues: Eight,
    // In the fingerprint.
    factors: Eight,
    // The sources of combine 2 and split 2, within the slab.
    inner: array<Sources, 2>,
}

fn either(a: Eight, b: Eight) -> Eight {
    return Eight(a.low | b.low, a.high | b.high);
}

// Keeps the values of those words that a slab of this length has.
fn within(length: u32, words: Eight, values: Eight) -> Eight {
    let end = vec4(length);
    return Eight(select(vec4(0u), values.low, words.low < end), select(vec4(0u), values.high, words.high < end));
}

fn pick(words: Eight, nth: u32) -> u32 {
    return select(words.low, words.high, nth >= 4u)[nth % 4u];
}

fn words_of(unit: u32) -> Eight {
    return Eight(UNIT * unit + vec4(0u, 1u, 2u, 3u), UNIT * unit + vec4(4u, 5u, 6u, 7u));
}

fn units_of(group: Group) -> u32 {
    return (group.words + UNIT - 1u) / UNIT;
}

fn is_reversed() -> bool {
    return params.reversed == 1u;
}

// The fingerprint's hash; see `game/fingerprint.rs`.
fn mix_four(seeds: vec4<u32>) -> vec4<u32> {
    var x = seeds + 0x9e3779b9u;
    x = (x ^ (x >> vec4(16u))) * 0x85ebca6bu;
    x = (x ^ (x >> vec4(13u))) * 0xc2b2ae35u;
    return x ^ (x >> vec4(16u));
}

// What a unit adds to the checksum; see `engine/dense/gpu/audit.rs`.
fn checksum_of(unit: Eight) -> u32 {
    let weighed = unit.low * vec4(1u, 3u, 5u, 7u) + unit.high * vec4(9u, 11u, 13u, 15u);
    let mixed = mix_four(vec4(weighed.x + weighed.y + weighed.z + weighed.w, 0u, 0u, 0u));
    return mixed.x - mixed.y;
}

// A slab's address counts units, with its arena in the high bits. Its later units follow at
// intervals of `params.width`, and between them lie the same units of the slabs beside it.
fn arena_of(address: u32) -> u32 {
    return address >> params.arena_bits;
}

fn offset_of(address: u32, unit: u32) -> u32 {
    return (address & ((1u << params.arena_bits) - 1u)) + unit * params.planes * params.width;
}

// The same slab, as seen from another plane than the first.
fn in_plane(address: u32, plane: u32) -> u32 {
    return address + plane * params.width;
}

fn read_unit(address: u32, unit: u32) -> Eight {
    return load_unit(arena_of(address), offset_of(address, unit));
}

// 1 for each of four jobs that is no later than `last`, and starts no later than this workgroup.
fn have_begun(four: vec4<u32>, last: u32, workgroup: u32) -> vec4<u32> {
    let at = min(four, vec4(last));
    let firsts = vec4(jobs[at.x].first_workgroup, jobs[at.y].first_workgroup, jobs[at.z].first_workgroup, jobs[at.w].first_workgroup);
    return vec4<u32>(four == at) & vec4<u32>(firsts <= vec4(workgroup));
}

// Cuts the jobs into nine parts for each wait.
fn job_of(workgroup: u32) -> u32 {
    var low = params.first_job;
    var high = params.last_job;
    while low < high {
        let stride = (high - low) / 9u + 1u;
        let begun = have_begun(low + stride * vec4(1u, 2u, 3u, 4u), high, workgroup)
            + have_begun(low + stride * vec4(5u, 6u, 7u, 8u), high, workgroup);
        low += stride * (begun.x + begun.y + begun.z + begun.w);
        high = min(high, low + stride - 1u);
    }
    cut_short |= low < high;
    return low;
}

// The slab of an invocation. Its rank may be past the end of its group.
struct Task {
    workgroup: u32,
    job: u32,
    group: Group,
    rank: u32,
}

fn task_of(id: vec3<u32>, grid: vec3<u32>, index: u32) -> Task {
    lane = index;
    let workgroup = id.y * grid.x + id.x;
    let job = job_of(workgroup);
    return Task(workgroup, job, groups[jobs[job].group], (workgroup - jobs[job].first_workgroup) * LANES + lane);
}
