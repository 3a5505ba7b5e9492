//! The wins by aligned links, which lead to the same word and bit of another slab.

use super::{
    batch::Batch,
    lookahead::Requests,
    pairing::{CHUNK, ones, without},
    sheets::Slabs,
    simd::{LANES, Simd, Vector, ZERO, heads},
};
use crate::engine::dense::plan::links::Links;

/// The children by one link, by lane.
type Children<'a> = [&'a [u32]; LANES];

/// Gives each lane a row of `wins`, with the OR of its children. What follows a slab's last word means
/// nothing.
#[inline(always)]
pub fn or_children(
    simd: impl Simd,
    ahead: &mut Requests<'_>,
    links: &Links,
    batch: &Batch<'_>,
    wins: &mut [Vector],
) {
    let mut shorter = None;
    let mut others: [&Children<'_>; CHUNK] = [const { &[&[]; LANES] }; CHUNK];
    let mut count = 0;
    for link in ones(batch.links & !without(u32::MAX, links.aligned)) {
        if links.shorter() == Some(link) {
            shorter = Some(&batch.children[link]);
        } else {
            others[count] = &batch.children[link].labels;
            count += 1;
        }
    }
    let others = &others[..count];

    let stride = wins.len() / LANES;
    for lane in 0..batch.lanes.min(LANES) {
        let vectors = (batch.lengths[lane] as usize).div_ceil(LANES);
        let row = &mut wins[lane * stride..][..vectors];

        let (fours, rest) = row.as_chunks_mut::<4>();
        for (nth, four) in fours.iter_mut().enumerate() {
            ahead.make(simd);
            ahead.make(simd);
            *four = or_vectors(simd, others, lane, 4 * nth);
        }

        ahead.make(simd);
        let first = vectors - rest.len();
        match rest.len() {
            1 => rest.copy_from_slice(&or_vectors::<1>(simd, others, lane, first)),
            2 => rest.copy_from_slice(&or_vectors::<2>(simd, others, lane, first)),
            3 => rest.copy_from_slice(&or_vectors::<3>(simd, others, lane, first)),
            _ => {}
        }

        if let Some(Slabs { labels, lengths }) = shorter {
            or_shorter(simd, labels[lane], lengths[lane].min(batch.lengths[lane]) as usize, row);
        }
    }
}

/// So many vectors of one lane's children, from the first on. They add up in registers.
#[inline(always)]
fn or_vectors<const COUNT: usize>(
    simd: impl Simd,
    links: &[&Children<'_>],
    lane: usize,
    first: usize,
) -> [Vector; COUNT] {
    let mut all = [ZERO; COUNT];
    for children in links {
        let labels: &[Vector] =
            children[lane][first * LANES..(first + COUNT) * LANES].as_chunks().0;
        for i in 0..COUNT {
            all[i] = (simd.lanes(all[i]) | simd.lanes(labels[i])).words;
        }
    }
    all
}

/// A child of so many words ends within its parent, so it is cut off there.
#[inline(always)]
fn or_shorter(simd: impl Simd, labels: &[u32], words: usize, row: &mut [Vector]) {
    let whole = words / LANES;
    let labels: &[Vector] = &labels.as_chunks().0[..=whole];
    for (wins, &labels) in row.iter_mut().zip(&labels[..whole]) {
        *wins = (simd.lanes(*wins) | simd.lanes(labels)).words;
    }

    if let Some(wins) = row.get_mut(whole) {
        let last = simd.lanes(labels[whole]) & simd.lanes(heads(words % LANES));
        *wins = (simd.lanes(*wins) | last).words;
    }
}
