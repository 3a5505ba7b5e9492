// Dense engine, first pass: an invocation works out one slab's prefix from its rank, and from
// that the rank of each child. Both are walks down the diagram of `engine/dense/prefixes.rs`.

@group(0) @binding(4) var<storage, read_write> located: array<u32>;
// `tables` again, so that a node is one load.
@group(0) @binding(5) var<storage, read> nodes: array<vec4<u32>>;

const FIRST_TERM: u32 = 3u;
const PREFIX_TERMS: u32 = 16u;

var<private> counts: array<u32, PREFIX_TERMS>;
// Whether some walk stopped short of the diagram's end.
var<private> lost: bool;

struct Node {
    skipped: u32,
    skip: u32,
    take: u32,
    // Counted from the first term of the prefix.
    term: u32,
    copies: u32,
}

fn node(id: u32) -> Node {
    let words = nodes[id];
    return Node(words.x, words.y, words.z, (words.w & 0xffu) - FIRST_TERM, words.w >> 8u);
}

// Fills `counts`, and returns the prefix's factor in the fingerprint.
fn unrank(root: u32, slab: u32) -> Wide {
    var id = root;
    var rank = slab;
    var hash = vec2(0u);
    while id != 0u {
        let at = node(id);
        if rank < at.skipped {
            id = at.skip;
        } else {
            rank -= at.skipped;
            counts[at.term] += at.copies;
            let index = at.term + FIRST_TERM + 1u;
            hash += at.copies * vec2(scramble(2u * index), scramble(2u * index + 1u));
            id = at.take;
        }
    }
    lost |= id != 0u;
    return Wide(scramble(hash.x) | 1u, scramble(hash.y));
}

// The links that the prefix can take. Each term has four masks: the links barred by holding
// none, fewer than c, exactly c, and more copies of it. There are at most 31 links.
fn open_links() -> u32 {
    var barred = 0u;
    for (var term = 0u; term < params.prefix_terms; term++) {
        let count = counts[term];
        let bar = params.bars + 4u * term + u32(count > 0u) + u32(count >= params.c) + u32(count > params.c);
        barred |= tables[bar];
    }
    return ~barred & ((1u << params.link_count) - 1u);
}

// The rank of `counts` plus the changes.
fn rank_child(root: u32, changes: u32) -> u32 {
    var id = root;
    var rank = 0u;
    var term = NONE;
    var left = 0u;
    while id != 0u {
        let at = node(id);
        if at.term != term {
            term = at.term;
            left = counts[term] + tables[changes + term];
        }
        if left == 0u {
            id = at.skip;
        } else {
            rank += at.skipped;
            left -= at.copies;
            id = at.take;
        }
    }
    lost |= id != 0u;
    return rank;
}

// Returns 1 if every link was dealt with.
fn locate(job: Job, nth: u32) -> u32 {
    let factor = unrank(job.group.root, job.first + nth);
    located[located_at(job, FACTOR, nth)] = factor.x;
    located[located_at(job, FACTOR + 1u, nth)] = factor.y;
    var exits = 0u;
    var open = open_links();
    for (; open != 0u; open &= open - 1u) {
        let link = firstTrailingBit(open);
        let at = params.links + LINK_SIZE * link;
        let hop = job.hops + 3u * tables[at];
        if jobs[hop] != NONE {
            exits |= 1u << link;
            let rank = rank_child(group(jobs[hop]).root, at + LINK_CHANGES);
            located[located_at(job, CHILDREN + link, nth)] = jobs[hop + 2u] + rank;
        }
    }
    located[located_at(job, EXITS, nth)] = exits;
    return u32(open == 0u && !lost);
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(workgroup_id) workgroup: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let job = job_of(workgroup.x, BY_SLAB);
    let nth = job.workgroup * WORKGROUP + lane;
    var done = Report();
    if nth < job.count {
        done.work = locate(job, nth);
    }
    report(lane, done);
}
