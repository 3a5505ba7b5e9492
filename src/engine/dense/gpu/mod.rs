//! The dense engine on a GPU. The host places groups and lists jobs; it does nothing for each
//! slab, and reads back only counters. The three kernels are `shaders/dense_*.wgsl`.

mod arenas;
mod rehearsal;
mod schedule;
mod tables;

pub use rehearsal::rehearse;
pub use schedule::Grain;

use super::{
    plan::{GroupId, Plan},
    window::{Export, Import, Labeller},
};
use crate::{
    error::Result,
    game::fingerprint::Tally,
    gpu::{Buffer, Dispatch, Gpu, Shader, Stream, shader},
};
use arenas::Arenas;
use itertools::Itertools;
use rayon::prelude::*;
use schedule::{Batch, SOURCES, Stage};
use std::mem;
use tables::Tables;

pub static LOCATE: Shader = shader!(["dense_common"], "dense_locate", [Read, Read, Write, Read]);
pub static GATHER_ACROSS: Shader =
    Shader { name: "dense_gather_across", entry_point: "across_arenas", ..GATHER };
pub static GATHER: Shader = shader!(
    ["dense_common", "dense_slab"],
    "dense_gather",
    [Read, Read, Read, Write, Read, Read, Read]
);
pub static SWEEP: Shader =
    shader!(["dense_common", "dense_slab"], "dense_sweep", [Read, Read, Read, Write]);

/// The device memory that a run takes.
#[derive(Clone, Copy)]
pub struct Layout {
    grain: Grain,
    /// How many arenas, and the words in each.
    arenas: (u64, u64),
    tables: u64,
}

impl Layout {
    /// For a run that holds up to `peak` bytes of labels.
    pub fn new(plan: &Plan, mut grain: Grain, peak: u64) -> Result<Self> {
        let largest_group = plan.all_groups().map(|id| plan.words(id)).max().unwrap_or(1);
        grain.check(plan, largest_group)?;
        // No step needs more than this, and small games then start quickly.
        let slabs = |step| plan.groups(step).map(|id| u64::from(plan.group(id).slabs)).sum::<u64>();
        let per_slab = schedule::LOCATED_FIELDS + plan.links.outer.len() as u64;
        grain.located =
            grain.located.min((0..plan.steps()).map(slabs).max().unwrap_or(1) * per_slab);
        let arenas = arenas::layout(peak / 4, largest_group, grain.arena.max(largest_group));
        Ok(Self { grain, arenas, tables: Tables::new(plan).words() })
    }

    pub fn bytes(&self) -> u64 {
        4 * (self.arenas.0 * self.arenas.1 + self.tables + self.grain.located + self.grain.jobs)
    }
}

pub struct GpuLabeller<'a> {
    plan: &'a Plan,
    gpu: &'a Gpu,
    grain: Grain,
    tables: Tables,
    arenas: Arenas,
    stream: Stream<'a>,
    buffers: Buffers,
    /// Batches wait here until they are worth a submission.
    queued: Vec<Batch>,
    states: u64,
    /// The words that needed a gather beyond their first.
    regathered: u64,
}

struct Buffers {
    tables: Buffer,
    jobs: Buffer,
    located: Buffer,
    arenas: Vec<Buffer>,
}

impl<'a> GpuLabeller<'a> {
    pub fn new(plan: &'a Plan, gpu: &'a Gpu, layout: Layout) -> Result<Self> {
        let (Layout { grain, .. }, tables, stream) = (layout, Tables::new(plan), Stream::new(gpu)?);
        let buffers = Buffers {
            tables: stream.upload(&tables.encode(plan))?,
            jobs: gpu.storage(grain.jobs)?,
            located: gpu.storage(grain.located)?,
            arenas: Vec::new(),
        };
        let arenas = Arenas::new(plan, layout.arenas);
        Ok(Self {
            plan,
            gpu,
            grain,
            tables,
            arenas,
            stream,
            buffers,
            queued: Vec::new(),
            states: 0,
            regathered: 0,
        })
    }

    fn place(&mut self, groups: impl Iterator<Item = (GroupId, usize)> + Clone) -> Result<()> {
        self.arenas.place(self.plan, groups);
        for words in self.arenas.sizes().skip(self.buffers.arenas.len()) {
            self.buffers.arenas.push(self.gpu.storage(if self.stream.rehearsal {
                0
            } else {
                words
            })?);
        }
        Ok(())
    }

    fn flush(&mut self) -> Result<()> {
        let batches = mem::take(&mut self.queued);
        let Buffers { tables, jobs, located, arenas } = &self.buffers;
        self.stream.write(
            jobs,
            0,
            &batches.iter().map(|batch| &batch.jobs[..]).collect_vec().concat(),
        )?;
        let (fixed, job_size) =
            (self.tables.params(self.plan), schedule::job_size(self.plan) as u32);
        let mut first_job = 0;
        for batch in &batches {
            for pass in batch.passes(self.grain) {
                let (shader, sources) = match pass.stage {
                    Stage::Locate => (&LOCATE, [schedule::NONE; SOURCES]),
                    Stage::Gather { sources: sources @ [schedule::NONE, ..] } => (&GATHER, sources),
                    Stage::Gather { sources } => (&GATHER_ACROSS, sources),
                    Stage::Sweep => (&SWEEP, [schedule::NONE; SOURCES]),
                };
                if matches!(pass.stage, Stage::Gather { .. }) && pass.round > 0 {
                    self.regathered += pass.work;
                }
                // A binding that is not read still needs some buffer.
                let [first, second, third] =
                    sources.map(|arena| arenas.get(arena as usize).unwrap_or(tables));
                let labels = if pass.stage == Stage::Locate {
                    tables
                } else {
                    &arenas[batch.arena as usize]
                };
                let buffers = [tables, jobs, located, labels, first, second, third];
                let own = [
                    first_job,
                    batch.job_count(),
                    job_size,
                    pass.span,
                    pass.short,
                    pass.round,
                    batch.arena,
                ];
                self.stream.dispatch(Dispatch {
                    shader,
                    buffers: &buffers[..shader.buffers.len()],
                    params: &[&fixed[..], &own, &sources].concat(),
                    workgroups: pass.workgroups,
                    work: pass.work as u32,
                })?;
            }
            first_job += batch.jobs.len() as u32;
        }
        self.stream.submit()
    }
}

impl Labeller for GpuLabeller<'_> {
    fn label(&mut self, groups: &[GroupId]) -> Result<()> {
        let depth = self.plan.links.depth();
        self.place(groups.iter().map(|&id| (id, depth)))?;
        for batch in schedule::batches(self.plan, &self.tables, &self.arenas, self.grain, groups) {
            let all = || self.queued.iter().chain([&batch]);
            if all().map(|batch| batch.words).sum::<u64>() > self.grain.batch
                || all().map(|batch| batch.jobs.len() as u64).sum::<u64>() > self.grain.jobs
            {
                self.flush()?;
            }
            self.queued.push(batch);
        }
        self.states += groups.iter().map(|&id| self.plan.positions(id)).sum::<u64>();
        Ok(())
    }

    fn take_tally(&mut self) -> Result<Tally> {
        self.flush()?;
        let totals = self.stream.take_totals()?;
        Ok(Tally {
            states: mem::take(&mut self.states),
            losing: totals.losing,
            fingerprint: totals.fingerprint,
        })
    }

    fn export_into(&mut self, exports: Vec<Export<'_>>) -> Result<()> {
        debug_assert!(exports.iter().all(|export| export.entries.is_empty()));
        if exports.is_empty() {
            return Ok(());
        }
        self.flush()?;
        let range = |Export { part, .. }: &Export<'_>| {
            let home = self.arenas.home(part.group);
            (
                &self.buffers.arenas[home.arena as usize],
                home.words.start.into()..home.words.end.into(),
            )
        };
        let all = self.stream.read(&exports.iter().map(range).collect_vec())?;
        let (plan, mut rest) = (self.plan, &all[..]);
        let stored = exports.iter().map(|export| {
            rest.split_off(..plan.words(export.part.group) as usize).unwrap_or_default()
        });
        stored.collect_vec().into_par_iter().zip(exports).for_each(|(stored, export)| {
            let Export { part, labels, .. } = export;
            let (slabs, words) =
                (plan.group(part.group).slabs as usize, plan.shape(part.group).words());
            for (slab, labels) in (part.first as usize..).zip(labels.chunks_mut(words)) {
                let column = stored[slab..].iter().step_by(slabs);
                labels.iter_mut().zip(column).for_each(|(to, from)| *to = *from);
            }
        });
        Ok(())
    }

    fn import(&mut self, imports: &[Import<'_>]) -> Result<()> {
        if imports.is_empty() {
            return Ok(());
        }
        // Queued batches may still read the space that these groups are about to get.
        self.flush()?;
        self.place(imports.iter().map(|import| (import.part.group, import.last_age)))?;
        let plan = self.plan;
        let by_word = |Import { part, labels, .. }: &Import<'_>| {
            let (slabs, words) =
                (plan.group(part.group).slabs as usize, plan.shape(part.group).words());
            let mut stored = vec![0; slabs * words];
            for (slab, labels) in (part.first as usize..).zip(labels.chunks(words)) {
                stored[slab..]
                    .iter_mut()
                    .step_by(slabs)
                    .zip(labels)
                    .for_each(|(to, from)| *to = *from);
            }
            (part.group, stored)
        };
        for (id, stored) in imports.par_iter().map(by_word).collect::<Vec<_>>() {
            let home = self.arenas.home(id);
            self.stream.write(
                &self.buffers.arenas[home.arena as usize],
                home.words.start.into(),
                &stored,
            )?;
        }
        // Until a submission, wgpu would keep every upload in a buffer of its own.
        self.stream.read(&[]).map(drop)
    }

    fn clear(&mut self) {
        self.arenas.clear(self.plan);
    }

    fn retire(&mut self, step: usize) {
        self.arenas.retire(self.plan, step);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        Game, Variant,
        engine::dense::sizes,
        game::Rules,
        gpu::{MAX_BINDING, MAX_ITERATIONS, MAX_WORKGROUPS},
    };

    #[test]
    fn record_sized_plans_keep_within_every_limit() {
        for (n, variant, binding) in [
            (1200, Variant::Standard, 128 << 20),
            (1200, Variant::Reversed, MAX_BINDING),
            (1500, Variant::Standard, MAX_BINDING),
        ] {
            let plan = Plan::new(&Rules::new(Game::FIBONACCI, variant, n)).unwrap();
            let peak = sizes::window(&plan, sizes::Place::Gpu, |_| true);
            let layout = Layout::new(&plan, Grain::new(binding, u64::MAX), peak).unwrap();
            let (grain, tables) = (layout.grain, Tables::new(&plan));
            assert!(grain.iterations(&plan) <= MAX_ITERATIONS);
            assert!(4 * tables.words().max(grain.located).max(grain.jobs) <= binding);
            let mut arenas = Arenas::new(&plan, layout.arenas);
            let mut gathered = 0;
            for step in 0..plan.steps() {
                let groups = plan.groups(step).collect_vec();
                arenas.place(&plan, groups.iter().map(|&id| (id, plan.links.depth())));
                for batch in schedule::batches(&plan, &tables, &arenas, grain, &groups) {
                    assert!(
                        batch.located <= grain.located && batch.jobs.len() as u64 <= grain.jobs
                    );
                    for pass in batch.passes(grain) {
                        assert!((1..=MAX_WORKGROUPS).contains(&pass.workgroups));
                        // Even if every position of the dispatch were losing.
                        assert!(32 * pass.work <= u32::MAX.into());
                        gathered += if matches!(pass.stage, Stage::Gather { .. }) && pass.round == 0
                        {
                            pass.work
                        } else {
                            0
                        };
                    }
                }
                arenas.retire(&plan, step);
            }
            assert_eq!(gathered, plan.all_groups().map(|id| plan.words(id)).sum::<u64>());
            assert!(arenas.sizes().all(|words| 4 * words <= binding));
            assert_eq!(arenas.sizes().len() as u64, layout.arenas.0, "the estimate must hold");
        }
        // The counters are a storage buffer too.
        assert!(
            [&LOCATE, &GATHER, &GATHER_ACROSS, &SWEEP]
                .iter()
                .all(|shader| shader.buffers.len() < 8)
        );
    }
}
