//! The window in host memory. Threads read it and add to it at once, and each frees what it was the last
//! to read.

use super::{
    held::{Extents, Held},
    pages::{Pool, spare_bytes},
    simd::{Isa, Kernel, Simd},
};
use crate::{
    engine::dense::plan::{GroupId, Plan, Window},
    error::{Result, bail},
};
use itertools::Itertools;
use rayon::prelude::*;
use std::{
    ops::Range,
    sync::{PoisonError, RwLock, RwLockReadGuard},
};

/// In a smaller window, checking a few groups is not worth waking another thread for.
const WORTH_THREADS: u64 = 2 << 20;

/// What a link reads of a group.
pub enum Child<'a> {
    Labels(RwLockReadGuard<'a, Held>),
    /// These have no other reader, so they are taken out, and [freed](Store::free) while they are still in the cache.
    Rays(Extents),
}

pub struct Store<'a> {
    plan: &'a Plan,
    isa: Isa,
    pub pool: Pool,
    groups: Window<RwLock<Held>>,
    /// No other step has a place.
    steps: Range<usize>,
    /// The fewest that one thread checks.
    groups_per_thread: usize,
}

impl<'a> Store<'a> {
    pub fn new(plan: &'a Plan, isa: Isa, window_bytes: u64) -> Self {
        Self {
            plan,
            isa,
            pool: Pool::new(spare_bytes(plan, window_bytes)),
            groups: Window::new(plan),
            steps: 0..0,
            groups_per_thread: if window_bytes < WORTH_THREADS { 1 << 10 } else { 1 },
        }
    }

    /// Makes a place for a group, which any thread may then fill.
    pub fn reserve(&mut self, id: GroupId) {
        let step = id.step as usize;
        self.steps = match self.steps.is_empty() {
            true => step..step + 1,
            false => self.steps.start.min(step)..self.steps.end.max(step + 1),
        };
        self.groups.insert(self.plan, id, RwLock::default());
    }

    pub fn put(&self, id: GroupId, held: Held) {
        let place = self.groups.get(id).expect("a group's place is reserved");
        *place.write().unwrap_or_else(PoisonError::into_inner) = held;
    }

    #[inline(always)]
    pub fn get(&self, id: GroupId) -> RwLockReadGuard<'_, Held> {
        let place = self.groups.get(id).expect("only what is held is read");
        place.read().unwrap_or_else(PoisonError::into_inner)
    }

    #[inline(always)]
    pub fn child(&self, id: GroupId, link: usize) -> Child<'_> {
        let Some(rays) = &self.plan.rays else { return Child::Labels(self.get(id)) };
        let place = self.groups.get(id).expect("only what is held is read");
        Child::Rays(place.write().unwrap_or_else(PoisonError::into_inner).take(rays.of(id, link)))
    }

    #[inline(always)]
    pub fn free(&self, simd: impl Simd, child: Child<'_>) -> Result<()> {
        if let Child::Rays(extents) = child {
            for extent in extents {
                require_intact(extent.free(simd, &self.pool))?;
            }
        }
        Ok(())
    }

    /// Frees what no step after `step` reads of these groups. One that a thread is reading is left for
    /// later, so that no thread ever waits for a lock.
    pub fn trim(&self, groups: impl Iterator<Item = GroupId>, step: usize) -> Result<()> {
        let mut were_intact = true;
        for place in groups.filter_map(|id| self.groups.get(id)) {
            if let Some(mut held) = place.try_write().ok().filter(|held| held.is_due(step)) {
                were_intact &= self.isa.run(Trimming { held: &mut held, step, pool: &self.pool });
            }
        }
        require_intact(were_intact)
    }

    /// Frees all that no step after `step` reads.
    pub fn retire(&mut self, step: usize) -> Result<()> {
        let Self { plan, isa, ref pool, ref mut groups, ref mut steps, groups_per_thread } = *self;
        let due = all_held(groups, steps).filter(|held| held.is_due(step)).collect_vec();
        let trim = |held| isa.run(Trimming { held, step, pool });
        require_intact(due.into_par_iter().with_min_len(groups_per_thread).all(trim))?;

        let depth = plan.links.depth();
        while steps.start < steps.end && steps.start + depth <= step {
            drop(groups.expire(plan, steps.start + depth));
            steps.start += 1;
        }
        Ok(())
    }

    /// Checks all that has not expired.
    pub fn audit(&mut self) -> Result<()> {
        let all = all_held(&mut self.groups, &self.steps).collect_vec();
        let check = |held: &mut Held| self.isa.run(Checking(held));
        require_intact(all.into_par_iter().with_min_len(self.groups_per_thread).all(check))
    }

    #[cfg(test)]
    pub fn flip(&mut self, place: u64) {
        let mut all =
            all_held(&mut self.groups, &self.steps).flat_map(Held::stretches).collect_vec();
        let nth = place as usize % all.len().max(1);
        if let Some(words) = all.get_mut(nth) {
            words[(place >> 16) as usize % words.len()] ^= 1 << (place >> 59);
        }
    }
}

fn all_held<'a>(
    groups: &'a mut Window<RwLock<Held>>,
    steps: &Range<usize>,
) -> impl Iterator<Item = &'a mut Held> + use<'a> {
    let places = groups.values_mut(steps.clone());
    places.map(|place| place.get_mut().unwrap_or_else(PoisonError::into_inner))
}

fn require_intact(is_intact: bool) -> Result<()> {
    if !is_intact {
        bail!(Corrupted, "host memory");
    }
    Ok(())
}

struct Trimming<'a> {
    held: &'a mut Held,
    step: usize,
    pool: &'a Pool,
}

impl Kernel for Trimming<'_> {
    type Output = bool;

    #[inline(always)]
    fn run(self, simd: impl Simd) -> bool {
        self.held.trim(simd, self.step, self.pool)
    }
}

struct Checking<'a>(&'a Held);

impl Kernel for Checking<'_> {
    type Output = bool;

    #[inline(always)]
    fn run(self, simd: impl Simd) -> bool {
        self.0.is_intact(simd)
    }
}
