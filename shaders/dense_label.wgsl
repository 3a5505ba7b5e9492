// Labels a slab for two players, a unit at a time.
//
// A position loses when none of its children does. With a bit set for each losing position, a word's
// wins are the OR of its children's words, and they come from three places:
//
// - other slabs, which are all labelled already (`all_outer_wins`);
// - the row above, by combine 2 and split 2 (`recall`, or `read_back` where rows are long);
// - the same row, by combine 1. Those children are what is being labelled, so `settle` solves for them.

const ODD_BITS: u32 = 0xaaaaaaaau;
const RECENT: u32 = 32u;

// The words that each invocation has settled last. As a private array they would go to scratch memory.
var<workgroup> recent: array<array<u32, LANES>, RECENT>;

// The word settled last.
var<private> latest: u32;

// Which of these words are not in `recent` for all of the nth unit.
fn are_older(group: Group, nth: u32, words: Unit) -> vec4<bool> {
    let oldest = max(nth + 1u, params.swept + RECENT / UNIT) - RECENT / UNIT;
    let swept = select(words / UNIT, units_of(group) - 1u - words / UNIT, REVERSED);
    return vec4(READS_BACK) & (swept < Unit(oldest));
}

fn read_back(slab: Slab, nth: u32, words: Unit) -> Unit {
    let is_wanted = are_older(slab.group, nth, words) & (words < Unit(slab.group.words));
    return own_words(select(Unit(), UNIT * slab.start + offsets_of(words), is_wanted));
}

fn older_wins(slab: Slab, nth: u32, above: Above, shift: u32) -> Unit {
    return join(read_back(slab, nth, above.left), read_back(slab, nth, above.right), shift);
}

fn without_older(group: Group, nth: u32, above: Above) -> Above {
    let left = select(above.left, Unit(NONE), are_older(group, nth, above.left));
    return Above(left, select(above.right, Unit(NONE), are_older(group, nth, above.right)));
}

fn recall(group: Group, word: u32) -> Unit {
    return Unit(select(0u, recent[word % RECENT][lane], word < group.words));
}

// Returns the losing positions of one of its words.
fn settle(g: Gathered, word: u32) -> u32 {
    var left = recall(g.group, g.combine.left[word]);
    var right = recall(g.group, g.combine.right[word]);
    let combine = join(left, right, INNER[0].shift).x;
    if INNER[1].left.nth != INNER[0].left.nth || INNER[1].right.nth != INNER[0].right.nth {
        left = recall(g.group, g.split.left[word]);
        right = recall(g.group, g.split.right[word]);
    }
    let split = join(left, right, INNER[1].shift).x;
    let carry = (latest >> 31u) & g.outline.continues[word];
    let open = ~(g.wins[word] | combine | split | carry) & g.outline.masks[word];

    // Combine 1 leads one bit down, so in each run of open bits every other one loses.
    latest = ((((open << 1u) | ODD_BITS) - open) ^ ODD_BITS) & open;
    recent[(UNIT * g.unit + word) % RECENT][lane] = latest;
    tally(latest, g.outline.factors[word]);
    return latest;
}

// Spelt out, because naga's guard against endless loops stops drivers from unrolling them.
fn settle_unit(g: Gathered) -> Unit {
    if REVERSED {
        return Unit(settle(g, 3u), settle(g, 2u), settle(g, 1u), settle(g, 0u)).wzyx;
    }
    return Unit(settle(g, 0u), settle(g, 1u), settle(g, 2u), settle(g, 3u));
}

// Labels this dispatch's span of a slab, whose prefix has this factor in the fingerprint.
fn sweep(slab: Slab, factor: Wide) -> Report {
    let group = slab.group;
    if READS_BACK && params.swept > 0u {
        let before = level[slab.start + offset_of(unit_after(group, params.swept - 1u), 0u)];
        latest = select(before.w, before.x, REVERSED);
    }

    var nth = params.swept;
    for (; nth < span_end(group); nth++) {
        let unit = unit_after(group, nth);
        let place = place_of(group, unit);
        var outline = outline_of(place, group);
        outline.masks = within(group, words_of(unit), outline.masks);

        var combine = above(group, place, INNER[0]);
        var split = above(group, place, INNER[1]);
        var wins = all_outer_wins(slab, place, unit, 0u);
        if READS_BACK {
            wins |= older_wins(slab, nth, combine, INNER[0].shift) | older_wins(slab, nth, split, INNER[1].shift);
            combine = without_older(group, nth, combine);
            split = without_older(group, nth, split);
        }
        store(slab, unit, 0u, settle_unit(Gathered(group, unit, wins, outline, combine, split)));
    }
    return tallied(nth - params.swept, factor);
}
