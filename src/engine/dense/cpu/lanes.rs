//! The fast kernel: sixteen slabs at a time, one in each lane of a vector.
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
//! The last two go word by word, but alike in all slabs that share a program. So a *batch* of those is
//! transposed into a sheet, swept together, and transposed back. A batch takes its slabs from as many
//! groups as fill it.

use super::{
    aligned,
    batch::{self, Batch},
    lookahead::{Lookahead, Requests},
    pairing::{ones, without},
    rays,
    settle::Settler,
    sheets,
    simd::{HALF, LANES, Simd, Vector, ZERO},
    task::Task,
};
use crate::{
    engine::dense::plan::{Plan, program::Programs},
    game::fingerprint::Tally,
};
use bytemuck::{Pod, Zeroable};

/// The bytes of scratch for each word of a slab.
pub fn scratch_per_word(plan: &Plan) -> u64 {
    4 * ((2 + rays::sheets(plan)) * LANES + 1) as u64
}

/// From so many words in a row, on average, the plain kernel fills its vectors along the row.
const LONG_ROW: usize = 24;

/// Whether this kernel is the one to take. Where slabs are few and rows long, most lanes would be empty.
pub fn suits(plan: &Plan) -> bool {
    let largest = plan.shape(plan.start());
    let has_long_rows = largest.words() >= LONG_ROW * largest.row_count() as usize;
    let has_few_slabs = || plan.all_groups().all(|id| plan.group(id).slabs as usize <= LANES);
    Programs::suit(plan) && !(has_long_rows && has_few_slabs())
}

/// Keeps vectors from straddling cache lines.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Aligned(Vector);

#[derive(Default)]
pub struct Scratch {
    /// For the sheets.
    space: Vec<Aligned>,
    zeros: Vec<u32>,
    lookahead: Lookahead,
}

pub struct FastKernel<'a, S, T> {
    pub simd: S,
    pub settler: T,
    pub plan: &'a Plan,
    pub programs: &'a Programs,
    /// The links whose children are asked for a batch ahead.
    pub distant: u32,
}

impl<S: Simd, T: Settler> FastKernel<'_, S, T> {
    /// Labels groups of one step. Those that share a program must come together, the longest first.
    #[inline(always)]
    pub fn label(&self, tasks: &mut [Task<'_, '_>], scratch: &mut Scratch) -> Tally {
        let Self { simd, plan, .. } = *self;
        let Scratch { space, zeros, lookahead } = scratch;
        let longest = tasks.iter().map(|task| plan.slab_words(task.id)).max().unwrap_or(0);
        let sheet = self.sheet_length(longest);
        if zeros.len() < sheet {
            *space = vec![Aligned(ZERO); (2 + rays::sheets(plan)) * sheet];
            *zeros = vec![0; sheet];
        }

        let program_of = |task: &Task<'_, '_>| plan.group(task.id).remainder % plan.shapes.third;
        let mut batch = Batch::new(plan.links.outer.len(), zeros);
        let mut tally = Tally::default();
        for nth in 0..tasks.len() {
            let id = tasks[nth].id;
            let ends_batch = tasks.get(nth + 1).map(program_of) != Some(program_of(&tasks[nth]));
            tally.states += plan.positions(id);

            let mut slabs = 0..plan.group(id).slabs as usize;
            while !slabs.is_empty() {
                let end = slabs.end.min(slabs.start + LANES - batch.lanes);
                batch.add(simd, nth, &mut tasks[nth], slabs.start..end, plan.slab_words(id));
                slabs.start = end;
                if batch.lanes < LANES && !ends_batch {
                    break;
                }

                lookahead.clear();
                if self.distant != 0 {
                    for &(nth, count) in &batch.runs {
                        tasks[nth].out.look_ahead(count, lookahead);
                    }
                    batch::look_ahead(&mut tasks[nth..], end, self.distant, lookahead);
                }

                let space = bytemuck::cast_slice_mut(space);
                tally = tally + self.label_batch(&batch, tasks, space, &mut lookahead.requests());
                batch.clear();
            }
        }
        tally
    }

    /// A sheet has a word of zeros, then the slab, then zeros for missing rows, and room to round up.
    #[inline(always)]
    fn sheet_length(&self, words: usize) -> usize {
        (1 + self.programs.overhang) * self.settler.planes() + words + LANES
    }

    #[inline(always)]
    fn label_batch(
        &self,
        batch: &Batch<'_>,
        tasks: &mut [Task<'_, '_>],
        space: &mut [Vector],
        ahead: &mut Requests<'_>,
    ) -> Tally {
        let Self { simd, settler, plan, programs, .. } = *self;
        let shape = plan.shape(tasks[batch.runs[0].0].id);
        let program = programs.get(shape.remainder);
        let planes = settler.planes();
        let words = shape.words() * planes;
        let sheet = self.sheet_length(words);
        if settler.has_tally() && plan.rays.is_some() {
            let space = &mut space[..(2 + rays::sheets(plan)) * sheet];
            return rays::label_batch(simd, plan, program, batch, tasks, space, ahead);
        }
        let (own, other) = space[..2 * sheet].split_at_mut(sheet);

        // The wins by aligned links, in a row for each slab, become a sheet.
        let stride = words.div_ceil(LANES);
        let squares = planes..planes + words.next_multiple_of(HALF);
        let rows = &mut other[..LANES * stride];
        aligned::or_children(simd, ahead, &plan.links, batch, rows);
        sheets::from_rows(simd, ahead, rows, batch.lanes, &mut own[squares.clone()]);
        own[..planes].fill(ZERO);
        own[planes + words..].fill(ZERO);

        // The wins by shifted links. Each brings the children as a sheet of their own.
        other[..planes].fill(ZERO);
        for link in ones(without(batch.links, plan.links.aligned)) {
            sheets::from_slabs(
                simd,
                ahead,
                &batch.children[link],
                batch.lanes,
                &mut other[planes..],
            );
            let taps = &plan.links.outer[link].taps;
            settler.or_taps(simd, taps, &program.outer[link], other, &mut own[planes..][..words]);
        }

        // The inner moves, in the order that has every word after its children.
        let order = program.words[..shape.words()].iter().enumerate();
        let inner = &plan.links.inner;
        let sums = match plan.rules.is_reversed() {
            false => settler.sweep(simd, ahead, order, inner, batch.lengths, own),
            true => settler.sweep(simd, ahead, order.rev(), inner, batch.lengths, own),
        };
        let mut tally = Tally { fingerprint: batch.fingerprint(sums), ..Tally::default() };

        // Back to a slab after a slab, as the parents will read them.
        let rows = &mut other[..LANES * stride];
        sheets::to_rows(simd, ahead, &own[squares], batch.lanes, rows);
        ahead.make_all(simd);
        let rows = &mut rows.chunks(stride);
        for &(nth, count) in &batch.runs {
            let ones = tasks[nth].out.push_rows(simd, rows, count);
            tally.losing += if settler.has_tally() { ones } else { 0 };
        }
        tally
    }
}
