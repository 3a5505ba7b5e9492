//! A sweep tile by tile, with what crosses their edges in the spill store.

use super::{
    errands::{Errand, in_transfers},
    steps::Sweep,
};
use crate::{
    engine::dense::{memory::tiles::Tile, plan::Part},
    error::Result,
};
use itertools::Itertools;

impl Sweep<'_> {
    pub(super) async fn run_tile(&mut self, tile: &Tile) -> Result<()> {
        let Self { plan, transfer, .. } = *self;
        let mut imports = tile.imports(plan).into_group_map();
        for step in tile.steps.clone() {
            for parts in in_transfers(plan, imports.remove(&step).unwrap_or_default(), transfer) {
                self.fetch(&parts).await?;
            }

            let groups = tile.groups(plan, step).collect_vec();
            self.label(&groups).await?;

            let exports = groups.iter().filter_map(|&id| tile.export(plan, id));
            for parts in in_transfers(plan, exports, transfer) {
                self.send(Errand::Spill, parts).await?;
            }
            self.labeller.retire(step)?;
            self.monitor.advance_by(self.effort.work(plan, groups.into_iter()));
        }

        self.labeller.clear()?;
        self.store().retain(|&id| tile.is_outlived_by(plan, id));
        Ok(())
    }

    /// Brings parts from the spill store to the labeller.
    async fn fetch(&mut self, parts: &[Part]) -> Result<()> {
        if self.is_still_spilling(parts) {
            self.settle().await?;
        }
        let mut fetched = Vec::new();
        for &part in parts {
            let words = self.plan.words(part) as usize;
            fetched.push((part, self.store().tail(&part.group, words)?));
        }
        self.labeller.import_for_good(self.plan, &fetched).await
    }

    /// Whether any of these parts has yet to reach the spill store.
    fn is_still_spilling(&self, parts: &[Part]) -> bool {
        let Some((Errand::Spill, order)) = &self.pending else { return false };
        let step = order.parts[0].group.step;
        let is_ordered = |id| order.parts.iter().any(|ordered| ordered.group == id);
        parts.iter().any(|part| part.group.step == step && is_ordered(part.group))
    }
}
