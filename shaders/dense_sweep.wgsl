// Dense engine, third pass: an invocation walks one slab, adds the moves that stay inside it, and
// turns each word of wins into a word of losing positions. A long slab takes several rounds.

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

// `word` may be NONE, which reads as zeros.
fn load(g: Group, start: u32, word: u32) -> u32 {
    return select(0u, labels[start + min(word, g.words - 1u) * g.slabs], word != NONE);
}

fn read_inner(index: u32, g: Group, start: u32, third: u32, column: u32) -> u32 {
    let t = tap(params.inner_taps + 4u * index);
    let left = load(g, start, word_at(g, third + t.third, column + t.left));
    let right = load(g, start, word_at(g, third + t.third, column + t.right));
    let joined = (left << t.shift) | ((right >> 1u) >> (31u - t.shift));
    return select(0u, joined, index < params.inner_count);
}

fn sweep(job: Job, nth: u32) -> Report {
    var done = Report();
    let g = job.group;
    let begin = params.round * params.span;
    if begin >= g.words {
        return done;
    }
    let start = job.home + job.first + nth;
    let reversed = params.reversed == 1u;
    // Words and rows both advance by this, in opposite senses. It wraps to -1 in reverse.
    let forward = select(1u, NONE, reversed);
    var word = select(begin, g.words - 1u - begin, reversed);
    var third = row_of(g, word);
    var losing = load(g, start, select(NONE, word - forward, begin > 0u));
    var sum = Wide();
    for (; done.work < min(params.span, g.words - begin); done.work++) {
        let end = tables[g.shape - third];
        let column = end - 1u - word;
        let last_column = end - 1u - tables[g.shape - third - 1u];
        let q = g.remainder - third * params.third_term;
        let unused = select(0u, 31u - q / params.second_term % 32u, column == last_column);
        let mask = select(NONE << unused, NONE >> unused, reversed);
        let carry = select(losing >> 31u, 0u, column == select(last_column, 0u, reversed));
        let wins = labels[start + word * g.slabs] | carry
            | read_inner(0u, g, start, third, column) | read_inner(1u, g, start, third, column);
        losing = alternate(~wins & mask);
        labels[start + word * g.slabs] = losing;
        done.losing += countOneBits(losing);
        sum = add_wide(sum, multiply(losing, scramble(scramble(q) + column) | 1u));
        third -= select(0u, forward, column == select(0u, last_column, reversed));
        word += forward;
    }
    let factor = Wide(located[located_at(job, FACTOR, nth)], located[located_at(job, FACTOR + 1u, nth)]);
    done.fingerprint = multiply(sum.x, factor.x) + Wide(0u, sum.x * factor.y + sum.y * factor.x);
    return done;
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(workgroup_id) workgroup: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let job = job_of(workgroup.x, BY_SLAB);
    let nth = job.workgroup * WORKGROUP + lane;
    var done = Report();
    if nth < job.count {
        done = sweep(job, nth);
    }
    report(lane, done);
}
