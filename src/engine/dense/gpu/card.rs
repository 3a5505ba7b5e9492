//! One GPU's share of a sweep. The host places groups and lists jobs; it does nothing for each
//! slab, and reads back only counters. Labels come and go as `blocks` stores them.

use super::{
    audit::{self, AUDITED_BY_A_WORKGROUP},
    blocks::{UNIT, UNIT_BYTES, Unit},
    jobs::{Batch, Launch},
    kernels::{self, AUDIT, CENSUS, Round},
    ladders::Ladders,
    layout::Layout,
    records::{Params, Tables},
    ring::{Filled, Ring},
    stencil::Stencil,
    tables,
};
use crate::{
    engine::dense::plan::{GroupId, Part, Plan},
    error::Result,
    game::fingerprint::Tally,
    gpu::{Buffer, Dispatch, Download, Stream},
};
use itertools::Itertools;
use std::{cmp::Reverse, mem, num::Wrapping};

pub struct Card<'a> {
    plan: &'a Plan,
    layout: Layout,
    stencil: Stencil,
    /// Without its rungs, which only the device needs.
    ladders: Ladders,
    rounds: Vec<Round>,
    params: Params,
    pub ring: Ring<'a>,
    pub stream: Stream<'a>,
    buffers: Buffers,
    /// How much of the list of jobs is in use, in groups.
    listed: usize,
    load: Load,
    states: u64,
    /// The total that `audit` explains, but for what the stream has yet to hand over.
    checksum: Wrapping<u32>,
}

struct Buffers {
    levels: Vec<Buffer>,
    tables: Buffer,
    jobs: Buffer,
    rows: Buffer,
    /// The census's, by copy and by slot.
    counts: Buffer,
    /// Stands at a port that this n has no link for.
    zeros: Buffer,
}

/// How long some dispatches keep a device busy; see `Cuts::words` and `Cuts::serial`.
#[derive(Default)]
struct Load {
    words: u64,
    serial: u32,
}

impl<'a> Card<'a> {
    pub async fn new(plan: &'a Plan, layout: Layout, mut stream: Stream<'a>) -> Result<Self> {
        let gpu = stream.gpu;
        let mut ladders = Ladders::new(&plan.prefixes);
        let rungs = mem::take(&mut ladders.rungs);
        let tables = gpu.storage((size_of::<Tables>() + size_of_val(&rungs[..])) as u64)?;
        let head = [tables::tables(plan)];
        stream.write(&tables, 0, &head).await?;
        stream.write(&tables, mem::offset_of!(Tables, rungs) as u64, &rungs).await?;

        let stencil = Stencil::new(plan);
        let rows = layout.rows.contents(plan, &stencil, layout.blocks);
        let fixed = [bytemuck::cast_slice(&head), bytemuck::cast_slice(&rungs), &rows[..]];
        // A rehearsal holds no label.
        let level_bytes = if stream.is_rehearsal() { 0 } else { layout.level_bytes };
        let buffers = Buffers {
            levels: (0..layout.levels).map(|_| gpu.storage(level_bytes)).try_collect()?,
            tables,
            jobs: gpu.storage(layout.job_bytes())?,
            rows: stream.upload(&rows).await?,
            counts: gpu.storage(tables::census_bytes(plan))?,
            zeros: gpu.storage(0)?,
        };

        Ok(Self {
            plan,
            layout,
            rounds: kernels::rounds(plan, &layout, &stencil),
            stencil,
            ladders,
            params: tables::params(plan, layout.blocks, layout.job_length),
            ring: Ring::new(plan, layout.blocks, layout.level_bytes),
            stream,
            buffers,
            listed: 0,
            load: Load::default(),
            states: 0,
            checksum: fixed.into_iter().map(audit::checksum).sum(),
        })
    }

    /// Queues some groups of one step.
    pub async fn label(&mut self, groups: impl Iterator<Item = GroupId>) -> Result<()> {
        let Self { plan, layout, .. } = *self;
        let groups = groups.sorted_by_key(|&id| Reverse(id)).collect_vec();
        for &id in &groups {
            self.ring.place(id.into())?;
            self.states += plan.positions(id);
        }
        self.audit_evicted().await?;

        for batch in Batch::all(plan, &layout, &groups) {
            let first_job = self.list(batch).await?;
            for round in 0..self.rounds.len() {
                for launch in batch.launches(layout.span) {
                    self.sweep(round, batch.step(), first_job, launch).await?;
                }
            }
            for launch in layout.census_span.into_iter().flat_map(|span| batch.launches(span)) {
                self.count(batch.step(), first_job, launch).await?;
            }
        }
        Ok(())
    }

    /// Adds a batch to the device's list of jobs, and says where.
    async fn list(&mut self, batch: Batch<'_>) -> Result<u32> {
        let Layout { jobs: room, job_length, .. } = self.layout;
        let jobs = batch.jobs(&self.ring, &self.ladders, &self.stencil);
        if self.listed + jobs.len() > room * job_length {
            // A write would overtake the dispatches that have yet to be submitted.
            self.flush().await?;
            self.listed = 0;
        }

        let first = self.listed;
        self.listed += jobs.len();
        self.stream
            .write(&self.buffers.jobs, (first * size_of_val(&jobs[0])) as u64, &jobs)
            .await?;
        Ok((first / job_length) as u32)
    }

    fn params_of(&self, first_job: u32, Launch { jobs, swept, span, .. }: Launch) -> Params {
        Params { first_job, last_job: first_job + jobs - 1, swept, span, ..self.params }
    }

    async fn sweep(
        &mut self,
        round: usize,
        step: u32,
        first_job: u32,
        launch: Launch,
    ) -> Result<()> {
        let planes = self.plan.planes.count as u32;
        let units = launch.padded_units * u64::from(planes);
        self.make_room(units, launch.span * planes).await?;

        let Round { shader, ages } = &self.rounds[round];
        let Buffers { levels, tables, jobs, rows, zeros, .. } = &self.buffers;
        let level = |age| &levels[self.ring.buffer(step, age)];
        let ports = ages.iter().map(|age| age.map_or(zeros, level));
        let buffers = &[level(0), tables, jobs, rows].into_iter().chain(ports).collect_vec();
        let params = self.params_of(first_job, launch);
        let work = units as u32;
        self.stream.dispatch(Dispatch { shader, buffers, params, grid: launch.grid, work }).await
    }

    async fn count(&mut self, step: u32, first_job: u32, launch: Launch) -> Result<()> {
        self.make_room(launch.units, launch.span).await?;
        let Buffers { levels, tables, jobs, counts, .. } = &self.buffers;
        let dispatch = Dispatch {
            shader: &CENSUS,
            buffers: &[&levels[self.ring.buffer(step, 0)], tables, jobs, counts],
            params: self.params_of(first_job, launch),
            grid: launch.grid,
            work: launch.units as u32,
        };
        self.stream.dispatch(dispatch).await
    }

    /// Ends the submission, unless it can take a dispatch of so many units, and so many in a row.
    async fn make_room(&mut self, units: u64, serial: u32) -> Result<()> {
        let words = units * UNIT as u64;
        let cuts = self.layout.cuts;
        if self.load.words + words > cuts.words || self.load.serial + serial > cuts.serial {
            self.flush().await?;
        }
        self.load.words += words;
        self.load.serial += serial;
        Ok(())
    }

    /// Starts all that is queued.
    pub async fn flush(&mut self) -> Result<()> {
        self.load = Load::default();
        self.stream.submit().await
    }

    async fn audit_evicted(&mut self) -> Result<()> {
        for Filled { buffer, units } in self.ring.take_evicted() {
            self.take_from_checksum(self.buffers.levels[buffer].clone(), units).await?;
        }
        Ok(())
    }

    /// Reads the first so many units of a buffer, after all the work so far.
    async fn take_from_checksum(&mut self, buffer: Buffer, units: u32) -> Result<()> {
        // A unit is read once here, where labelling it reads some eight.
        self.make_room(u64::from(units) / 8, 0).await?;
        let dispatch = Dispatch {
            shader: &AUDIT,
            buffers: &[&buffer],
            params: Params { span: units, ..self.params },
            grid: [units.div_ceil(AUDITED_BY_A_WORKGROUP), 1],
            work: units,
        };
        self.stream.dispatch(dispatch).await
    }

    /// Every buffer that the total covers, with its units.
    fn guarded(&self) -> Vec<(Buffer, u32)> {
        let Buffers { levels, tables, rows, zeros, .. } = &self.buffers;
        let held =
            self.ring.held().into_iter().map(|level| (levels[level.buffer].clone(), level.units));
        let fixed =
            [tables, rows, zeros].map(|whole| (whole.clone(), (whole.size() / UNIT_BYTES) as u32));
        held.chain(fixed).collect()
    }

    /// Waits for all work, and says whether its tables, and every label that it ever held, stayed as they were.
    pub async fn is_intact(&mut self) -> Result<bool> {
        self.audit_evicted().await?;
        self.checksum += self.stream.take_checksum().await?;

        for (buffer, units) in self.guarded() {
            self.take_from_checksum(buffer, units).await?;
        }
        let left = self.checksum + self.stream.take_checksum().await?;
        Ok(left == Wrapping(0) || self.stream.is_rehearsal())
    }

    #[cfg(test)]
    pub async fn flip(&mut self, place: u64) -> Result<()> {
        let all = self.guarded();
        let (buffer, units) = &all[place as usize % all.len()];
        let at = (place >> 16) % (u64::from(*units) * UNIT as u64) * 4;
        let word: Vec<u32> = self.stream.read(&[(buffer, at..at + 4)]).await?;
        self.stream.write(buffer, at, &[word[0] ^ 1 << (place >> 59)]).await
    }

    pub async fn take_tally(&mut self) -> Result<Tally> {
        let [losing, fingerprint] = self.stream.take_sums().await?;
        Ok(Tally { states: mem::take(&mut self.states), losing, fingerprint })
    }

    /// Several copies of each count, which have yet to be added up.
    pub async fn census(&mut self) -> Result<Vec<u64>> {
        self.stream.read(&[(&self.buffers.counts, 0..tables::census_bytes(self.plan))]).await
    }

    /// Asks for the blocks that cover these parts, one part after another.
    pub async fn download(&mut self, parts: impl Iterator<Item = Part>) -> Result<Download> {
        let slices = parts.map(|part| self.ring.slice(part));
        let slices = slices.map(|(buffer, bytes)| (&self.buffers.levels[buffer], bytes));
        self.stream.download(&slices.collect_vec()).await
    }

    /// Takes in the blocks that cover a part. A rehearsal needs none of them.
    pub async fn upload(&mut self, part: Part, blocks: &[Unit]) -> Result<()> {
        self.ring.place(part)?;
        self.audit_evicted().await?;
        // Queued work may still read what this part is written over.
        self.flush().await?;
        self.checksum += audit::checksum(blocks);

        let (buffer, bytes) = self.ring.slice(part);
        if self.stream.is_rehearsal() {
            return self.stream.rehearse_write(bytes.end - bytes.start).await;
        }
        assert_eq!(blocks.len() as u64 * UNIT_BYTES, bytes.end - bytes.start);
        self.stream.write(&self.buffers.levels[buffer], bytes.start, blocks).await
    }
}
