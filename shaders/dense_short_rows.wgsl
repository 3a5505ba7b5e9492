// What the words of a slab stand for, from a table. Where rows are short, working that out would
// cost more than the labelling. A slab is the start of every larger one with the same remainder
// modulo S3, so S3 programs serve all. For each unit they have an outline, and then SOURCES lists.

const OUTLINE: u32 = 4u;

@group(0) @binding(5) var<storage, read> programs: array<Unit>;

// An index into `programs`.
alias Place = u32;

fn place_of(group: Group, unit: u32) -> Place {
    return (group.shape + unit) * (OUTLINE + SOURCES);
}

fn outline_of(place: Place, group: Group) -> Outline {
    return Outline(programs[place], programs[place + 1u], programs[place + 2u], programs[place + 3u]);
}

// Within the slab itself. Where there is no such word, some number past the slab's end.
fn source_words(place: Place, group: Group, source: Source) -> Unit {
    return programs[place + OUTLINE + source.nth];
}

// The same within a child, as `offsets_of` those words.
fn source_offsets(place: Place, child: Group, source: Source) -> Unit {
    return programs[place + OUTLINE + source.nth];
}
