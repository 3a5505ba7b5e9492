// Reads pages of labels back, and takes from the checksum what storing them added to it. See
// `engine/dense/gpu/audit.rs`.
//
// Each row of workgroups takes one page, and each workgroup `params.span` units of it.

struct Page {
    address: u32,
    units: u32,
}

@group(0) @binding(6) var<storage, read> pages: array<Page>;

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) id: vec3<u32>, @builtin(local_invocation_index) index: u32) {
    let page = pages[id.y];
    let end = min(page.units, (id.x + 1u) * params.span);

    var done = Report();
    for (var unit = id.x * params.span + index; unit < end; unit += LANES) {
        done.checksum -= checksum_of(load_unit(arena_of(page.address), offset_of(page.address, 0u) + unit));
        done.work++;
    }
    report(id.x + id.y, index, done);
}
