// Labels a slab of the accelerated game, a unit at a time; see `engine/dense/plan/rays.rs`.
//
// The children by outer moves are rays, and `store_rays` adds this slab to them. The rays of combine 2 and
// split 2 stay in workgroup memory. That of combine 1 is the row, in which only the first open position loses.

const RECENT_RAYS: u32 = 24u;

var<workgroup> recent: array<array<array<u32, LANES>, RECENT_RAYS>, 2>;
var<private> has_loser: bool;

fn recall(group: Group, inner: u32, word: u32) -> Unit {
    return Unit(select(0u, recent[inner][word % RECENT_RAYS][lane], word < group.words));
}

// Returns the losing positions of one of its words.
fn settle(g: Gathered, word: u32) -> u32 {
    let mask = g.outline.masks[word];
    let combine = mask & join(recall(g.group, 0u, g.combine.left[word]), recall(g.group, 0u, g.combine.right[word]), INNER[0].shift).x;
    let split = mask & join(recall(g.group, 1u, g.split.left[word]), recall(g.group, 1u, g.split.right[word]), INNER[1].shift).x;

    has_loser &= g.outline.continues[word] == 1u;
    let open = select(~(g.wins[word] | combine | split) & mask, 0u, has_loser);
    let labels = open & (0u - open);
    has_loser |= open != 0u;

    let slot = (UNIT * g.unit + word) % RECENT_RAYS;
    recent[0][slot][lane] = labels | combine;
    recent[1][slot][lane] = labels | split;
    tally(labels, g.outline.factors[word]);
    return labels;
}

// Labels a whole slab, whose prefix has this factor in the fingerprint.
fn sweep(slab: Slab, factor: Wide) -> Report {
    let group = slab.group;
    var unit = 0u;
    for (; unit < units_of(group); unit++) {
        let place = place_of(group, unit);
        var outline = outline_of(place, group);
        outline.masks = within(group, words_of(unit), outline.masks);

        let wins = all_outer_wins(slab, place, unit, 0u);
        let g = Gathered(group, unit, wins, outline, above(group, place, INNER[0]), above(group, place, INNER[1]));
        let labels = Unit(settle(g, 0u), settle(g, 1u), settle(g, 2u), settle(g, 3u));
        store(slab, unit, 0u, labels);
        store_rays(slab.job, place, unit, labels, outline.masks);
    }
    return tallied(unit, factor);
}
