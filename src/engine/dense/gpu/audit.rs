//! Notices a bit that flips in video memory.
//!
//! Each unit adds its checksum to one total as it is stored, by a kernel or by the host. Before a buffer
//! of the ring is used again, `shaders/dense_audit.wgsl` reads it and takes its units' checksums away.
//! The total is therefore always that of the levels held and of the plan's tables, unless some unit changed.

use super::blocks::Unit;
use crate::game::fingerprint::mix;
use rayon::prelude::*;
use std::num::Wrapping;

/// In units. A level as large as any buffer then takes a single row of workgroups.
pub const AUDITED_BY_A_WORKGROUP: u32 = 4096;

/// The weights are odd and `mix` is one to one, so a changed word always changes the checksum. It is
/// far from linear, so changes in several units seldom cancel. Zeros add nothing.
fn checksum_of(unit: &Unit) -> Wrapping<u32> {
    let weighed = (0..).zip(unit).map(|(nth, &word)| Wrapping(2 * nth + 1) * Wrapping(word));
    let Wrapping(sum) = weighed.sum();
    Wrapping(mix(sum)) - Wrapping(mix(0))
}

pub fn checksum(units: &[Unit]) -> Wrapping<u32> {
    units.par_iter().with_min_len(1 << 12).map(checksum_of).sum()
}
