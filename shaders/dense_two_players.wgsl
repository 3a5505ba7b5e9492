// What the two kernels for two players share.

// The words that combine 2 or split 2 reads.
struct Above {
    left: Unit,
    right: Unit,
}

fn above(group: Group, place: Place, tap: Tap) -> Above {
    return Above(source_words(place, group, tap.left), source_words(place, group, tap.right));
}

// A unit that lacks only the moves to recent words.
struct Gathered {
    group: Group,
    unit: u32,
    wins: Unit,
    outline: Outline,
    combine: Above,
    split: Above,
}

// The losing positions of a slab so far, and their fingerprint but for the prefix.
var<private> losing: u32;
var<private> fingerprint: Wide;

fn multiply(a: u32, b: u32) -> Wide {
    let low = (a & 0xffffu) * (b & 0xffffu);
    let cross = (a >> 16u) * (b & 0xffffu) + (low >> 16u);
    let other = (a & 0xffffu) * (b >> 16u) + (cross & 0xffffu);
    return Wide(a * b, (a >> 16u) * (b >> 16u) + (cross >> 16u) + (other >> 16u));
}

fn tally(labels: u32, factor: u32) {
    losing += countOneBits(labels);
    fingerprint = add_wide(fingerprint, multiply(labels, factor));
}

// For so many units of a slab whose prefix has this factor.
fn tallied(units: u32, factor: Wide) -> Report {
    let cross = fingerprint.x * factor.y + fingerprint.y * factor.x;
    return Report(units, array(Wide(losing, 0u), multiply(fingerprint.x, factor.x) + Wide(0u, cross)), 0u);
}
