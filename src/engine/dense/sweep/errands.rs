//! Labels on their way from the device: to a table, to the spill store, or to be checked.
//!
//! A GPU is asked for them, and given its next work before the host waits. The host thus unpacks
//! and stores one transfer while the device labels the next step.

use super::steps::{Sink, Sweep};
use crate::{
    engine::dense::{
        cpu::CpuLabeller,
        labeller::{Labeller, Order},
        plan::{GroupId, Part, Plan},
    },
    error::{Result, bail},
    runtime::pace::Pace,
};
use itertools::Itertools;
use std::time::Instant;

/// What some labels are wanted for.
pub enum Errand {
    Sink,
    Spill,
    /// They are a group's children, and last the group itself.
    SpotCheck(Pace),
}

/// Cuts a list into runs of up to about `bytes`.
pub fn in_transfers(
    plan: &Plan,
    parts: impl IntoIterator<Item = Part>,
    bytes: u64,
) -> Vec<Vec<Part>> {
    let mut transfers = Vec::<Vec<Part>>::new();
    let mut room = 0;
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

/// All that a group reads.
pub fn children(plan: &Plan, id: GroupId) -> Vec<Part> {
    plan.links.hops.iter().filter_map(|&hop| plan.part(plan.child(id, hop)?, hop.age)).collect()
}

/// A CPU that has labelled a group from its children.
pub fn label_on_cpu<'a>(
    plan: &'a Plan,
    id: GroupId,
    children: &[(Part, Vec<u32>)],
) -> Result<Box<dyn Labeller + 'a>> {
    let mut cpu: Box<dyn Labeller> = Box::new(CpuLabeller::new(plan, 0));
    cpu.import_for_good(plan, children)?;
    cpu.label(&[id])?;
    Ok(cpu)
}

impl Sweep<'_> {
    /// Starts an errand, and finishes the one before.
    pub(super) fn send(
        &mut self,
        errand: Errand,
        parts: Vec<Part>,
        sink: &mut Option<&mut Sink<'_>>,
    ) -> Result<()> {
        let Some(queue) = self.labeller.queue() else {
            let labels = self.labeller.export(self.plan, &parts)?;
            return self.deliver(errand, parts, labels, sink);
        };
        let order = queue.order(&parts)?;
        self.settle(sink)?;
        self.pending = Some((errand, order));
        Ok(())
    }

    /// Finishes the errand that is under way, if one is.
    pub fn settle(&mut self, sink: &mut Option<&mut Sink<'_>>) -> Result<()> {
        let Some((errand, order)) = self.pending.take() else { return Ok(()) };
        let parts = order.parts.clone();
        let labels = self.collect(order)?;
        self.deliver(errand, parts, labels, sink)
    }

    pub(super) fn collect(&mut self, order: Order) -> Result<Vec<Vec<u32>>> {
        self.labeller.queue().expect("only a queue takes orders").collect(order)
    }

    /// Whether any of these parts has yet to reach the spill store.
    pub(super) fn is_still_spilling(&self, parts: &[Part]) -> bool {
        let Some((Errand::Spill, order)) = &self.pending else { return false };
        let step = order.parts[0].group.step;
        let is_ordered = |id| order.parts.iter().any(|ordered| ordered.group == id);
        parts.iter().any(|part| part.group.step == step && is_ordered(part.group))
    }

    fn deliver(
        &mut self,
        errand: Errand,
        parts: Vec<Part>,
        labels: Vec<Vec<u32>>,
        sink: &mut Option<&mut Sink<'_>>,
    ) -> Result<()> {
        let mut arrived = parts.into_iter().zip(labels);
        match errand {
            Errand::Sink => {
                let sink = sink.as_mut().expect("a sweep keeps its sink to the end");
                arrived.try_for_each(|(part, labels)| sink(part.group, labels))
            }
            Errand::Spill => {
                let store = self.store();
                arrived.try_for_each(|(part, labels)| store.put(part.group, labels))
            }
            Errand::SpotCheck(mut pace) => {
                let began = Instant::now();
                spot_check(self.plan, arrived.collect_vec())?;
                pace.spent(began.elapsed());
                self.spot_checks = Some(pace);
                Ok(())
            }
        }
    }
}

fn spot_check(plan: &Plan, mut arrived: Vec<(Part, Vec<u32>)>) -> Result<()> {
    let (part, found) = arrived.pop().expect("the group comes last");
    let id = part.group;
    if label_on_cpu(plan, id, &arrived)?.export(plan, &[part])? != [found] {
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
