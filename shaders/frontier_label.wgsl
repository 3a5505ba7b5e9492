// Frontier engine, backwards: an invocation looks up one parent's children in one page of later
// positions, and ORs in their labels.

@group(0) @binding(6) var<storage, read> page_keys: array<u32>;
@group(0) @binding(7) var<storage, read> page_labels: array<Wide>;
@group(0) @binding(8) var<storage, read_write> found: array<Found>;

// Below zero, zero or above zero as the child sorts before, at or after a key of the page.
fn compare(s: KeyMove, parent: u32, index: u32) -> i32 {
    for (var word = params.width - 1u; word != NONE; word--) {
        let child = child_word(s, parent, word);
        let key = page_keys[index * params.width + word];
        if child != key {
            return select(1, -1, child < key);
        }
    }
    return 0;
}

// The child's place in the page, or NONE if it lies in another.
fn search(s: KeyMove, parent: u32) -> u32 {
    var low = s.low;
    var high = s.high;
    while low < high {
        let middle = (low + high) / 2u;
        let order = compare(s, parent, middle);
        if order == 0 {
            return middle;
        }
        if order < 0 { high = middle; } else { low = middle + 1u; }
    }
    return NONE;
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    var done = Report();
    if id.x < params.count {
        var all = found[id.x];
        for (; done.work < params.move_count; done.work++) {
            let s = moves[done.work];
            if is_legal(s, id.x) {
                let child = search(s, id.x);
                if child != NONE {
                    all = Found(all.labels | page_labels[child], all.children + 1u);
                }
            }
        }
        found[id.x] = all;
    }
    report(id.x / WORKGROUP, lane, done);
}
