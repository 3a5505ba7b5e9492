// Part of every kernel: how a dispatch proves that it finished.
//
// A driver may cut a loop short, and Metal reports a killed submission as a success. So each
// invocation counts the work that it really did, and the host compares the total with its own.
//
// Every struct in a buffer has a twin of the same name on the host, which explains its fields.
// Workgroup memory starts with any contents.

const NONE: u32 = 0xffffffffu;
const COUNTER_SETS: u32 = 32u;

// A 64-bit number, low half first. Native ones are an optional feature.
alias Wide = vec2<u32>;
alias AtomicWide = array<atomic<u32>, 2>;

struct Counters {
    sums: array<AtomicWide, 2>,
    work: atomic<u32>,
    @size(12) checksum: atomic<u32>,
}

// Binding 0 is the kernel's `params`.
@group(0) @binding(1) var<storage, read_write> counters: array<Counters, COUNTER_SETS>;

var<workgroup> subtotal: Counters;

struct Report {
    work: u32,
    // For the kernel's own use. The host gets their totals.
    sums: array<Wide, 2>,
    checksum: u32,
}

fn add_wide(a: Wide, b: Wide) -> Wide {
    let low = a.x + b.x;
    return Wide(low, a.y + b.y + u32(low < a.x));
}

fn add_to_subtotal(which: u32, amount: Wide) {
    let before = atomicAdd(&subtotal.sums[which][0], amount.x);
    atomicAdd(&subtotal.sums[which][1], add_wide(amount, Wide(before, 0u)).y);
}

fn add_to_total(nth: u32, which: u32) {
    let amount = Wide(atomicLoad(&subtotal.sums[which][0]), atomicLoad(&subtotal.sums[which][1]));
    if any(amount != Wide()) {
        let before = atomicAdd(&counters[nth].sums[which][0], amount.x);
        atomicAdd(&counters[nth].sums[which][1], add_wide(amount, Wide(before, 0u)).y);
    }
}

// Every invocation must call this once, in uniform control flow.
fn report(workgroup: u32, lane: u32, done: Report) {
    if lane < 4u {
        atomicStore(&subtotal.sums[lane / 2u][lane % 2u], 0u);
        atomicStore(&subtotal.work, 0u);
        atomicStore(&subtotal.checksum, 0u);
    }
    workgroupBarrier();
    atomicAdd(&subtotal.work, done.work);
    atomicAdd(&subtotal.checksum, done.checksum);
    if any((done.sums[0] | done.sums[1]) != Wide()) {
        add_to_subtotal(0u, done.sums[0]);
        add_to_subtotal(1u, done.sums[1]);
    }
    workgroupBarrier();
    if lane == 0u {
        let nth = workgroup % COUNTER_SETS;
        atomicAdd(&counters[nth].work, atomicLoad(&subtotal.work));
        atomicAdd(&counters[nth].checksum, atomicLoad(&subtotal.checksum));
        add_to_total(nth, 0u);
        add_to_total(nth, 1u);
    }
}
