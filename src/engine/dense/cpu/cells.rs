//! A sweep on the dense plan that gives each position a small value, a *cell*, instead of a bit.
//! It serves depths, game lengths and Grundy values, far beyond what stored keys would allow.

use super::{
    cuts::Band,
    pairing::{Entries, Pairer, Pairing},
    simd::{LANES, PORTABLE},
};
use crate::{
    engine::{
        dense::plan::{
            GroupId, Plan, Window,
            links::Tap,
            positions,
            shapes::{RowShape, Shape},
        },
        fold::{Fold, join_all},
    },
    error::{Result, bail},
    runtime::{Monitor, Work},
};
use bytemuck::Pod;
use rayon::prelude::*;
use std::{num::Wrapping, ops::Range};

/// Rows and slabs cost as they do for labels, so the short ones at the end of the game take longest for their size.
fn work(plan: &Plan, id: GroupId) -> Work {
    let Work { positions, time } = plan.work(id);
    Work { positions, time: positions + 6 * time }
}

/// That of a whole [`sweep`].
pub fn total_work(plan: &Plan) -> Work {
    plan.all_groups().map(|id| work(plan, id)).sum()
}

/// Shows each group's cells to `visit`, slab after slab and row after row, and returns the cell of
/// `start`, or `None` if the fold gave up.
pub fn sweep<F: Fold>(
    plan: &Plan,
    start: &[u64],
    fold: &F,
    monitor: &Monitor,
    visit: impl Fn(GroupId, &[F::Cell]) + Sync,
) -> Result<Option<F::Cell>> {
    let pairer = Pairer::new(plan);
    let mut window = Window::new(plan);
    for step in 0..plan.steps() {
        if let Some(done) = step.checked_sub(1) {
            audit(window.expire(plan, done))?;
        }

        let groups: Vec<GroupId> = plan.groups(step).collect();
        let filled = groups.par_iter().with_max_len(1).map(|&id| {
            let group = fill_group(plan, &pairer, &window, fold, id)?;
            visit(id, &group.cells);
            Some((id, group))
        });

        let Some(filled) = filled.collect::<Option<Vec<_>>>() else { return Ok(None) };
        for (id, group) in filled {
            window.insert(plan, id, group);
        }
        monitor.advance_by(groups.iter().map(|&id| work(plan, id)).sum());
        monitor.tick(0)?;
    }

    let (id, place) = positions::place(plan, start);
    let cell = window.get(id).expect("the start's slab is the last").cells[place];
    audit(window.into_values()).map(|()| Some(cell))
}

/// A group that has its cells.
struct Filled<C> {
    /// Which of its slabs each link leads to, as its pairing found.
    entries: Entries,
    cells: Vec<C>,
    checksum: Wrapping<u32>,
}

impl<C: Pod> Filled<C> {
    fn new(entries: Entries, cells: Vec<C>) -> Self {
        let unsealed = Self { entries, cells, checksum: Wrapping(0) };
        Self { checksum: unsealed.sum(), ..unsealed }
    }

    fn sum(&self) -> Wrapping<u32> {
        let halves: &[u16] = bytemuck::cast_slice(&self.cells);
        self.entries.sum()
            + halves.iter().map(|&half| Wrapping(u32::from(half))).sum::<Wrapping<u32>>()
    }
}

/// Fails if a bit has flipped in any of these groups.
fn audit<C: Pod + Sync>(groups: impl Iterator<Item = Filled<C>>) -> Result<()> {
    let groups: Vec<_> = groups.collect();
    if groups.par_iter().any(|group| group.sum() != group.checksum) {
        bail!(Corrupted, "host memory");
    }
    Ok(())
}

/// One move out of one slab.
struct Exit<'a, C> {
    tap: Tap,
    shape: Shape<'a>,
    /// The child slab's cells, or `None` if the move stays in its slab.
    cells: Option<&'a [C]>,
    aligned: bool,
}

impl<C> Exit<'_, C> {
    /// The values of t in `row` that allow the move, and where their children start.
    #[inline(always)]
    fn span(&self, row: &RowShape) -> Option<(Range<usize>, usize)> {
        let child = self.shape.row(i64::from(row.third) + self.tap.third)?.positions;
        let start = (-self.tap.second).max(0);
        let end = (child.len() as i64 - self.tap.second).min(row.positions.len() as i64);
        (start < end).then(|| {
            (start as usize..end as usize, child.start + (start + self.tap.second) as usize)
        })
    }
}

/// The group that one link leads to.
struct ChildGroup<'a, C> {
    link: usize,
    shape: Shape<'a>,
    entries: &'a [u16],
    /// The first slab that the link may yet reach.
    next: usize,
    cells: &'a [C],
}

impl<'a, C> ChildGroup<'a, C> {
    #[inline]
    fn add_next_slab(&mut self, plan: &Plan, exits: &mut Vec<Exit<'a, C>>) {
        let size = self.shape.positions() as usize;
        let is_entry = |slab: &usize| self.entries[slab / LANES] >> (slab % LANES) & 1 == 1;
        let slab = (self.next..).find(is_entry).expect("each exit has its entry");
        self.next = slab + 1;
        let cells = Some(&self.cells[slab * size..][..size]);
        let aligned = self.link < plan.links.aligned;
        for &tap in &plan.links.outer[self.link].taps {
            exits.push(Exit { tap, shape: self.shape, cells, aligned });
        }
    }
}

fn fill_group<F: Fold>(
    plan: &Plan,
    pairer: &Pairer<'_>,
    window: &Window<Filled<F::Cell>>,
    fold: &F,
    id: GroupId,
) -> Option<Filled<F::Cell>> {
    let shape = plan.shape(id);
    let reversed = plan.rules.is_reversed();
    let mut pairing = Pairing::default();
    pairer.pair(PORTABLE, &[Band::Labels.run(plan, id, 0)], LANES, &mut pairing);

    let child_by = |link: usize| {
        let child = plan.child_by(id, link)?;
        let Filled { entries, cells, .. } =
            window.get(child).expect("children are held before their parents");
        Some(ChildGroup {
            link,
            shape: plan.shape(child),
            entries: entries.of(link),
            next: 0,
            cells,
        })
    };
    let leaves = |&link: &usize| pairing.exits.iter().any(|exits| exits.links >> link & 1 == 1);
    let links = (0..plan.links.outer.len()).filter(leaves);
    let mut children: Vec<_> = links.filter_map(child_by).collect();

    let rows: Vec<RowShape> = shape.rows(reversed).collect();
    let mut all = Vec::with_capacity(plan.positions(id) as usize);
    let mut exits = vec![];
    let mut joined = vec![];
    for slab in 0..plan.group(id).slabs as usize {
        // Where each move leads from this slab.
        exits.clear();
        for &tap in &plan.links.inner {
            exits.push(Exit { tap, shape, cells: None, aligned: false });
        }
        for child in &mut children {
            if pairing.exits[slab / LANES].lanes[child.link] >> (slab % LANES) & 1 == 1 {
                child.add_next_slab(plan, &mut exits);
            }
        }

        // Aligned moves join whole slabs, and the others go row by row.
        let start = all.len();
        all.resize(start + shape.positions() as usize, F::NOTHING);
        let own = &mut all[start..];
        for exit in exits.iter().filter(|exit| exit.aligned) {
            join_all::<F>(own, exit.cells.unwrap_or_default());
        }

        for row in &rows {
            joined.clear();
            joined.extend_from_slice(&own[row.positions.clone()]);
            for exit in exits.iter().filter(|exit| !exit.aligned) {
                if let Some((ts, first)) = exit.span(row) {
                    join_all::<F>(&mut joined[ts], &exit.cells.unwrap_or(own)[first..]);
                }
            }
            finish_row(fold, row, reversed, &exits, &joined, own)?;
        }
    }
    Some(Filled::new(pairing.entries, all))
}

/// Adds combine 1, which leads to the cell finished just before.
#[inline]
fn finish_row<F: Fold>(
    fold: &F,
    row: &RowShape,
    reversed: bool,
    exits: &[Exit<'_, F::Cell>],
    joined: &[F::Cell],
    own: &mut [F::Cell],
) -> Option<()> {
    let mut before = F::NOTHING;
    for nth in 0..joined.len() {
        let t = if reversed { nth } else { joined.len() - 1 - nth };
        let children = || {
            let spans =
                exits.iter().filter_map(|exit| Some((exit.span(row)?, exit.cells.unwrap_or(own))));
            let legal = spans.filter(|((ts, _), _)| ts.contains(&t));
            legal
                .map(|((ts, first), cells)| cells[first + t - ts.start])
                .chain((nth > 0).then_some(before))
        };

        let all = F::join(joined[t], before);
        before = if nth == 0 && all == F::NOTHING && children().next().is_none() {
            fold.terminal()
        } else if let Some(cell) = fold.finish(all) {
            cell
        } else {
            fold.finish_from(children().collect())?
        };
        own[row.positions.start + t] = before;
    }
    Some(())
}

#[cfg(test)]
#[test]
fn a_flipped_bit_in_a_cell_is_noticed() {
    let group = || Filled::new(Entries::all(2, 3), vec![[1u16, 2], [3, 4]]);
    assert!(audit([group()].into_iter()).is_ok());
    for bit in 0..64 {
        let mut changed = group();
        changed.cells[bit / 32][bit / 16 % 2] ^= 1 << (bit % 16);
        assert!(matches!(audit([group(), changed].into_iter()), Err(crate::Error::Corrupted(_))));
    }
}
