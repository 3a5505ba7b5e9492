//! One dense run from start to result, with its checkpoints and its table.

use super::{
    errands::Sink,
    steps::{Spilling, Sweep},
};
use crate::{
    bytes::Bytes,
    engine::{
        dense::{
            cpu::CpuLabeller,
            gpu::GpuLabeller,
            labeller::Labeller,
            memory::{
                fit::{self, Budget, Fit},
                tiles,
            },
            plan::{
                Plan, Window,
                positions::{self, AllLabels},
            },
            ranks::{
                exchange::{Contents, Exchange},
                stripes::Stripes,
            },
        },
        journal::{Journal, Midway},
    },
    error::{Error, Result, bail},
    game::{Problem, Solution, fingerprint::Tally},
    gpu::Gpu,
    runtime::{Monitor, pace::Pace, peers::Peers},
    store::{
        spill::SpillStore,
        table::{self, Header, TableWriter, Target},
    },
};
use std::{cell::RefCell, path::Path, sync::Arc, time::Duration};

/// The least time between two looks for flipped bits on a GPU.
const AUDITS: Duration = Duration::from_secs(10);

/// What a run has to work with.
pub struct Run<'a> {
    pub problem: &'a Problem,
    pub plan: &'a Arc<Plan>,
    pub budget: &'a Budget,
    pub fit: &'a Fit,
    /// One for each layout of the fit.
    pub gpus: Vec<&'a Gpu>,
    pub scratch: Option<&'a Path>,
    pub peers: &'a dyn Peers,
    pub monitor: &'a Monitor,
    /// The least time between two spot checks of a GPU.
    pub spot_checks: Duration,
}

/// What a whole sweep found.
pub struct Swept {
    /// The start's label in the plan's contest.
    pub start: u64,
    pub tally: Tally,
    /// The losing positions, by the slots of the plan's gauges.
    pub counts: Vec<u64>,
}

/// How a sweep stands to the journal.
#[derive(Default)]
struct Keeping<'a> {
    journal: Option<&'a mut Journal>,
    /// Where to resume.
    midway: Option<Midway>,
    /// See [`Midway::earlier`].
    earlier: &'a [u64],
    table: Option<&'a RefCell<TableWriter>>,
}

impl Run<'_> {
    /// Solves, and keeps every label in memory.
    pub fn keep(&self) -> Result<AllLabels> {
        let mut groups = Window::new(self.plan);
        let mut keep = |id, labels| {
            groups.insert(id, labels);
            Ok(())
        };
        self.solve(None, Some(&mut keep))?;
        Ok(AllLabels { plan: self.plan.clone(), groups })
    }

    pub fn solve(
        &self,
        journal: Option<&mut Journal>,
        sink: Option<&mut Sink<'_>>,
    ) -> Result<Solution> {
        let midway = journal.as_ref().and_then(|journal| journal.midway());
        self.sweep(Keeping { journal, midway, ..Keeping::default() }, sink)
            .map(|swept| self.solution(&swept))
    }

    /// One of the sweeps that a problem takes, after others that gave these labels to the start.
    pub fn sweep_after(&self, earlier: &[u64], journal: Option<&mut Journal>) -> Result<Swept> {
        let midway = journal.as_ref().and_then(|journal| journal.midway());
        let midway = midway.filter(|midway| midway.earlier == earlier);
        self.sweep(Keeping { journal, midway, earlier, table: None }, None)
    }

    fn solution(&self, swept: &Swept) -> Solution {
        Solution::new(self.problem, swept.start == 1, swept.tally, self.plan.edges())
    }

    /// Fails unless the unfinished table holds just what was labelled before a checkpoint.
    pub fn check_table(&self, midway: &Midway, target: &Target) -> Result<()> {
        let plan = &**self.plan;
        let offsets = positions::Offsets::new(plan);
        let name = target.partial.display();
        let Some(mut table) = TableWriter::resume(target, offsets.total()) else {
            bail!(
                Input,
                "this checkpoint's run was writing a table, but {name} is not that one. Name the same file, or start over with `force`"
            );
        };
        self.monitor.begin(self.problem, Some(midway.tally.states));
        let mut tally = Tally::default();
        for id in (0..midway.step.min(plan.steps())).flat_map(|step| plan.groups(step)) {
            tally = tally
                + positions::tally(plan, id, &table.read(offsets.of(plan, id), plan.words(id))?);
            self.monitor.tick(plan.positions(id))?;
        }
        if tally != midway.tally {
            bail!(
                Check,
                "{name} is damaged: its labels are not those that the checkpoint recorded. Put back a sound copy, or start over with `force`"
            );
        }
        Ok(())
    }

    pub fn table_bytes(&self) -> u64 {
        table::file_length(positions::Offsets::new(self.plan).total())
    }

    /// Solves, and writes every label to a table that is then ready to be published.
    pub fn save(&self, journal: Option<&mut Journal>, target: &Target) -> Result<Solution> {
        Header::check_room(self.problem.game())?;
        let offsets = positions::Offsets::new(self.plan);
        let mut midway = journal.as_ref().and_then(|journal| journal.midway());
        let resumed = midway.as_ref().and_then(|_| TableWriter::resume(target, offsets.total()));
        if resumed.is_none() && midway.take().is_some() {
            self.monitor.warn("the unfinished table of this checkpoint is gone; starting over");
        }
        let table = RefCell::new(match resumed {
            Some(mut table) => table.claim(target).map(|()| table)?,
            None => TableWriter::create(target, offsets.total())?,
        });

        let mut write =
            |id, labels: Vec<u32>| table.borrow_mut().write(offsets.of(self.plan, id), &labels);
        let resumable = journal.is_some();
        let keeping = Keeping { journal, midway, earlier: &[], table: Some(&table) };
        match self.sweep(keeping, Some(&mut write)).map(|swept| self.solution(&swept)) {
            Ok(solution) => table
                .into_inner()
                .finish(&Header::new(&self.plan.rules, &solution))
                .map(|()| solution),
            Err(error) if resumable => Err(error),
            Err(error) => {
                table.into_inner().discard();
                Err(error)
            }
        }
    }

    fn sweep(&self, mut keeping: Keeping<'_>, mut sink: Option<&mut Sink<'_>>) -> Result<Swept> {
        let mut sweep = self.prepare(keeping.midway.clone().unwrap_or_default())?;
        if let Some((journal, midway)) = keeping.journal.as_deref().zip(keeping.midway.as_ref()) {
            self.monitor.note(&format!(
                "resuming n = {} at step {} of {}",
                self.problem.n(),
                midway.step,
                self.plan.steps()
            ));
            sweep.load(journal.payload()?)?;
        }

        let outcome = self.take_steps(&mut sweep, &mut keeping, &mut sink);
        if let Some(journal) = keeping.journal.filter(|_| sweep.has_miscomputed)
            && let Err(unmarked) = journal.suspect_gpus()
        {
            self.monitor.warn(&format!("{unmarked}; do not resume from this folder"));
        }
        outcome.and_then(|()| self.conclude(sweep))
    }

    fn take_steps(
        &self,
        sweep: &mut Sweep<'_>,
        keeping: &mut Keeping<'_>,
        sink: &mut Option<&mut Sink<'_>>,
    ) -> Result<()> {
        loop {
            sweep.advance(sink)?;
            if sweep.is_done() {
                return Ok(());
            }
            let Some(journal) = keeping.journal.as_deref_mut() else {
                self.monitor.tick(0)?;
                continue;
            };

            let window_bytes = || 4 * self.plan.window_words(sweep.step);
            let (due, stopping) = journal.poll(self.peers, self.monitor, window_bytes);
            if due {
                sweep.settle(sink)?;
                let midway = Midway {
                    step: sweep.step,
                    tally: sweep.totals()?,
                    with_table: keeping.table.is_some(),
                    counts: sweep.census()?,
                    earlier: keeping.earlier.to_vec(),
                    ..Midway::default()
                };
                journal.save_midway(midway, |out| {
                    keeping.table.map_or(Ok(()), |table| table.borrow_mut().sync())?;
                    sweep.save(out)
                })?;
            }
            if stopping {
                return Err(Error::Interrupted);
            }
        }
    }

    fn prepare(&self, midway: Midway) -> Result<Sweep<'_>> {
        let Self { plan, peers, monitor, .. } = *self;
        let Midway { step, tally, mut counts, .. } = midway;
        counts.resize(plan.slots(), 0);
        if step >= plan.steps() {
            bail!(
                Check,
                "the checkpoint is at step {step}, but this job has only {}",
                plan.steps()
            );
        }

        let Fit { held, ref layouts, spill, .. } = *self.fit;
        let is_on_gpu = !self.gpus.is_empty();
        let labeller: Box<dyn Labeller> = if is_on_gpu {
            let stripes = self.budget.stripes_of_cards(plan);
            Box::new(GpuLabeller::new(plan, &self.gpus, layouts, stripes)?)
        } else {
            Box::new(CpuLabeller::new(plan, held))
        };
        let spilling = spill.map(|spill| {
            let store = SpillStore::new(spill.memory, self.scratch)?;
            Ok::<_, Error>(Spilling { tiling: spill.tiling, store })
        });

        let mut gpus = [is_on_gpu.into()];
        peers.sum(&mut gpus);
        let left = (step..plan.steps()).flat_map(|step| plan.groups(step));
        monitor.begin_work(self.problem, Some(left.map(|id| plan.work(id)).sum()));
        Ok(Sweep {
            peers,
            stripes: Stripes::new(plan, peers.ranks()),
            exchange: Exchange::new(if gpus == [0] {
                Contents::LabelsAndEntries
            } else {
                Contents::Labels
            }),
            monitor,
            spilling: spilling.transpose()?,
            spot_checks: is_on_gpu.then(|| Pace::thrifty(self.spot_checks)),
            audits: is_on_gpu.then(|| Pace::thrifty(AUDITS)),
            step,
            tally: if peers.rank() == 0 { tally } else { Tally::default() },
            counts: if peers.rank() == 0 { counts } else { vec![0; plan.slots()] },
            ..Sweep::new(plan, labeller, fit::transfer_bytes(self.budget))
        })
    }

    fn conclude(&self, mut sweep: Sweep<'_>) -> Result<Swept> {
        let (plan, tally, counts) = (self.plan, sweep.totals()?, sweep.census()?);
        if tally.states != plan.states() {
            bail!(
                Check,
                "{} positions were labelled, but there are {}",
                tally.states,
                plan.states()
            );
        }
        let ((_, word, _), t) =
            (positions::address(plan, &self.problem.start), self.problem.start.get(1));
        let mut start =
            [sweep.start.map_or(0, |slab| plan.planes.label(&slab[word..], *t.unwrap_or(&0)))];
        self.peers.sum(&mut start);
        if let Some(Spilling { store, .. }) = sweep.spilling {
            let [written, read, untiled] =
                [store.bytes_put, store.bytes_fetched, tiles::untiled_bytes(plan)].map(Bytes);
            self.monitor.note(&format!(
                "spilled {written} and read back {read}; without tiles it would read {untiled}"
            ));
        }
        Ok(Swept { start: start[0], tally, counts })
    }
}
