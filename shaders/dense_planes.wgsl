// Labels a slab in every plane of a contest; see `engine/dense/plan/planes.rs`.
//
// A unit's wins by outer moves are gathered a plane at a time, and stored in the unit's own place.
// Combine 2 and split 2 lead to other planes of the words just before, so the unit is then settled
// a word at a time, in four planes at once.

// Where one word of a slab lies in four planes. A word that the slab does not have reads as zeros.
fn in_planes(slab: Slab, word: u32, planes: Unit) -> Unit {
    let at = UNIT * (slab.start + planes * params.width) + offsets_of(Unit(word));
    return within(slab.group, Unit(word), at);
}

fn inner_wins(slab: Slab, place: Place, tap: Tap, nth: u32, planes: Unit) -> Unit {
    let theirs = turned(planes, tap.turn);
    let left = in_planes(slab, source_words(place, slab.group, tap.left)[nth], theirs);
    let right = in_planes(slab, source_words(place, slab.group, tap.right)[nth], theirs);
    return join(own_words(left), own_words(right), tap.shift);
}

// `planes::settle`
fn settle(wins: Unit, before: Unit, planes: Unit, column: u32, bits: u32) -> Unit {
    let all = &tables.parities[column % SEATS];
    let parities = Unit((*all)[planes.x], (*all)[planes.y], (*all)[planes.z], (*all)[planes.w]);
    let mask = Unit(bits);
    let sets = (wins & ~(parities << Unit(1u)) & mask) | (parities & ~mask);
    let copies = ~wins & mask;
    let sum = (sets | copies) + sets + (before >> Unit(31u));
    return ((sets | (copies & ~sum)) ^ parities) & mask;
}

// A unit's other words may be written too, but they are this invocation's own.
fn store_word(at: u32, word: u32) {
    level[at / UNIT][at % UNIT] = word;
}

fn settle_word(slab: Slab, place: Place, outline: Outline, word: u32) {
    let nth = word % UNIT;
    let previous = select(NONE, select(word - 1u, word + 1u, REVERSED), outline.continues[nth] == 1u);
    for (var first = 0u; first < PLANES; first += UNIT) {
        // Where fewer than four are left, the last is settled again, to the same word.
        let planes = min(first + words_of(0u), Unit(PLANES - 1u));
        let at = in_planes(slab, word, planes);
        let inner = inner_wins(slab, place, INNER[0], nth, planes) | inner_wins(slab, place, INNER[1], nth, planes);
        let before = own_words(in_planes(slab, previous, planes));

        let labels = settle(own_words(at) | inner, before, planes, outline.columns[nth], outline.masks[nth]);
        store_word(at.x, labels.x);
        store_word(at.y, labels.y);
        store_word(at.z, labels.z);
        store_word(at.w, labels.w);
    }
}

// Labels this dispatch's span of a slab. A contest has no fingerprint.
fn sweep(slab: Slab, factor: Wide) -> Report {
    let group = slab.group;
    var done = Report();
    for (var swept = params.swept; swept < span_end(group); swept++) {
        let unit = unit_after(group, swept);
        let place = place_of(group, unit);
        for (var plane = 0u; plane < PLANES; plane++) {
            let wins = all_outer_wins(slab, place, unit, plane);
            level[slab.start + offset_of(unit, plane)] = within(group, words_of(unit), wins);
        }

        let outline = outline_of(place, group);
        let words = min(UNIT, group.words - UNIT * unit);
        for (var nth = 0u; nth < words; nth++) {
            settle_word(slab, place, outline, UNIT * unit + select(nth, words - 1u - nth, REVERSED));
        }

        // A driver that has ended one loop early ends this one too.
        for (var plane = 0u; plane < PLANES; plane++) {
            checksum += checksum_of(level[slab.start + offset_of(unit, plane)]);
            done.work++;
        }
    }
    return done;
}
