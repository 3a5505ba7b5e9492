//! Takes a labeller through the steps of a plan: whole, shared among ranks, or tile by tile.
//!
//! This is the only step loop. Its caller turns it, with [`Sweep::advance`], and decides what happens
//! between two steps: a run saves there, a profile looks at the clock, and a web page could draw.
//! A step never blocks on a GPU.

use super::{
    effort::Effort,
    errands::{self, Errand, Sink, in_transfers},
};
use crate::{
    engine::dense::{
        labeller::{Export, Labeller, Order},
        memory::tiles::Tiling,
        plan::{GroupId, Plan},
        ranks::{
            exchange::{self, Exchange, SharedPart},
            stripes::Stripes,
        },
    },
    error::{Result, bail},
    game::fingerprint::Tally,
    runtime::{
        Monitor, SILENT,
        pace::Pace,
        peers::{Alone, Peers},
    },
    store::spill::SpillStore,
};
use itertools::Itertools;
use std::{collections::BTreeSet, ops::Range};
use web_time::Instant;

pub struct Spilling {
    pub tiling: Tiling,
    pub store: SpillStore<GroupId>,
}

pub struct Sweep<'a> {
    pub plan: &'a Plan,
    /// What [`Plan::digest`] was at the start.
    pub digest: u64,
    pub labeller: Box<dyn Labeller + 'a>,
    pub peers: &'a dyn Peers,
    pub stripes: Stripes,
    pub exchange: Exchange,
    pub monitor: &'a Monitor,
    pub effort: Effort,
    pub sink: Option<Box<Sink<'a>>>,
    /// The groups that the sink gets, unless it gets all.
    pub wanted: Option<BTreeSet<GroupId>>,
    pub spilling: Option<Spilling>,
    /// When to recompute a group on the CPU, if ever.
    pub spot_checks: Option<Pace>,
    /// When to look for flipped bits, on a device that does not find them as it goes.
    pub audits: Option<Pace>,
    /// The most bytes in one transfer of labels.
    pub transfer: u64,
    /// The most steps that it takes at once, if its labeller has passes and nothing else wants each step.
    pub height: usize,
    /// Whether a spot check has failed.
    pub has_miscomputed: bool,
    /// The transfer that is under way.
    pub pending: Option<(Errand, Order)>,
    /// The next step to label.
    pub step: usize,
    /// This rank's totals, as far as they have been taken from the labeller.
    pub tally: Tally,
    /// What the gauges have counted, apart from the labeller.
    pub counts: Vec<u64>,
    /// The start's slab, on the rank that labelled it.
    pub start: Option<Vec<u32>>,
}

impl<'a> Sweep<'a> {
    /// From the first step, with no peers, no spilling and nobody watching.
    pub fn new(plan: &'a Plan, labeller: Box<dyn Labeller + 'a>, transfer: u64) -> Self {
        Self {
            plan,
            digest: plan.digest(),
            labeller,
            peers: &Alone,
            stripes: Stripes::new(plan, 1),
            exchange: Exchange::default(),
            monitor: &SILENT,
            effort: Effort::Labelling,
            sink: None,
            wanted: None,
            spilling: None,
            spot_checks: None,
            audits: None,
            transfer,
            height: 1,
            has_miscomputed: false,
            pending: None,
            step: 0,
            tally: Tally::default(),
            counts: vec![0; plan.slots()],
            start: None,
        }
    }

    pub fn is_done(&self) -> bool {
        self.step == self.plan.steps()
    }

    /// Moves on to the next point at which the window can be saved, once it is settled.
    pub async fn advance(&mut self) -> Result<()> {
        match &self.spilling {
            None => match self.next_pass() {
                Some(steps) => self.advance_pass(steps).await?,
                None => self.advance_step().await?,
            },
            Some(Spilling { tiling, .. }) => {
                for tile in tiling.pass(self.plan, self.step) {
                    self.run_tile(&tile).await?;
                    self.step = tile.steps.end;
                }
            }
        }

        if self.is_done() {
            self.settle().await?;
            return self.audit().await;
        }
        if let Some(pace) = self.audits.as_mut().filter(|pace| pace.is_due()) {
            let began = Instant::now();
            self.labeller.audit().await?;
            pace.spent(began.elapsed());
        }
        Ok(())
    }

    /// Fails if a bit has flipped, in the plan or in any label so far.
    pub async fn audit(&mut self) -> Result<()> {
        if self.plan.digest() != self.digest {
            bail!(Corrupted, "the plan");
        }
        self.labeller.audit().await
    }

    /// A step from which labels are read goes alone, as does the last, for the start's slab.
    fn next_pass(&mut self) -> Option<Range<usize>> {
        let last = self.plan.steps() - 1;
        let next_read = match (&self.sink, &self.wanted) {
            (None, _) => last,
            (Some(_), None) => self.step,
            (Some(_), Some(wanted)) => {
                let mut later = wanted.range(GroupId { step: self.step as u32, index: 0 }..);
                later.next().map_or(last, |id| id.step as usize)
            }
        };
        let steps = self.step..next_read.min(self.step + self.height);
        let is_alone = self.peers.ranks() == 1;
        (steps.len() > 1 && is_alone && self.labeller.passes().is_some()).then_some(steps)
    }

    async fn advance_pass(&mut self, steps: Range<usize>) -> Result<()> {
        #[cfg(test)]
        self.suffer_mishap().await;

        self.labeller.passes().expect("it was just asked").label_pass(steps.clone())?;
        self.labeller.retire(steps.end - 1)?;

        let groups = steps.clone().flat_map(|step| self.plan.groups(step));
        self.monitor.advance_by(self.effort.work(self.plan, groups));
        self.step = steps.end;
        Ok(())
    }

    async fn advance_step(&mut self) -> Result<()> {
        let Self { plan, step, .. } = *self;
        let me = self.peers.rank();
        let own = plan.groups(step).filter(|&id| self.stripes.owner(plan, id) == me).collect_vec();
        let halo =
            self.stripes.halo(plan, step).filter(|shared| shared.from == me || shared.to == me);
        let rounds = exchange::in_rounds(plan, halo.collect());

        let mut orders = self.label_edges_first(&own, &rounds).await?.into_iter();
        // The halo can then take the place of what this step was the last to read.
        self.labeller.retire(step)?;

        for parts in rounds {
            let collected = match orders.next() {
                Some(order) => Some(self.collect(order).await?),
                None => None,
            };
            let fill = async |exports: Vec<Export<'_>>| match collected {
                Some(labels) => {
                    Export::fill(exports, labels);
                    Ok(())
                }
                None => self.labeller.export_into(exports).await,
            };
            let arrived = self.exchange.round(plan, self.peers, &parts, fill).await?;
            self.labeller.import(&arrived).await?;
        }

        self.monitor.advance_by(self.effort.work(plan, plan.groups(step)));
        self.step += 1;
        Ok(())
    }

    /// A GPU is asked for what each round will send as soon as it has that, and labels its other
    /// groups while the ranks exchange. A CPU gains nothing by it, and returns no orders.
    async fn label_edges_first(
        &mut self,
        groups: &[GroupId],
        rounds: &[Vec<SharedPart>],
    ) -> Result<Vec<Order>> {
        if rounds.is_empty() || self.labeller.queue().is_none() {
            return self.label(groups).await.map(|()| Vec::new());
        }
        let (edges, interior): (Vec<_>, Vec<_>) =
            groups.iter().partition(|&&id| self.stripes.is_edge(self.plan, id));
        self.label(&edges).await?;

        let mut orders = Vec::new();
        for round in rounds {
            let outgoing = round.iter().filter(|shared| shared.from == self.peers.rank());
            let parts = outgoing.map(|shared| shared.part).collect_vec();
            orders.push(self.queue().order(&parts).await?);
        }
        self.label(&interior).await.map(|()| orders)
    }

    pub(super) fn store(&mut self) -> &mut SpillStore<GroupId> {
        &mut self.spilling.as_mut().expect("only a sweep that spills has tiles").store
    }

    pub(super) async fn label(&mut self, groups: &[GroupId]) -> Result<()> {
        if groups.is_empty() {
            return Ok(());
        }

        #[cfg(test)]
        self.suffer_mishap().await;

        let plan = self.plan;
        let is_gpu = self.labeller.queue().is_some();
        let (ends, others): (Vec<_>, Vec<_>) =
            groups.iter().partition(|&&id| is_gpu && plan.has_special_end(id));
        self.labeller.label(&others).await?;
        for id in ends {
            self.label_special_end(id).await?;
        }

        if groups == [plan.start()] {
            self.start = self.labeller.export(plan, &[plan.start().into()]).await?.pop();
        }

        let is_wanted = |id: &&GroupId| {
            self.sink.is_some() && self.wanted.as_ref().is_none_or(|wanted| wanted.contains(id))
        };
        let transfers =
            in_transfers(plan, groups.iter().filter(is_wanted).map(|&id| id.into()), self.transfer);
        if transfers.is_empty() && self.spilling.is_none() {
            // No later errand may come to finish a spot check.
            self.settle().await?;
        }
        for parts in transfers {
            self.send(Errand::Sink, parts).await?;
        }

        if let Some(pace) = self.spot_checks.take_if(|pace| pace.is_due()) {
            let scattered = (groups[0].step as usize).wrapping_mul(0x9e37_79b9) >> 8;
            let id = groups[scattered % groups.len()];
            let parts = [errands::children(plan, id), vec![id.into()]].concat();
            self.send(Errand::SpotCheck(pace), parts).await?;
        }
        Ok(())
    }

    #[cfg(test)]
    async fn suffer_mishap(&mut self) {
        match (self.monitor.mishap.strikes(), &mut self.spilling) {
            (Some(place), Some(Spilling { store, .. }))
                if place >> 58 & 1 == 1 && place < u64::MAX =>
            {
                store.flip(place)
            }
            (Some(u64::MAX), _) => self.digest ^= 1,
            (Some(place), _) => self.labeller.flip(place).await,
            (None, _) => {}
        }
    }

    /// Labels a group on the CPU, from the children that a GPU holds, and hands it over.
    async fn label_special_end(&mut self, id: GroupId) -> Result<()> {
        let plan = self.plan;
        let parts = errands::children(plan, id);
        let labels = self.labeller.export(plan, &parts).await?;
        let mut cpu =
            errands::label_on_cpu(plan, id, &parts.into_iter().zip(labels).collect_vec()).await?;

        let labels = cpu.export(plan, &[id.into()]).await?.concat();
        self.labeller.import_for_good(plan, &[(id.into(), labels)]).await?;
        self.tally = self.tally + cpu.take_tally().await?;
        for (count, more) in self.counts.iter_mut().zip(cpu.census().await?) {
            *count += more;
        }
        Ok(())
    }

    /// The totals so far, over all ranks.
    pub async fn totals(&mut self) -> Result<Tally> {
        self.tally = self.tally + self.labeller.take_tally().await?;
        let mut sums = [self.tally.states, self.tally.losing, self.tally.fingerprint];
        self.peers.sum(&mut sums);
        Ok(Tally { states: sums[0], losing: sums[1], fingerprint: sums[2] })
    }

    /// The gauges' counts so far, over all ranks.
    pub async fn census(&mut self) -> Result<Vec<u64>> {
        if self.counts.is_empty() {
            return Ok(Vec::new());
        }
        let mut counts = self.labeller.census().await?;
        for (count, more) in counts.iter_mut().zip(&self.counts) {
            *count += more;
        }
        self.peers.sum(&mut counts);
        Ok(counts)
    }
}
