//! The fast kernel: eight slabs at a time, one in each lane of a vector.
//!
//! A position wins if some child loses. With a bit set for each losing position, that is
//!
//! ```text
//! wins   = OR of the children's words, over all moves
//! losing = NOT wins
//! ```
//!
//! and the moves differ only in where their children lie:
//!
//! 1. An *aligned* link leads to the same word and bit of another slab. It is ORed in along the
//!    slabs, where the words are contiguous.
//! 2. A *shifted* link leads to another row of another slab, some bits to the side.
//! 3. The *inner* moves stay in the slab, so a word needs the words before it.
//!
//! The last two go word by word, but alike in all slabs of a group. So the slabs are transposed into
//! a *sheet*, which has a vector for each word, swept together, and transposed back.

use super::{
    Task,
    held::{Builder, Reader},
    pairing::{CHUNK, without},
    settle::Settler,
    simd::{LANES, LINE, Line, Simd, Vector},
};
use crate::{engine::dense::plan::program::Programs, game::fingerprint::Tally};
use bytemuck::{Pod, Zeroable};
use std::array::from_fn;

const ZERO: Vector = [0; LANES];

/// How many words ahead of a child's labels memory is asked for more.
const AHEAD: usize = 256;

/// From `TAILS[LINE - i]` on, the first i words are set.
static TAILS: [[u32; LINE]; 2] = [[u32::MAX; LINE], [0; LINE]];

/// The bytes of scratch for each word of a slab.
pub const SCRATCH_PER_WORD: u64 = 4 * (CHUNK + 2 * LANES + 1) as u64;

/// Keeps vectors from straddling cache lines.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
struct Aligned(Vector);

#[derive(Default)]
pub struct Scratch {
    space: Vec<Aligned>,
    /// Stands in for the child of a lane that has none.
    zeros: Vec<u32>,
}

impl Scratch {
    /// Three buffers of these lengths, holding anything, and as many zero words as the last has.
    #[inline(always)]
    fn carve(&mut self, lengths: [usize; 3]) -> ([&mut [Vector]; 3], &[u32]) {
        let total = lengths[0] + lengths[1] + lengths[2];
        if self.space.len() < total || self.zeros.len() < lengths[2] {
            self.space.resize(total.max(self.space.len()), Aligned(ZERO));
            self.zeros.resize(lengths[2].max(self.zeros.len()), 0);
        }
        let (first, rest) =
            bytemuck::cast_slice_mut(&mut self.space[..total]).split_at_mut(lengths[0]);
        let (second, third) = rest.split_at_mut(lengths[1]);
        ([first, second, third], &self.zeros)
    }
}

#[inline(always)]
pub fn label(
    simd: impl Simd,
    settler: impl Settler,
    task: Task<'_, '_>,
    programs: &Programs,
    scratch: &mut Scratch,
    out: &mut Builder<'_>,
) -> Tally {
    let Task { plan, id, pairing, readers } = task;
    let shape = plan.shape(id);
    let planes = settler.planes();
    let words = shape.words() * planes;
    let program = programs.get(shape.remainder);
    let (aligned, shifted) =
        readers.split_at_mut(readers.partition_point(|r| r.index < plan.links.aligned));

    // A sheet has a word of zeros, then the slab in whole vectors, then zeros for missing rows.
    let sheet = (1 + programs.overhang) * planes + LANES + words;
    let ([staging, own, child], zeros) =
        scratch.carve([(CHUNK * words + LINE) / LANES, sheet, sheet]);
    let staging = staging.as_flattened_mut();

    let mut tally =
        Tally { states: pairing.factors.len() as u64 * shape.positions(), ..Tally::default() };
    for (factors, exits) in pairing.factors.chunks(CHUNK).zip(&pairing.exits) {
        // The wins by aligned links, for a chunk of slabs.
        staging[..factors.len().next_multiple_of(LANES) * words].fill(0);
        for reader in aligned.iter_mut() {
            or_aligned(simd, reader, exits[reader.index], words, staging);
        }

        for (batch, factors) in factors.chunks(LANES).enumerate() {
            // Eight of those slabs become a sheet.
            let slabs = &staging[batch * LANES * words..];
            let mut lanes = [slabs; LANES];
            for lane in 1..LANES {
                lanes[lane] = &slabs[lane * words..];
            }
            transpose_in(simd, lanes, words, planes, own);

            // The wins by shifted links. Each brings the eight children as a sheet of their own.
            for reader in shifted.iter_mut() {
                let parents = exits[reader.index] >> (batch * LANES) & 0xff;
                if parents != 0 {
                    transpose_in(
                        simd,
                        children(reader, parents, zeros),
                        reader.words,
                        planes,
                        child,
                    );
                    for (tap, sources) in reader.link.taps.iter().zip(&program.outer[reader.index])
                    {
                        settler.or_tap(tap, sources, child, &mut own[planes..][..words]);
                    }
                }
            }

            // The inner moves, in the order that has every word after its children.
            let order = program.words[..shape.words()].iter().enumerate();
            let inner = &plan.links.inner;
            let sums = match plan.rules.is_reversed() {
                false => settler.sweep(simd, order, inner, own),
                true => settler.sweep(simd, order.rev(), inner, own),
            };
            for (sum, factor) in sums.iter().zip(factors) {
                tally.fingerprint = tally.fingerprint.wrapping_add(sum.wrapping_mul(*factor));
            }

            // Back to a slab after a slab, as the parents will read them.
            let slabs = child.as_flattened_mut();
            transpose_out(simd, &own[planes..], words, slabs);
            if settler.has_tally() {
                tally.losing += count_ones(&slabs[..factors.len() * words]);
            }
            out.push(&slabs[..factors.len() * words]);
        }
    }
    tally
}

#[inline(always)]
fn count_ones(words: &[u32]) -> u64 {
    let (pairs, odd) = words.as_chunks::<2>();
    let mut count = odd.first().map_or(0, |word| word.count_ones().into());
    for &pair in pairs {
        count += u64::from(bytemuck::cast::<_, u64>(pair).count_ones());
    }
    count
}

/// ORs the children by one aligned link into the staged slabs, a run of neighbours at a time.
#[inline(always)]
fn or_aligned(
    simd: impl Simd,
    reader: &mut Reader<'_>,
    mut parents: u32,
    words: usize,
    staging: &mut [u32],
) {
    // A child may have a few rows more or fewer than its parent.
    let child_words = reader.words;
    let common = words.min(reader.words);
    while parents != 0 {
        let first = parents.trailing_zeros() as usize;
        let (count, labels) = reader.advance((parents >> first).trailing_ones() as usize);
        parents = without(parents, first + count);

        // Children of the same length lie as their parents do, so the whole run is one piece.
        let (pieces, length) =
            if child_words == words { (1, count * words) } else { (count, common) };
        let whole = length / LINE;
        let mask = TAILS.as_flattened()[LINE - length % LINE..].as_chunks().0[0];
        for piece in 0..pieces {
            let labels: &[Line] = &labels[piece * child_words..].as_chunks().0[..=whole];
            let wins: &mut [Line] =
                &mut staging[(first + piece) * words..].as_chunks_mut().0[..=whole];
            for i in 0..whole {
                simd.prefetch(labels[i].as_ptr().wrapping_add(AHEAD));
                wins[i] = simd.or_within(wins[i], labels[i], [u32::MAX; LINE]);
            }
            wins[whole] = simd.or_within(wins[whole], labels[whole], mask);
        }
    }
}

/// The child of each lane by one link.
#[inline(always)]
fn children<'a, 'b: 'a>(
    reader: &mut Reader<'b>,
    mut parents: u32,
    zeros: &'a [u32],
) -> [&'a [u32]; LANES] {
    let mut children = [zeros; LANES];
    while parents != 0 {
        let first = parents.trailing_zeros() as usize;
        let (count, labels) = reader.advance((parents >> first).trailing_ones() as usize);
        parents = without(parents, first + count);
        for nth in 0..count {
            children[first + nth] = &labels[nth * reader.words..];
        }
    }
    children
}

/// Puts word w of each slab in `sheet[lead + w]`, and zeros in the rest of the sheet.
#[inline(always)]
fn transpose_in(
    simd: impl Simd,
    slabs: [&[u32]; LANES],
    words: usize,
    lead: usize,
    sheet: &mut [Vector],
) {
    let vectors = words.div_ceil(LANES);
    let mut rows: [&[Vector]; LANES] = [&[]; LANES];
    for lane in 0..LANES {
        rows[lane] = &slabs[lane].as_chunks().0[..vectors];
    }

    let blocks = &mut sheet[lead..].as_chunks_mut().0[..vectors];
    for (i, block) in blocks.iter_mut().enumerate() {
        // The next batch's slabs most likely follow these.
        for line in 0..4 {
            simd.prefetch(slabs[LANES - 1].as_ptr().wrapping_add(words + (4 * i + line) * 16));
        }
        *block = simd.transpose(from_fn(|lane| &rows[lane][i]));
    }
    sheet[..lead].fill(ZERO);
    sheet[lead + words..].fill(ZERO);
}

/// The reverse, into slabs that lie side by side. A slab's last vector runs into the slabs after
/// it, so it is written first.
#[inline(always)]
fn transpose_out(simd: impl Simd, sheet: &[Vector], words: usize, slabs: &mut [u32]) {
    let blocks = &sheet.as_chunks::<LANES>().0[..words.div_ceil(LANES)];
    for (i, block) in blocks.iter().enumerate().rev() {
        for (lane, vector) in simd.transpose(block.each_ref()).iter().enumerate() {
            slabs[lane * words + i * LANES..][..LANES].copy_from_slice(vector);
        }
    }
}
