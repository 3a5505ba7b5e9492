//! One dense run from start to result, with its checkpoints and its table.

use super::{
    cpu::CpuLabeller,
    fit::{self, Budget, Fit},
    gpu::GpuLabeller,
    labels,
    mail::{Contents, Mail},
    plan::Plan,
    stripes::Stripes,
    sweep::{Spilling, Sweep},
    tiles,
    window::Labeller,
};
use crate::{
    bytes::Bytes,
    engine::{
        Solution,
        journal::{Journal, Midway},
        pace::Pace,
        peers::Peers,
        watch::Observer,
    },
    error::{Error, Result, bail},
    game::{Problem, fingerprint::Tally},
    gpu::Gpu,
    store::{shelf::Shelf, table::TableWriter},
};
use std::{cell::RefCell, path::Path, time::Duration};

pub use super::sweep::Sink;

/// What a run has to work with.
pub struct Run<'a> {
    pub problem: &'a Problem,
    pub plan: &'a Plan,
    pub budget: Budget,
    pub gpu: Option<&'a Gpu>,
    pub scratch: Option<&'a Path>,
    pub peers: &'a dyn Peers,
    pub observer: &'a dyn Observer,
    /// The least time between two spot checks of a GPU.
    pub spot_checks: Duration,
}

impl Run<'_> {
    pub fn solve(
        &self,
        journal: Option<&mut Journal>,
        sink: Option<&mut Sink<'_>>,
    ) -> Result<Solution> {
        let midway = journal.as_ref().and_then(|journal| journal.midway());
        self.sweep(journal, midway, None, sink)
    }

    /// Solves, and writes every label to a table at `path`.
    pub fn save(
        &self,
        journal: Option<&mut Journal>,
        path: &Path,
        device: &str,
    ) -> Result<Solution> {
        let offsets = labels::Offsets::new(self.plan);
        let mut midway = journal.as_ref().and_then(|journal| journal.midway());
        if midway.is_some_and(|midway| !midway.with_table) {
            bail!(
                Input,
                "this checkpoint's run kept no table, so --save cannot continue it; use another folder"
            );
        }
        let resumed = midway.and_then(|_| TableWriter::resume(path, offsets.total()));
        if resumed.is_none() && midway.take().is_some() {
            self.observer.warn("the unfinished table of this checkpoint is gone; starting over");
        }
        let table =
            RefCell::new(resumed.map_or_else(|| TableWriter::create(path, offsets.total()), Ok)?);
        let mut write =
            |id, labels: Vec<u32>| table.borrow_mut().write(offsets.of(self.plan, id), &labels);
        let resumable = journal.is_some();
        match self.sweep(journal, midway, Some(&table), Some(&mut write)) {
            Ok(solution) => table
                .into_inner()
                .finish(&solution.header(&self.plan.rules, device))
                .map(|()| solution),
            Err(error) if resumable => Err(error),
            Err(error) => {
                table.into_inner().discard();
                Err(error)
            }
        }
    }

    fn sweep(
        &self,
        mut journal: Option<&mut Journal>,
        midway: Option<Midway>,
        table: Option<&RefCell<TableWriter>>,
        mut sink: Option<&mut Sink<'_>>,
    ) -> Result<Solution> {
        let mut sweep = self.prepare(midway)?;
        if let Some((journal, midway)) = journal.as_deref().zip(midway) {
            self.observer.note(&format!(
                "resuming n = {} at step {} of {}",
                self.problem.n(),
                midway.step,
                self.plan.steps()
            ));
            sweep.load(journal.payload()?)?;
        }
        loop {
            sweep.advance(&mut sink)?;
            if sweep.is_done() {
                return self.conclude(sweep);
            }
            let Some(journal) = journal.as_deref_mut() else {
                self.observer.tick(0)?;
                continue;
            };
            let window_bytes =
                || self.plan.window(sweep.step).map(|part| 4 * self.plan.words(part)).sum();
            let (due, stopping) = journal.poll(self.peers, self.observer, window_bytes);
            if due {
                let midway = Midway {
                    step: sweep.step,
                    tally: sweep.totals()?,
                    with_table: table.is_some(),
                };
                journal.save_midway(midway, |out| {
                    table.map_or(Ok(()), |table| table.borrow_mut().sync())?;
                    sweep.save(out)
                })?;
            }
            if stopping {
                return Err(Error::Interrupted);
            }
        }
    }

    fn prepare(&self, midway: Option<Midway>) -> Result<Sweep<'_>> {
        let Self { plan, peers, observer, .. } = *self;
        let (step, tally) =
            midway.map_or((0, Tally::default()), |midway| (midway.step, midway.tally));
        if step >= plan.steps() {
            bail!(
                Check,
                "the checkpoint is at step {step}, but this job has only {}",
                plan.steps()
            );
        }
        let Fit { held, layout, spill, .. } =
            self.budget.quick_fit(plan).map_or_else(|| self.budget.fit(plan, step), Ok)?;
        let labeller: Box<dyn Labeller> = match self.gpu.zip(layout) {
            Some((gpu, layout)) => Box::new(GpuLabeller::new(plan, gpu, layout)?),
            None => Box::new(CpuLabeller::new(plan, held)),
        };
        let spilling = spill.map(|spill| {
            let shelf = Shelf::new(spill.memory, self.scratch)?;
            Ok::<_, Error>(Spilling { passes: spill.tiling.passes.into_iter(), shelf })
        });
        let mut gpus = [self.gpu.is_some().into()];
        peers.sum(&mut gpus);
        observer.begin(self.problem, Some(plan.states().saturating_sub(tally.states)));
        Ok(Sweep {
            plan,
            labeller,
            peers,
            stripes: Stripes::new(plan, peers.ranks()),
            mail: Mail::new(if gpus == [0] {
                Contents::LabelsAndEntries
            } else {
                Contents::Labels
            }),
            observer,
            spilling: spilling.transpose()?,
            spot_checks: self.gpu.map(|_| Pace::thrifty(self.spot_checks)),
            transfer: fit::transfer_bytes(&self.budget),
            step,
            tally: if peers.rank() == 0 { tally } else { Tally::default() },
            start: None,
        })
    }

    fn conclude(&self, mut sweep: Sweep<'_>) -> Result<Solution> {
        let (plan, tally) = (self.plan, sweep.totals()?);
        if tally.states != plan.states() {
            bail!(
                Check,
                "{} positions were labelled, but there are {}",
                tally.states,
                plan.states()
            );
        }
        let (_, word, bit) = labels::address(plan, &self.problem.start);
        let mut losing = [sweep.start.map_or(0, |slab| u64::from(slab[word] >> bit & 1))];
        self.peers.sum(&mut losing);
        if let Some(Spilling { shelf, .. }) = sweep.spilling {
            let [written, read, untiled] =
                [shelf.bytes_put, shelf.bytes_fetched, tiles::untiled_bytes(plan)].map(Bytes);
            self.observer.note(&format!(
                "spilled {written} and read back {read}; without tiles it would read {untiled}"
            ));
        }
        Ok(Solution::new(self.problem, losing[0] == 1, tally, plan.edges()))
    }
}
