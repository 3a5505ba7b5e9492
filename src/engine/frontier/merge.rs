//! Finds the keys of a level, by merging the successors that lead there.

use super::{
    keys::{CHUNK, compare, seek, specialised},
    moves::KeyMove,
};
use rayon::prelude::*;

const SLOTS_PER_KEY: usize = 16;

/// Sorted keys, and the move that leads from them to the level.
pub type Feed<'a> = (&'a [u32], &'a KeyMove);

/// The words of `keys` that lead below where `pivot` does. Keys are taken as long numbers, so the
/// pivot need not allow its move.
fn cut((keys, by): Feed<'_>, (pivot, pivot_by): Feed<'_>) -> usize {
    let mut carry = 0;
    let word = |((&word, plus), minus): ((&u32, &i64), &i64)| {
        let sum = i64::from(word) + plus - minus + carry;
        carry = sum >> u32::BITS;
        sum as u32
    };

    let bound: Vec<u32> = pivot.iter().zip(&pivot_by.shift).zip(&by.shift).map(word).collect();
    match carry {
        ..0 => 0,
        0 => bound.len() * seek(keys, 0, &bound),
        _ => keys.len(),
    }
}

/// Every successor, once, in order, in pieces that each stay in cache. Each piece comes with the
/// number of moves that led there. It is quickest if the first source gives the most.
pub fn union(sources: &[Feed<'_>], width: usize) -> Vec<(Vec<u32>, usize)> {
    // A move on small terms shifts keys little, so its parents spread as the level does.
    let most = sources.iter().map(|(keys, _)| keys.len()).max().unwrap_or(0);
    let Some(&(pivots, by)) = sources.iter().find(|(keys, _)| 2 * keys.len() > most) else {
        return Vec::new();
    };

    let start = |source: Feed<'_>, piece: usize| match pivots.get(piece * CHUNK * width..) {
        _ if piece == 0 => 0,
        Some(pivot @ [_, ..]) => cut(source, (&pivot[..width], by)),
        _ => source.0.len(),
    };
    let slots = (SLOTS_PER_KEY * CHUNK.min(pivots.len() / width)).next_power_of_two().max(2);
    let piece = |seen: &mut Vec<u32>, piece| {
        let [mut main, mut others, mut run, mut spare] = <[Vec<u32>; 4]>::default();
        let mut words = 0;
        for &source @ (keys, by) in sources {
            let keys = &keys[start(source, piece)..start(source, piece + 1)];
            specialised!(width, {
                run.clear();
                by.successors(keys, width, &mut run);
                words += run.len();
                if seen.is_empty() && !run.is_empty() {
                    *seen = run[..width].repeat(slots);
                }
                if main.is_empty() {
                    main.extend_from_slice(&run);
                    sift(&mut run, width, seen);
                } else {
                    sift(&mut run, width, seen);
                    merge(&others, &run, width, &mut spare);
                    std::mem::swap(&mut others, &mut spare);
                }
            });
        }
        specialised!(width, merge(&main, &others, width, &mut spare));
        (spare, words / width)
    };
    let pieces = (0..pivots.len().div_ceil(CHUNK * width)).into_par_iter().with_min_len(4);
    pieces.map_init(Vec::new, piece).collect()
}

/// Leaves out most keys that were seen before, which is far cheaper than merging them. `seen` has the
/// latest key for each hash.
#[inline(always)]
fn sift(run: &mut Vec<u32>, width: usize, seen: &mut [u32]) {
    let unused_bits = u64::BITS - (seen.len() / width).max(2).ilog2();
    let mut kept = 0;
    let mix = |hash: u64, &word: &u32| (hash ^ u64::from(word)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let keys = &mut run[..];
    for at in (0..keys.len()).step_by(width) {
        let key = &keys[at..][..width];
        let slot = &mut seen[(key.iter().fold(0, mix) >> unused_bits) as usize * width..][..width];
        let is_new = slot != key;
        slot.copy_from_slice(key);
        keys[kept..][..width].copy_from_slice(slot);
        kept += width * usize::from(is_new);
    }
    run.truncate(kept);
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
