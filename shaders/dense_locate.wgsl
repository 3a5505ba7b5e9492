// Works out a slab's prefix from its rank, and from that the rank and the address of each child.
// Both are walks down the diagram of `engine/dense/plan/prefixes.rs`.

// Each invocation has a column of these to itself. As private arrays they would be too many
// registers, or would go to scratch memory.
//
// The counts of the prefix. Once the children are found, `dense_label` takes this over.
var<workgroup> notes: array<array<u32, LANES>, PREFIX_TERMS>;
// The addresses of the children, in the order of their links, with no gaps.
var<workgroup> children: array<array<u32, LANES>, MAX_LINKS>;

// Counted from the first term of the prefix. The diagram's end, node 0, has no copies of its term.
fn term_of(node: Node) -> u32 {
    return (node.pile - FIRST_TERM) % PREFIX_TERMS;
}

fn copies_of(node: Node) -> u32 {
    return node.pile >> 8u;
}

fn unrank(root: u32, slab: u32) {
    for (var term = 0u; term < params.prefix_terms; term++) {
        notes[term][lane] = 0u;
    }
    var id = root;
    var rank = slab;
    while id != 0u {
        let node = tables.nodes[id];
        id = node.skip;
        if rank >= node.skipped {
            id = node.take;
            rank -= node.skipped;
            notes[term_of(node)][lane] += copies_of(node);
        }
    }
    cut_short |= id != 0u;
}

// The prefix's factor in the fingerprint.
fn prefix_factor() -> Wide {
    var hash = vec4(0u);
    var term = 0u;
    for (; term < params.prefix_terms; term++) {
        hash += notes[term][lane] * mix_four(2u * (term + FIRST_TERM + 1u) + vec4(0u, 1u, 0u, 0u));
    }
    cut_short |= term != params.prefix_terms;
    return mix_four(hash).xy | Wide(1u, 0u);
}

// The links that take more of some term than the prefix has.
fn barred_links() -> u32 {
    var barred = 0u;
    var index = 0u;
    for (; index < params.demand_count; index++) {
        let demand = tables.demands[index];
        barred |= select(0u, demand.links, notes[demand.term][lane] < demand.count);
    }
    cut_short |= index != params.demand_count;
    return barred;
}

// On the way to the rank of the child by one link.
struct Walk {
    link: u32,
    id: u32,
    rank: u32,
    // The term in hand, and how many copies of it have been taken.
    term: u32,
    taken: u32,
}

// Has no branch, so that the loads of several walks overlap. A walk that is over stays as it is.
fn advance(walk: Walk) -> Walk {
    let node = tables.nodes[walk.id];
    let term = term_of(node);
    let taken = select(0u, walk.taken, term == walk.term);
    let takes = taken < notes[term][lane] + tables.changes[walk.link][term];
    let rank = walk.rank + select(0u, node.skipped, takes);
    return Walk(walk.link, select(node.skip, node.take, takes), rank, term, taken + copies_of(node));
}

// Where the slab of this rank starts, if it lies in this extent.
fn address_in(extent: Extent, group: Group, rank: u32) -> u32 {
    let column = rank & (params.width - 1u);
    return extent.address + (rank - column - extent.first_slab) * units_of(group) * params.planes + column;
}

// The addresses of a slab in each of four groups.
fn addresses(of_groups: array<Group, 4>, ranks: vec4<u32>) -> vec4<u32> {
    let g = of_groups;
    var at = vec4(g[0].first_extent, g[1].first_extent, g[2].first_extent, g[3].first_extent);
    var found: array<Extent, 4>;
    var past = vec4(true);
    while any(past) {
        found = array(extents[at.x], extents[at.y], extents[at.z], extents[at.w]);
        past = vec4(found[0].first_slab, found[1].first_slab, found[2].first_slab, found[3].first_slab) > ranks;
        at += vec4<u32>(past);
    }
    cut_short |= any(past);
    return vec4(
        address_in(found[0], g[0], ranks.x), address_in(found[1], g[1], ranks.y),
        address_in(found[2], g[2], ranks.z), address_in(found[3], g[3], ranks.w),
    );
}

fn own_address(group: Group, slab: u32) -> u32 {
    return addresses(array(group, group, group, group), vec4(slab)).x;
}

fn child_group(job: u32, link: u32) -> Group {
    return groups[jobs[job].children[link]];
}

// Where in `children` the child by one of a slab's links is.
fn slot_of(links: u32, link: u32) -> u32 {
    return countOneBits(links & ((1u << link) - 1u));
}

fn without_lowest(bits: u32) -> u32 {
    return bits & (bits - 1u);
}

// Fills `children`, four at a time.
fn find_children(job: u32, links: u32) {
    var rest = links;
    while rest != 0u {
        let second = without_lowest(rest);
        let third = without_lowest(second);
        let sets = vec4(rest, second, third, without_lowest(third));
        // Where fewer than four links are left, the first is walked again.
        let link = firstTrailingBit(select(sets, vec4(rest), sets == vec4(0u)));
        let g = array(child_group(job, link.x), child_group(job, link.y), child_group(job, link.z), child_group(job, link.w));
        var a = Walk(link.x, g[0].root, 0u, NONE, 0u);
        var b = Walk(link.y, g[1].root, 0u, NONE, 0u);
        var c = Walk(link.z, g[2].root, 0u, NONE, 0u);
        var d = Walk(link.w, g[3].root, 0u, NONE, 0u);
        while (a.id | b.id | c.id | d.id) != 0u {
            a = advance(a);
            b = advance(b);
            c = advance(c);
            d = advance(d);
        }
        cut_short |= (a.id | b.id | c.id | d.id) != 0u;
        let found = addresses(g, vec4(a.rank, b.rank, c.rank, d.rank));
        children[slot_of(links, link.x)][lane] = found.x;
        children[slot_of(links, link.y)][lane] = found.y;
        children[slot_of(links, link.z)][lane] = found.z;
        children[slot_of(links, link.w)][lane] = found.w;
        rest = without_lowest(sets.w);
    }
    cut_short |= rest != 0u;
}
