//! One GPU's share of a sweep. The host places groups and lists jobs; it does nothing for each
//! slab, and reads back only counters. Labels come and go as `blocks` stores them.

use super::{
    audit,
    blocks::{UNIT_BYTES, Unit},
    kernels::{AUDIT, CENSUS},
    ladders::Ladders,
    layout::Layout,
    pool::Pool,
    records::{Page, Params, Tables},
    submission::Submission,
    tables,
};
use crate::{
    engine::dense::plan::{GroupId, Part, Plan},
    error::Result,
    game::fingerprint::Tally,
    gpu::{Arenas, Buffer, Dispatch, Download, Gpu, Stream},
};
use bytemuck::Pod;
use itertools::Itertools;
use std::{cmp::Reverse, mem, num::Wrapping};

pub struct Card<'a> {
    plan: &'a Plan,
    layout: Layout,
    params: Params,
    pub pool: Pool<'a>,
    /// Jobs wait here until they are worth sending.
    queued: Submission<'a>,
    pub stream: Stream<'a>,
    buffers: Buffers,
    arenas: Arenas,
    states: u64,
    /// The total that `audit` explains, but for what the stream has yet to hand over.
    checksum: Wrapping<u32>,
}

struct Buffers {
    tables: Buffer,
    jobs: Buffer,
    groups: Buffer,
    extents: Buffer,
    pages: Buffer,
    rows: Buffer,
    /// The census's, by copy and by slot.
    counts: Buffer,
}

impl<'a> Card<'a> {
    pub async fn new(plan: &'a Plan, gpu: &'a Gpu, layout: Layout) -> Result<Self> {
        let stream = Stream::new(gpu, layout.cuts.piece)?;
        let arenas = layout.pages.arenas().collect_vec();
        Self::with(plan, gpu, layout, stream, &arenas).await
    }

    /// One that encodes all the work of a layout, but holds no label and runs nothing.
    pub async fn rehearsing(plan: &'a Plan, gpu: &'a Gpu, layout: Layout) -> Result<Self> {
        Self::with(plan, gpu, layout, Stream::rehearsing(gpu, layout.cuts.piece)?, &[UNIT_BYTES])
            .await
    }

    async fn with(
        plan: &'a Plan,
        gpu: &'a Gpu,
        layout: Layout,
        mut stream: Stream<'a>,
        arenas: &[u64],
    ) -> Result<Self> {
        let ladders = Ladders::new(&plan.prefixes);
        let (moves, params) = tables::moves(plan);
        let tables = gpu.storage((size_of::<Tables>() + size_of_val(&ladders.rungs[..])) as u64)?;
        stream.write(&tables, 0, &[moves]).await?;
        stream.write(&tables, mem::offset_of!(Tables, rungs) as u64, &ladders.rungs).await?;

        let [jobs, groups, extents, pages] = layout.lists.bytes().map(|bytes| gpu.storage(bytes));
        let buffers = Buffers {
            tables,
            jobs: jobs?,
            groups: groups?,
            extents: extents?,
            pages: pages?,
            rows: layout.rows.upload(plan, &mut stream).await?,
            counts: gpu.storage(tables::census_bytes(plan))?,
        };

        let form = layout.cuts.form(arenas.len() as u32);
        Ok(Self {
            plan,
            layout,
            params: Params {
                width: layout.blocks.width,
                arena_bits: layout.pages.arena_bits(),
                ..params
            },
            pool: Pool::new(plan, &layout),
            queued: Submission::new(plan, layout, ladders),
            stream,
            buffers,
            arenas: Arenas::new(gpu, layout.rows.labelling().shader(), form, arenas)?,
            states: 0,
            checksum: Wrapping(0),
        })
    }

    /// Queues some groups of one step.
    pub async fn label(&mut self, groups: impl Iterator<Item = GroupId>) -> Result<()> {
        // The longest slabs start first, so that the dispatch does not end by waiting for them.
        let groups = groups.sorted_by_key(|&id| Reverse(id)).collect_vec();
        for &id in &groups {
            self.pool.place(id.into(), usize::MAX)?;
            self.states += self.plan.positions(id);
        }

        self.audit_freed_pages().await?;
        let mut rest = self.queued.add(&self.pool, &groups);
        while !rest.is_empty() {
            self.flush().await?;
            rest = self.queued.add(&self.pool, rest);
        }
        Ok(())
    }

    /// Starts all that is queued.
    pub async fn flush(&mut self) -> Result<()> {
        let Self { stream, queued, .. } = self;
        let Buffers { tables, jobs, groups, extents, rows, counts, .. } = &self.buffers;
        stream.write(jobs, 0, &queued.jobs).await?;
        write_rest(stream, groups, &queued.groups, queued.sent_groups).await?;
        write_rest(stream, extents, &queued.extents, queued.sent_extents).await?;

        let mut serial = 0;
        for launch in queued.launches() {
            let (shader, last) = if launch.is_census {
                (&CENSUS, counts)
            } else {
                (self.layout.rows.labelling().shader(), rows)
            };
            let dispatch = Dispatch {
                shader,
                buffers: &[tables, jobs, groups, extents, last],
                arenas: Some(&self.arenas),
                params: Params {
                    first_job: launch.jobs.start,
                    last_job: launch.jobs.end - 1,
                    swept: launch.swept,
                    span: launch.span,
                    ..self.params
                },
                grid: launch.grid,
                work: launch.work as u32,
            };
            stream.dispatch(dispatch).await?;

            serial += launch.span * self.params.planes;
            if serial >= self.layout.cuts.serial {
                stream.submit().await?;
                serial = 0;
            }
        }
        queued.clear();
        stream.submit().await
    }

    async fn audit_freed_pages(&mut self) -> Result<()> {
        let pages = self.pool.take_unaudited();
        self.take_from_checksum(&pages).await
    }

    /// Reads these pages after all the work so far.
    async fn take_from_checksum(&mut self, pages: &[Page]) -> Result<()> {
        for some in pages.chunks(self.layout.lists.pages) {
            self.flush().await?;
            let Buffers { tables, jobs, groups, extents, pages, .. } = &self.buffers;
            self.stream.write(pages, 0, some).await?;

            let units = some.iter().map(|page| page.units);
            let dispatch = Dispatch {
                shader: &AUDIT,
                buffers: &[tables, jobs, groups, extents, pages],
                arenas: Some(&self.arenas),
                params: Params { span: audit::SPAN, ..self.params },
                grid: [units.clone().fold(1, u32::max).div_ceil(audit::SPAN), some.len() as u32],
                work: units.fold(0, u32::wrapping_add),
            };
            self.stream.dispatch(dispatch).await?;
            self.stream.submit().await?;
        }
        Ok(())
    }

    /// Waits for all work, and says whether every label that the card ever held stayed as it was stored.
    pub async fn is_intact(&mut self) -> Result<bool> {
        self.flush().await?;
        self.pool.free_expired();
        self.audit_freed_pages().await?;
        self.checksum += self.stream.take_checksum().await?;

        self.take_from_checksum(&self.pool.in_use()).await?;
        Ok(self.checksum + self.stream.take_checksum().await? == Wrapping(0))
    }

    #[cfg(test)]
    pub async fn flip(&mut self, place: u64) -> Result<()> {
        self.flush().await?;
        let pages = self.pool.in_use();
        let Some(page) = pages.get(place as usize % pages.len().max(1)) else { return Ok(()) };
        let (arena, start) = self.layout.pages.locate(page.address);
        let at = start + (place >> 16) % (u64::from(page.units) * UNIT_BYTES / 4) * 4;

        let buffer = &self.arenas.buffers[arena];
        let word: Vec<u32> = self.stream.read(&[(buffer, at..at + 4)]).await?;
        self.stream.write(buffer, at, &[word[0] ^ 1 << (place >> 59)]).await
    }

    pub async fn take_tally(&mut self) -> Result<Tally> {
        self.flush().await?;
        let [losing, fingerprint] = self.stream.take_sums().await?;
        Ok(Tally { states: mem::take(&mut self.states), losing, fingerprint })
    }

    /// Several copies of each count, which have yet to be added up.
    pub async fn census(&mut self) -> Result<Vec<u64>> {
        self.flush().await?;
        self.stream.read(&[(&self.buffers.counts, 0..tables::census_bytes(self.plan))]).await
    }

    /// Asks for the blocks that cover these parts, one part after another.
    pub async fn download(&mut self, parts: impl Iterator<Item = Part>) -> Result<Download> {
        self.flush().await?;
        let slices = parts.flat_map(|part| self.pool.slices(part));
        let slices = slices.map(|(arena, bytes)| {
            // A rehearsal has a single arena, and copies nothing from it.
            (&self.arenas.buffers[if self.stream.is_rehearsal() { 0 } else { arena }], bytes)
        });
        let slices = slices.collect_vec();
        self.stream.download(&slices).await
    }

    /// Takes in the blocks that cover a part. A rehearsal needs none of them.
    pub async fn upload(&mut self, part: Part, last_age: usize, mut blocks: &[Unit]) -> Result<()> {
        // Queued jobs may still read the pages that this part is about to get.
        self.flush().await?;
        self.pool.place(part, last_age)?;
        self.audit_freed_pages().await?;
        self.checksum += audit::checksum(blocks);

        for (arena, bytes) in self.pool.slices(part) {
            let length = bytes.end - bytes.start;
            if self.stream.is_rehearsal() {
                self.stream.rehearse_write(length).await?;
                continue;
            }
            let units = blocks.split_off(..(length / UNIT_BYTES) as usize);
            let units = units.expect("every block was packed");
            self.stream.write(&self.arenas.buffers[arena], bytes.start, units).await?;
        }
        Ok(())
    }
}

/// Adds to a buffer that has the first so many of these items.
async fn write_rest<T: Pod>(
    stream: &mut Stream<'_>,
    buffer: &Buffer,
    items: &[T],
    sent: usize,
) -> Result<()> {
    stream.write(buffer, size_of_val(&items[..sent]) as u64, &items[sent..]).await
}
