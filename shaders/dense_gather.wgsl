// Gathers the wins by some of a slab's links, and leaves them where its labels will be.

fn sweep(slab: Slab, factor: Wide) -> Report {
    var done = Report();
    for (var nth = params.swept; nth < span_end(slab.group); nth++) {
        let unit = unit_after(slab.group, nth);
        let place = place_of(slab.group, unit);
        for (var plane = 0u; plane < PLANES; plane++) {
            store(slab, unit, plane, all_outer_wins(slab, place, unit, plane));
            done.work++;
        }
    }
    return done;
}
