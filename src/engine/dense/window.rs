//! What a device must do to take part in a sweep, and a place for its per-group records.

use super::plan::{GroupId, Part, Plan};
use crate::{error::Result, game::fingerprint::Tally};

/// Holds some groups' labels, and labels more from them.
///
/// Labels cross this interface in one form on every device: slab after slab, as `shapes` lays
/// them out, a set bit for a losing position.
pub trait Labeller {
    /// Labels some groups of one step. All that they read must be held.
    fn label(&mut self, groups: &[GroupId]) -> Result<()>;

    /// Waits for all work, and returns the totals of what was labelled since the last call.
    fn take_tally(&mut self) -> Result<Tally>;

    fn export(&mut self, parts: &[Part]) -> Result<Vec<Vec<u32>>>;

    /// Takes in labels, to be held no longer than until the age `last_age`.
    fn import(&mut self, parts: &[(Part, Vec<u32>)], last_age: usize) -> Result<()>;

    /// Frees everything.
    fn clear(&mut self);

    /// Says that `step` is done, so that whatever no later step reads can go.
    fn retire(&mut self, step: usize);
}

/// A value for each group of the latest steps.
pub struct Window<T> {
    steps: Vec<Vec<Option<T>>>,
}

impl<T> Window<T> {
    pub fn new(plan: &Plan) -> Self {
        Self { steps: (0..plan.steps()).map(|_| Vec::new()).collect() }
    }

    pub fn get(&self, id: GroupId) -> Option<&T> {
        self.steps[id.step as usize].get(id.index as usize)?.as_ref()
    }

    pub fn insert(&mut self, id: GroupId, value: T) {
        let (step, index) = (&mut self.steps[id.step as usize], id.index as usize);
        if step.len() <= index {
            step.resize_with(index + 1, || None);
        }
        step[index] = Some(value);
    }

    /// Takes out the values of the step that is read for the last time by `step`.
    pub fn expire(&mut self, plan: &Plan, step: usize) -> impl Iterator<Item = T> + use<T> {
        let oldest = step.checked_sub(plan.links.depth());
        oldest.map(|old| std::mem::take(&mut self.steps[old])).into_iter().flatten().flatten()
    }
}
