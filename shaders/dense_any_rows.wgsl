// What the words of a slab stand for, worked out from the ends of its rows, as
// `engine/dense/plan/shapes.rs` lays them out. This serves every game, at more cost than a table.

const INNER_TAPS_AGREE: bool = false;

@group(0) @binding(6) var<storage, read> row_ends: array<u32>;

// For each word of a unit, its row's count of the third term, and its column.
struct Place {
    thirds: Eight,
    columns: Eight,
}

fn rows_of(group: Group) -> u32 {
    return group.remainder / params.third_term + 1u;
}

fn ends_of(group: Group, thirds: vec4<u32>) -> vec4<u32> {
    let at = group.shape - thirds;
    return vec4(row_ends[at.x], row_ends[at.y], row_ends[at.z], row_ends[at.w]);
}

// The rows of four words in a run, given that of the word before.
fn rows_after(group: Group, third: u32, words: vec4<u32>) -> vec4<u32> {
    // A row has at least one word, so only four rows can end among them.
    let ends = ends_of(group, third - min(vec4(0u, 1u, 2u, 3u), vec4(third)));
    let passed = vec4<u32>(words >= ends.xxxx) + vec4<u32>(words >= ends.yyyy)
        + vec4<u32>(words >= ends.zzzz) + vec4<u32>(words >= ends.wwww);
    return third - passed;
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
    let all = words_of(unit);
    let words = Eight(min(all.low, vec4(group.words - 1u)), min(all.high, vec4(group.words - 1u)));
    let first = rows_after(group, low, words.low);
    let second = rows_after(group, first.w, words.high);
    let columns = Eight(ends_of(group, first) - 1u - words.low, ends_of(group, second) - 1u - words.high);
    return Place(Eight(first, second), columns);
}

// Where a slab keeps these rows and columns. Negative ones have wrapped to huge ones.
fn words_at(group: Group, thirds: vec4<u32>, columns: vec4<u32>) -> vec4<u32> {
    let safe = min(thirds, vec4(rows_of(group) - 1u));
    let ends = ends_of(group, safe);
    let lengths = select(vec4(0u), ends - ends_of(group, safe + 1u), thirds == safe);
    return select(vec4(NONE), ends - 1u - columns, columns < lengths);
}

fn moved(place: Place, group: Group, third: u32, column: u32) -> Eight {
    return Eight(
        words_at(group, place.thirds.low + third, place.columns.low + column),
        words_at(group, place.thirds.high + third, place.columns.high + column),
    );
}

fn tapped(place: Place, tap: Tap, group: Group) -> Sources {
    return Sources(moved(place, group, tap.third, tap.left), moved(place, group, tap.third, tap.right));
}

fn sources_of(place: Place, tap: u32, child: Group) -> Sources {
    return tapped(place, tables.taps[tap], child);
}

// Half of an outline.
struct FourWords {
    masks: vec4<u32>,
    continues: vec4<u32>,
    factors: vec4<u32>,
}

fn describe(group: Group, thirds: vec4<u32>, columns: vec4<u32>) -> FourWords {
    let q = group.remainder - thirds * params.third_term;
    // The greatest count of the second term.
    let most = q / params.second_term;
    let unused = select(vec4(0u), 31u - most % 32u, columns == most / 32u);
    return FourWords(
        select(vec4(NONE) << unused, vec4(NONE) >> unused, is_reversed()),
        vec4<u32>(columns != select(most / 32u, vec4(0u), is_reversed())),
        mix_four(mix_four(q) + columns) | vec4(1u),
    );
}

fn outline_of(place: Place, group: Group) -> Outline {
    let low = describe(group, place.thirds.low, place.columns.low);
    let high = describe(group, place.thirds.high, place.columns.high);
    return Outline(
        Eight(low.masks, high.masks),
        Eight(low.continues, high.continues),
        Eight(low.factors, high.factors),
        array(tapped(place, tables.inner[0], group), tapped(place, tables.inner[1], group)),
    );
}
