// Frontier engine, backwards: turns the OR of a parent's children into its own label, as
// `game/contest.rs` explains, and clears the OR for the next batch.

@group(0) @binding(4) var<storage, read_write> found: array<vec4<u32>>;
@group(0) @binding(5) var<storage, read_write> labels: array<Wide>;

fn shift_up(x: Wide, by: u32) -> Wide {
    let bits = by % 32u;
    if by >= 32u {
        return Wide(0u, x.x << bits);
    }
    return Wide(x.x << bits, (x.y << bits) | ((x.x >> 1u) >> (31u - bits)));
}

fn label(children: Wide) -> Wide {
    let last_seats = Wide(params.last_seats_low, params.last_seats_high);
    let next = Wide((children.x >> 1u) | (children.y << 31u), children.y >> 1u);
    let wrapped = shift_up(children, params.seats - 1u) & last_seats;
    return ((next & ~last_seats) | wrapped) ^ Wide(params.changes_low, params.changes_high);
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    var done = Report();
    if id.x < params.count {
        let all = found[id.x];
        labels[id.x] = select(label(all.xy), Wide(params.terminal_low, params.terminal_high), all.z == 0u);
        found[id.x] = vec4(0u);
        // The host knows how many moves there are, so a child that was not found is noticed.
        done.work = 1u + all.z;
    }
    report(lane, done);
}
