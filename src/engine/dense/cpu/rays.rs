//! Both kernels, for the accelerated game; see `plan/rays.rs`.
//!
//! The rays of combine 2 and split 2 never leave their slab. That of combine 1 is the row itself, in which only
//! the first open position loses.

use super::{
    aligned,
    batch::Batch,
    lookahead::Requests,
    pairing::{CHUNK, ones},
    rows,
    settle::{self, Settler, TwoPlayers},
    sheets,
    simd::{HALF, LANES, Simd, Sums, Vector, ZERO},
    task::Task,
};
use crate::{
    engine::dense::plan::{
        Plan,
        links::Tap,
        program::{Program, Word},
    },
    game::fingerprint::{Tally, bit, word_factor},
};
use itertools::{Itertools, izip};

/// The sheets that the fast kernel needs beyond its usual two: one for each move that is not aligned.
pub fn sheets(plan: &Plan) -> usize {
    if plan.rays.is_some() { 2 + plan.links.outer.len() - plan.links.aligned } else { 0 }
}

/// `space` has all the sheets, and no more.
#[inline(always)]
pub fn label_batch(
    simd: impl Simd,
    plan: &Plan,
    program: &Program,
    batch: &Batch<'_>,
    tasks: &mut [Task<'_, '_>],
    space: &mut [Vector],
    ahead: &mut Requests<'_>,
) -> Tally {
    let links = &plan.links;
    let words = batch.lengths[0] as usize;
    let squares = words.next_multiple_of(HALF);
    let stride = words.div_ceil(LANES);
    let sheet = space.len() / (2 + sheets(plan));
    let (usual, shifted) = space.split_at_mut(4 * sheet);
    let [own, other, combine, split] =
        usual.chunks_exact_mut(sheet).collect_array().expect("there are four");

    aligned::or_children(simd, ahead, links, batch, &mut other[..LANES * stride]);
    sheets::from_rows(simd, ahead, &other[..LANES * stride], batch.lanes, &mut own[1..][..squares]);

    // What lies beyond each position by a shifted link is kept, for that link's rays.
    other[0] = ZERO;
    for (link, beyond) in (links.aligned..).zip(shifted.chunks_exact_mut(sheet)) {
        let beyond = &mut beyond[..words];
        beyond.fill(ZERO);
        if batch.links >> link & 1 == 1 {
            sheets::from_slabs(simd, ahead, &batch.children[link], batch.lanes, &mut other[1..]);
            TwoPlayers.or_taps(simd, &links.outer[link].taps, &program.outer[link], other, beyond);
            for (wins, beyond, word) in izip!(&mut own[1..], beyond, &program.words) {
                *beyond = (simd.lanes(*beyond) & word.mask).words;
                *wins = (simd.lanes(*wins) | simd.lanes(*beyond)).words;
            }
        }
    }

    settle::close_shorter(simd, batch.lengths, own);
    let sums = sweep(simd, ahead, &program.words[..words], &links.inner, own, [combine, split]);
    let mut tally = Tally { fingerprint: batch.fingerprint(sums), ..Tally::default() };

    let labels = &mut other[..LANES * stride];
    sheets::to_rows(simd, ahead, &own[1..][..squares], batch.lanes, labels);
    for link in 0..links.outer.len() {
        let as_rows = &mut own[..LANES * stride];
        if let Some(nth) = link.checked_sub(links.aligned) {
            sheets::to_rows(simd, ahead, &shifted[nth * sheet..][..squares], batch.lanes, as_rows);
        }

        let children = &batch.children[link];
        let mut first_lane = 0;
        for &(nth, count) in &batch.runs {
            let Task { pairing, out, .. } = &mut tasks[nth];
            let entries = pairing.entries_among(link, out.next_slab()..out.next_slab() + count);
            let is_aligned = link < links.aligned;
            let parts = ones(entries << first_lane).map(|lane| {
                let [own, shifted] =
                    [&*labels, as_rows].map(|rows| rows[lane * stride..].as_flattened());
                ahead.make(simd);
                [own, if is_aligned { children.labels[lane % LANES] } else { shifted }]
            });

            // The children of one task have one length, and a slab with no child reads zeros.
            let length = if is_aligned { children.lengths[first_lane] as usize } else { words };
            out.push_rays(simd, link, parts, entries.count_ones() as usize, length);
            first_lane += count;
        }
    }

    ahead.make_all(simd);
    let labels = &mut labels.chunks(stride);
    for &(nth, count) in &batch.runs {
        tally.losing += tasks[nth].out.push_rows(simd, labels, count);
    }
    tally
}

/// As [`Settler::sweep`], with a sheet for the rays of each inner move.
#[inline(always)]
fn sweep(
    simd: impl Simd,
    ahead: &mut Requests<'_>,
    words: &[Word],
    inner: &[Tap],
    sheet: &mut [Vector],
    [combines, splits]: [&mut [Vector]; 2],
) -> Sums {
    combines[0] = ZERO;
    splits[0] = ZERO;
    let zero = simd.splat(0);
    let mut has_loser = zero;
    let mut sums = Sums::default();
    for (index, word) in (1..).zip(words) {
        ahead.make(simd);
        let [left, right] = word.inner.map(|source| source as usize);
        let combine = settle::join(simd, inner[0].shift, combines, left, right) & word.mask;
        let split = settle::join(simd, inner[1].shift, splits, left, right) & word.mask;

        has_loser = has_loser & word.continues.wrapping_neg();
        let open = !(simd.lanes(sheet[index]) | combine | split | has_loser) & word.mask;
        let losing = open & (zero - open);
        has_loser = has_loser | (zero - open.min(1));

        sheet[index] = losing.words;
        combines[index] = (losing | combine).words;
        splits[index] = (losing | split).words;
        sums = simd.add_products(sums, losing.words, word.factor);
    }
    sums
}

/// One slab at a time, row by row.
#[inline(never)]
pub fn label_plainly(plan: &Plan, task: &mut Task<'_, '_>) -> Tally {
    let Task { id, pairing, ref mut readers, ref mut out } = *task;
    let shape = plan.shape(id);
    let outer = &plan.links.outer;
    let taps = outer.iter().flat_map(|link| &link.taps).chain(&plan.links.inner).collect_vec();
    let ends = rows::prefixes_with_ends(plan, id);

    let mut tally = Tally { states: plan.positions(id), ..Tally::default() };
    let mut labels = vec![0; shape.words()];
    let mut rays = vec![labels.clone(); taps.len()];
    for (slab, factor) in pairing.factors.iter().enumerate() {
        let mut children = vec![None; outer.len()];
        let has_exit = |link: usize| pairing.exits[slab / CHUNK][link] >> (slab % CHUNK) & 1 == 1;
        for reader in readers.iter_mut().filter(|reader| has_exit(reader.link)) {
            let child = plan.child_by(id, reader.link).expect("a reader has a group to read");
            children[reader.link] = Some((plan.shape(child), reader.advance()));
        }

        for row in shape.rows(false) {
            let columns = row.words.len();
            let mut wins = vec![0; columns];
            for (nth, (&&tap, ray)) in taps.iter().zip(&mut rays).enumerate() {
                let mut beyond = vec![0; columns];
                if let Some((shape, theirs)) =
                    *children.get(nth).unwrap_or(&Some((shape, &ray[..])))
                    && let Some(child) = shape.row(i64::from(row.third) + tap.third)
                {
                    rows::read(&plan.planes, 0, tap, &child, theirs, &mut beyond);
                }
                for (column, word) in row.words.clone().rev().enumerate() {
                    ray[word] = beyond[column] & row.mask(column, false);
                    wins[column] |= beyond[column];
                }
            }
            if let Some(t) = ends.get(slab).and_then(|prefix| plan.end_of_row(prefix, &row)) {
                wins[t as usize / 32] |= (plan.planes.wins_at_the_end() as u32) << bit(false, t);
            }

            labels[row.words.clone()].fill(0);
            let open = |column: usize| !wins[column] & row.mask(column, false);
            if let Some(column) = (0..columns).rev().find(|&column| open(column) != 0) {
                let losing = 1 << open(column).trailing_zeros();
                for slab in rays.iter_mut().chain([&mut labels]) {
                    slab[row.words.end - 1 - column] |= losing;
                }
                let product = u64::from(losing) * u64::from(word_factor(row.q, column as u32));
                tally = tally
                    + Tally { states: 0, losing: 1, fingerprint: product.wrapping_mul(*factor) };
            }
        }

        out.push(&labels);
        for link in
            (0..outer.len()).filter(|&link| pairing.entries_among(link, slab..slab + 1) != 0)
        {
            out.push_ray(link, &rays[link]);
        }
    }
    tally
}
