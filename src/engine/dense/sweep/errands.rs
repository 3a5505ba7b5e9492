//! Labels on their way from the device: to a table, to the spill store, or to be checked.
//!
//! A GPU is asked for them, and given its next work before the host waits. The host thus unpacks
//! and stores one transfer while the device labels the next step.

use crate::{
    engine::dense::{
        cpu::CpuLabeller,
        labeller::Labeller,
        plan::{GroupId, Part, Plan},
    },
    error::Result,
    runtime::pace::Pace,
};

/// Receives the labels of groups, once each.
pub type Sink<'a> = dyn FnMut(GroupId, Vec<u32>) -> Result<()> + 'a;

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
pub async fn label_on_cpu<'a>(
    plan: &'a Plan,
    id: GroupId,
    children: &[(Part, Vec<u32>)],
) -> Result<Box<dyn Labeller + 'a>> {
    let mut cpu: Box<dyn Labeller> = Box::new(CpuLabeller::new(plan, 0));
    cpu.import_for_good(plan, children).await?;
    cpu.label(&[id]).await?;
    Ok(cpu)
}
