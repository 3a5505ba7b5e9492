// Reads the first `params.span` units of a level back, and takes from the checksum what storing them
// added to it. See `engine/dense/gpu/audit.rs`.

const AUDITED_BY_A_WORKGROUP: u32 = 4096u;

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) id: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let first = id.x * AUDITED_BY_A_WORKGROUP;
    let end = min(params.span, first + AUDITED_BY_A_WORKGROUP);

    var done = Report();
    for (var unit = first + lane; unit < end; unit += LANES) {
        done.checksum -= checksum_of(level[unit]);
        done.work++;
    }
    report(id.x, lane, done);
}
