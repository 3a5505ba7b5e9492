//! The fast kernel: a block of sixteen slabs at a time, one in each lane of a vector.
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
//! 1. An *aligned* link leads to the same word and bit of another slab. Its children are ORed together as they
//!    are gathered into their parents' lanes.
//! 2. A *shifted* link leads to another row of another slab, some bits to the side. Its children are gathered into a
//!    region of their own.
//! 3. The *inner* moves stay in the slab, so a word needs the words before it.
//!
//! The last two go word by word, alike in all lanes, as a program says.

use super::{
    cuts::CHUNK,
    gather::Gatherer,
    pairing::Exits,
    program::{Program, Programs},
    rays::Rays,
    settle::Sweep,
    simd::{LANES, Simd, Vector, ZERO},
    task::Task,
};
use crate::{
    engine::dense::plan::{GroupId, Plan, shapes::Shapes},
    game::{
        fingerprint::{Tally, bit},
        slabs::SHORT_ROWS,
    },
};
use bytemuck::{Pod, Zeroable, cast_slice_mut};

/// From so many words in a row, on average, the plain kernel fills its vectors along the row.
const LONG_ROW: u64 = 24;
/// With fewer slabs in a strip, on average, too many lanes would be empty to gain on that.
const FEW_SLABS: u64 = 4;

/// The slabs in a block: a vector of them if this kernel is the one to take, and else one.
#[inline]
pub fn width(plan: &Plan) -> usize {
    let Shapes { second, third, .. } = plan.shapes;
    // A row of the longest slab has half the words of its last, on average.
    let has_long_rows = plan.rules.n / u64::from(second) / 64 >= LONG_ROW;
    let has_few_slabs = plan.slabs < FEW_SLABS * u64::from(third) * plan.steps() as u64;
    if third > SHORT_ROWS || has_long_rows && has_few_slabs { 1 } else { LANES }
}

/// Keeps vectors from straddling cache lines.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct CacheLine(Vector);

/// Labels a strip. `space` has the programs' regions. Memory is asked ahead for the children by the `distant` links.
#[inline(always)]
pub fn label<S: Simd>(
    simd: S,
    plan: &Plan,
    programs: &Programs,
    distant: u32,
    Task { groups, pairing, children, out }: Task<'_, '_>,
    space: &mut Vec<CacheLine>,
) -> Tally {
    let links = &plan.links;
    let program = programs.get(plan.group(groups[0]).remainder);
    let rays = |_| Rays { simd, links, programs, pairing, written: [0; _] };
    let mut rays = plan.rays.as_ref().map(rays);
    let mut ends = special_ends(plan, groups, program).into_iter().peekable();
    space.resize(programs.space(), CacheLine(ZERO));
    let space: &mut [Vector] = cast_slice_mut(space);

    let gatherings = &programs.gatherings;
    let aligned = gatherings.len() - (links.outer.len() - links.aligned);
    let mut own = &mut Gatherer::new(simd, gatherings, distant);
    let mut next = &mut Gatherer::new(simd, gatherings, distant);
    own.turn_to(&pairing.exits[0], children);
    let mut tally = Tally::default();
    for (block, &lengths) in pairing.lengths.as_chunks::<LANES>().0.iter().enumerate() {
        let length = lengths[0] as usize;
        let whole = length.next_multiple_of(CHUNK);
        let reach = program.reach(length).next_multiple_of(CHUNK);

        own.gather(0..aligned, &[], &mut space[Programs::ALIGNED..][..whole]);
        for (nth, shifted) in (aligned..gatherings.len()).enumerate() {
            own.gather(shifted..shifted + 1, &[], &mut space[programs.child(nth)..][..reach]);
        }
        while let Some(end) = ends.next_if(|end| end.place / LANES == block) {
            space[end.wins][end.place % LANES] |= end.bit;
        }

        // The sweep waits on its own results, which leaves it time to ask memory for the next block's children.
        let labels = out.labels.words_mut(block);
        next.turn_to(pairing.exits.get(block + 1).unwrap_or(&Exits::default()), children);
        let ahead = next.fresh_and(labels);

        space[programs.labels()..][length..reach].fill(ZERO);
        let Program { recipes, sources } = program;
        let is_reversed = plan.rules.is_reversed();
        let sweep =
            Sweep { simd, is_reversed, recipes: &recipes[..length], sources, lengths, ahead };
        tally = tally + sweep.run(plan, programs, space).tally(&pairing.factors[block * LANES..]);

        labels.copy_from_slice(space[programs.labels()..][..whole].as_flattened());
        if let Some(rays) = &mut rays {
            rays.write(block, own, space, &mut out.rays);
        }
        (own, next) = (next, own);
    }
    tally
}

/// A position with no move that counts as won: its slab's place in the strip, and its bit among the aligned wins.
struct End {
    place: usize,
    wins: usize,
    bit: u32,
}

/// In the order of their slabs.
fn special_ends(plan: &Plan, groups: &[GroupId], program: &Program) -> Vec<End> {
    let planes = &plan.planes;
    let mut ends = Vec::new();
    let mut first = 0;
    for &id in groups {
        for (place, prefix) in (first..).zip(plan.prefixes_with_ends(id)) {
            for row in plan.shape(id).rows(false) {
                let Some(t) = plan.end_of_row(&prefix, &row) else { continue };
                let word = row.words.end - 1 - t as usize / 32;
                for plane in (0..planes.count).filter(|&plane| planes.wins_at_end(plane, t)) {
                    let wins = program.recipes[word * planes.count + plane].aligned as usize;
                    ends.push(End { place, wins, bit: 1 << bit(plan.rules.is_reversed(), t) });
                }
            }
        }
        first += plan.group(id).slabs as usize;
    }
    ends
}
