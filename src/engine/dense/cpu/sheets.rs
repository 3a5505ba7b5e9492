//! Between slabs that lie word after word, and a *sheet*, which has a vector of slabs for each word.

use super::{
    lookahead::Requests,
    simd::{HALF, Half, LANES, Simd, Vector, ZERO},
};
use bytemuck::{cast_slice, cast_slice_mut};

/// Eight words of a sheet: for each, the first eight lanes and the last.
type Squares = [[Half; 2]; HALF];

/// Slabs anywhere in memory, each followed by at least a vector of other words.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct Slabs<'a> {
    pub lengths: Vector,
    pub labels: [&'a [u32]; LANES],
}

/// Puts word w of each slab in `sheet[w]`, and zeros where a slab has no such word. Only so many lanes
/// matter.
#[inline(always)]
pub fn from_slabs(
    simd: impl Simd,
    ahead: &mut Requests<'_>,
    slabs: &Slabs<'_>,
    lanes: usize,
    sheet: &mut [Vector],
) {
    let mut shortest = usize::MAX;
    let mut longest = 0;
    for &length in &slabs.lengths[..lanes] {
        shortest = shortest.min(length as usize);
        longest = longest.max(length as usize);
    }

    let common = shortest.div_ceil(HALF);
    let squares: &mut [Squares] = cast_slice_mut(&mut sheet[..longest.next_multiple_of(HALF)]);
    let (whole, ragged) = squares.split_at_mut(common);
    let mut rows: [&[Half]; LANES] = [&[]; LANES];
    for (row, labels) in rows.iter_mut().zip(&slabs.labels) {
        *row = &labels.as_chunks().0[..common];
    }
    for i in 0..common {
        ahead.make(simd);
        ahead.make(simd);
        transpose_in(simd, |lane| &rows[lane][i], lanes, &mut whole[i]);
    }

    for (i, squares) in (common..).zip(ragged) {
        let piece = |lane: usize| slabs.labels[lane].as_chunks().0.get(i).unwrap_or(&[0; HALF]);
        transpose_in(simd, piece, lanes, squares);
    }
    for (index, vector) in (shortest..).zip(&mut sheet[shortest..longest]) {
        *vector = (simd.lanes(*vector) & simd.lanes(slabs.lengths).above(index)).words;
    }
    sheet[longest..].fill(ZERO);
}

/// Puts word w of each of sixteen rows in `sheet[w]`.
#[inline(always)]
pub fn from_rows(
    simd: impl Simd,
    ahead: &mut Requests<'_>,
    rows: &[Vector],
    lanes: usize,
    sheet: &mut [Vector],
) {
    let halves: &[Half] = cast_slice(rows);
    let stride = halves.len() / LANES;
    for (i, squares) in cast_slice_mut::<_, Squares>(sheet).iter_mut().enumerate().take(stride) {
        ahead.make(simd);
        ahead.make(simd);
        transpose_in(simd, |lane| &halves[lane * stride + i], lanes, squares);
    }
}

#[inline(always)]
fn transpose_in<'a>(
    simd: impl Simd,
    piece: impl Fn(usize) -> &'a Half,
    lanes: usize,
    squares: &mut Squares,
) {
    for half in [0, 1] {
        let mut pieces = [&[0; HALF]; HALF];
        for (lane, place) in pieces.iter_mut().enumerate() {
            *place = piece(half * HALF + lane);
        }
        for (vector, word) in squares.iter_mut().zip(&simd.transpose(pieces)) {
            vector[half] = *word;
        }
        if lanes <= HALF {
            break;
        }
    }
}

/// The reverse of [`from_rows`].
#[inline(always)]
pub fn to_rows(
    simd: impl Simd,
    ahead: &mut Requests<'_>,
    sheet: &[Vector],
    lanes: usize,
    rows: &mut [Vector],
) {
    let halves: &mut [Half] = cast_slice_mut(rows);
    let stride = halves.len() / LANES;
    for (i, squares) in cast_slice::<_, Squares>(sheet).iter().enumerate().take(stride) {
        ahead.make(simd);
        ahead.make(simd);
        for half in 0..2 {
            let mut words = [&[0; HALF]; HALF];
            for word in 0..HALF {
                words[word] = &squares[word][half];
            }
            let pieces = simd.transpose(words);
            for lane in 0..HALF {
                halves[(half * HALF + lane) * stride + i] = pieces[lane];
            }
            if lanes <= HALF {
                break;
            }
        }
    }
}
