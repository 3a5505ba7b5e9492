//! Removes duplicates by merging sorted runs of keys.

use super::keys::{compare, seek, specialised};
use itertools::Itertools;
use rayon::prelude::*;
use std::cmp::Reverse;

/// The keys of the longest run that go into one piece: few enough to stay in cache.
const PIECE: usize = 1 << 10;
const SLOTS_PER_KEY: usize = 16;

/// Every key of the runs, once, in order, in consecutive pieces. There is a run, and none is empty.
pub fn union(runs: &[Vec<u32>], width: usize) -> Vec<Vec<u32>> {
    let runs = runs.iter().sorted_by_key(|run| Reverse(run.len())).collect_vec();
    let longest = runs[0];
    let cut = |run: &[u32], piece: usize| match longest.get(piece * PIECE * width..) {
        _ if piece == 0 => 0,
        Some(pivot @ [_, ..]) => width * seek(run, 0, &pivot[..width]),
        _ => run.len(),
    };
    let slots = (SLOTS_PER_KEY * PIECE.min(longest.len() / width)).next_power_of_two().max(2);
    let piece = |seen: &mut Vec<u32>, piece| {
        let (mut all, mut spare, mut fresh) = (Vec::new(), Vec::new(), Vec::new());
        let [main, others @ ..] =
            &runs.iter().map(|run| &run[cut(run, piece)..cut(run, piece + 1)]).collect_vec()[..]
        else {
            return all;
        };
        specialised!(width, {
            sift(main, width, seen, &mut fresh);
            for run in others {
                sift(run, width, seen, &mut fresh);
                merge(&all, &fresh, width, &mut spare);
                std::mem::swap(&mut all, &mut spare);
            }
            merge(&all, main, width, &mut spare);
        });
        spare
    };
    let pieces = (0..longest.len().div_ceil(PIECE * width)).into_par_iter().with_min_len(8);
    pieces.map_init(|| longest[..width].repeat(slots), piece).collect()
}

/// Leaves out most keys that were seen before, which is far cheaper than merging them. `seen` has the
/// latest key for each hash.
#[inline(always)]
fn sift(run: &[u32], width: usize, seen: &mut [u32], fresh: &mut Vec<u32>) {
    let (unused_bits, mut kept) = (u64::BITS - (seen.len() / width).ilog2(), 0);
    fresh.resize(run.len(), 0);
    for key in run.chunks_exact(width) {
        let mix =
            |hash: u64, &word: &u32| (hash ^ u64::from(word)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let slot = &mut seen[(key.iter().fold(0, mix) >> unused_bits) as usize * width..][..width];
        fresh[kept..][..width].copy_from_slice(key);
        kept += width * usize::from(slot != key);
        slot.copy_from_slice(key);
    }
    fresh.truncate(kept);
}

#[inline(always)]
fn merge(mut a: &[u32], mut b: &[u32], width: usize, out: &mut Vec<u32>) {
    out.clear();
    out.reserve(a.len() + b.len());
    while a.len() >= width && b.len() >= width {
        let order = compare(&a[..width], &b[..width]);
        out.extend_from_slice(&if order.is_le() { a } else { b }[..width]);
        a = &a[width * usize::from(order.is_le())..];
        b = &b[width * usize::from(order.is_ge())..];
    }
    out.extend_from_slice(a);
    out.extend_from_slice(b);
}
