//! Takes a labeller through the steps of a plan: whole, shared among ranks, or tile by tile.

use super::{
    cpu::CpuLabeller,
    plan::{GroupId, Part, Plan},
    stripes::Stripes,
    tiles::Tile,
    window::Labeller,
};
use crate::{
    engine::{pace::Pace, peers::Peers, watch::Observer},
    error::{Result, bail},
    game::fingerprint::Tally,
    store::{
        checkpoint::{Payload, PayloadWriter},
        shelf::Shelf,
    },
};
use itertools::Itertools;
use std::{time::Instant, vec};

/// Receives the labels of every group, once each.
pub type Sink<'a> = dyn FnMut(GroupId, Vec<u32>) -> Result<()> + 'a;

pub struct Spilling {
    pub passes: vec::IntoIter<Vec<Tile>>,
    pub shelf: Shelf<GroupId>,
}

pub struct Sweep<'a> {
    pub plan: &'a Plan,
    pub labeller: Box<dyn Labeller + 'a>,
    pub peers: &'a dyn Peers,
    pub stripes: Stripes,
    pub observer: &'a dyn Observer,
    pub spilling: Option<Spilling>,
    /// When to recompute a group on the CPU, if ever.
    pub spot_checks: Option<Pace>,
    /// The most bytes in one transfer of labels.
    pub transfer: u64,
    /// The next step to label.
    pub step: usize,
    /// This rank's totals, as far as they have been taken from the labeller.
    pub tally: Tally,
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

impl Sweep<'_> {
    pub fn is_done(&self) -> bool {
        self.step == self.plan.steps()
    }

    /// Moves on to the next point at which the window can be saved.
    pub fn advance(&mut self, sink: &mut Option<&mut Sink<'_>>) -> Result<()> {
        let Some(mut spilling) = self.spilling.take() else { return self.advance_step(sink) };
        for tile in spilling.passes.next().unwrap_or_default() {
            self.run_tile(&tile, &mut spilling.shelf, sink)?;
            self.step = tile.steps.end;
        }
        self.spilling = Some(spilling);
        Ok(())
    }

    fn advance_step(&mut self, sink: &mut Option<&mut Sink<'_>>) -> Result<()> {
        let (plan, step, stripes, me) = (self.plan, self.step, self.stripes, self.peers.rank());
        self.label(
            &plan.groups(step).filter(|&id| stripes.owner(plan, id) == me).collect_vec(),
            sink,
        )?;
        if self.peers.ranks() > 1 {
            let halo = plan.groups(step).flat_map(|id| stripes.readers(plan, id));
            let arrived = self.deliver(&halo.collect_vec())?;
            self.labeller.import(&arrived, stripes.halo_depth)?;
        }
        self.labeller.retire(step);
        self.observer.advance(plan.groups(step).map(|id| plan.positions(id)).sum());
        self.step += 1;
        Ok(())
    }

    /// Takes each part from its owner to the rank named with it. All ranks call this with the same
    /// list, and each gets what was meant for it, in the list's order.
    fn deliver(&mut self, list: &[(usize, Part)]) -> Result<Vec<(Part, Vec<u32>)>> {
        let (plan, stripes, me) = (self.plan, self.stripes, self.peers.rank());
        let owner = |part: &Part| stripes.owner(plan, part.group);
        let (ranks, parts): (Vec<usize>, Vec<Part>) =
            list.iter().copied().filter(|(_, part)| owner(part) == me).unzip();
        let outgoing = ranks.into_iter().zip(self.labeller.export(&parts)?).collect();
        let wanted =
            list.iter().filter(|&&(rank, _)| rank == me).map(|&(_, part)| part).collect_vec();
        let expected =
            wanted.iter().map(|part| (owner(part), plan.words(*part) as usize)).collect_vec();
        Ok(wanted.into_iter().zip(self.peers.exchange(outgoing, &expected)).collect())
    }

    fn run_tile(
        &mut self,
        tile: &Tile,
        shelf: &mut Shelf<GroupId>,
        sink: &mut Option<&mut Sink<'_>>,
    ) -> Result<()> {
        let (plan, depth) = (self.plan, self.plan.links.depth());
        let mut imports = tile.imports(plan).into_group_map();
        for step in tile.steps.clone() {
            for parts in
                in_transfers(plan, imports.remove(&step).unwrap_or_default(), self.transfer)
            {
                let fetch =
                    |&part: &Part| Ok((part, shelf.tail(&part.group, plan.words(part) as usize)?));
                self.labeller
                    .import(&parts.iter().map(fetch).collect::<Result<Vec<_>>>()?, depth)?;
            }
            let groups = tile.groups(plan, step).collect_vec();
            self.label(&groups, sink)?;
            for parts in in_transfers(
                plan,
                groups.iter().filter_map(|&id| tile.export(plan, id)),
                self.transfer,
            ) {
                for (part, labels) in parts.iter().zip(self.labeller.export(&parts)?) {
                    shelf.put(part.group, labels)?;
                }
            }
            self.labeller.retire(step);
            self.observer.advance(groups.iter().map(|&id| plan.positions(id)).sum());
        }
        self.labeller.clear();
        shelf.retain(|&id| tile.is_outlived_by(plan, id));
        Ok(())
    }

    fn label(&mut self, groups: &[GroupId], sink: &mut Option<&mut Sink<'_>>) -> Result<()> {
        if groups.is_empty() {
            return Ok(());
        }
        self.labeller.label(groups)?;
        if groups == [self.plan.start()] {
            self.start = self.labeller.export(&[groups[0].into()])?.pop();
        }
        if let Some(sink) = sink {
            for parts in in_transfers(self.plan, groups.iter().map(|&id| id.into()), self.transfer)
            {
                for (part, labels) in parts.iter().zip(self.labeller.export(&parts)?) {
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

    /// Labels a group again on the CPU, from the children that the device holds.
    fn spot_check(&mut self, id: GroupId) -> Result<()> {
        let plan = self.plan;
        let hops = plan.links.hops.iter();
        let children =
            hops.filter_map(|&hop| plan.part(plan.child(id, hop)?, hop.age)).collect_vec();
        let mut cpu = CpuLabeller::new(plan, 0);
        let labels = children.iter().copied().zip(self.labeller.export(&children)?).collect_vec();
        cpu.import(&labels, plan.links.depth())?;
        cpu.label(&[id])?;
        if cpu.export(&[id.into()])? != self.labeller.export(&[id.into()])? {
            bail!(
                Check,
                "a spot check failed: the GPU and the CPU label level {}, remainder {} differently. \
                 Trust no result or checkpoint from this GPU; `zeckgame selftest` may tell more",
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

    /// Writes the window. All ranks take part, and only the first has somewhere to write.
    pub fn save(&mut self, mut out: Option<&mut PayloadWriter>) -> Result<()> {
        let plan = self.plan;
        // Ranks may differ in their budgets, yet must cut the list alike.
        let transfer = if self.peers.ranks() > 1 { 4 << 20 } else { self.transfer };
        for parts in in_transfers(plan, plan.window(self.step), transfer) {
            let labels = match &mut self.spilling {
                Some(Spilling { shelf, .. }) => parts
                    .iter()
                    .map(|&part| shelf.tail(&part.group, plan.words(part) as usize))
                    .try_collect()?,
                None => {
                    let to_first = parts.iter().map(|&part| (0, part)).collect_vec();
                    self.deliver(&to_first)?.into_iter().map(|(_, labels)| labels).collect_vec()
                }
            };
            if let Some(out) = &mut out {
                labels.iter().try_for_each(|labels| out.write(labels))?;
            }
        }
        Ok(())
    }

    /// Reads what this rank needs of the window that precedes `self.step`.
    pub fn load(&mut self, mut payload: Payload) -> Result<()> {
        let (plan, stripes, me) = (self.plan, self.stripes, self.peers.rank());
        payload.expect_words(plan.window(self.step).map(|part| plan.words(part)).sum())?;
        for parts in in_transfers(plan, plan.window(self.step), self.transfer) {
            let (mut own, mut halo) = (Vec::new(), Vec::new());
            for part in parts {
                let in_halo = self.step - part.group.step as usize <= stripes.halo_depth
                    && stripes.readers(plan, part.group).iter().any(|&(rank, _)| rank == me);
                if !in_halo && stripes.owner(plan, part.group) != me {
                    payload.skip(plan.words(part))?;
                } else if let Some(spilling) = &mut self.spilling {
                    spilling.shelf.put(part.group, payload.read(plan.words(part))?)?;
                } else {
                    if in_halo { &mut halo } else { &mut own }
                        .push((part, payload.read(plan.words(part))?));
                }
            }
            self.labeller.import(&own, plan.links.depth())?;
            self.labeller.import(&halo, stripes.halo_depth)?;
        }
        Ok(())
    }
}
