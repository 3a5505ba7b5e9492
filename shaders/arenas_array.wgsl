// The arenas as one binding array, which picks a buffer with no branch. The host adds their
// number, ARENAS. `arenas_bindings.wgsl` has the same functions.

enable wgpu_binding_array;

struct Arena {
    quads: array<vec4<u32>>,
}

@group(1) @binding(0) var<storage, read_write> arenas: binding_array<Arena, ARENAS>;

fn load_unit(arena: u32, unit: u32) -> Eight {
    return Eight(arenas[arena].quads[2u * unit], arenas[arena].quads[2u * unit + 1u]);
}

fn store_unit(arena: u32, unit: u32, words: Eight) {
    arenas[arena].quads[2u * unit] = words.low;
    arenas[arena].quads[2u * unit + 1u] = words.high;
}

fn one_of(arena: u32, at: u32) -> u32 {
    return arenas[arena].quads[at / 4u][at % 4u];
}

fn four_of(arena: u32, at: vec4<u32>) -> vec4<u32> {
    return vec4(one_of(arena, at.x), one_of(arena, at.y), one_of(arena, at.z), one_of(arena, at.w));
}

fn load_words(arena: u32, at: Eight) -> Eight {
    return Eight(four_of(arena, at.low), four_of(arena, at.high));
}
