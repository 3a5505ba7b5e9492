// What the frontier kernels share. A position is a key of `width` words, the last one most
// significant, with a bit field for each term. A step is a move played some number of times:
// guards on the fields say whether it is legal, and adding its delta word by word plays it.

struct Params {
    slot: u32,
    width: u32,
    // The parents are `keys[0 .. count * width]`.
    count: u32,
    step_count: u32,
    // Expand: how many keys the output can take.
    capacity: u32,
    // Settle: the contest of `game/contest.rs`.
    seats: u32,
    last_seats_low: u32,
    last_seats_high: u32,
    changes_low: u32,
    changes_high: u32,
    terminal_low: u32,
    terminal_high: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(2) var<storage, read> keys: array<u32>;
// A directory of four words for each step, then the guards and deltas that it points to.
@group(0) @binding(3) var<storage, read> steps: array<u32>;

struct Step {
    // Five words each. The delta follows the last.
    guards: u32,
    delta: u32,
    // Label: which keys of the bound page the child can be among.
    low: u32,
    high: u32,
}

fn step_at(index: u32) -> Step {
    let at = 4u * index;
    return Step(steps[at], steps[at + 1u], steps[at + 2u], steps[at + 3u]);
}

fn is_legal(s: Step, parent: u32) -> bool {
    var legal = true;
    for (var at = s.guards; at < s.delta; at += 5u) {
        let count = (keys[parent * params.width + steps[at]] >> steps[at + 1u]) & steps[at + 2u];
        legal &= (count >= steps[at + 3u]) & (count <= steps[at + 4u]);
    }
    return legal;
}

fn child_word(s: Step, parent: u32, word: u32) -> u32 {
    return keys[parent * params.width + word] + steps[s.delta + word];
}
