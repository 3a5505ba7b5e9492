// Labels a slab, a unit at a time, in the order that has every word after its children.
//
// A slab's address counts units, with its arena in the high bits. Its later units follow at
// intervals of `params.width`, and between them lie the same units of the slabs beside it.

const ODD_BITS: u32 = 0xaaaaaaaau;

struct Slab {
    job: u32,
    group: Group,
    address: u32,
    // Those that lead to a child.
    links: u32,
}

fn arena_of(address: u32) -> u32 {
    return address >> params.arena_bits;
}

fn offset_of(address: u32, unit: u32) -> u32 {
    return (address & ((1u << params.arena_bits) - 1u)) + unit * params.width;
}

fn read_unit(address: u32, unit: u32) -> Eight {
    return load_unit(arena_of(address), offset_of(address, unit));
}

// Any eight words of a slab of this length. Those that it does not have read as zeros.
fn read_words(address: u32, length: u32, words: Eight) -> Eight {
    let safe = within(length, words, words);
    let start = offset_of(address, 0u);
    let low = (start + safe.low / UNIT * params.width) * UNIT + safe.low % UNIT;
    let high = (start + safe.high / UNIT * params.width) * UNIT + safe.high % UNIT;
    return within(length, words, load_words(arena_of(address), Eight(low, high)));
}

// Lines up each child with its parent's bit.
fn join(left: vec4<u32>, right: vec4<u32>, shift: u32) -> vec4<u32> {
    return (left << vec4(shift)) | ((right >> vec4(1u)) >> vec4(31u - shift));
}

fn read_joined(address: u32, length: u32, sources: Sources, shift: u32) -> Eight {
    let left = read_words(address, length, sources.left);
    let right = read_words(address, length, sources.right);
    return Eight(join(left.low, right.low, shift), join(left.high, right.high, shift));
}

// The wins by moves that leave the low terms' rows alone: four children, and so eight wide loads,
// for each wait. Where fewer are left, the last is read again.
fn aligned_wins(links: u32, unit: u32) -> Eight {
    let count = countOneBits(links);
    var wins = Eight();
    var next = 0u;
    for (; next < count; next += 4u) {
        let slots = min(next + vec4(0u, 1u, 2u, 3u), vec4(count - 1u));
        let at = vec4(children[slots.x][lane], children[slots.y][lane], children[slots.z][lane], children[slots.w][lane]);
        let a = read_unit(at.x, unit);
        let b = read_unit(at.y, unit);
        let c = read_unit(at.z, unit);
        let d = read_unit(at.w, unit);
        wins = either(wins, either(either(a, b), either(c, d)));
    }
    cut_short |= next < count;
    return wins;
}

// The wins by moves that lead to another row of another slab.
fn shifted_wins(slab: Slab, place: Place) -> Eight {
    var wins = Eight();
    var index = 0u;
    for (; index < params.tap_count; index++) {
        let tap = tables.taps[index];
        if ((slab.links >> tap.link) & 1u) == 1u {
            let child = child_group(slab.job, tap.link);
            let address = children[slot_of(slab.links, tap.link)][lane];
            let sources = sources_of(place, index, child);
            if tap.shift == 0u {
                wins = either(wins, read_words(address, child.words, sources.left));
            } else {
                wins = either(wins, read_joined(address, child.words, sources, tap.shift));
            }
        }
    }
    cut_short |= index != params.tap_count;
    return wins;
}

// The words settled last are kept in `notes`: those of this unit, and of the one before if this
// invocation swept it.
struct Recent {
    first: u32,
    count: u32,
}

fn is_recent(recent: Recent, words: vec4<u32>) -> vec4<bool> {
    return words - recent.first < vec4(recent.count);
}

fn older(recent: Recent, words: Eight) -> Eight {
    return Eight(
        select(words.low, vec4(NONE), is_recent(recent, words.low)),
        select(words.high, vec4(NONE), is_recent(recent, words.high)),
    );
}

// The wins by combine 2 or split 2 that are no longer recent. Only long rows have any.
fn older_wins(slab: Slab, recent: Recent, sources: Sources, shift: u32) -> Eight {
    let left = older(recent, sources.left);
    let right = older(recent, sources.right);
    if all(min(min(left.low, left.high), min(right.low, right.high)) >= vec4(slab.group.words)) {
        return Eight();
    }
    return read_joined(slab.address, slab.group.words, Sources(left, right), shift);
}

fn pick(words: Eight, nth: u32) -> u32 {
    return select(words.low, words.high, nth >= 4u)[nth % 4u];
}

fn recall(recent: Recent, word: u32) -> u32 {
    return select(0u, notes[word % (2u * UNIT)][lane], word - recent.first < recent.count);
}

// The left and the right source of the nth word.
fn recall_both(recent: Recent, sources: Sources, nth: u32) -> vec2<u32> {
    return vec2(recall(recent, pick(sources.left, nth)), recall(recent, pick(sources.right, nth)));
}

fn multiply(a: u32, b: u32) -> Wide {
    let low = (a & 0xffffu) * (b & 0xffffu);
    let cross = (a >> 16u) * (b & 0xffffu) + (low >> 16u);
    let other = (a & 0xffffu) * (b >> 16u) + (cross & 0xffffu);
    return Wide(a * b, (a >> 16u) * (b >> 16u) + (cross >> 16u) + (other >> 16u));
}

// A unit that lacks only the moves to recent words.
struct Gathered {
    unit: u32,
    wins: Eight,
    outline: Outline,
    recent: Recent,
    // Of combine 2 and split 2.
    shifts: vec2<u32>,
}

// The word settled last, the losing positions so far, and their fingerprint but for the prefix.
var<private> latest: u32;
var<private> losing: u32;
var<private> fingerprint: Wide;

// Returns the losing positions of the nth word.
fn settle(g: Gathered, nth: u32) -> u32 {
    let combine = recall_both(g.recent, g.outline.inner[0], nth);
    var split = combine;
    if !INNER_TAPS_AGREE {
        split = recall_both(g.recent, g.outline.inner[1], nth);
    }
    let inner = join(vec4(combine.x), vec4(combine.y), g.shifts.x) | join(vec4(split.x), vec4(split.y), g.shifts.y);
    let carry = (latest >> 31u) & pick(g.outline.continues, nth);
    let open = ~(pick(g.wins, nth) | inner.x | carry) & pick(g.outline.masks, nth);
    // Combine 1 leads one bit down, so in each run of open bits every other one loses.
    latest = ((((open << 1u) | ODD_BITS) - open) ^ ODD_BITS) & open;
    notes[g.unit % 2u * UNIT + nth][lane] = latest;
    losing += countOneBits(latest);
    fingerprint = add_wide(fingerprint, multiply(latest, pick(g.outline.factors, nth)));
    return latest;
}

// Spelt out, because naga's guard against endless loops stops drivers from unrolling them.
fn settle_unit(g: Gathered) -> Eight {
    if is_reversed() {
        let high = vec4(settle(g, 7u), settle(g, 6u), settle(g, 5u), settle(g, 4u));
        let low = vec4(settle(g, 3u), settle(g, 2u), settle(g, 1u), settle(g, 0u));
        return Eight(low.wzyx, high.wzyx);
    }
    let low = vec4(settle(g, 0u), settle(g, 1u), settle(g, 2u), settle(g, 3u));
    let high = vec4(settle(g, 4u), settle(g, 5u), settle(g, 6u), settle(g, 7u));
    return Eight(low, high);
}

// The unit that is swept after so many others.
fn unit_after(group: Group, swept: u32) -> u32 {
    return select(swept, units_of(group) - 1u - swept, is_reversed());
}

// Labels this dispatch's span of a slab, and returns the number of units stored.
fn sweep(slab: Slab) -> u32 {
    let group = slab.group;
    var previous = unit_after(group, params.swept);
    if params.swept > 0u {
        let before = read_unit(slab.address, unit_after(group, params.swept - 1u));
        latest = select(before.high.w, before.low.x, is_reversed());
    }
    // One aligned link leads to a shorter slab, and is left out of the units past its end.
    let shorter = slab.links & params.shorter_link;
    var shorter_units = 0u;
    if shorter != 0u {
        shorter_units = units_of(child_group(slab.job, firstTrailingBit(params.shorter_link)));
    }
    let shifts = vec2(tables.inner[0].shift, tables.inner[1].shift);
    var done = 0u;
    for (; done < min(params.span, units_of(group) - params.swept); done++) {
        let unit = unit_after(group, params.swept + done);
        let place = place_of(group, unit);
        let aligned = (slab.links & params.aligned_links) ^ select(shorter, 0u, unit < shorter_units);
        var wins = either(aligned_wins(aligned, unit), shifted_wins(slab, place));
        let first = UNIT * min(unit, previous);
        let recent = Recent(first, min(UNIT * (max(unit, previous) + 1u), group.words) - first);
        var outline = outline_of(place, group);
        outline.masks = within(group.words, words_of(unit), outline.masks);
        wins = either(wins, older_wins(slab, recent, outline.inner[0], shifts.x));
        wins = either(wins, older_wins(slab, recent, outline.inner[1], shifts.y));
        let labels = settle_unit(Gathered(unit, wins, outline, recent, shifts));
        store_unit(arena_of(slab.address), offset_of(slab.address, unit), labels);
        previous = unit;
    }
    return done;
}

fn job_of(workgroup: u32) -> u32 {
    var low = params.first_job;
    var high = params.last_job;
    while low < high {
        let middle = (low + high + 1u) / 2u;
        if jobs[middle].first_workgroup <= workgroup { low = middle; } else { high = middle - 1u; }
    }
    return low;
}

fn label(job: u32, group: Group, rank: u32) -> Report {
    unrank(group.root, rank);
    let factor = prefix_factor();
    let links = jobs[job].links & ~barred_links();
    find_children(job, links);
    let units = sweep(Slab(job, group, own_address(group, rank), links));
    let cross = fingerprint.x * factor.y + fingerprint.y * factor.x;
    let sums = array(Wide(losing, 0u), multiply(fingerprint.x, factor.x) + Wide(0u, cross));
    return Report(select(units, 0u, cut_short), sums);
}

@compute @workgroup_size(LANES)
fn main(
    @builtin(workgroup_id) id: vec3<u32>,
    @builtin(num_workgroups) grid: vec3<u32>,
    @builtin(local_invocation_index) index: u32,
) {
    lane = index;
    let workgroup = id.y * grid.x + id.x;
    let job = job_of(workgroup);
    let group = groups[jobs[job].group];
    let rank = (workgroup - jobs[job].first_workgroup) * LANES + lane;
    var done = Report();
    if rank < group.slabs {
        done = label(job, group, rank);
    }
    report(workgroup, index, done);
}
