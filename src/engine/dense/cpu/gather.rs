//! Brings children into their parents' lanes.
//!
//! An instruction permutes the lanes of one *register*, which is as wide as a block or a part of it. The exits in one
//! register have their entries in one or two others, or seldom more. Each such share is a *piece*, and has a letter here:
//!
//! ```text
//! exits     a a · b │ c · c d │ e e e ·
//! entries   · a · a │ b c · c │ d e e e
//! ```

use super::{
    children::Children,
    cuts::CHUNK,
    pairing::{Exits, ones},
    simd::{LANES, Simd, Vector},
};
use bytemuck::{Zeroable, cast_slice, cast_slice_mut};
use std::ops::Range;

/// The most blocks that memory is asked for at once.
const FRESH: usize = 32;

/// Leads some lanes of a block into a register.
#[derive(Clone, Copy)]
pub struct Piece<'a, S: Simd> {
    route: S::Route,
    /// The block, from the first lane of the register that is loaded. That may lie anywhere in a word.
    words: &'a [u32],
}

impl<'a, S: Simd> Piece<'a, S> {
    /// Pairs the first of these places, which is in this block, with the first lane of a register's set `to`, and so on
    /// as far as one load reaches. Takes those lanes out of the set, and counts them.
    #[inline(always)]
    pub fn take(simd: S, block: &'a [u32], places: &[u32], to: &mut u16) -> (Self, usize) {
        let lane = places[0] as usize % LANES;
        let start = lane.min(LANES - S::WIDTH);
        let first = places[0] - (lane - start) as u32;
        let (route, taken) = simd.route(cast_slice(&places[..S::WIDTH])[0], first, *to);
        *to ^= taken;
        (Self { route, words: &block[start..] }, taken.count_ones() as usize)
    }

    /// ORs its lanes of so many words, from `first` on, into as many of `sums`. Says whether the block has those words.
    #[inline(always)]
    pub fn or<const WORDS: usize>(&self, simd: S, first: usize, sums: &mut [S::Register]) -> bool {
        let range = first * LANES..(first + WORDS - 1) * LANES + S::WIDTH;
        let Some(words) = self.words.get(range) else { return false };
        for nth in 0..WORDS {
            let register = cast_slice(&words[nth * LANES..][..S::WIDTH])[0];
            sums[nth] = simd.or_routed(sums[nth], self.route, register);
        }
        true
    }
}

/// The pieces of one block.
pub struct Gatherer<'a, S: Simd> {
    simd: S,
    /// For each *gathering*, the links whose pieces need not be told apart.
    gatherings: &'a [u32],
    /// The links whose children are too far off in memory to wait for.
    distant: u32,
    /// By register, and then by gathering, between two of `edges`.
    pieces: Vec<Piece<'a, S>>,
    edges: Vec<usize>,
    /// The addresses of so many distant blocks that it is the first to read.
    fresh: [usize; FRESH],
    count: usize,
}

impl<'a, S: Simd> Gatherer<'a, S> {
    #[inline(always)]
    pub fn new(simd: S, gatherings: &'a [u32], distant: u32) -> Self {
        let pieces = Vec::with_capacity(64);
        let edges = vec![0; 1 + LANES / S::WIDTH * gatherings.len()];
        Self { simd, gatherings, distant, pieces, edges, fresh: [0; _], count: 0 }
    }

    /// Moves on to the block that has these exits.
    #[inline(always)]
    pub fn turn_to<'b: 'a>(&mut self, exits: &Exits, children: &mut Children<'b>) {
        let Self { simd, gatherings, distant, .. } = *self;
        self.pieces.clear();
        let Children { blocks, places, next, .. } = children;
        let mut edges = self.edges[1..].iter_mut();
        let mut count = 0;
        for first in (0..LANES).step_by(S::WIDTH) {
            for (&links, edge) in gatherings.iter().zip(&mut edges) {
                for link in ones(links & exits.links) {
                    let mut wanted = exits.lanes[link] >> first & S::ALL;
                    let mut listed = next[link];
                    while wanted != 0 {
                        let block = blocks[places[listed] as usize / LANES];
                        let is_fresh = (places[listed] ^ places[listed - 1]) >= LANES as u32;
                        self.fresh[count % FRESH] = block.as_ptr().addr();
                        count += usize::from(is_fresh & (distant >> link & 1 == 1));

                        let (piece, taken) =
                            Piece::take(simd, block, &places[listed..], &mut wanted);
                        self.pieces.push(piece);
                        listed += taken;
                    }
                    next[link] = listed;
                }
                *edge = self.pieces.len();
            }
        }
        self.count = count.min(FRESH - 1);
    }

    /// The addresses of the distant blocks that this block is the first to read, and of one more.
    #[inline(always)]
    pub fn fresh_and(&mut self, words: &[u32]) -> &[usize] {
        self.fresh[self.count] = words.as_ptr().addr();
        &self.fresh[..=self.count]
    }

    /// Sets each word of `out`, which has whole chunks, to the OR of that word of these gatherings' children, and of
    /// `onto` unless that is empty.
    #[inline(always)]
    pub fn gather(&self, gatherings: Range<usize>, onto: &[Vector], out: &mut [Vector]) {
        let common = out.len() - out.len() % (2 * CHUNK);
        self.or_chunks::<{ 2 * CHUNK }>(&gatherings, onto, 0, &mut out[..common]);
        self.or_chunks::<CHUNK>(&gatherings, onto, common, &mut out[common..]);
    }

    /// From the word `first` on.
    #[inline(always)]
    fn or_chunks<const WORDS: usize>(
        &self,
        gatherings: &Range<usize>,
        onto: &[Vector],
        first: usize,
        out: &mut [Vector],
    ) {
        for (chunk, out) in out.as_chunks_mut::<WORDS>().0.iter_mut().enumerate() {
            let start = first + chunk * WORDS;
            for register in 0..LANES / S::WIDTH {
                let edges = &self.edges[register * self.gatherings.len()..];
                let mut sums = [S::Register::zeroed(); WORDS];
                if let Some(onto) = onto.get(start..start + WORDS) {
                    for i in 0..WORDS {
                        sums[i] = cast_slice(&onto[i])[register];
                    }
                }
                for piece in &self.pieces[edges[gatherings.start]..edges[gatherings.end]] {
                    if !piece.or::<WORDS>(self.simd, start, &mut sums) && WORDS > CHUNK {
                        piece.or::<CHUNK>(self.simd, start, &mut sums);
                    }
                }
                for i in 0..WORDS {
                    cast_slice_mut(&mut out[i])[register] = sums[i];
                }
            }
        }
    }
}
