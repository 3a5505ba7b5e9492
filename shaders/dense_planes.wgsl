// Labels a slab in every plane of a contest; see `engine/dense/plan/planes.rs`.
//
// A unit's wins by outer moves are gathered a plane at a time, and stored in the unit's own place.
// Combine 2 and split 2 lead to other planes of the words just before, so the unit is then settled
// a word at a time, in eight planes at once.

fn turned_four(planes: vec4<u32>, turn: u32) -> vec4<u32> {
    let seats = planes % params.seats;
    return planes - seats + (seats + turn) % params.seats;
}

fn turned(plane: u32, turn: u32) -> u32 {
    return turned_four(vec4(plane), turn).x;
}

// Where one word of a slab lies in four planes, in words.
fn word_in(slab: Slab, word: u32, planes: vec4<u32>) -> vec4<u32> {
    return (offset_of(slab.address, word / UNIT) + planes * params.width) * UNIT + word % UNIT;
}

// One word, in eight planes. A word that the slab does not have reads as zeros.
fn read_planes(slab: Slab, word: u32, planes: Eight) -> Eight {
    let safe = min(word, slab.group.words - 1u);
    let found = load_words(arena_of(slab.address), Eight(word_in(slab, safe, planes.low), word_in(slab, safe, planes.high)));
    return within(slab.group.words, Eight(vec4(word), vec4(word)), found);
}

fn inner_wins(slab: Slab, tap: Tap, sources: Sources, nth: u32, planes: Eight) -> Eight {
    let theirs = Eight(turned_four(planes.low, tap.turn), turned_four(planes.high, tap.turn));
    let left = read_planes(slab, pick(sources.left, nth), theirs);
    let right = read_planes(slab, pick(sources.right, nth), theirs);
    return Eight(join(left.low, right.low, tap.shift), join(left.high, right.high, tap.shift));
}

// `planes::settle`
fn settle(wins: vec4<u32>, before: vec4<u32>, planes: vec4<u32>, column: u32, bits: u32) -> vec4<u32> {
    let all = &tables.parities[column % params.seats];
    let parities = vec4((*all)[planes.x], (*all)[planes.y], (*all)[planes.z], (*all)[planes.w]);
    let mask = vec4(bits);
    let sets = (wins & ~(parities << vec4(1u)) & mask) | (parities & ~mask);
    let copies = ~wins & mask;
    let sum = (sets | copies) + sets + (before >> vec4(31u));
    return ((sets | (copies & ~sum)) ^ parities) & mask;
}

fn settle_word(slab: Slab, place: Place, outline: Outline, word: u32) {
    let nth = word % UNIT;
    let previous = select(NONE, select(word - 1u, word + 1u, is_reversed()), pick(outline.continues, nth) == 1u);
    let column = pick(place.columns, nth);
    let mask = pick(outline.masks, nth);
    var first = 0u;
    for (; first * UNIT < params.planes; first++) {
        // Where fewer than eight are left, the last is settled again, to the same word.
        let last = vec4(params.planes - 1u);
        let planes = Eight(min(words_of(first).low, last), min(words_of(first).high, last));
        let combine = inner_wins(slab, tables.inner[0], outline.inner[0], nth, planes);
        let split = inner_wins(slab, tables.inner[1], outline.inner[1], nth, planes);
        let wins = either(read_planes(slab, word, planes), either(combine, split));
        let before = read_planes(slab, previous, planes);
        let labels = Eight(settle(wins.low, before.low, planes.low, column, mask), settle(wins.high, before.high, planes.high, column, mask));
        store_words(arena_of(slab.address), Eight(word_in(slab, word, planes.low), word_in(slab, word, planes.high)), labels);
    }
    cut_short |= first * UNIT < params.planes;
}

// Labels this dispatch's span of a slab. A contest has no fingerprint.
fn sweep(slab: Slab, factor: Wide) -> Report {
    let group = slab.group;
    var done = Report();
    for (; done.work < min(params.span, units_of(group) - params.swept); done.work++) {
        let unit = unit_after(group, params.swept + done.work);
        let place = place_of(group, unit);
        var plane = 0u;
        for (; plane < params.planes; plane++) {
            let wins = within(group.words, words_of(unit), outer_wins(slab, place, unit, plane));
            store_unit(arena_of(slab.address), offset_of(in_plane(slab.address, plane), unit), wins);
        }
        let outline = outline_of(place, group);
        let words = min(UNIT, group.words - UNIT * unit);
        var nth = 0u;
        for (; nth < words; nth++) {
            settle_word(slab, place, outline, UNIT * unit + select(nth, words - 1u - nth, is_reversed()));
        }
        cut_short |= plane != params.planes || nth != words;

        for (plane = 0u; plane < params.planes; plane++) {
            done.checksum += checksum_of(read_unit(in_plane(slab.address, plane), unit));
        }
        cut_short |= plane != params.planes;
    }
    return done;
}
