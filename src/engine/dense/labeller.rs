//! What a device must do to take part in a sweep.

use super::plan::{GroupId, Part, Plan};
use crate::{error::Result, game::fingerprint::Tally, gpu::Download};
use async_trait::async_trait;
use std::ops::Range;

/// Holds some groups' labels, and labels more from them.
///
/// Labels cross this interface in one form on every device: slab after slab, as `shapes` and
/// `planes` lay them out. A CPU does its work when it is polled, and a GPU is pending until it has.
#[async_trait(?Send)]
pub trait Labeller {
    /// Labels some groups of one step. All that they read must be held, and what no later step reads may go.
    async fn label(&mut self, groups: &[GroupId]) -> Result<()>;

    /// Waits for all work, and returns the totals of what was labelled since the last call.
    async fn take_tally(&mut self) -> Result<Tally>;

    /// Waits for all work, and returns the plan's gauges' counts of all that it ever labelled losing.
    async fn census(&mut self) -> Result<Vec<u64>>;

    async fn export_into(&mut self, exports: Vec<Export<'_>>) -> Result<()>;

    async fn import(&mut self, imports: &[Import<'_>]) -> Result<()>;

    /// Waits for all work, and fails if any label that it ever held changed after it was stored. What
    /// it has found or exported may be relied on only after this.
    async fn audit(&mut self) -> Result<()>;

    /// Flips some bit that it holds.
    #[cfg(test)]
    async fn flip(&mut self, place: u64);

    /// Frees everything.
    fn clear(&mut self) -> Result<()>;

    /// Says that `step` is done, so that whatever no later step reads can go.
    fn retire(&mut self, step: usize) -> Result<()>;

    /// A GPU has one, and a CPU has none.
    fn queue(&mut self) -> Option<&mut dyn Queue> {
        None
    }

    /// A CPU has them, and a GPU has none.
    fn passes(&mut self) -> Option<&mut dyn Passes> {
        None
    }
}

/// Several steps at once, in whatever order suits the device.
pub trait Passes {
    /// Labels all groups of these steps. It may free what came before them as it goes.
    fn label_pass(&mut self, steps: Range<usize>) -> Result<()>;
}

/// An export in two halves, between which the device can be given more to do.
#[async_trait(?Send)]
pub trait Queue {
    /// Asks for labels as all the work so far leaves them. They may be freed at once.
    async fn order(&mut self, parts: &[Part]) -> Result<Order>;

    /// Waits for those labels, but for no work that came after.
    async fn collect(&mut self, order: Order) -> Result<Vec<Vec<u32>>>;
}

#[must_use]
pub struct Order {
    pub parts: Vec<Part>,
    /// One from each card.
    pub downloads: Vec<Download>,
}

impl dyn Labeller + '_ {
    pub async fn export(&mut self, plan: &Plan, parts: &[Part]) -> Result<Vec<Vec<u32>>> {
        if let Some(queue) = self.queue() {
            let order = queue.order(parts).await?;
            return queue.collect(order).await;
        }

        let mut all: Vec<_> =
            parts.iter().map(|&part| vec![0; plan.words(part) as usize]).collect();
        let places = parts.iter().zip(&mut all);
        self.export_into(places.map(|(&part, labels)| Export { part, labels }).collect()).await?;
        Ok(all)
    }

    /// Takes in labels, to be held for as long as any step can read them.
    pub async fn import_for_good(&mut self, plan: &Plan, parts: &[(Part, Vec<u32>)]) -> Result<()> {
        let last_age = plan.links.depth();
        let imports = parts.iter().map(|(part, labels)| Import { part: *part, labels, last_age });
        self.import(&imports.collect::<Vec<_>>()).await
    }
}

/// Where to copy a part's labels.
pub struct Export<'a> {
    pub part: Part,
    pub labels: &'a mut [u32],
}

impl Export<'_> {
    /// Copies in what was collected for the same parts, in the same order.
    pub fn fill(exports: Vec<Self>, collected: Vec<Vec<u32>>) {
        for (export, labels) in itertools::zip_eq(exports, collected) {
            export.labels.copy_from_slice(&labels);
        }
    }
}

/// Labels to take in, and to hold no longer than until the age `last_age`.
pub struct Import<'a> {
    pub part: Part,
    pub labels: &'a [u32],
    pub last_age: usize,
}
