// Walks a slab in the order that has every word after its children, and settles words: adds the
// moves that stay inside the slab, and turns a word of wins into a word of losing positions.

@group(0) @binding(4) var<storage, read> located: array<u32>;
@group(0) @binding(5) var<storage, read_write> labels: array<u32>;

const ODD_BITS: u32 = 0xaaaaaaaau;

// Combine 1 leads one bit down, so in each run of open bits every other one loses.
fn alternate(open: u32) -> u32 {
    return ((((open << 1u) | ODD_BITS) - open) ^ ODD_BITS) & open;
}

fn multiply(a: u32, b: u32) -> Wide {
    let low = (a & 0xffffu) * (b & 0xffffu);
    let cross = (a >> 16u) * (b & 0xffffu) + (low >> 16u);
    let other = (a & 0xffffu) * (b >> 16u) + (cross & 0xffffu);
    return Wide(a * b, (a >> 16u) * (b >> 16u) + (cross >> 16u) + (other >> 16u));
}

// A row of a slab: the word after its last, and its length. A missing row has length 0.
struct Row {
    end: u32,
    words: u32,
}

// Where a row keeps a column, or NONE. A negative column has wrapped to a huge one.
fn word_in(row: Row, column: u32) -> u32 {
    return select(NONE, row.end - 1u - column, column < row.words);
}

fn row_with(g: Group, third: u32) -> Row {
    let at = g.shape - min(third, g.rows - 1u);
    return Row(tables[at], select(0u, tables[at] - tables[at - 1u], third < g.rows));
}

struct Cursor {
    // The row's count of the third term, and its greatest count of the second.
    third: u32,
    most: u32,
    column: u32,
    row: Row,
    // The row swept before, where combine 2 and split 2 lead.
    before: Row,
}

fn is_reversed() -> bool {
    return params.reversed == 1u;
}

// The sum of the first two terms' pieces.
fn q_of(g: Group, third: u32) -> u32 {
    return g.remainder - third * params.third_term;
}

// At the word that is swept after `swept` others.
fn cursor_at(g: Group, swept: u32) -> Cursor {
    let word = select(swept, g.words - 1u - swept, is_reversed());
    var low = 0u;
    var high = g.rows - 1u;
    while low < high {
        let middle = (low + high) / 2u;
        if tables[g.shape - middle - 1u] <= word { high = middle; } else { low = middle + 1u; }
    }
    let row = row_with(g, low);
    let before = row_with(g, select(low + 1u, low - 1u, is_reversed()));
    return Cursor(low, q_of(g, low) / params.second_term, row.end - 1u - word, row, before);
}

// Past the end of the slab the result means nothing.
fn advance(g: Group, at: Cursor) -> Cursor {
    var next = at;
    next.column = select(at.column - 1u, at.column + 1u, is_reversed());
    if next.column >= at.row.words {
        next.third = select(at.third - 1u, at.third + 1u, is_reversed());
        next.most = q_of(g, next.third) / params.second_term;
        let words = next.most / 32u + 1u;
        next.row = Row(select(at.row.end + words, at.row.end - at.row.words, is_reversed()), words);
        next.before = at.row;
        next.column = select(words - 1u, 0u, is_reversed());
    }
    return next;
}

// A slab that is being settled.
struct Sweep {
    group: Group,
    start: u32,
    combine: Tap,
    split: Tap,
    at: Cursor,
    // The word settled last.
    losing: u32,
    // Its fingerprint still lacks the slab's factor.
    done: Report,
}

// `word` may be NONE, which reads as zeros.
fn own_word(s: Sweep, word: u32) -> u32 {
    return select(0u, labels[s.start + min(word, s.group.words - 1u) * s.group.slabs], word != NONE);
}

fn begin_sweep(job: Job, nth: u32, swept: u32) -> Sweep {
    let g = job.group;
    let taps = params.inner_taps;
    return Sweep(g, job.home + job.first + nth, tap(taps), tap(taps + 4u), cursor_at(g, swept), 0u, Report());
}

fn columns_before(s: Sweep, t: Tap) -> vec2<u32> {
    let row = s.at.before;
    return vec2(own_word(s, word_in(row, s.at.column + t.left)), own_word(s, word_in(row, s.at.column + t.right)));
}

fn join(t: Tap, columns: vec2<u32>) -> u32 {
    return (columns.x << t.shift) | ((columns.y >> 1u) >> (31u - t.shift));
}

// Settles the word at the cursor, given its wins by moves to other slabs, and moves on.
fn settle(sweep: Sweep, outer_wins: u32) -> Sweep {
    var s = sweep;
    let at = s.at;
    var columns = columns_before(s, s.combine);
    var wins = outer_wins | join(s.combine, columns);
    // Unless c is large, split 2 reads the same two words.
    if s.split.left != s.combine.left || s.split.right != s.combine.right {
        columns = columns_before(s, s.split);
    }
    wins |= join(s.split, columns);
    let last = at.row.words - 1u;
    wins |= select(s.losing >> 31u, 0u, at.column == select(last, 0u, is_reversed()));
    let unused = select(0u, 31u - at.most % 32u, at.column == last);
    s.losing = alternate(~wins & select(NONE << unused, NONE >> unused, is_reversed()));
    labels[s.start + word_in(at.row, at.column) * s.group.slabs] = s.losing;
    let factor = scramble(scramble(q_of(s.group, at.third)) + at.column) | 1u;
    s.done.work++;
    s.done.losing += countOneBits(s.losing);
    s.done.fingerprint = add_wide(s.done.fingerprint, multiply(s.losing, factor));
    s.at = advance(s.group, at);
    return s;
}

fn end_sweep(job: Job, nth: u32, done: Report) -> Report {
    let sum = done.fingerprint;
    let factor = Wide(located[located_at(job, FACTOR, nth)], located[located_at(job, FACTOR + 1u, nth)]);
    return Report(done.work, done.losing, multiply(sum.x, factor.x) + Wide(0u, sum.x * factor.y + sum.y * factor.x));
}
