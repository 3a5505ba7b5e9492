//! The dense engine on a GPU. The host places groups and lists jobs; it does nothing for each
//! slab, and reads back only counters. The kernel is `shaders/dense_*.wgsl`.

mod blocks;
mod costs;
mod cuts;
mod layout;
mod pool;
mod records;
mod submission;
mod tables;
#[cfg(test)]
mod tests;

pub use blocks::Blocks;
pub use costs::{bytes_moved, chains, loads_per_tap};
pub use cuts::{CARD, Cuts};
pub use layout::Layout;

use super::{
    labeller::{Export, Import, Labeller},
    plan::{GroupId, Part, Plan},
};
use crate::{
    error::Result,
    game::fingerprint::Tally,
    gpu::{Arenas, Buffer, Dispatch, Gpu, Stream},
};
use blocks::{UNIT_BYTES, Unit};
use itertools::Itertools;
use pool::Pool;
use rayon::prelude::*;
use records::{Params, Tables};
use std::{cmp::Reverse, mem};
use submission::Submission;

/// The most units that a submission sweeps one after another. At a few waits for memory each, that
/// is tens of milliseconds, however little else the device has to do.
const SERIAL_UNITS: u32 = 1 << 14;

pub struct GpuLabeller<'a> {
    plan: &'a Plan,
    layout: Layout,
    params: Params,
    pool: Pool<'a>,
    /// Jobs wait here until they are worth sending.
    queued: Submission<'a>,
    stream: Stream<'a>,
    buffers: Buffers,
    arenas: Arenas,
    states: u64,
}

struct Buffers {
    tables: Buffer,
    jobs: Buffer,
    groups: Buffer,
    extents: Buffer,
    rows: Buffer,
    /// The census's, by slot.
    counts: Buffer,
}

impl<'a> GpuLabeller<'a> {
    pub fn new(plan: &'a Plan, gpu: &'a Gpu, layout: Layout) -> Result<Self> {
        Self::with_arenas(plan, gpu, layout, &layout.pages.arenas().collect_vec())
    }

    /// One that encodes all the work of a layout, but holds no label and runs nothing.
    pub fn rehearsing(plan: &'a Plan, gpu: &'a Gpu, layout: Layout) -> Result<Self> {
        let mut labeller = Self::with_arenas(plan, gpu, layout, &[UNIT_BYTES])?;
        labeller.stream.rehearsal = true;
        Ok(labeller)
    }

    fn with_arenas(plan: &'a Plan, gpu: &'a Gpu, layout: Layout, sizes: &[u64]) -> Result<Self> {
        let (mut stream, nodes) = (Stream::new(gpu, layout.cuts.piece)?, &plan.prefixes.nodes[..]);
        let (moves, params) = tables::moves(plan);
        let tables = gpu.storage((size_of::<Tables>() + size_of_val(nodes)) as u64)?;
        stream.write(&tables, 0, &[moves])?;
        stream.write(&tables, mem::offset_of!(Tables, nodes) as u64, nodes)?;
        let rows = layout.rows.upload(plan, &mut stream)?;
        let [jobs, groups, extents] = layout.lists.bytes().map(|bytes| gpu.storage(bytes));
        let counts = gpu.storage((plan.slots() * size_of::<u64>()) as u64)?;
        let form = layout.cuts.form(sizes.len() as u32);
        Ok(Self {
            plan,
            layout,
            params: Params {
                width: layout.blocks.width,
                arena_bits: layout.pages.arena_bits(),
                ..params
            },
            pool: Pool::new(plan, &layout),
            queued: Submission::new(plan, layout),
            stream,
            buffers: Buffers {
                tables,
                jobs: jobs?,
                groups: groups?,
                extents: extents?,
                rows,
                counts,
            },
            arenas: Arenas::new(gpu, layout.rows.shader(), form, sizes)?,
            states: 0,
        })
    }

    fn flush(&mut self) -> Result<()> {
        let Self { stream, queued, .. } = self;
        let Buffers { tables, jobs, groups, extents, rows, counts } = &self.buffers;
        stream.write(jobs, 0, &queued.jobs)?;
        stream.write(groups, 0, &queued.groups)?;
        stream.write(extents, 0, &queued.extents)?;
        let mut serial = 0;
        for launch in queued.launches() {
            let (first_job, last_job) = (launch.jobs.start, launch.jobs.end - 1);
            let (shader, last) = if launch.is_census {
                (&tables::CENSUS, counts)
            } else {
                (self.layout.rows.shader(), rows)
            };
            stream.dispatch(Dispatch {
                shader,
                buffers: &[tables, jobs, groups, extents, last],
                arenas: Some(&self.arenas),
                params: Params {
                    first_job,
                    last_job,
                    swept: launch.swept,
                    span: launch.span,
                    ..self.params
                },
                grid: launch.grid,
                work: launch.work as u32,
            })?;
            serial += launch.span * self.params.planes;
            if serial >= SERIAL_UNITS {
                stream.submit()?;
                serial = 0;
            }
        }
        queued.clear();
        stream.submit()
    }
}

impl Labeller for GpuLabeller<'_> {
    fn label(&mut self, groups: &[GroupId]) -> Result<()> {
        for &id in groups {
            self.pool.place(id.into(), usize::MAX)?;
            self.states += self.plan.positions(id);
        }
        // The longest slabs start first, so that the dispatch does not end by waiting for them.
        let groups = groups.iter().copied().sorted_by_key(|&id| Reverse(id)).collect_vec();
        let mut rest = self.queued.add(&self.pool, &groups);
        while !rest.is_empty() {
            self.flush()?;
            rest = self.queued.add(&self.pool, rest);
        }
        Ok(())
    }

    fn take_tally(&mut self) -> Result<Tally> {
        self.flush()?;
        let [losing, fingerprint] = self.stream.take_sums()?;
        Ok(Tally { states: mem::take(&mut self.states), losing, fingerprint })
    }

    fn census(&mut self) -> Result<Vec<u64>> {
        self.flush()?;
        self.stream
            .read(&[(&self.buffers.counts, 0..(self.plan.slots() * size_of::<u64>()) as u64)])
    }

    fn export_into(&mut self, exports: Vec<Export<'_>>) -> Result<()> {
        debug_assert!(exports.iter().all(|export| export.entries.is_empty()));
        if exports.is_empty() {
            return Ok(());
        }
        self.flush()?;
        let (plan, blocks) = (self.plan, self.layout.blocks);
        let slices = exports.iter().flat_map(|export| self.pool.slices(export.part));
        let slices = slices.map(|(arena, bytes)| (&self.arenas.buffers[arena], bytes));
        let all: Vec<Unit> = self.stream.read(&slices.collect_vec())?;
        let mut rest = &all[..];
        let stored = exports.iter().map(|&Export { part, .. }| {
            let units = blocks.covering(plan, part).len() * blocks.size(plan, part.group) as usize;
            rest.split_off(..units).expect("every part was read")
        });
        let pairs = stored.collect_vec().into_par_iter().zip(exports);
        pairs.for_each(|(stored, to)| blocks.unpack(plan, to.part, stored, to.labels));
        Ok(())
    }

    fn export(&mut self, plan: &Plan, parts: &[Part]) -> Result<Vec<Vec<u32>>> {
        if self.stream.rehearsal {
            self.flush()?;
            let slices = parts.iter().flat_map(|&part| self.pool.slices(part));
            self.stream.rehearse_read(slices.map(|(_, bytes)| bytes.end - bytes.start).sum())?;
            return Ok(vec![Vec::new(); parts.len()]);
        }
        let mut all = parts.iter().map(|&part| vec![0; plan.words(part) as usize]).collect_vec();
        let places = parts.iter().zip(&mut all);
        self.export_into(
            places.map(|(&part, labels)| Export { part, labels, entries: &mut [] }).collect(),
        )?;
        Ok(all)
    }

    fn import(&mut self, imports: &[Import<'_>]) -> Result<()> {
        if imports.is_empty() {
            return Ok(());
        }
        // Queued jobs may still read the pages that these groups are about to get.
        self.flush()?;
        if self.stream.rehearsal {
            for import in imports {
                self.pool.place(import.part, import.last_age)?;
                for (_, bytes) in self.pool.slices(import.part) {
                    self.stream.rehearse_write(bytes.end - bytes.start)?;
                }
            }
            return Ok(());
        }
        let (plan, blocks) = (self.plan, self.layout.blocks);
        let packed = imports.par_iter().map(|import| blocks.pack(plan, import.part, import.labels));
        for (import, packed) in imports.iter().zip(packed.collect::<Vec<_>>()) {
            self.pool.place(import.part, import.last_age)?;
            let mut rest = &packed[..];
            for (arena, bytes) in self.pool.slices(import.part) {
                let units = ((bytes.end - bytes.start) / UNIT_BYTES) as usize;
                let units = rest.split_off(..units).expect("every block was packed");
                self.stream.write(&self.arenas.buffers[arena], bytes.start, units)?;
            }
        }
        Ok(())
    }

    fn clear(&mut self) {
        self.pool.clear();
    }

    fn retire(&mut self, step: usize) {
        self.pool.retire(step);
    }
}
