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

// Keeps a unit's words in `notes`, from the row `first` on.
fn note_unit(first: u32, words: Eight) {
    notes[first][lane] = words.low.x;
    notes[first + 1u][lane] = words.low.y;
    notes[first + 2u][lane] = words.low.z;
    notes[first + 3u][lane] = words.low.w;
    notes[first + 4u][lane] = words.high.x;
    notes[first + 5u][lane] = words.high.y;
    notes[first + 6u][lane] = words.high.z;
    notes[first + 7u][lane] = words.high.w;
}

// Some neighbouring words of a slab that lie in `notes`.
struct Noted {
    first: u32,
    count: u32,
}

// Notes up to sixteen words of a slab of this length with four wide loads. This word is among the
// first four.
fn note_from(address: u32, length: u32, word: u32) -> Noted {
    let quads = min(word / 4u + vec4(0u, 1u, 2u, 3u), vec4((length - 1u) / 4u));
    let units = offset_of(address, 0u) + quads / 2u * params.planes * params.width;
    let words = load_quads(arena_of(address), 2u * units + quads % 2u);
    note_unit(0u, words[0]);
    note_unit(UNIT, words[1]);
    let first = word / 4u * 4u;
    return Noted(first, min(2u * UNIT, length - first));
}

// Words that were not noted read as zeros.
fn noted_words(noted: Noted, words: vec4<u32>) -> vec4<u32> {
    let rows = (words - noted.first) % (2u * UNIT);
    let found = vec4(notes[rows.x][lane], notes[rows.y][lane], notes[rows.z][lane], notes[rows.w][lane]);
    return select(vec4(0u), found, words - noted.first < vec4(noted.count));
}

fn noted_unit(noted: Noted, words: Eight) -> Eight {
    return Eight(noted_words(noted, words.low), noted_words(noted, words.high));
}

// The least source from this word on, or else some word past a slab of this length. Lesser ones
// wrap to huge numbers.
fn next_source(sources: Sources, word: u32, length: u32) -> u32 {
    let left = min(sources.left.low - word, sources.left.high - word);
    let right = min(sources.right.low - word, sources.right.high - word);
    let least = min(min(left, right), vec4(length));
    return word + min(min(least.x, least.y), min(least.z, least.w));
}

// Lines up each child with its parent's bit.
fn join(left: vec4<u32>, right: vec4<u32>, shift: u32) -> vec4<u32> {
    return (left << vec4(shift)) | ((right >> vec4(1u)) >> vec4(31u - shift));
}

// The children of a unit in a slab of this length. Rows differ little in their lengths, so the
// sources lie close together, and one round nearly always has them all.
fn read_joined(address: u32, length: u32, sources: Sources, shift: u32) -> Eight {
    var joined = Eight();
    var next = next_source(sources, 0u, length);
    while next < length {
        let noted = note_from(address, length, next);
        let left = noted_unit(noted, sources.left);
        var right = Eight();
        if shift != 0u {
            right = noted_unit(noted, sources.right);
        }
        joined = either(joined, Eight(join(left.low, right.low, shift), join(left.high, right.high, shift)));
        next = next_source(sources, noted.first + 2u * UNIT, length);
    }
    cut_short |= next < length;
    return joined;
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
            wins = either(wins, read_joined(address, child.words, sources_of(place, index, child), tap.shift));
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

// The unit that is swept after so many others.
fn unit_after(group: Group, swept: u32) -> u32 {
    return select(swept, units_of(group) - 1u - swept, is_reversed());
}

fn label(task: Task) -> Report {
    // Which slab this is.
    unrank(task.group, task.rank);
    let factor = prefix_factor();

    // Where its children are.
    let links = jobs[task.job].links & ~barred_links();
    find_children(task.job, links);
    var shorter_units = 0u;
    if (links & params.shorter_link) != 0u {
        shorter_units = units_of(child_group(task.job, firstTrailingBit(params.shorter_link)));
    }

    let done = sweep(Slab(task.job, task.group, own_address(task.group, task.rank), links, shorter_units), factor);
    return Report(select(done.work, 0u, cut_short), done.sums, done.checksum);
}

// A group's last block may have room for more slabs than there are. The audit reads whole pages, so
// that room must hold zeros.
fn pad(task: Task) {
    let address = own_address(task.group, task.rank);
    let units = min(params.span, units_of(task.group) - params.swept);
    for (var nth = 0u; nth < units * params.planes; nth++) {
        let unit = unit_after(task.group, params.swept + nth / params.planes);
        store_unit(arena_of(address), offset_of(in_plane(address, nth % params.planes), unit), Eight());
    }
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
    } else if (task.rank & ~(params.width - 1u)) < task.group.slabs {
        pad(task);
    }
    report(task.workgroup, index, done);
}
