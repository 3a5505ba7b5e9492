// Dense engine, second pass: marks the positions that have a losing child in another slab.
//
// An invocation takes a span of one slab, eight words at a time. The eight loads of a link stand
// together, free of branches, so that they wait for memory once. If the children lie in more
// arenas than can be bound, the host runs further rounds, which OR into the same words. Most
// slabs are one span, and the last round settles their words without storing the wins at all.

@group(0) @binding(6) var<storage, read> first: array<u32>;
@group(0) @binding(7) var<storage, read> second: array<u32>;
@group(0) @binding(8) var<storage, read> third: array<u32>;

// The links that leave any slab of the workgroup. All its invocations go through them in step.
var<workgroup> any_exits: atomic<u32>;
// False in the entry point for batches whose children all lie in their own arena.
var<private> across: bool;
// Whether the driver ended some loop early.
var<private> cut_short: bool;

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

// Eight words of a slab in the order of the sweep, with the row and column of each.
struct Block {
    words: Eight,
    thirds: Eight,
    columns: Eight,
    next: Cursor,
}

fn block_at(g: Group, swept: u32, c0: Cursor) -> Block {
    let c1 = advance(g, c0);
    let c2 = advance(g, c1);
    let c3 = advance(g, c2);
    let c4 = advance(g, c3);
    let c5 = advance(g, c4);
    let c6 = advance(g, c5);
    let c7 = advance(g, c6);
    let a = swept + vec4(0u, 1u, 2u, 3u);
    let b = a + 4u;
    return Block(
        Eight(select(a, g.words - 1u - a, is_reversed()), select(b, g.words - 1u - b, is_reversed())),
        Eight(vec4(c0.third, c1.third, c2.third, c3.third), vec4(c4.third, c5.third, c6.third, c7.third)),
        Eight(vec4(c0.column, c1.column, c2.column, c3.column), vec4(c4.column, c5.column, c6.column, c7.column)),
        advance(g, c7),
    );
}

// Four rows of a child slab: their ends in `a`, and their lengths in `b`.
fn rows_with(g: Group, thirds: vec4<u32>) -> Eight {
    let x = row_with(g, thirds.x);
    let y = row_with(g, thirds.y);
    let z = row_with(g, thirds.z);
    let w = row_with(g, thirds.w);
    return Eight(vec4(x.end, y.end, z.end, w.end), vec4(x.words, y.words, z.words, w.words));
}

fn words_in(rows: Eight, columns: vec4<u32>) -> vec4<u32> {
    return select(vec4(NONE), rows.a - 1u - columns, columns < rows.b);
}

fn read_tap(t: Tap, child: Child, block: Block) -> Eight {
    let a = rows_with(child.group, block.thirds.a + t.third);
    let b = rows_with(child.group, block.thirds.b + t.third);
    let left = load(child.slab, Eight(words_in(a, block.columns.a + t.left), words_in(b, block.columns.b + t.left)));
    if t.shift == 0u {
        return left;
    }
    let right = load(child.slab, Eight(words_in(a, block.columns.a + t.right), words_in(b, block.columns.b + t.right)));
    let up = vec4(t.shift);
    return Eight((left.a << up) | (right.a >> (32u - up)), (left.b << up) | (right.b >> (32u - up)));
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

// Adds to `known` the wins by this slab's exits, among the links that its workgroup uses.
fn read_links(job: Job, nth: u32, block: Block, exits: u32, links: u32, known: Eight) -> Eight {
    var wins = known;
    var rest = links;
    for (; (rest & ((1u << params.aligned_count) - 1u)) != 0u; rest &= rest - 1u) {
        let link = firstTrailingBit(rest);
        if ((exits >> link) & 1u) == 1u {
            let child = child_of(job, nth, link);
            if is_bound(child.slab.arena) {
                wins = either(wins, load(child.slab, block.words));
            }
        }
    }
    for (; rest != 0u; rest &= rest - 1u) {
        let link = firstTrailingBit(rest);
        if ((exits >> link) & 1u) == 1u {
            let child = child_of(job, nth, link);
            let at = params.links + LINK_SIZE * link;
            let taps = select(0u, tables[at + 1u], is_bound(child.slab.arena));
            var read = 0u;
            for (; read < taps; read++) {
                wins = either(wins, read_tap(tap(at + LINK_TAPS + 4u * read), child, block));
            }
            cut_short |= read != taps;
        }
    }
    cut_short |= rest != 0u;
    return wins;
}

// The work done is the number of words stored.
fn gather(job: Job, nth: u32, start: u32, exits: u32, links: u32) -> Report {
    var s = begin_sweep(job, nth, start);
    let own = Slab(params.own_arena, s.start, job.group.slabs, job.group.words);
    var at = s.at;
    for (var swept = start; swept < min(start + params.span, own.words); swept += 8u) {
        let block = block_at(job.group, swept, at);
        at = block.next;
        var wins = Eight();
        if across && params.round > 0u {
            wins = load(own, block.words);
        }
        wins = read_links(job, nth, block, exits, links, wins);
        if own.words <= params.short {
            while s.done.work < min(swept + 8u, own.words) {
                s = settle(s, wins.a.x);
                wins = Eight(vec4(wins.a.yzw, wins.b.x), wins.b.yzww);
            }
        } else {
            s.done.work += store(own, block.words.a, wins.a) + store(own, block.words.b, wins.b);
        }
    }
    s.done.work *= u32(!cut_short);
    return end_sweep(job, nth, s.done);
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
        done = gather(job, nth, job.workgroup / tiles * params.span, exits, atomicLoad(&any_exits));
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
