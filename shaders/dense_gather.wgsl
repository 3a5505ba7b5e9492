// Dense engine, second pass: marks the positions that have a losing child in another slab.
//
// An invocation takes a span of one slab, eight words at a time. The eight loads of a link stand
// together, free of branches, so that they wait for memory once. If the children lie in more
// arenas than can be bound, the host runs further rounds, which OR into the same words.

@group(0) @binding(4) var<storage, read> located: array<u32>;
@group(0) @binding(5) var<storage, read_write> labels: array<u32>;
@group(0) @binding(6) var<storage, read> first: array<u32>;
@group(0) @binding(7) var<storage, read> second: array<u32>;
@group(0) @binding(8) var<storage, read> third: array<u32>;

// The links that leave any slab of the workgroup. All its invocations go through them in step.
var<workgroup> any_exits: atomic<u32>;
// False in the entry point for batches whose children all lie in their own arena.
var<private> across: bool;

struct Eight {
    a: vec4<u32>,
    b: vec4<u32>,
}

fn either(x: Eight, y: Eight) -> Eight {
    return Eight(x.a | y.a, x.b | y.b);
}

// One slab of a group that is stored word-major.
struct Slab {
    arena: u32,
    start: u32,
    stride: u32,
    words: u32,
}

// Words that the slab lacks read as zeros: an illegal move contributes nothing.
fn load(slab: Slab, words: Eight) -> Eight {
    let a = slab.start + min(words.a, vec4(slab.words - 1u)) * slab.stride;
    let b = slab.start + min(words.b, vec4(slab.words - 1u)) * slab.stride;
    var got: Eight;
    // The whole workgroup takes the same branch.
    if across && slab.arena == params.first_arena {
        got.a = vec4(first[a.x], first[a.y], first[a.z], first[a.w]);
        got.b = vec4(first[b.x], first[b.y], first[b.z], first[b.w]);
    } else if across && slab.arena == params.second_arena {
        got.a = vec4(second[a.x], second[a.y], second[a.z], second[a.w]);
        got.b = vec4(second[b.x], second[b.y], second[b.z], second[b.w]);
    } else if across && slab.arena == params.third_arena {
        got.a = vec4(third[a.x], third[a.y], third[a.z], third[a.w]);
        got.b = vec4(third[b.x], third[b.y], third[b.z], third[b.w]);
    } else {
        got.a = vec4(labels[a.x], labels[a.y], labels[a.z], labels[a.w]);
        got.b = vec4(labels[b.x], labels[b.y], labels[b.z], labels[b.w]);
    }
    return Eight(
        select(vec4(0u), got.a, words.a < vec4(slab.words)),
        select(vec4(0u), got.b, words.b < vec4(slab.words)),
    );
}

fn is_bound(arena: u32) -> bool {
    return !across || (arena == params.own_arena && params.round == 0u)
        || any(vec3(arena) == vec3(params.first_arena, params.second_arena, params.third_arena));
}

// Eight consecutive words of a slab, with the row and column of each.
struct Block {
    words: Eight,
    thirds: Eight,
    columns: Eight,
}

// The row and column of a word, given the row of the word before it.
fn place(g: Group, word: u32, before: u32) -> vec2<u32> {
    let row = before - u32((word >= tables[g.shape - before]) & (before > 0u));
    return vec2(row, tables[g.shape - row] - 1u - word);
}

fn block_at(g: Group, word: u32, before: u32) -> Block {
    let p0 = place(g, word, before);
    let p1 = place(g, word + 1u, p0.x);
    let p2 = place(g, word + 2u, p1.x);
    let p3 = place(g, word + 3u, p2.x);
    let p4 = place(g, word + 4u, p3.x);
    let p5 = place(g, word + 5u, p4.x);
    let p6 = place(g, word + 6u, p5.x);
    let p7 = place(g, word + 7u, p6.x);
    return Block(
        Eight(word + vec4(0u, 1u, 2u, 3u), word + vec4(4u, 5u, 6u, 7u)),
        Eight(vec4(p0.x, p1.x, p2.x, p3.x), vec4(p4.x, p5.x, p6.x, p7.x)),
        Eight(vec4(p0.y, p1.y, p2.y, p3.y), vec4(p4.y, p5.y, p6.y, p7.y)),
    );
}

fn words_at(g: Group, rows: vec4<u32>, columns: vec4<u32>) -> vec4<u32> {
    return vec4(
        word_at(g, rows.x, columns.x), word_at(g, rows.y, columns.y),
        word_at(g, rows.z, columns.z), word_at(g, rows.w, columns.w),
    );
}

// The child's words that lie so many rows and columns from the block's.
fn beside(child: Group, block: Block, rows: u32, columns: u32) -> Eight {
    return Eight(
        words_at(child, block.thirds.a + rows, block.columns.a + columns),
        words_at(child, block.thirds.b + rows, block.columns.b + columns),
    );
}

fn read_tap(t: Tap, child: Child, block: Block) -> Eight {
    var wins = Eight();
    // The left word, and then the right one unless the shift is zero.
    for (var side = 0u; side <= u32(t.shift != 0u); side++) {
        let got = load(child.slab, beside(child.group, block, t.third, select(t.left, t.right, side == 1u)));
        let up = vec4(select(t.shift, 0u, side == 1u));
        let down = vec4(select(0u, 32u - t.shift, side == 1u));
        wins = either(wins, Eight((got.a << up) >> down, (got.b << up) >> down));
    }
    return wins;
}

struct Child {
    group: Group,
    slab: Slab,
}

fn child_of(job: Job, nth: u32, link: u32) -> Child {
    let hop = job.hops + 3u * tables[params.links + LINK_SIZE * link];
    let g = group(jobs[hop]);
    return Child(g, Slab(jobs[hop + 1u], located[located_at(job, CHILDREN + link, nth)], g.slabs, g.words));
}

// Returns how many of the four words the slab has.
fn store(slab: Slab, words: vec4<u32>, wins: vec4<u32>) -> u32 {
    let at = slab.start + words * slab.stride;
    let present = words < vec4(slab.words);
    if present.x { labels[at.x] = wins.x; }
    if present.y { labels[at.y] = wins.y; }
    if present.z { labels[at.z] = wins.z; }
    if present.w { labels[at.w] = wins.w; }
    return dot(vec4<u32>(present), vec4(1u));
}

// Returns the number of words finished.
fn gather(job: Job, nth: u32, start: u32, exits: u32, links: u32) -> u32 {
    let own = Slab(params.own_arena, job.home + job.first + nth, job.group.slabs, job.group.words);
    let aligned = (1u << params.aligned_count) - 1u;
    var row = row_of(job.group, start);
    var finished = 0u;
    for (var word = start; word < min(start + params.span, own.words); word += 8u) {
        let block = block_at(job.group, word, row);
        row = block.thirds.b.w;
        var wins = Eight();
        if across && params.round > 0u {
            wins = load(own, block.words);
        }
        var rest = links;
        for (; (rest & aligned) != 0u; rest &= rest - 1u) {
            let link = firstTrailingBit(rest);
            let child = child_of(job, nth, link);
            if ((exits >> link) & 1u) == 1u && is_bound(child.slab.arena) {
                wins = either(wins, load(child.slab, block.words));
            }
        }
        for (; rest != 0u; rest &= rest - 1u) {
            let link = firstTrailingBit(rest);
            let child = child_of(job, nth, link);
            let at = params.links + LINK_SIZE * link;
            if ((exits >> link) & 1u) == 1u && is_bound(child.slab.arena) {
                for (var i = 0u; i < tables[at + 1u]; i++) {
                    wins = either(wins, read_tap(tap(at + LINK_TAPS + 4u * i), child, block));
                }
            }
        }
        let stored = store(own, block.words.a, wins.a) + store(own, block.words.b, wins.b);
        finished += stored * u32(rest == 0u);
    }
    return finished;
}

fn run(workgroup: u32, lane: u32) {
    let job = job_of(workgroup, BY_SPAN);
    let tiles = (job.count + WORKGROUP - 1u) / WORKGROUP;
    let nth = job.workgroup % tiles * WORKGROUP + lane;
    let exits = located[located_at(job, EXITS, min(nth, job.count - 1u))];
    atomicOr(&any_exits, exits);
    workgroupBarrier();
    var done = Report();
    if nth < job.count {
        done.work = gather(job, nth, job.workgroup / tiles * params.span, exits, atomicLoad(&any_exits));
    }
    report(lane, done);
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(workgroup_id) workgroup: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    run(workgroup.x, lane);
}

@compute @workgroup_size(WORKGROUP)
fn across_arenas(@builtin(workgroup_id) workgroup: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    across = true;
    run(workgroup.x, lane);
}
