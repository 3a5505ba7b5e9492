//! What a dense run has to work with, how its sweep is set up, and what that finds.

use super::{
    effort::Effort,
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
            plan::{Plan, positions},
            ranks::stripes::Stripes,
        },
        journal::Midway,
    },
    error::{Error, Result, bail},
    game::{Problem, fingerprint::Tally},
    gpu::Gpu,
    runtime::{Monitor, pace::Pace, peers::Peers},
    store::spill::SpillStore,
};
use std::{path::Path, sync::Arc, time::Duration};

/// The least time between two looks for flipped bits on a GPU.
const AUDITS: Duration = Duration::from_secs(10);

/// What a run has to work with.
pub struct DenseRun<'a> {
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

impl DenseRun<'_> {
    /// A sweep that goes on from here, once it has [loaded](Sweep::load) the window.
    pub async fn prepare(&self, midway: Midway, effort: Effort) -> Result<Sweep<'_>> {
        let Self { plan, peers, monitor, .. } = *self;
        assert!(
            midway.step == 0 || midway.weights(&plan.rules) == plan.weights,
            "a route takes its checkpoint's weights"
        );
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
            Box::new(GpuLabeller::new(plan, &self.gpus, layouts, stripes).await?)
        } else {
            Box::new(CpuLabeller::new(plan, held))
        };

        let spilling = spill.map(|spill| {
            let store = SpillStore::new(spill.memory, self.scratch)?;
            Ok::<_, Error>(Spilling { tiling: spill.tiling, store })
        });

        let left = (step..plan.steps()).flat_map(|step| plan.groups(step));
        monitor.begin_work(self.problem, Some(effort.work(plan, left)));
        Ok(Sweep {
            peers,
            stripes: Stripes::new(plan, peers.ranks()),
            monitor,
            effort,
            spilling: spilling.transpose()?,
            spot_checks: is_on_gpu.then(|| Pace::thrifty(self.spot_checks)),
            audits: is_on_gpu.then(|| Pace::thrifty(AUDITS)),
            height: self.fit.passes.unwrap_or(1),
            step,
            tally: if peers.rank() == 0 { tally } else { Tally::default() },
            counts: if peers.rank() == 0 { counts } else { vec![0; plan.slots()] },
            ..Sweep::new(plan, labeller, fit::transfer_bytes(self.budget))
        })
    }

    /// Takes a sweep that is done.
    pub async fn conclude(&self, mut sweep: Sweep<'_>) -> Result<Swept> {
        let plan = self.plan;
        let tally = sweep.totals().await?;
        let counts = sweep.census().await?;
        if tally.states != plan.states() {
            bail!(
                Check,
                "{} positions were labelled, but there are {}",
                tally.states,
                plan.states()
            );
        }

        // Only one rank has labelled the start.
        let (_, word, _) = positions::address(plan, &self.problem.start);
        let t = self.problem.start.get(1).copied().unwrap_or(0);
        let mut start = [sweep.start.map_or(0, |slab| plan.planes.label(&slab[word..], t))];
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
