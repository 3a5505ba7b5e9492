//! Turns a sweep to its end on the calling thread, and keeps its checkpoints. Only here does a run
//! block on its GPUs.

use super::{DenseRun, Sweep, Swept, effort::Effort, errands::Sink};
use crate::{
    engine::{
        dense::plan::{GroupId, Window, positions::AllLabels},
        journal::{Journal, Midway, Poll},
    },
    error::{Error, Result},
    game::Solution,
    runtime::block_on,
    store::table::TableWriter,
};
use std::{
    cell::RefCell,
    collections::BTreeSet,
    panic::{self, AssertUnwindSafe},
};

/// How a sweep stands to the journal.
#[derive(Default)]
pub(super) struct Keeping<'a> {
    pub journal: Option<&'a mut Journal>,
    /// Where to resume.
    pub midway: Option<Midway>,
    /// See [`Midway::earlier`].
    pub earlier: &'a [u64],
    pub table: Option<&'a RefCell<TableWriter>>,
    /// See [`Sweep::wanted`].
    pub wanted: Option<BTreeSet<GroupId>>,
}

impl DenseRun<'_> {
    /// Solves, and keeps every label in memory.
    pub fn keep(&self) -> Result<AllLabels> {
        let mut groups = Window::new(self.plan);
        let mut keep = |id, labels| {
            groups.insert(self.plan, id, labels);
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

    /// Solves, and hands over the labels of just these groups.
    pub fn look_up(&self, wanted: BTreeSet<GroupId>, sink: &mut Sink<'_>) -> Result<()> {
        self.sweep(Keeping { wanted: Some(wanted), ..Keeping::default() }, Some(sink)).map(drop)
    }

    /// One of the sweeps that a problem takes, after others that gave these labels to the start.
    pub fn sweep_after(&self, earlier: &[u64], journal: Option<&mut Journal>) -> Result<Swept> {
        let midway = journal.as_ref().and_then(|journal| journal.midway());
        let midway = midway.filter(|midway| midway.earlier == earlier);
        self.sweep(Keeping { journal, midway, earlier, ..Keeping::default() }, None)
    }

    pub(super) fn solution(&self, swept: &Swept) -> Solution {
        Solution::new(self.problem, swept.start == 1, swept.tally, self.plan.edges())
    }

    pub(super) fn sweep(
        &self,
        mut keeping: Keeping<'_>,
        sink: Option<&mut Sink<'_>>,
    ) -> Result<Swept> {
        let effort = Effort::of(self.plan, keeping.table.is_some());
        let mut sweep = block_on(self.prepare(keeping.midway.clone().unwrap_or_default(), effort))?;
        if let Some(sink) = sink {
            sweep.sink = Some(Box::new(sink));
            sweep.wanted = keeping.wanted.take();
        }

        if let Some(journal) = &keeping.journal
            && let Some(Midway { step, .. }) = keeping.midway
        {
            let n = self.problem.n();
            self.monitor.note(&format!("resuming n = {n} at step {step} of {}", self.plan.steps()));
            block_on(sweep.load(journal.payload()?))?;
        }

        let taken =
            panic::catch_unwind(AssertUnwindSafe(|| self.take_steps(&mut sweep, &mut keeping)));
        let outcome = taken.unwrap_or_else(|panic| {
            // A flipped bit in the plan, or in what says where labels lie, can send a reader anywhere.
            match block_on(sweep.audit()) {
                flipped @ Err(Error::Corrupted(_)) => flipped,
                _ => panic::resume_unwind(panic),
            }
        });
        if let Some(journal) = keeping.journal.filter(|_| sweep.has_miscomputed)
            && let Err(unmarked) = journal.suspect_gpus()
        {
            self.monitor.warn(&format!("{unmarked}; do not resume from this folder"));
        }
        outcome?;
        block_on(self.conclude(sweep))
    }

    fn take_steps(&self, sweep: &mut Sweep<'_>, keeping: &mut Keeping<'_>) -> Result<()> {
        loop {
            block_on(sweep.advance())?;
            if sweep.is_done() {
                return Ok(());
            }
            let Some(journal) = keeping.journal.as_deref_mut() else {
                self.monitor.tick(0)?;
                continue;
            };

            let window_bytes = || 4 * self.plan.window_words(sweep.step);
            let poll = journal.poll(self.peers, self.monitor, window_bytes);
            if poll != Poll::GoOn {
                checkpoint(sweep, journal, keeping.earlier, keeping.table)?;
            }
            if poll == Poll::SaveAndStop {
                return Err(Error::Interrupted);
            }
        }
    }
}

fn checkpoint(
    sweep: &mut Sweep<'_>,
    journal: &mut Journal,
    earlier: &[u64],
    table: Option<&RefCell<TableWriter>>,
) -> Result<()> {
    block_on(sweep.settle())?;
    let midway = Midway {
        weights: Some(sweep.plan.weights.clone()),
        step: sweep.step,
        tally: block_on(sweep.totals())?,
        with_table: table.is_some(),
        counts: block_on(sweep.census())?,
        earlier: earlier.to_vec(),
        ..Midway::default()
    };

    journal.save_midway(midway, |out| {
        if let Some(table) = table {
            table.borrow_mut().sync()?;
        }
        block_on(sweep.save(out))
    })
}
