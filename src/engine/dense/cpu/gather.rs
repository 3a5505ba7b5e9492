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
use smallvec::SmallVec;
use std::{mem, ops::Range};

/// The most blocks that memory is asked for at once.
const FRESH: usize = 32;

/// Leads some lanes of a block into a register.
#[derive(Clone, Copy)]
pub struct Piece<S: Simd> {
    /// The first lane of the register that is loaded, which may lie anywhere in the block.
    start: usize,
    route: S::Route,
}

impl<S: Simd> Piece<S> {
    /// Pairs as many as it can of the first lanes of a block's set `from` and of a register's set `to`, and takes them
    /// out of both.
    #[inline(always)]
    pub fn take(simd: S, from: &mut u16, to: &mut u16) -> Self {
        let start = (from.trailing_zeros() as usize).min(LANES - S::WIDTH);
        let near = *from >> start & S::ALL;
        let route = simd.route(near, *to);

        let count = near.count_ones().min(to.count_ones());
        *from ^= lowest::<S>(near, count) << start;
        *to ^= lowest::<S>(*to, count);
        Self { start, route }
    }

    /// ORs its lanes of a word into `sum`.
    #[inline(always)]
    pub fn or(self, simd: S, sum: S::Register, words: &Vector) -> S::Register {
        let register = cast_slice(&words[self.start.min(LANES - S::WIDTH)..][..S::WIDTH])[0];
        simd.or_routed(sum, self.route, register)
    }
}

/// The lowest so many of a register's set of lanes.
#[inline(always)]
fn lowest<S: Simd>(lanes: u16, count: u32) -> u16 {
    /// By set and by count.
    static LOWEST: [[u8; 16]; 256] = {
        let mut table = [[0; 16]; 256];
        let mut entry = 0;
        while entry < 256 * 16 {
            let (set, count) = (entry / 16, entry % 16);
            if count > 0 {
                let rest = set as u8 ^ table[set][count - 1];
                table[set][count] = table[set][count - 1] | rest & rest.wrapping_neg();
            }
            entry += 1;
        }
        table
    };
    let of_byte = |byte: u8, count: u32| LOWEST[usize::from(byte)][count.min(8) as usize];
    let [low, high] = lanes.to_le_bytes();
    let high = if S::WIDTH > 8 { of_byte(high, count.saturating_sub(low.count_ones())) } else { 0 };
    u16::from_le_bytes([of_byte(low, count), high])
}

/// A piece, with the words that it reads.
type Read<'a, S> = (Piece<S>, &'a [Vector]);

/// The pieces of one block.
pub struct Gatherer<'a, S: Simd> {
    simd: S,
    /// For each *gathering*, the links whose pieces need not be told apart.
    gatherings: &'a [u32],
    /// The links whose children are too far off in memory to wait for.
    distant: u32,
    /// By register, and then by gathering, between two of `edges`.
    pieces: SmallVec<[Read<'a, S>; 64]>,
    edges: SmallVec<[usize; 64]>,
    /// The addresses of so many distant blocks that it is the first to read.
    fresh: [usize; FRESH],
    count: usize,
}

impl<'a, S: Simd> Gatherer<'a, S> {
    #[inline(always)]
    pub fn new(simd: S, gatherings: &'a [u32], distant: u32) -> Self {
        let (pieces, edges) = Default::default();
        Self { simd, gatherings, distant, pieces, edges, fresh: [0; _], count: 0 }
    }

    /// Moves on to the block that has these exits.
    #[inline(always)]
    pub fn turn_to<'b: 'a>(&mut self, exits: &Exits, children: &mut Children<'b>) {
        let Self { simd, gatherings, distant, .. } = *self;
        self.pieces.clear();
        self.edges.clear();
        self.edges.push(0);
        let mut count = 0;
        for first in (0..LANES).step_by(S::WIDTH) {
            for &links in gatherings {
                let mut wanted = exits.lanes;
                let mut waiting = 0;
                for link in ones(links & exits.links) {
                    wanted[link] = wanted[link] >> first & S::ALL;
                    waiting |= u32::from(wanted[link] != 0) << link;
                }

                // In rounds, the links do not wait for each other, and no branch asks how many pieces each has.
                while waiting != 0 {
                    for link in ones(waiting) {
                        let (child, words) = children.next(link);
                        let is_fresh = !mem::replace(&mut child.is_begun, true);
                        self.fresh[count % FRESH] = words.as_ptr().addr();
                        count += usize::from(is_fresh & (distant >> link & 1 == 1));

                        let piece = Piece::take(simd, &mut child.entries, &mut wanted[link]);
                        self.pieces.push((piece, words.as_chunks().0));
                        waiting ^= u32::from(wanted[link] == 0) << link;
                    }
                }
                self.edges.push(self.pieces.len());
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

    /// Sets each word of `out`, which has whole chunks, to the OR of that word of these gatherings' children.
    #[inline(always)]
    pub fn gather(&self, gatherings: Range<usize>, out: &mut [Vector]) {
        let mut pieces = [&[][..]; LANES];
        let mut shortest = out.len();
        for (register, pieces) in pieces.iter_mut().enumerate().take(LANES / S::WIDTH) {
            let edges = &self.edges[register * self.gatherings.len()..];
            *pieces = &self.pieces[edges[gatherings.start]..edges[gatherings.end]];
            shortest = pieces.iter().map(|(_, words)| words.len()).fold(shortest, usize::min);
        }

        let common = shortest - shortest % (2 * CHUNK);
        self.or_chunks::<{ 2 * CHUNK }>(&pieces, 0, &mut out[..common]);
        self.or_chunks::<CHUNK>(&pieces, common, &mut out[common..]);
    }

    /// From the word `first` on.
    #[inline(always)]
    fn or_chunks<const WORDS: usize>(
        &self,
        pieces: &[&[Read<'_, S>]; LANES],
        first: usize,
        out: &mut [Vector],
    ) {
        for (chunk, out) in out.as_chunks_mut::<WORDS>().0.iter_mut().enumerate() {
            let start = first + chunk * WORDS;
            for (register, &pieces) in pieces[..LANES / S::WIDTH].iter().enumerate() {
                let mut sums = [S::Register::zeroed(); WORDS];
                for &(piece, words) in pieces {
                    let Some(words) = words.get(start..start + WORDS) else { continue };
                    for i in 0..WORDS {
                        sums[i] = piece.or(self.simd, sums[i], &words[i]);
                    }
                }
                for i in 0..WORDS {
                    cast_slice_mut(&mut out[i])[register] = sums[i];
                }
            }
        }
    }
}
