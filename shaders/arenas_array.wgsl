// The arenas as one binding array, which picks a buffer with no branch. The host adds their
// number, ARENAS. `arenas_bindings.wgsl` has the same functions.

enable wgpu_binding_array;

struct Arena {
    quads: array<vec4<u32>>,
}

@group(1) @binding(0) var<storage, read_write> arenas: binding_array<Arena, ARENAS>;

// Vulkan keeps an index within its buffer, but not the choice of a buffer within the array.
fn bounded(arena: u32) -> u32 {
    return min(arena, ARENAS - 1u);
}

fn load_unit(arena: u32, unit: u32) -> Eight {
    return Eight(arenas[bounded(arena)].quads[2u * unit], arenas[bounded(arena)].quads[2u * unit + 1u]);
}

fn store_unit(arena: u32, unit: u32, words: Eight) {
    arenas[bounded(arena)].quads[2u * unit] = words.low;
    arenas[bounded(arena)].quads[2u * unit + 1u] = words.high;
}

// Any four halves of units.
fn load_quads(arena: u32, at: vec4<u32>) -> array<Eight, 2> {
    return array(
        Eight(arenas[bounded(arena)].quads[at.x], arenas[bounded(arena)].quads[at.y]),
        Eight(arenas[bounded(arena)].quads[at.z], arenas[bounded(arena)].quads[at.w]),
    );
}

fn load_word(arena: u32, at: u32) -> u32 {
    return arenas[bounded(arena)].quads[at / 4u][at % 4u];
}

fn four_of(arena: u32, at: vec4<u32>) -> vec4<u32> {
    return vec4(load_word(arena, at.x), load_word(arena, at.y), load_word(arena, at.z), load_word(arena, at.w));
}

fn load_words(arena: u32, at: Eight) -> Eight {
    return Eight(four_of(arena, at.low), four_of(arena, at.high));
}

fn store_four(arena: u32, at: vec4<u32>, words: vec4<u32>) {
    arenas[bounded(arena)].quads[at.x / 4u][at.x % 4u] = words.x;
    arenas[bounded(arena)].quads[at.y / 4u][at.y % 4u] = words.y;
    arenas[bounded(arena)].quads[at.z / 4u][at.z % 4u] = words.z;
    arenas[bounded(arena)].quads[at.w / 4u][at.w % 4u] = words.w;
}

fn store_words(arena: u32, at: Eight, words: Eight) {
    store_four(arena, at.low, words.low);
    store_four(arena, at.high, words.high);
}
