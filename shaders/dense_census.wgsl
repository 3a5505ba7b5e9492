// Counts the losing positions of labelled slabs by their pieces, and perhaps by their greatest
// depth; see `engine/dense/plan/census.rs`.
//
// Atomic additions are dear, so counts are merged in three stages:
//
// - An invocation goes down one column of its slab, and adds each word to a *tape* of counters. From
//   one row to the next the tape slides by a few numbers, and only their counts leave it.
// - The slabs of a workgroup have much the same numbers, so those counts go to a *window* of its own.
// - In the end the window is added to one copy of the totals.
//
// The pieces are negated, so that both numbers rise along a row and down a column.

const PLANES: u32 = 1u;
const PIECES: u32 = 0u;
const DEPTHS: u32 = 1u;
const WINDOW: u32 = 1024u;

@group(0) @binding(5) var<storage, read_write> totals: array<AtomicWide>;

// Each entry is a *pair*: the count of its number in the low half, and that of the next in the high
// half. A window spans at most 512 rows of a slab, so neither overflows.
var<workgroup> windows: array<array<atomic<u32>, WINDOW>, 2>;
// The first number in each window, while it is sought and once it is known.
var<workgroup> least: array<atomic<u32>, 2>;
var<private> origins: vec2<u32>;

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

fn add_to_total_of(gauge: u32, number: u32, count: u32) {
    let slot = first_slot + select(0u - number, params.depth_slots + number, gauge == DEPTHS);
    if count > 0u && atomicAdd(&totals[slot][0], count) + count < count {
        atomicAdd(&totals[slot][1], 1u);
    }
}

fn add_to_totals(gauge: u32, number: u32, pair: u32) {
    add_to_total_of(gauge, number, pair & 0xffffu);
    add_to_total_of(gauge, number + 1u, pair >> 16u);
}

fn add_to_window(gauge: u32, number: u32, pair: u32) {
    if pair == 0u {
        return;
    }
    if number - origins[gauge] < width {
        atomicAdd(&windows[gauge][number - origins[gauge]], pair);
    } else {
        add_to_totals(gauge, number, pair);
    }
}

// The count of the number `first + i` is nibble i / 4 of `counts[i % 4]`.
struct Tape {
    first: u32,
    counts: Unit,
}

// Adds a word whose lowest bit has the tape's first number, and slides by two. So a count leaves the
// tape before it can pass 15.
fn with_word(gauge: u32, tape: Tape, losing: u32) -> Tape {
    let leaving = (tape.counts.xy & vec2(15u)) + (vec2(losing, losing >> 1u) & vec2(1u));
    add_to_window(gauge, tape.first, leaving.x | (leaving.y << 16u));

    let staying = Unit(tape.counts.zw, tape.counts.xy >> vec2(4u));
    let added = (Unit(losing) >> Unit(2u, 3u, 4u, 5u)) & Unit(0x11111111u);
    return Tape(tape.first + 2u, staying + added);
}

// Slides until `first` is its first number. If that never comes, the tape runs empty.
fn slid(gauge: u32, before: Tape, first: u32) -> Tape {
    var tape = before;
    if tape.first + 1u == first {
        add_to_window(gauge, tape.first, tape.counts.x & 15u);
        tape = Tape(first, Unit(tape.counts.yzw, tape.counts.x >> 4u));
    }
    if tape.first != first {
        while tape.first != first && any(tape.counts != Unit()) {
            tape = with_word(gauge, tape, 0u);
        }
        cut_short |= tape.first != first && any(tape.counts != Unit());
    }
    return Tape(first, tape.counts);
}

fn empty_out(gauge: u32, tape: Tape) {
    _ = slid(gauge, tape, tape.first - 1u);
}

// Whether the pieces change by one along a row, and by only a few from row to row.
fn suits_a_tape() -> bool {
    return params.second_term == 2u && params.third_term <= 8u;
}

// For any other game. The lowest bit has so many pieces.
fn count_each(pieces: u32, word: u32) {
    var losing = word;
    for (; losing != 0u; losing &= losing - 1u) {
        add_to_window(PIECES, firstTrailingBit(losing) * (params.second_term - 1u) - pieces, 1u);
    }
    cut_short |= losing != 0u;
}

// A slab's labels, with the pieces and the depth of its prefix.
struct Slab {
    start: u32,
    pieces: u32,
    depth: Reading,
    // The words that this dispatch counts.
    begin: u32,
    end: u32,
}

// As `shapes::RowShape`. Its column c is the word `end - 1 - c`.
struct Row {
    third: u32,
    q: u32,
    end: u32,
}

fn columns_of(row: Row) -> u32 {
    return row.q / (32u * params.second_term) + 1u;
}

// That which is stored just before. After the last row, `end` is 0.
fn next_row(row: Row) -> Row {
    return Row(row.third + 1u, row.q - params.third_term, row.end - columns_of(row));
}

// With the least t in the lowest bit.
fn losing_in(slab: Slab, word: u32) -> u32 {
    let labels = level[slab.start + offset_of(word / UNIT, 0u)][word % UNIT];
    return select(reverseBits(labels), labels, params.reversed == 1u);
}

// Only the first three positions of a few rows can add to the defect. Counts those, and returns the rest.
fn without_head(row: Row, depth: Reading, losing: u32) -> u32 {
    for (var t = 0u; t < 3u; t++) {
        add_to_window(DEPTHS, greatest_depth(depth, row.q - t * params.second_term, t), (losing >> t) & 1u);
    }
    return losing & ~7u;
}

// Counts a column from the row `top` down, and returns how many words that were.
fn count_column(slab: Slab, top: Row, column: u32) -> u32 {
    let t = 32u * column;
    var by_pieces = Tape();
    var by_depth = Tape();
    var words = 0u;
    for (var row = top; row.end > slab.begin && t * params.second_term <= row.q; row = next_row(row)) {
        let word = row.end - 1u - column;
        if word < slab.begin || word >= slab.end {
            continue;
        }
        var losing = losing_in(slab, word);
        let pieces = slab.pieces + row.third + row.q - t * (params.second_term - 1u);
        if suits_a_tape() {
            by_pieces = with_word(PIECES, slid(PIECES, by_pieces, 0u - pieces), losing);
        } else {
            count_each(pieces, losing);
        }

        if params.has_depths == 1u {
            let depth = read_depth(slab.depth, 2u, row.third);
            if column == 0u && (depth.gap != 0u || row.q == 0u) {
                losing = without_head(row, depth, losing);
            }
            by_depth = with_word(DEPTHS, slid(DEPTHS, by_depth, depth.sum + t), losing);
        }
        words++;
    }
    empty_out(PIECES, by_pieces);
    empty_out(DEPTHS, by_depth);
    return words;
}

// Counts this dispatch's span of a slab, and returns the number of units in it.
fn count_slab(group: Group, slab: Slab) -> u32 {
    var top = Row(0u, group.remainder, group.words);
    while next_row(top).end >= slab.end {
        top = next_row(top);
    }

    // A span may have only the last columns of a long row, and the first of the next.
    let below = max(next_row(top).end, slab.begin) - slab.begin;
    let columns = min(columns_of(top), top.end - slab.begin);
    var words = 0u;
    for (var column = 0u; column < columns; column++) {
        if column == below {
            column = max(column, top.end - slab.end);
        }
        words += count_column(slab, top, column);
    }
    cut_short |= words != slab.end - slab.begin;
    return (words + UNIT - 1u) / UNIT;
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
    for (var at = index; at < width; at += LANES) {
        atomicStore(&windows[PIECES][at], 0u);
        atomicStore(&windows[DEPTHS][at], 0u);
    }
    atomicStore(&least[index % 2u], NONE);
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
    atomicMin(&least[PIECES], 0u - (pieces + task.group.remainder));
    atomicMin(&least[DEPTHS], depth.sum);
    workgroupBarrier();
    origins = vec2(atomicLoad(&least[PIECES]), atomicLoad(&least[DEPTHS]));

    var done = Report();
    let begin = UNIT * params.swept;
    let end = min(begin + UNIT * params.span, task.group.words);
    if task.rank < task.group.slabs {
        done.work = count_slab(task.group, Slab(start_of(task.group, task.rank), pieces, depth, begin, end));
    }
    workgroupBarrier();

    var at = index;
    for (; at < width; at += LANES) {
        add_to_totals(PIECES, origins[PIECES] + at, atomicLoad(&windows[PIECES][at]));
        add_to_totals(DEPTHS, origins[DEPTHS] + at, atomicLoad(&windows[DEPTHS][at]));
    }
    done.work *= u32(!cut_short && at >= width);
    report(task.workgroup, index, done);
}
