// Counts the losing positions of labelled slabs by their pieces, and perhaps by their greatest
// depth; see `engine/dense/plan/census.rs`.
//
// The slabs of a workgroup have much the same numbers. So it counts in a window of its own, and
// adds that to one copy of the totals in the end.

const PLANES: u32 = 1u;
const PIECES: u32 = 0u;
const DEPTHS: u32 = 1u;
const WINDOW: u32 = 1024u;

@group(0) @binding(5) var<storage, read_write> totals: array<AtomicWide>;

var<workgroup> windows: array<array<atomic<u32>, WINDOW>, 2>;
// The first number in each window.
var<workgroup> origins: array<atomic<u32>, 2>;

// The first slot of this workgroup's copy.
var<private> first_slot: u32;
// How much of each window is used. A slab's numbers lie closer together than its remainder is large.
var<private> width: u32;

// `game/depths.rs` explains the defect.
struct Reading {
    sum: u32,
    waiting: u32,
    gap: u32,
}

fn read_depth(before: Reading, term: u32, count: u32) -> Reading {
    let sum = before.sum + count * tables.weights[term];
    if count == 0u {
        if before.gap == 2u {
            return Reading(sum - before.waiting * (term + 2u), 1u, 1u);
        }
        return Reading(sum, before.waiting, before.gap + min(before.waiting, 1u));
    }
    if count == 1u && before.gap == 2u {
        return Reading(sum, before.waiting, 2u);
    }
    return Reading(sum, select(1u, before.waiting + 1u, count == before.gap), 0u);
}

fn greatest_depth(row: Reading, ones: u32, t: u32) -> u32 {
    let last = read_depth(read_depth(row, 1u, t), 0u, ones);
    return last.sum - select(0u, last.waiting, last.gap == 2u);
}

fn add_to_totals(gauge: u32, number: u32, count: u32) {
    let slot = first_slot + gauge * params.depth_slots + number;
    if atomicAdd(&totals[slot][0], count) + count < count {
        atomicAdd(&totals[slot][1], 1u);
    }
}

fn count_one(gauge: u32, number: u32, origin: u32) {
    if number - origin < width {
        atomicAdd(&windows[gauge][number - origin], 1u);
    } else {
        add_to_totals(gauge, number, 1u);
    }
}

fn place_of_lowest(bits: u32) -> u32 {
    let bit = firstTrailingBit(bits);
    return select(31u - bit, bit, params.reversed == 1u);
}

// Counts this dispatch's span of a slab, and returns the number of units in it.
fn count_slab(group: Group, start: u32, pieces: u32, depth: Reading) -> u32 {
    let origin = vec2(atomicLoad(&origins[PIECES]), atomicLoad(&origins[DEPTHS]));
    let end = min(UNIT * (params.swept + params.span), group.words);
    var word = UNIT * params.swept;
    var row_end = 0u;
    var unit = Unit();
    for (var q = group.remainder % params.third_term; word < end; q += params.third_term) {
        let third = (group.remainder - q) / params.third_term;
        let row = read_depth(depth, 2u, third);
        row_end += q / params.second_term / 32u + 1u;
        for (; word < min(row_end, end); word++) {
            if word % UNIT == 0u {
                unit = level[start + offset_of(word / UNIT, 0u)];
            }
            var losing = unit[word % UNIT];
            let first = 32u * (row_end - 1u - word);
            // Only the first few positions of a few rows can add to the defect.
            if params.has_depths == 1u && first == 0u && (row.gap != 0u || q == 0u) {
                var head = losing & select(0xe0000000u, 7u, params.reversed == 1u);
                losing ^= head;
                for (; head != 0u; head &= head - 1u) {
                    let t = place_of_lowest(head);
                    let ones = q - t * params.second_term;
                    count_one(PIECES, pieces + third + t + ones, origin[PIECES]);
                    count_one(DEPTHS, greatest_depth(row, ones, t), origin[DEPTHS]);
                }
                cut_short |= head != 0u;
            }
            for (; losing != 0u; losing &= losing - 1u) {
                let t = first + place_of_lowest(losing);
                count_one(PIECES, pieces + third + t + q - t * params.second_term, origin[PIECES]);
                if params.has_depths == 1u {
                    count_one(DEPTHS, row.sum + t, origin[DEPTHS]);
                }
            }
            cut_short |= losing != 0u;
        }
    }
    cut_short |= word != end;
    return (end + UNIT - 1u) / UNIT - params.swept;
}

@compute @workgroup_size(LANES)
fn main(
    @builtin(workgroup_id) id: vec3<u32>,
    @builtin(num_workgroups) grid: vec3<u32>,
    @builtin(local_invocation_index) index: u32,
) {
    let task = task_of(id, grid, index);
    first_slot = task.workgroup % params.copies * params.slots;
    width = min((task.group.remainder / LANES + 1u) * LANES, WINDOW);
    let counters = width * (1u + params.has_depths);
    for (var at = index; at < counters; at += LANES) {
        atomicStore(&windows[at / width][at % width], 0u);
    }
    atomicStore(&origins[index % 2u], NONE);
    workgroupBarrier();

    var walk = seek_prefix(task);
    var pieces = 0u;
    var depth = Reading();
    for (var term = params.prefix_terms - 1u; term != NONE; term--) {
        let count = read_count(&walk, term);
        pieces += count;
        depth = read_depth(depth, FIRST_TERM + term, count);
    }
    end_walk(walk);
    atomicMin(&origins[PIECES], pieces + task.group.remainder / params.third_term);
    atomicMin(&origins[DEPTHS], depth.sum + task.group.remainder / params.second_term);
    workgroupBarrier();

    var done = Report();
    if task.rank < task.group.slabs {
        done.work = count_slab(task.group, start_of(task.group, task.rank), pieces, depth);
    }
    workgroupBarrier();

    var at = index;
    for (; at < counters; at += LANES) {
        let count = atomicLoad(&windows[at / width][at % width]);
        if count > 0u {
            add_to_totals(at / width, atomicLoad(&origins[at / width]) + at % width, count);
        }
    }
    done.work *= u32(!cut_short && at >= counters);
    report(task.workgroup, index, done);
}
