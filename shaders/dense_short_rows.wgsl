// What the words of a slab stand for, from a table. Where rows are short, working that out would
// cost more than the labelling. A slab is the start of every larger one with the same remainder
// modulo S3, so S3 programs serve all.

const PROGRAM_TAPS: u32 = 8u;
// With so small a c, combine 2 and split 2 read the same two words.
const INNER_TAPS_AGREE: bool = true;

struct ProgramUnit {
    masks: Eight,
    continues: Eight,
    factors: Eight,
    inner: Eight,
    outer: array<Eight, PROGRAM_TAPS>,
}

@group(0) @binding(6) var<storage, read> programs: array<ProgramUnit>;

// An index into `programs`.
alias Place = u32;

fn place_of(group: Group, unit: u32) -> Place {
    return group.shape + unit;
}

fn unpack(pairs: Eight) -> Sources {
    let left = Eight(pairs.low & vec4(0xffffu), pairs.high & vec4(0xffffu));
    return Sources(left, Eight(pairs.low >> vec4(16u), pairs.high >> vec4(16u)));
}

fn sources_of(place: Place, tap: u32, child: Group) -> Sources {
    return unpack(programs[place].outer[tap]);
}

fn outline_of(place: Place, group: Group) -> Outline {
    let inner = unpack(programs[place].inner);
    return Outline(programs[place].masks, programs[place].continues, programs[place].factors, array(inner, inner));
}
