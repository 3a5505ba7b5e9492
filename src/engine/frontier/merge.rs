//! Removes duplicates by merging sorted runs of keys.

use super::keys::{compare, seek, specialised};
use rayon::prelude::*;

/// The keys of the longest run that go into one piece: few enough to stay in cache.
const PIECE: usize = 1 << 12;

/// Every key of the runs, once, in order, in consecutive pieces.
pub fn union(runs: &[Vec<u32>], width: usize) -> Vec<Vec<u32>> {
    let longest = runs.iter().max_by_key(|run| run.len()).map_or(&[][..], |run| run);
    let cut = |run: &[u32], piece: usize| match longest.get(piece * PIECE * width..) {
        _ if piece == 0 => 0,
        Some(pivot @ [_, ..]) => width * seek(run, 0, &pivot[..width]),
        _ => run.len(),
    };
    let piece = |piece| {
        let (mut all, mut spare) = (Vec::new(), Vec::new());
        for run in runs {
            specialised!(
                width,
                merge(&all, &run[cut(run, piece)..cut(run, piece + 1)], width, &mut spare)
            );
            std::mem::swap(&mut all, &mut spare);
        }
        all
    };
    (0..longest.len().div_ceil(PIECE * width)).into_par_iter().map(piece).collect()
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
