// Frontier engine, forwards: an invocation plays one key move from one bundle of parents.
//
// It reserves room for its successors and notes where. Read in the order of those notes, each
// key move's successors are sorted as their parents were, so the host only has to merge. If the
// output is too small, the notes add up to more than its capacity and the host runs the batch again.

struct Note {
    start: u32,
    length: u32,
}

@group(0) @binding(6) var<storage, read_write> reserved: atomic<u32>;
// By key move and then by bundle.
@group(0) @binding(7) var<storage, read_write> notes: array<Note>;
@group(0) @binding(8) var<storage, read_write> successors: array<u32>;

const BUNDLE: u32 = 32u;

// Returns 1 if the bundle was finished.
fn expand(s: KeyMove, first: u32, note: u32) -> u32 {
    var legal = 0u;
    var parent = first;
    let end = min(first + BUNDLE, params.count);
    for (; parent < end; parent++) {
        legal |= u32(is_legal(s, parent)) << (parent - first);
    }
    let count = countOneBits(legal);
    let start = atomicAdd(&reserved, count);
    notes[note] = Note(start, count);
    if start + count > params.capacity {
        return u32(parent == end);
    }
    var at = start * params.width;
    for (; legal != 0u; legal &= legal - 1u) {
        for (var word = 0u; word < params.width; word++) {
            successors[at] = child_word(s, first + firstTrailingBit(legal), word);
            at++;
        }
    }
    return u32(parent == end && at == (start + count) * params.width);
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let bundles = (params.count + BUNDLE - 1u) / BUNDLE;
    var done = Report();
    if id.x < bundles * params.move_count {
        done.work = expand(moves[id.x / bundles], id.x % bundles * BUNDLE, id.x);
    }
    report(id.x / WORKGROUP, lane, done);
}
