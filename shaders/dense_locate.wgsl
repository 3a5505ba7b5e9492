// Works out a slab's prefix from its rank, and from that the rank and the address of each child.
// Both are walks down the ladders of `engine/dense/gpu/ladders.rs`.

// Each invocation has a column of these to itself. As private arrays they would be too many
// registers, or would go to scratch memory.
//
// The counts of the prefix. Once the children are found, it holds words of labels instead.
var<workgroup> notes: array<array<u32, LANES>, PREFIX_TERMS>;
// The addresses of the children, in the order of their links, with no gaps.
var<workgroup> children: array<array<u32, LANES>, MAX_LINKS>;

// A set's highest term, counted from the first of the prefix.
fn term_of(id: u32) -> u32 {
    return id % PREFIX_TERMS;
}

fn first_rung(id: u32) -> u32 {
    return id / PREFIX_TERMS;
}

// Fills `notes`. On each ladder, the slab's rung is the first with no more prefixes after it than
// the slab has. Four rungs are tried for each wait.
fn unrank(group: Group, slab: u32) {
    for (var term = 0u; term < params.prefix_terms; term++) {
        notes[term][lane] = 0u;
    }
    var id = group.root;
    var distance = group.slabs - 1u - slab;
    var copies = 0u;
    while id != 0u {
        let at = first_rung(id) + copies;
        let a = tables.rungs[at];
        let b = tables.rungs[at + 1u];
        let c = tables.rungs[at + 2u];
        let d = tables.rungs[at + 3u];
        let afters = vec4(a.after, b.after, c.after, d.after);
        let fits = select(vec4(4u), vec4(0u, 1u, 2u, 3u), afters <= vec4(distance));
        let nth = min(min(fits.x, fits.y), min(fits.z, fits.w));
        if nth == 4u {
            copies += 3u + select(1u, d.rest - GAP, d.rest >= GAP);
        } else {
            notes[term_of(id)][lane] = copies + nth;
            distance -= afters[nth];
            id = vec4(a.rest, b.rest, c.rest, d.rest)[nth];
            copies = 0u;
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

// The ranks of the children by four links, in their groups. The four walks go down the terms in
// step and have no branch, so that their loads overlap. The lowest term leaves no choice.
fn child_ranks(links: vec4<u32>, g: array<Group, 4>) -> vec4<u32> {
    var ids = vec4(g[0].root, g[1].root, g[2].root, g[3].root);
    var ranks = vec4(g[0].slabs, g[1].slabs, g[2].slabs, g[3].slabs) - 1u;
    var term = max(max(term_of(ids.x), term_of(ids.y)), max(term_of(ids.z), term_of(ids.w)));
    for (; term > 0u; term--) {
        let changes = vec4(tables.changes[links.x][term], tables.changes[links.y][term], tables.changes[links.z][term], tables.changes[links.w][term]);
        // A walk whose set lacks this term reads rung 0, which has no prefixes after it.
        let has_term = ids % PREFIX_TERMS == vec4(term);
        let at = select(vec4(0u), ids / PREFIX_TERMS + notes[term][lane] + changes, has_term);
        let a = tables.rungs[at.x];
        let b = tables.rungs[at.y];
        let c = tables.rungs[at.z];
        let d = tables.rungs[at.w];
        ranks -= vec4(a.after, b.after, c.after, d.after);
        ids = select(ids, vec4(a.rest, b.rest, c.rest, d.rest), has_term);
    }
    cut_short |= term != 0u;
    return ranks;
}

// Where the slab of this rank starts, if it lies in this extent.
fn address_in(extent: Extent, group: Group, rank: u32) -> u32 {
    let column = rank & (params.width - 1u);
    return extent.address + (rank - column - extent.first_slab) * units_of(group) * params.planes + column;
}

// The extent at this index if it holds the rank, or else the next.
fn better_extent(at: u32, rank: u32) -> Extent {
    let first = extents[at];
    let second = extents[at + 1u];
    let is_past = first.first_slab > rank;
    return Extent(select(first.first_slab, second.first_slab, is_past), select(first.address, second.address, is_past));
}

// The addresses of a slab in each of four groups. Two extents of each are tried for each wait.
fn addresses(of_groups: array<Group, 4>, ranks: vec4<u32>) -> vec4<u32> {
    let g = of_groups;
    var at = vec4(g[0].first_extent, g[1].first_extent, g[2].first_extent, g[3].first_extent);
    var found: array<Extent, 4>;
    var past = vec4(true);
    while any(past) {
        found = array(better_extent(at.x, ranks.x), better_extent(at.y, ranks.y), better_extent(at.z, ranks.z), better_extent(at.w, ranks.w));
        past = vec4(found[0].first_slab, found[1].first_slab, found[2].first_slab, found[3].first_slab) > ranks;
        at += 2u * vec4<u32>(past);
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
        let found = addresses(g, child_ranks(link, g));
        children[slot_of(links, link.x)][lane] = found.x;
        children[slot_of(links, link.y)][lane] = found.y;
        children[slot_of(links, link.z)][lane] = found.z;
        children[slot_of(links, link.w)][lane] = found.w;
        rest = without_lowest(sets.w);
    }
    cut_short |= rest != 0u;
}
