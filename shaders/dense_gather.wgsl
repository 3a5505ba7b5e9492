// Gathers the labels of a slab's children. The file that settles them has `turned` and `sweep`.

struct Slab {
    job: u32,
    group: Group,
    address: u32,
    // Those that lead to a child.
    links: u32,
    // One aligned link leads to a shorter slab, and is left out of the units past its end.
    shorter_units: u32,
}

fn read_unit(address: u32, unit: u32) -> Eight {
    return load_unit(arena_of(address), offset_of(address, unit));
}

// Any eight words of a slab of this length. Those that it does not have read as zeros.
fn read_words(address: u32, length: u32, words: Eight) -> Eight {
    let safe = within(length, words, words);
    let start = offset_of(address, 0u);
    let stride = params.planes * params.width;
    let low = (start + safe.low / UNIT * stride) * UNIT + safe.low % UNIT;
    let high = (start + safe.high / UNIT * stride) * UNIT + safe.high % UNIT;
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
fn aligned_wins(links: u32, unit: u32, plane: u32) -> Eight {
    let offset = in_plane(0u, turned(plane, 1u));
    let count = countOneBits(links);
    var wins = Eight();
    var next = 0u;
    for (; next < count; next += 4u) {
        let slots = min(next + vec4(0u, 1u, 2u, 3u), vec4(count - 1u));
        let at = offset + vec4(children[slots.x][lane], children[slots.y][lane], children[slots.z][lane], children[slots.w][lane]);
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
fn shifted_wins(slab: Slab, place: Place, plane: u32) -> Eight {
    var wins = Eight();
    var index = 0u;
    for (; index < params.tap_count; index++) {
        let tap = tables.taps[index];
        if ((slab.links >> tap.link) & 1u) == 1u {
            let child = child_group(slab.job, tap.link);
            let address = in_plane(children[slot_of(slab.links, tap.link)][lane], turned(plane, tap.turn));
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

// The wins of one unit of a plane, by all moves that lead to other slabs.
fn outer_wins(slab: Slab, place: Place, unit: u32, plane: u32) -> Eight {
    let aligned = slab.links & params.aligned_links & ~select(params.shorter_link, 0u, unit < slab.shorter_units);
    return either(aligned_wins(aligned, unit, plane), shifted_wins(slab, place, plane));
}

fn pick(words: Eight, nth: u32) -> u32 {
    return select(words.low, words.high, nth >= 4u)[nth % 4u];
}

// The unit that is swept after so many others.
fn unit_after(group: Group, swept: u32) -> u32 {
    return select(swept, units_of(group) - 1u - swept, is_reversed());
}

fn label(task: Task) -> Report {
    unrank(task.group.root, task.rank);
    let factor = prefix_factor();
    let links = jobs[task.job].links & ~barred_links();
    find_children(task.job, links);
    var shorter_units = 0u;
    if (links & params.shorter_link) != 0u {
        shorter_units = units_of(child_group(task.job, firstTrailingBit(params.shorter_link)));
    }
    let done = sweep(Slab(task.job, task.group, own_address(task.group, task.rank), links, shorter_units), factor);
    return Report(select(done.work, 0u, cut_short), done.sums);
}

@compute @workgroup_size(LANES)
fn main(
    @builtin(workgroup_id) id: vec3<u32>,
    @builtin(num_workgroups) grid: vec3<u32>,
    @builtin(local_invocation_index) index: u32,
) {
    let task = task_of(id, grid, index);
    var done = Report();
    if task.rank < task.group.slabs {
        done = label(task);
    }
    report(task.workgroup, index, done);
}
