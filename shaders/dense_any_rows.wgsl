// What the words of a slab stand for, worked out from the ends of its rows, as
// `engine/dense/plan/shapes.rs` lays them out. This serves every game, at more cost than a table.

@group(0) @binding(5) var<storage, read> row_ends: array<u32>;

// For each word of a unit, its row's count of the third term, and its column.
struct Place {
    thirds: Unit,
    columns: Unit,
}

fn rows_of(group: Group) -> u32 {
    return group.remainder / params.third_term + 1u;
}

fn ends_of(group: Group, thirds: Unit) -> Unit {
    let at = group.shape - thirds;
    return Unit(row_ends[at.x], row_ends[at.y], row_ends[at.z], row_ends[at.w]);
}

// The words that pad the last unit repeat the slab's last word.
fn place_of(group: Group, unit: u32) -> Place {
    var low = 0u;
    var high = rows_of(group) - 1u;
    while low < high {
        let middle = (low + high) / 2u;
        if row_ends[group.shape - middle - 1u] <= UNIT * unit { high = middle; } else { low = middle + 1u; }
    }
    cut_short |= low < high;

    // That is the first word's row. A row has at least one word, so only three can end before the last.
    let words = min(words_of(unit), Unit(group.words - 1u));
    let ends = ends_of(group, low - min(words_of(0u), Unit(low)));
    let thirds = low - Unit(words >= ends.xxxx) - Unit(words >= ends.yyyy) - Unit(words >= ends.zzzz);
    return Place(thirds, ends_of(group, thirds) - 1u - words);
}

fn outline_of(place: Place, group: Group) -> Outline {
    let q = group.remainder - place.thirds * params.third_term;
    // The greatest count of the second term.
    let most = q / params.second_term;
    let unused = select(Unit(), 31u - most % 32u, place.columns == most / 32u);
    return Outline(
        select(Unit(NONE) << unused, Unit(NONE) >> unused, REVERSED),
        Unit(place.columns != select(most / 32u, Unit(), REVERSED)),
        mix_four(mix_four(q) + place.columns) | Unit(1u),
        place.columns,
    );
}

// Within a slab of this group, or NONE. Negative rows and columns have wrapped to huge ones.
fn source_words(place: Place, group: Group, source: Source) -> Unit {
    let thirds = place.thirds + source.third;
    let columns = place.columns + source.column;
    let safe = min(thirds, Unit(rows_of(group) - 1u));
    let ends = ends_of(group, safe);
    let lengths = select(Unit(), ends - ends_of(group, safe + 1u), thirds == safe);
    return select(Unit(NONE), ends - 1u - columns, columns < lengths);
}

fn source_offsets(place: Place, child: Group, source: Source) -> Unit {
    let words = source_words(place, child, source);
    return select(offsets_of(words), Unit(NONE), words == Unit(NONE));
}
