// Prepended to every kernel: how a dispatch proves that it finished.
//
// A driver may cut a loop short, and Metal reports a killed submission as a success. So each
// invocation counts the work that it really did, and the host compares the total with its own.

const WORKGROUP: u32 = 64u;
const NONE: u32 = 0xffffffffu;

// A 64-bit number, low half first. Native ones are an optional feature.
alias Wide = vec2<u32>;

struct Counters {
    work: atomic<u32>,
    losing: atomic<u32>,
    fingerprint_low: atomic<u32>,
    fingerprint_high: atomic<u32>,
}

// Binding 0 is the kernel's `params`, whose first field is this dispatch's `slot`.
@group(0) @binding(1) var<storage, read_write> counters: array<Counters>;

var<workgroup> subtotal: Counters;

struct Report {
    work: u32,
    losing: u32,
    fingerprint: Wide,
}

// Every invocation must call this once, in uniform control flow.
fn report(lane: u32, done: Report) {
    atomicAdd(&subtotal.work, done.work);
    if done.losing != 0u {
        atomicAdd(&subtotal.losing, done.losing);
        let before = atomicAdd(&subtotal.fingerprint_low, done.fingerprint.x);
        atomicAdd(&subtotal.fingerprint_high, add_wide(done.fingerprint, Wide(before, 0u)).y);
    }
    workgroupBarrier();
    if lane == 0u {
        let slot = params.slot;
        atomicAdd(&counters[slot].work, atomicLoad(&subtotal.work));
        let losing = atomicLoad(&subtotal.losing);
        if losing != 0u {
            atomicAdd(&counters[slot].losing, losing);
            let sum = Wide(atomicLoad(&subtotal.fingerprint_low), atomicLoad(&subtotal.fingerprint_high));
            let before = atomicAdd(&counters[slot].fingerprint_low, sum.x);
            atomicAdd(&counters[slot].fingerprint_high, add_wide(sum, Wide(before, 0u)).y);
        }
    }
}

fn add_wide(a: Wide, b: Wide) -> Wide {
    let low = a.x + b.x;
    return Wide(low, a.y + b.y + u32(low < a.x));
}
