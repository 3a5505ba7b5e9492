// Labels a slab for two players, a unit at a time, in the order that has every word after its
// children.
//
// A position loses when none of its children does. With a bit set for each losing position, a word's
// wins are the OR of its children's words, and they come from three places:
//
// - other slabs, which are all labelled already (`outer_wins`);
// - the row above, by combine 2 and split 2 (`older_wins`, or `recall` if it was labelled just now);
// - the same row, by combine 1. Those children are what is being labelled, so `settle` solves for them.

const ODD_BITS: u32 = 0xaaaaaaaau;

// There is only one plane.
fn turned(plane: u32, turn: u32) -> u32 {
    return 0u;
}

// While a unit is settled, the latest words are kept in `notes`: those of this unit, and of the
// one before if this invocation swept it.
struct Recent {
    first: u32,
    count: u32,
}

fn is_recent(recent: Recent, words: vec4<u32>) -> vec4<bool> {
    return words - recent.first < vec4(recent.count);
}

fn older(recent: Recent, words: Eight) -> Eight {
    return Eight(
        select(words.low, vec4(NONE), is_recent(recent, words.low)),
        select(words.high, vec4(NONE), is_recent(recent, words.high)),
    );
}

// The wins by combine 2 or split 2 that are no longer recent. Only long rows have any.
fn older_wins(slab: Slab, recent: Recent, sources: Sources, shift: u32) -> Eight {
    let wanted = Sources(older(recent, sources.left), older(recent, sources.right));
    return read_joined(slab.address, slab.group.words, wanted, shift);
}

fn recall(recent: Recent, word: u32) -> u32 {
    return select(0u, notes[word % (2u * UNIT)][lane], word - recent.first < recent.count);
}

// The left and the right source of the nth word.
fn recall_both(recent: Recent, sources: Sources, nth: u32) -> vec2<u32> {
    return vec2(recall(recent, pick(sources.left, nth)), recall(recent, pick(sources.right, nth)));
}

fn multiply(a: u32, b: u32) -> Wide {
    let low = (a & 0xffffu) * (b & 0xffffu);
    let cross = (a >> 16u) * (b & 0xffffu) + (low >> 16u);
    let other = (a & 0xffffu) * (b >> 16u) + (cross & 0xffffu);
    return Wide(a * b, (a >> 16u) * (b >> 16u) + (cross >> 16u) + (other >> 16u));
}

// A unit that lacks only the moves to recent words.
struct Gathered {
    unit: u32,
    wins: Eight,
    outline: Outline,
    recent: Recent,
    // Of combine 2 and split 2.
    shifts: vec2<u32>,
}

// The word settled last, the losing positions so far, and their fingerprint but for the prefix.
var<private> latest: u32;
var<private> losing: u32;
var<private> fingerprint: Wide;

// Returns the losing positions of the nth word.
fn settle(g: Gathered, nth: u32) -> u32 {
    let combine = recall_both(g.recent, g.outline.inner[0], nth);
    var split = combine;
    if !INNER_TAPS_AGREE {
        split = recall_both(g.recent, g.outline.inner[1], nth);
    }
    let inner = join(vec4(combine.x), vec4(combine.y), g.shifts.x) | join(vec4(split.x), vec4(split.y), g.shifts.y);
    let carry = (latest >> 31u) & pick(g.outline.continues, nth);
    let open = ~(pick(g.wins, nth) | inner.x | carry) & pick(g.outline.masks, nth);

    // Combine 1 leads one bit down, so in each run of open bits every other one loses.
    latest = ((((open << 1u) | ODD_BITS) - open) ^ ODD_BITS) & open;
    notes[g.unit % 2u * UNIT + nth][lane] = latest;
    losing += countOneBits(latest);
    fingerprint = add_wide(fingerprint, multiply(latest, pick(g.outline.factors, nth)));
    return latest;
}

// Spelt out, because naga's guard against endless loops stops drivers from unrolling them.
fn settle_unit(g: Gathered) -> Eight {
    if is_reversed() {
        let high = vec4(settle(g, 7u), settle(g, 6u), settle(g, 5u), settle(g, 4u));
        let low = vec4(settle(g, 3u), settle(g, 2u), settle(g, 1u), settle(g, 0u));
        return Eight(low.wzyx, high.wzyx);
    }
    let low = vec4(settle(g, 0u), settle(g, 1u), settle(g, 2u), settle(g, 3u));
    let high = vec4(settle(g, 4u), settle(g, 5u), settle(g, 6u), settle(g, 7u));
    return Eight(low, high);
}

// Labels this dispatch's span of a slab, whose prefix has this factor in the fingerprint.
fn sweep(slab: Slab, factor: Wide) -> Report {
    let group = slab.group;
    var previous = unit_after(group, params.swept);
    if params.swept > 0u {
        let before = read_unit(slab.address, unit_after(group, params.swept - 1u));
        latest = select(before.high.w, before.low.x, is_reversed());
    }

    let shifts = vec2(tables.inner[0].shift, tables.inner[1].shift);
    var labels = Eight();
    var checksum = 0u;
    var done = 0u;
    for (; done < min(params.span, units_of(group) - params.swept); done++) {
        let unit = unit_after(group, params.swept + done);
        let place = place_of(group, unit);

        // Gather all that is in memory.
        var wins = outer_wins(slab, place, unit, 0u);
        let first = UNIT * min(unit, previous);
        let recent = Recent(first, min(UNIT * (max(unit, previous) + 1u), group.words) - first);
        var outline = outline_of(place, group);
        outline.masks = within(group.words, words_of(unit), outline.masks);
        wins = either(wins, older_wins(slab, recent, outline.inner[0], shifts.x));
        wins = either(wins, older_wins(slab, recent, outline.inner[1], shifts.y));

        // Settle and store. The gathers have used `notes` since the unit before was settled.
        note_unit(previous % 2u * UNIT, labels);
        labels = settle_unit(Gathered(unit, wins, outline, recent, shifts));
        store_unit(arena_of(slab.address), offset_of(slab.address, unit), labels);
        checksum += checksum_of(labels);
        previous = unit;
    }

    let cross = fingerprint.x * factor.y + fingerprint.y * factor.x;
    return Report(done, array(Wide(losing, 0u), multiply(fingerprint.x, factor.x) + Wide(0u, cross)), checksum);
}
