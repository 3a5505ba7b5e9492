// Dense engine, third pass: an invocation settles one slab that was too long for its gather to
// settle. A very long slab takes several rounds.

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(workgroup_id) workgroup: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let job = job_of(workgroup.x, BY_SLAB);
    let nth = job.workgroup * WORKGROUP + lane;
    let words = job.group.words;
    let swept = params.round * params.span;
    var done = Report();
    if nth < job.count && words > params.short && words > swept {
        var s = begin_sweep(job, nth, swept);
        if swept > 0u {
            s.losing = own_word(s, select(swept - 1u, words - swept, is_reversed()));
        }
        while s.done.work < min(params.span, words - swept) {
            s = settle(s, own_word(s, word_in(s.at.row, s.at.column)));
        }
        done = end_sweep(job, nth, s.done);
    }
    report(lane, done);
}
