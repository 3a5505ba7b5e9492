//! The groups of one step, and how to find the one with a given remainder.

use super::{
    prefixes::{NodeId, Set},
    shapes::{ShapeId, Shapes},
};

#[derive(Clone, Copy, Hash)]
pub struct Group {
    pub remainder: u32,
    pub slabs: u32,
    pub root: NodeId,
    pub shape: ShapeId,
}

#[derive(Clone, Hash)]
pub struct Step {
    /// By rising remainder.
    pub groups: Vec<Group>,
    first_remainder: u32,
    /// For each remainder from the first on, and for one past the last, how many groups have less.
    /// Empty where the remainders are too sparse for that.
    counts: Vec<u16>,
}

impl Step {
    /// One for each level up to the highest. The sets come by rising level, and then by rising value.
    pub fn by_level<'a>(n: u32, sets: impl Iterator<Item = &'a Set>, shapes: &Shapes) -> Vec<Self> {
        let mut steps = Vec::new();
        let mut groups = Vec::new();
        let close = |groups: &mut Vec<Group>| Self::new(groups.drain(..).rev().collect());
        for &Set { value, level, root, size } in sets {
            while steps.len() < level as usize {
                steps.push(close(&mut groups));
            }
            groups.push(Group {
                remainder: n - value,
                slabs: size,
                root,
                shape: shapes.id(n - value),
            });
        }
        steps.push(close(&mut groups));
        steps
    }

    fn new(groups: Vec<Group>) -> Self {
        let first_remainder = groups.first().map_or(0, |group| group.remainder);
        let span = groups.last().map_or(0, |last| (last.remainder - first_remainder) as usize + 1);

        let mut counts = Vec::new();
        if (1..=(8 * groups.len()).min(u16::MAX.into())).contains(&span) {
            counts.reserve_exact(span + 1);
            for (index, group) in groups.iter().enumerate() {
                counts.resize((group.remainder - first_remainder) as usize + 1, index as u16);
            }
            counts.push(groups.len() as u16);
        }
        Self { groups, first_remainder, counts }
    }

    /// How many groups have a smaller remainder.
    #[inline(always)]
    pub fn count_below(&self, remainder: i64) -> u32 {
        let Some(last) = self.counts.len().checked_sub(1) else {
            return self.groups.partition_point(|group| i64::from(group.remainder) < remainder)
                as u32;
        };
        let offset = remainder.saturating_sub(self.first_remainder.into());
        self.counts[offset.clamp(0, last as i64) as usize].into()
    }

    /// The index of the group with this remainder.
    #[inline(always)]
    pub fn find(&self, remainder: u32) -> Option<u32> {
        if self.counts.is_empty() {
            let index = self.groups.binary_search_by_key(&remainder, |group| group.remainder);
            return index.ok().map(|index| index as u32);
        }
        let offset = remainder.checked_sub(self.first_remainder)? as usize;
        let &[below, up_to] = self.counts.get(offset..)?.first_chunk()?;
        (below < up_to).then_some(below.into())
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.groups[..]) + size_of_val(&self.counts[..]) + size_of::<Self>()
    }
}
