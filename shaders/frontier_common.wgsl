// What the frontier kernels share. A position is a key of `width` words, the last one most
// significant, with a bit field for each term. A key move is a move played some number of times:
// guards on the fields say whether it is legal, and adding its delta word by word plays it.
// `engine/frontier/gpu/records.rs` explains the structs.

const WORKGROUP: u32 = 64u;

struct Params {
    width: u32,
    count: u32,
    move_count: u32,
    capacity: u32,
    last_seats: Wide,
    changes: Wide,
    terminal: Wide,
    @size(8) seats: u32,
}

struct KeyMove {
    first_guard: u32,
    end_guard: u32,
    delta: u32,
    low: u32,
    high: u32,
}

struct Guard {
    word: u32,
    shift: u32,
    mask: u32,
    least: u32,
    most: u32,
    is_last: u32,
}

struct Found {
    labels: Wide,
    @size(8) children: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(2) var<storage, read> keys: array<u32>;
@group(0) @binding(3) var<storage, read> moves: array<KeyMove>;
@group(0) @binding(4) var<storage, read> guards: array<Guard>;
@group(0) @binding(5) var<storage, read> deltas: array<u32>;

// The first run of guards must pass. For a last resort, each further run must not.
fn is_legal(s: KeyMove, parent: u32) -> bool {
    var legal = true;
    var passes = true;
    var must_pass = true;
    for (var at = s.first_guard; at < s.end_guard && legal; at++) {
        let guard = guards[at];
        let count = (keys[parent * params.width + guard.word] >> guard.shift) & guard.mask;
        passes &= (count >= guard.least) & (count <= guard.most);
        if guard.is_last == 1u {
            legal = passes == must_pass;
            passes = true;
            must_pass = false;
        }
    }
    return legal;
}

fn child_word(s: KeyMove, parent: u32, word: u32) -> u32 {
    return keys[parent * params.width + word] + deltas[s.delta + word];
}
