//! The plain kernel: one slab at a time, row by row. It serves games with a large c, whose slabs
//! are few and whose rows are long.
//!
//! It follows the definition closely. A row's wins are the OR of its children's rows, each shifted to
//! lie under its parents. `settle` then adds combine 1, which runs along the row itself. In the accelerated
//! game the children's rays stand in for their rows; see `plan/rays.rs`.

use super::task::Task;
use crate::{
    engine::dense::plan::{Plan, links::Tap, planes::settle},
    game::fingerprint::{Tally, bit, word_factor},
};
use itertools::Itertools;
use std::ops::Range;

#[inline(always)]
pub fn label<'a>(plan: &'a Plan, task: Task<'_, 'a>) -> Tally {
    let Task { groups, pairing, children, out } = task;
    let id = groups[0];
    let shape = plan.shape(id);
    let reversed = plan.rules.is_reversed();
    let planes = &plan.planes;
    let links = &plan.links;
    let outer = links.outer.iter().enumerate();
    let outer = outer.flat_map(|(nth, link)| link.taps.iter().map(move |&tap| (Some(nth), tap)));
    let moves = outer.chain(links.inner.iter().map(|&tap| (None, tap)));
    let moves = moves.map(|(link, tap)| (link, tap, planes.turned(planes.turn(tap.second))));
    let moves = moves.collect_vec();

    let prefixes = plan.prefixes_with_ends(id);
    // By move. Those of the links come first, since each has one.
    let mut rays =
        plan.rays.as_ref().map_or(Vec::new(), |_| vec![vec![0; shape.words()]; moves.len()]);
    let mut written = vec![0; out.rays.len()];
    let (mut wins, mut beyond) = (Vec::new(), Vec::new());
    let mut tally = Tally::default();
    for (index, (exits, factor)) in pairing.exits.iter().zip(&pairing.factors).enumerate() {
        let slab = out.labels.words_mut(index);
        let child = |link| (exits.lanes[link] != 0).then(|| children.next_slab(plan, id, link));
        let children = (0..links.outer.len()).map(child).collect_vec();

        let mut sum = 0u64;
        for row in shape.rows(reversed) {
            let end = prefixes.get(index).and_then(|prefix| plan.end_of_row(prefix, &row));
            for plane in 0..planes.count {
                // All moves but combine 1.
                wins.clear();
                wins.resize(row.words.len(), 0);
                for (nth, &(link, tap, turned)) in moves.iter().enumerate() {
                    let own = rays.get(nth).map_or(&*slab, Vec::as_slice);
                    let child = link.map_or(Some((shape, own)), |link| children[link]);
                    beyond.resize(if rays.is_empty() { 0 } else { wins.len() }, 0);
                    if let Some((shape, labels)) = child
                        && let Some(child) = shape.row(i64::from(row.third) + tap.third)
                    {
                        let out = if rays.is_empty() { &mut wins } else { &mut beyond };
                        let Range { start, end } = child.words;
                        match planes.count {
                            1 => or_columns(tap, labels[start..end].iter().rev().copied(), out),
                            count => or_plane(
                                tap,
                                &labels[start * count..end * count],
                                count,
                                turned[plane],
                                out,
                            ),
                        }
                    }
                    for (column, (word, beyond)) in
                        row.words.clone().rev().zip(beyond.drain(..)).enumerate()
                    {
                        rays[nth][word] = beyond & row.mask(column, reversed);
                        wins[column] |= beyond;
                    }
                }

                // A position with no move is labelled by the rules, and not by its children.
                if let Some(t) = end {
                    wins[t as usize / 32] |=
                        u32::from(planes.wins_at_end(plane, t)) << bit(reversed, t);
                }

                // Combine 1, a word at a time from the end of the row that it leads to.
                let mut labels = 0;
                let mut has_loser = false;
                for nth in 0..wins.len() {
                    let column = if reversed { nth } else { wins.len() - 1 - nth };
                    let word = row.words.end - 1 - column;
                    let mask = row.mask(column, reversed);
                    if rays.is_empty() {
                        let parities = planes.parities(column as u32)[plane];
                        labels = settle(wins[column], parities, mask, labels >> 31);
                    } else {
                        // Its ray is the row itself, in which only the first open position loses.
                        let open = if has_loser { 0 } else { !wins[column] & mask };
                        labels = open & open.wrapping_neg();
                        has_loser |= open != 0;
                        rays.iter_mut().for_each(|ray| ray[word] |= labels);
                    }

                    slab[word * planes.count + plane] = labels;
                }
            }

            if planes.are_two_players() {
                for (column, &labels) in slab[row.words].iter().rev().enumerate() {
                    tally.losing += u64::from(labels.count_ones());
                    let factor = word_factor(row.q, column as u32);
                    sum = sum.wrapping_add(u64::from(labels) * u64::from(factor));
                }
            }
        }

        tally.fingerprint = tally.fingerprint.wrapping_add(sum.wrapping_mul(*factor));
        for link in (0..written.len()).filter(|&link| pairing.entries.of(link)[index] != 0) {
            out.rays[link].words_mut(written[link]).copy_from_slice(&rays[link]);
            written[link] += 1;
        }
    }
    tally
}

/// ORs a child's row into `wins`, by rising columns. A column takes bits from two of the child's, where those exist.
#[inline(always)]
fn or_columns(tap: Tap, child: impl Iterator<Item = u32> + Clone, wins: &mut [u32]) {
    let mut or_side = |offset: i64, shifted: fn(Tap, u32) -> u32| {
        let first = wins.len().min((-offset).max(0) as usize);
        for (wins, word) in wins[first..].iter_mut().zip(child.clone().skip(offset.max(0) as usize))
        {
            *wins |= shifted(tap, word);
        }
    };
    or_side(tap.left, |tap, word| tap.join(word, 0));
    or_side(tap.right, |tap, word| tap.join(0, word));
}

/// The same for one of so many planes. Inlined, it would get the gathers of AVX-512, which are slower than plain loads.
#[inline(never)]
fn or_plane(tap: Tap, row: &[u32], planes: usize, plane: u8, wins: &mut [u32]) {
    or_columns(tap, row.rchunks_exact(planes).map(|word| word[usize::from(plane)]), wins);
}
