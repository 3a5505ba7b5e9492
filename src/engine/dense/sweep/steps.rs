//! Takes a labeller through the steps of a plan: whole, shared among ranks, or tile by tile.

use crate::{
    engine::dense::{
        cpu::CpuLabeller,
        labeller::{Import, Labeller},
        memory::tiles::{Tile, Tiling},
        plan::{GroupId, Part, Plan},
        ranks::{
            exchange::{self, Contents, Exchange, SharedPart},
            stripes::Stripes,
        },
    },
    error::{Result, bail},
    game::fingerprint::Tally,
    runtime::{Monitor, pace::Pace, peers::Peers},
    store::{
        checkpoint::{Payload, PayloadWriter},
        spill::SpillStore,
    },
};
use itertools::Itertools;
use std::time::Instant;

/// Receives the labels of every group, once each.
pub type Sink<'a> = dyn FnMut(GroupId, Vec<u32>) -> Result<()> + 'a;

pub struct Spilling {
    pub tiling: Tiling,
    pub store: SpillStore<GroupId>,
}

pub struct Sweep<'a> {
    pub plan: &'a Plan,
    pub labeller: Box<dyn Labeller + 'a>,
    pub peers: &'a dyn Peers,
    pub stripes: Stripes,
    pub exchange: Exchange,
    pub monitor: &'a Monitor,
    pub spilling: Option<Spilling>,
    /// When to recompute a group on the CPU, if ever.
    pub spot_checks: Option<Pace>,
    /// The most bytes in one transfer of labels.
    pub transfer: u64,
    /// The next step to label.
    pub step: usize,
    /// This rank's totals, as far as they have been taken from the labeller.
    pub tally: Tally,
    /// What the gauges have counted, apart from the labeller.
    pub counts: Vec<u64>,
    /// The start's slab, on the rank that labelled it.
    pub start: Option<Vec<u32>>,
}

/// Cuts a list into runs of up to about `bytes`.
fn in_transfers(plan: &Plan, parts: impl IntoIterator<Item = Part>, bytes: u64) -> Vec<Vec<Part>> {
    let (mut transfers, mut room) = (Vec::<Vec<Part>>::new(), 0);
    for part in parts {
        let size = 4 * plan.words(part);
        match transfers.last_mut() {
            Some(last) if size <= room => last.push(part),
            _ => {
                transfers.push(vec![part]);
                room = bytes;
            }
        }
        room = room.saturating_sub(size);
    }
    transfers
}

impl<'a> Sweep<'a> {
    pub fn is_done(&self) -> bool {
        self.step == self.plan.steps()
    }

    /// Moves on to the next point at which the window can be saved.
    pub fn advance(&mut self, sink: &mut Option<&mut Sink<'_>>) -> Result<()> {
        let Some(mut spilling) = self.spilling.take() else { return self.advance_step(sink) };
        for tile in spilling.tiling.pass(self.plan, self.step) {
            self.run_tile(&tile, &mut spilling.store, sink)?;
            self.step = tile.steps.end;
        }
        self.spilling = Some(spilling);
        Ok(())
    }

    fn advance_step(&mut self, sink: &mut Option<&mut Sink<'_>>) -> Result<()> {
        let (plan, step, me) = (self.plan, self.step, self.peers.rank());
        let own = plan.groups(step).filter(|&id| self.stripes.owner(plan, id) == me);
        self.label(&own.collect_vec(), sink)?;
        // The halo can then take the place of what this step was the last to read.
        self.labeller.retire(step);
        let halo =
            self.stripes.halo(plan, step).filter(|shared| shared.from == me || shared.to == me);
        for parts in exchange::in_rounds(plan, halo.collect()) {
            let arrived = self.exchange.round(plan, self.peers, &mut *self.labeller, &parts)?;
            self.labeller.import(&arrived)?;
        }
        self.monitor.advance_by(plan.groups(step).map(|id| plan.work(id)).sum());
        self.step += 1;
        Ok(())
    }

    fn run_tile(
        &mut self,
        tile: &Tile,
        store: &mut SpillStore<GroupId>,
        sink: &mut Option<&mut Sink<'_>>,
    ) -> Result<()> {
        let plan = self.plan;
        let mut imports = tile.imports(plan).into_group_map();
        for step in tile.steps.clone() {
            for parts in
                in_transfers(plan, imports.remove(&step).unwrap_or_default(), self.transfer)
            {
                let fetch =
                    |&part: &Part| Ok((part, store.tail(&part.group, plan.words(part) as usize)?));
                self.labeller
                    .import_for_good(plan, &parts.iter().map(fetch).collect::<Result<Vec<_>>>()?)?;
            }
            let groups = tile.groups(plan, step).collect_vec();
            self.label(&groups, sink)?;
            for parts in in_transfers(
                plan,
                groups.iter().filter_map(|&id| tile.export(plan, id)),
                self.transfer,
            ) {
                for (part, labels) in parts.iter().zip(self.labeller.export(plan, &parts)?) {
                    store.put(part.group, labels)?;
                }
            }
            self.labeller.retire(step);
            self.monitor.advance_by(groups.iter().map(|&id| plan.work(id)).sum());
        }
        self.labeller.clear();
        store.retain(|&id| tile.is_outlived_by(plan, id));
        Ok(())
    }

    fn label(&mut self, groups: &[GroupId], sink: &mut Option<&mut Sink<'_>>) -> Result<()> {
        if groups.is_empty() {
            return Ok(());
        }
        let (ends, others): (Vec<_>, Vec<_>) =
            groups.iter().partition(|&&id| self.plan.has_special_end(id));
        self.labeller.label(&others)?;
        for id in ends {
            let (mut cpu, labels) = self.label_on_cpu(id)?;
            self.labeller.import_for_good(self.plan, &[(id.into(), labels)])?;
            self.tally = self.tally + cpu.take_tally()?;
            self.counts.iter_mut().zip(cpu.census()?).for_each(|(count, more)| *count += more);
        }
        if groups == [self.plan.start()] {
            self.start = self.labeller.export(self.plan, &[groups[0].into()])?.pop();
        }
        if let Some(sink) = sink {
            for parts in in_transfers(self.plan, groups.iter().map(|&id| id.into()), self.transfer)
            {
                for (part, labels) in parts.iter().zip(self.labeller.export(self.plan, &parts)?) {
                    sink(part.group, labels)?;
                }
            }
        }
        if let Some(mut pace) = self.spot_checks.take_if(|pace| pace.is_due()) {
            let began = Instant::now();
            let scattered = (groups[0].step as usize).wrapping_mul(0x9e37_79b9) >> 8;
            self.spot_check(groups[scattered % groups.len()])?;
            pace.spent(began.elapsed());
            self.spot_checks = Some(pace);
        }
        Ok(())
    }

    /// Labels a group on the CPU, from the children that the device holds.
    fn label_on_cpu(&mut self, id: GroupId) -> Result<(Box<dyn Labeller + 'a>, Vec<u32>)> {
        let plan = self.plan;
        let hops = plan.links.hops.iter();
        let children =
            hops.filter_map(|&hop| plan.part(plan.child(id, hop)?, hop.age)).collect_vec();
        let mut cpu: Box<dyn Labeller> = Box::new(CpuLabeller::new(plan, 0));
        let labels =
            children.iter().copied().zip(self.labeller.export(plan, &children)?).collect_vec();
        cpu.import_for_good(plan, &labels)?;
        cpu.label(&[id])?;
        let labels = cpu.export(plan, &[id.into()])?.concat();
        Ok((cpu, labels))
    }

    fn spot_check(&mut self, id: GroupId) -> Result<()> {
        let (plan, (_, labels)) = (self.plan, self.label_on_cpu(id)?);
        if [labels][..] != self.labeller.export(plan, &[id.into()])? {
            bail!(
                Check,
                "a spot check failed: the GPU and the CPU label level {}, remainder {} differently. \
                 Trust no result or checkpoint from this GPU; its full self-test may tell more",
                plan.step_of(id.step as usize),
                plan.group(id).remainder
            );
        }
        Ok(())
    }

    /// The totals so far, over all ranks.
    pub fn totals(&mut self) -> Result<Tally> {
        self.tally = self.tally + self.labeller.take_tally()?;
        let mut sums = [self.tally.states, self.tally.losing, self.tally.fingerprint];
        self.peers.sum(&mut sums);
        Ok(Tally { states: sums[0], losing: sums[1], fingerprint: sums[2] })
    }

    /// The gauges' counts so far, over all ranks.
    pub fn census(&mut self) -> Result<Vec<u64>> {
        if self.counts.is_empty() {
            return Ok(Vec::new());
        }
        let mut counts = self.labeller.census()?;
        counts.iter_mut().zip(&self.counts).for_each(|(count, more)| *count += more);
        self.peers.sum(&mut counts);
        Ok(counts)
    }

    /// Writes the window. All ranks take part, and only the first has somewhere to write.
    pub fn save(&mut self, mut out: Option<&mut PayloadWriter>) -> Result<()> {
        let (plan, stripes, mut exchange) =
            (self.plan, &self.stripes, Exchange::new(Contents::Labels));
        let mut write = |labels: &[u32]| out.as_mut().map_or(Ok(()), |out| out.write(labels));
        // Ranks may differ in their budgets, yet must cut the list alike.
        let transfer = if self.peers.ranks() > 1 { 4 << 20 } else { self.transfer };
        for parts in in_transfers(plan, plan.window(self.step), transfer) {
            if let Some(Spilling { store, .. }) = &mut self.spilling {
                for part in parts {
                    write(&store.tail(&part.group, plan.words(part) as usize)?)?;
                }
            } else if self.peers.ranks() == 1 {
                // An exchange with itself would hold each transfer twice.
                self.labeller.export(plan, &parts)?.iter().try_for_each(|labels| write(labels))?;
            } else {
                let to_first = |part: Part| SharedPart {
                    from: stripes.owner(plan, part.group),
                    to: 0,
                    part,
                    last_age: 0,
                };
                let parts = parts.into_iter().map(to_first).collect_vec();
                let mut arrived = exchange.round(plan, self.peers, &mut *self.labeller, &parts)?;
                // They arrive by sender, and the file has them in the window's order.
                arrived.sort_by_key(|import| import.part.group);
                arrived.iter().try_for_each(|import| write(import.labels))?;
            }
        }
        Ok(())
    }

    /// Reads what this rank needs of the window that precedes `self.step`.
    pub fn load(&mut self, mut payload: Payload) -> Result<()> {
        let (plan, stripes, me) = (self.plan, &self.stripes, self.peers.rank());
        payload.expect_words(plan.window_words(self.step))?;
        for parts in in_transfers(plan, plan.window(self.step), self.transfer) {
            let mut kept = Vec::new();
            for part in parts {
                let age = self.step - part.group.step as usize;
                let reading =
                    stripes.reading(plan, part.group, me).filter(|&(_, last)| last >= age);
                let Some((read, last_age)) = reading else {
                    payload.skip(plan.words(part))?;
                    continue;
                };
                // A rank has room for no more of a neighbour's group than it would have been sent.
                let wanted = Part { first: part.first.max(read.first), ..part };
                payload.skip(plan.words(part) - plan.words(wanted))?;
                let labels = payload.read(plan.words(wanted))?;
                match &mut self.spilling {
                    Some(Spilling { store, .. }) => store.put(part.group, labels)?,
                    None => kept.push((wanted, labels, last_age)),
                }
            }
            let imports = kept
                .iter()
                .map(|(part, labels, last_age)| Import::without_entries(*part, labels, *last_age));
            self.labeller.import(&imports.collect_vec())?;
        }
        Ok(())
    }
}
