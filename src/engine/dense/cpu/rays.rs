//! What the fast kernel adds for the accelerated game, after its sweep; see `plan/rays.rs`.

use super::{
    cuts::CHUNK,
    gather::{Gatherer, Piece},
    pairing::Pairing,
    program::Programs,
    simd::{LANES, Simd, Vector, ZERO},
    strip::Strip,
};
use crate::engine::dense::plan::links::{Links, MAX_OUTER_MOVES};
use bytemuck::cast_slice_mut;

/// Those of one strip.
pub struct Rays<'a, S> {
    pub simd: S,
    pub links: &'a Links,
    pub programs: &'a Programs,
    pub pairing: &'a Pairing,
    /// By link, how many have been written.
    pub written: [usize; MAX_OUTER_MOVES],
}

impl<S: Simd> Rays<'_, S> {
    /// Once a block has been swept. `from` has a gathering for each link, and `out` a strip.
    #[inline(always)]
    pub fn write(
        &mut self,
        block: usize,
        from: &Gatherer<'_, S>,
        space: &mut [Vector],
        out: &mut [Strip],
    ) {
        let Self { simd, links, programs, pairing, .. } = *self;
        let lengths: Vector = pairing.lengths.as_chunks().0[block];
        let length = lengths[0] as usize;
        for (link, (written, out)) in self.written.iter_mut().zip(out).enumerate() {
            let entries = pairing.entries.of(link)[block];
            if entries != 0 && link < links.aligned {
                // The aligned wins have served, and their region is still in the cache.
                let (before, labels) = space.split_at_mut(programs.labels());
                let rays = &mut before[Programs::ALIGNED..][..length.next_multiple_of(CHUNK)];
                from.gather(link..link + 1, rays);
                for (index, (ray, labels)) in rays.iter_mut().zip(&labels[..length]).enumerate() {
                    let beyond = simd.lanes(*ray) & simd.lanes(lengths).above(index);
                    *ray = (beyond | simd.lanes(*labels)).words;
                }
                append(simd, &rays[..length], entries, out, written);
            } else if entries != 0 {
                // The sweep has made those of the shifted links, which have one tap each.
                let rays = &space[programs.ray(link - links.aligned)..];
                append(simd, &rays[..length], entries, out, written);
            }
        }
    }
}

/// Only a link's entries have its rays, so these lanes of a block move up to the so many that `out` has already.
#[inline(always)]
fn append<S: Simd>(simd: S, rays: &[Vector], mut lanes: u16, out: &mut Strip, written: &mut usize) {
    while lanes != 0 {
        let next = *written % LANES;
        let words: &mut [Vector] = out.words_mut(*written / LANES).as_chunks_mut().0;
        if next == 0 {
            words.fill(ZERO);
        }

        let before = lanes;
        let piece = Piece::take(simd, &mut lanes, &mut (S::ALL << (next % S::WIDTH) & S::ALL));
        *written += (before ^ lanes).count_ones() as usize;
        for (words, ray) in words.iter_mut().zip(rays) {
            let sum: &mut S::Register = &mut cast_slice_mut(words)[next / S::WIDTH];
            *sum = piece.or(simd, *sum, ray);
        }
    }
}
