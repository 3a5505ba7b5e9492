//! A place for records that are needed for as long as their groups are.

use super::{GroupId, Plan};

/// A value for each group of the latest steps.
pub struct Window<T> {
    /// Empty until a step gets its first value.
    steps: Vec<Vec<Option<T>>>,
}

impl<T> Window<T> {
    pub fn new(plan: &Plan) -> Self {
        Self { steps: (0..plan.steps()).map(|_| Vec::new()).collect() }
    }

    pub fn get(&self, id: GroupId) -> Option<&T> {
        self.steps[id.step as usize].get(id.index as usize)?.as_ref()
    }

    pub fn insert(&mut self, plan: &Plan, id: GroupId, value: T) {
        let step = &mut self.steps[id.step as usize];
        if step.is_empty() {
            *step = plan.groups(id.step as usize).map(|_| None).collect();
        }
        step[id.index as usize] = Some(value);
    }

    pub fn into_values(self) -> impl Iterator<Item = T> {
        self.steps.into_iter().flatten().flatten()
    }

    /// Takes out the values of the step that is read for the last time by `step`.
    pub fn expire(&mut self, plan: &Plan, step: usize) -> impl Iterator<Item = T> + use<T> {
        let oldest = step.checked_sub(plan.links.depth());
        oldest.map(|old| std::mem::take(&mut self.steps[old])).into_iter().flatten().flatten()
    }
}
