// What the dense kernels share: the plan's tables and the list of jobs.
//
// A job is some slabs of one group. A group is stored word-major: word w of slab s lies at
// `home + w * slabs + s`. Neighbouring invocations take neighbouring slabs, so they follow one
// control flow and their loads coalesce. `engine/dense/gpu` writes the layouts read here.

struct Params {
    slot: u32,
    // Where each table starts within `tables`. The nodes come first.
    groups: u32,
    row_ends: u32,
    links: u32,
    inner_taps: u32,
    bars: u32,
    link_count: u32,
    // The first links are aligned: a child lies at its parent's word and bit.
    aligned_count: u32,
    second_term: u32,
    third_term: u32,
    reversed: u32,
    c: u32,
    prefix_terms: u32,
    // Where this batch starts within `jobs`.
    jobs: u32,
    job_count: u32,
    job_size: u32,
    // How many words of its slab an invocation takes.
    span: u32,
    // A slab of up to this many words is settled by its gather, and skipped by the sweep.
    short: u32,
    // Gather: which pass over the arenas this is. Sweep: which span of each slab.
    round: u32,
    // Gather: the arenas bound as `labels` and `first` to `third`, if this pass reads them.
    own_arena: u32,
    first_arena: u32,
    second_arena: u32,
    third_arena: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(2) var<storage, read> tables: array<u32>;
@group(0) @binding(3) var<storage, read> jobs: array<u32>;

struct Group {
    root: u32,
    slabs: u32,
    remainder: u32,
    // The entry of the row ends that closes the last row, which has no copy of the third term.
    shape: u32,
    rows: u32,
    words: u32,
}

fn group(id: u32) -> Group {
    let at = params.groups + 6u * id;
    return Group(
        tables[at], tables[at + 1u], tables[at + 2u],
        params.row_ends + tables[at + 3u], tables[at + 4u], tables[at + 5u],
    );
}

// How a move reads its child: the changes in row and column, and a shift below 32.
struct Tap {
    third: u32,
    left: u32,
    right: u32,
    shift: u32,
}

fn tap(at: u32) -> Tap {
    return Tap(tables[at], tables[at + 1u], tables[at + 2u], tables[at + 3u]);
}

// A link is its hop, its number of taps, two taps, and the change in each count of the prefix.
const LINK_SIZE: u32 = 26u;
const LINK_TAPS: u32 = 2u;
const LINK_CHANGES: u32 = 10u;

// A job starts with the numbers of its first workgroup in a dispatch over slabs, and in one over
// spans. After the fields below, it names the child group, arena and home for each hop.
const BY_SLAB: u32 = 0u;
const BY_SPAN: u32 = 1u;

struct Job {
    // Among the job's workgroups.
    workgroup: u32,
    group: Group,
    first: u32,
    count: u32,
    home: u32,
    located: u32,
    hops: u32,
}

fn job_of(workgroup: u32, numbering: u32) -> Job {
    var low = 0u;
    var high = params.job_count - 1u;
    while low < high {
        let middle = (low + high + 1u) / 2u;
        let start = jobs[params.jobs + middle * params.job_size + numbering];
        if start <= workgroup { low = middle; } else { high = middle - 1u; }
    }
    let at = params.jobs + low * params.job_size;
    return Job(
        workgroup - jobs[at + numbering], group(jobs[at + 2u]),
        jobs[at + 3u], jobs[at + 4u], jobs[at + 5u], jobs[at + 6u], at + 7u,
    );
}

// What `locate` finds for each slab: the links that leave it, its factor in the fingerprint, and
// then, for each link, where in its arena the child starts.
const EXITS: u32 = 0u;
const FACTOR: u32 = 1u;
const CHILDREN: u32 = 3u;

fn located_at(job: Job, field: u32, nth: u32) -> u32 {
    return job.located + field * job.count + nth;
}

// The fingerprint's hash; see `game/fingerprint.rs`.
fn scramble(seed: u32) -> u32 {
    var x = seed + 0x9e3779b9u;
    x = (x ^ (x >> 16u)) * 0x85ebca6bu;
    x = (x ^ (x >> 13u)) * 0xc2b2ae35u;
    return x ^ (x >> 16u);
}
