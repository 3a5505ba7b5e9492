//! A sweep's window, to and from a checkpoint. The file is the same whoever shares the sweep.

use super::{
    errands::in_transfers,
    steps::{Spilling, Sweep},
};
use crate::{
    engine::dense::{
        labeller::{Export, Import},
        plan::Part,
        ranks::exchange::{Exchange, SharedPart},
    },
    error::Result,
    sorting::Sorting,
    store::checkpoint::{Payload, PayloadWriter},
};
use itertools::Itertools;

impl Sweep<'_> {
    /// Writes the window. All ranks take part, and only the first has somewhere to write.
    pub async fn save(&mut self, mut out: Option<&mut PayloadWriter>) -> Result<()> {
        assert!(self.pending.is_none(), "a sweep is settled before it is saved");
        let Self { plan, ref stripes, .. } = *self;
        let mut exchange = Exchange::default();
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
                for labels in self.labeller.export(plan, &parts).await? {
                    write(&labels)?;
                }
            } else {
                let to_first = |part: Part| SharedPart {
                    from: stripes.owner(plan, part.group),
                    to: 0,
                    part,
                    last_age: 0,
                };

                let parts = parts.into_iter().map(to_first).collect_vec();
                let fill =
                    async |exports: Vec<Export<'_>>| self.labeller.export_into(exports).await;
                let mut arrived = exchange.round(plan, self.peers, &parts, fill).await?;
                // They arrive by sender, and the file has them in the window's order.
                arrived = arrived.into_iter().in_order_by(|import| import.part.group).collect();
                for import in arrived {
                    write(import.labels)?;
                }
            }
        }

        // The save counts only once this returns, and by then every rank has passed its audit.
        self.audit().await?;
        self.peers.sum(&mut [0]);
        Ok(())
    }

    /// Reads what this rank needs of the window that precedes `self.step`.
    pub async fn load(&mut self, mut payload: Payload) -> Result<()> {
        let Self { plan, ref stripes, .. } = *self;
        let me = self.peers.rank();
        payload.expect_words(plan.window_words(self.step))?;
        if let Some(done) = self.step.checked_sub(1) {
            self.labeller.retire(done)?;
        }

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

            let imports = kept.iter().map(|(part, labels, last_age)| Import {
                part: *part,
                labels,
                last_age: *last_age,
            });
            self.labeller.import(&imports.collect_vec()).await?;
        }
        Ok(())
    }
}
