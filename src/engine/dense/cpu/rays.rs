//! What the fast kernel adds for the accelerated game, after its sweep; see `plan/rays.rs`.

use super::{
    cuts::CHUNK,
    gather::{Gatherer, Piece},
    pairing::Pairing,
    program::Programs,
    simd::{LANES, Simd, Vector, ZERO, list_lanes},
    strip::Strip,
};
use crate::engine::dense::plan::links::{Links, MAX_OUTER_MOVES};
use bytemuck::{Zeroable, cast_slice, cast_slice_mut};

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
        let length = pairing.lengths[block * LANES] as usize;
        let whole = length.next_multiple_of(CHUNK);
        for (link, (written, out)) in self.written.iter_mut().zip(out).enumerate() {
            let entries = pairing.entries.of(link)[block];
            if entries != 0 && link < links.aligned {
                // The aligned wins have served, and their region is still in the cache. What a longer child adds past a
                // slab's end is never read, since the parents by this link are shorter still.
                let (before, labels) = space.split_at_mut(programs.labels());
                let rays = &mut before[Programs::ALIGNED..][..whole];
                from.gather(link..link + 1, labels, rays);
                append(simd, rays, entries, out, written);
            } else if entries != 0 {
                // The sweep has made those of the shifted links, which have one tap each.
                let rays = &mut space[programs.ray(link - links.aligned)..][..whole];
                rays[length..].fill(ZERO);
                append(simd, rays, entries, out, written);
            }
        }
    }
}

/// Only a link's entries have its rays, so these lanes of a block move up to the so many that `out` has already.
#[inline(always)]
fn append<S: Simd>(simd: S, rays: &[Vector], lanes: u16, out: &mut Strip, written: &mut usize) {
    let mut places = [0; 2 * LANES];
    let count = list_lanes(lanes, 0, &mut places);
    let mut done = 0;
    while done < count {
        let next = *written % LANES;
        let ahead = out.after(*written / LANES);
        let words: &mut [Vector] = out.words_mut(*written / LANES).as_chunks_mut().0;

        let mut to = u16::MAX >> (LANES - (count - done)) << (next % S::WIDTH) & S::ALL;
        let (piece, taken) = Piece::take(simd, rays.as_flattened(), &places[done..], &mut to);
        done += taken;
        *written += taken;
        for (chunk, words) in words.as_chunks_mut::<CHUNK>().0.iter_mut().enumerate() {
            if next == 0 {
                *words = [ZERO; CHUNK];
            }
            let mut sums = [S::Register::zeroed(); CHUNK];
            for i in 0..CHUNK {
                sums[i] = cast_slice(&words[i])[next / S::WIDTH];
            }
            piece.or::<CHUNK>(simd, chunk * CHUNK, &mut sums);
            for i in 0..CHUNK {
                simd.prefetch_far(ahead.wrapping_add((chunk * CHUNK + i) * LANES));
                cast_slice_mut(&mut words[i])[next / S::WIDTH] = sums[i];
            }
        }
    }
}
