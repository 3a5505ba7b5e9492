// The arenas as a binding each, which needs no optional feature. The host adds their number,
// ARENAS, and repeats each line that has a dollar sign, with an arena's number in its place.

@group(1) @binding($) var<storage, read_write> arena_$: array<vec4<u32>>;

// With a single arena, this lets the compiler drop the branches.
fn bounded(arena: u32) -> u32 {
    return select(arena, 0u, ARENAS == 1u);
}

fn load_unit(arena: u32, unit: u32) -> Eight {
    var words = Eight();
    switch bounded(arena) {
        case $u: { words = Eight(arena_$[2u * unit], arena_$[2u * unit + 1u]); }
        default: {}
    }
    return words;
}

fn store_unit(arena: u32, unit: u32, words: Eight) {
    switch bounded(arena) {
        case $u: { arena_$[2u * unit] = words.low; arena_$[2u * unit + 1u] = words.high; }
        default: {}
    }
}

fn quads_of_$(at: vec4<u32>) -> array<Eight, 2> { return array(Eight(arena_$[at.x], arena_$[at.y]), Eight(arena_$[at.z], arena_$[at.w])); }

// Any four halves of units.
fn load_quads(arena: u32, at: vec4<u32>) -> array<Eight, 2> {
    var words = array<Eight, 2>();
    switch bounded(arena) {
        case $u: { words = quads_of_$(at); }
        default: {}
    }
    return words;
}

fn one_of_$(at: u32) -> u32 { return arena_$[at / 4u][at % 4u]; }
fn four_of_$(at: vec4<u32>) -> vec4<u32> { return vec4(one_of_$(at.x), one_of_$(at.y), one_of_$(at.z), one_of_$(at.w)); }

fn load_words(arena: u32, at: Eight) -> Eight {
    var words = Eight();
    switch bounded(arena) {
        case $u: { words = Eight(four_of_$(at.low), four_of_$(at.high)); }
        default: {}
    }
    return words;
}

// A vector's other words may be written too, so they must be this invocation's own.
fn store_one_$(at: u32, word: u32) { arena_$[at / 4u][at % 4u] = word; }
fn store_four_$(at: vec4<u32>, w: vec4<u32>) { store_one_$(at.x, w.x); store_one_$(at.y, w.y); store_one_$(at.z, w.z); store_one_$(at.w, w.w); }

fn store_words(arena: u32, at: Eight, words: Eight) {
    switch bounded(arena) {
        case $u: { store_four_$(at.low, words.low); store_four_$(at.high, words.high); }
        default: {}
    }
}
