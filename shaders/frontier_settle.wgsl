// Frontier engine, backwards: turns the OR of a parent's children into its own label, as
// `game/contest.rs` explains, and clears the OR for the next batch.

@group(0) @binding(6) var<storage, read_write> found: array<Found>;
@group(0) @binding(7) var<storage, read_write> labels: array<Wide>;

fn shift_up(x: Wide, by: u32) -> Wide {
    let bits = by % 32u;
    if by >= 32u {
        return Wide(0u, x.x << bits);
    }
    return Wide(x.x << bits, (x.y << bits) | ((x.x >> 1u) >> (31u - bits)));
}

fn label(children: Wide) -> Wide {
    let next = Wide((children.x >> 1u) | (children.y << 31u), children.y >> 1u);
    let wrapped = shift_up(children, params.seats - 1u) & params.last_seats;
    return ((next & ~params.last_seats) | wrapped) ^ params.changes;
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    var done = Report();
    if id.x < params.count {
        let all = found[id.x];
        labels[id.x] = select(label(all.labels), params.terminal, all.children == 0u);
        found[id.x] = Found();
        // The host knows how many moves there are, so a child that was not found is noticed.
        done.work = 1u + all.children;
    }
    report(id.x / WORKGROUP, lane, done);
}
