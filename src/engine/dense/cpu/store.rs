//! The window in host memory. Threads read it and add to it at once, and each frees what it was the last
//! to read.

use super::{
    cuts::Band,
    pairing::{clipped, ones},
    pool::Pool,
    simd::Simd,
    strip::Strip,
};
use crate::{
    engine::dense::plan::{
        GroupId, Plan,
        links::{Hop, MAX_OUTER_MOVES},
    },
    error::{Result, bail},
    sorting::Sorting,
};
use itertools::Itertools;
use rayon::prelude::*;
use std::{
    cell::Cell,
    cmp::Reverse,
    collections::BTreeMap,
    ops::Range,
    sync::{
        Arc, PoisonError, RwLock, RwLockReadGuard,
        atomic::{AtomicU32, Ordering::Relaxed},
    },
};

/// In a smaller window, checking a few strips is not worth waking another thread for.
const SMALL_WINDOW: u64 = 2 << 20;

/// A band, a residue and a remainder. It orders the groups of a step as strips do.
type Address = (Band, u32, Reverse<u32>);

/// Those of one step, each under the address of its last member, and with the remainder of its first.
type Strips = BTreeMap<Address, (u32, Arc<Held>)>;

struct Held {
    strip: RwLock<Strip>,
    /// By way: how many entries are yet to be read.
    unread: [AtomicU32; MAX_OUTER_MOVES],
}

/// Links that read the same strips.
struct Way {
    hop: Hop,
    band: Band,
    links: u32,
}

/// A strip that one way leads to, from some parents.
pub struct Found {
    held: Arc<Held>,
    way: usize,
    remainders: Range<i64>,
}

/// The same while it is being read, by these links and at these remainders.
pub struct Opened<'a> {
    pub strip: RwLockReadGuard<'a, Strip>,
    pub links: u32,
    pub remainders: &'a Range<i64>,
    /// How many entries have been read.
    pub read: Cell<u32>,
}

pub struct Store<'a> {
    plan: &'a Plan,
    /// By rising age.
    ways: Vec<Way>,
    pub pool: Pool,
    by_step: Vec<RwLock<Strips>>,
    /// No other step has a strip.
    steps: Range<usize>,
    /// Earlier steps have read all that they will.
    next_step: usize,
    /// The last step of the work at hand. Its strips, and what later steps read, may be exported afterwards.
    horizon: usize,
    /// The fewest steps or strips that one thread checks.
    per_thread: usize,
}

fn read<T>(lock: &RwLock<T>) -> RwLockReadGuard<'_, T> {
    lock.read().unwrap_or_else(PoisonError::into_inner)
}

impl<'a> Store<'a> {
    pub fn new(plan: &'a Plan, window_bytes: u64) -> Self {
        let mut ways = Vec::<Way>::new();
        for link in (0..plan.links.outer.len()).in_order_by(|&link| plan.links.age(link)) {
            let hop = plan.links.hop(link);
            let band = if plan.rays.is_some() { Band::Rays(link) } else { Band::Labels };
            match ways.iter_mut().find(|way| (way.hop, way.band) == (hop, band)) {
                Some(way) => way.links |= 1 << link,
                None => ways.push(Way { hop, band, links: 1 << link }),
            }
        }

        Self {
            plan,
            ways,
            pool: Pool::new(window_bytes),
            by_step: (0..plan.steps()).map(|_| RwLock::default()).collect(),
            steps: 0..0,
            next_step: 0,
            horizon: 0,
            per_thread: if window_bytes < SMALL_WINDOW { 1 << 10 } else { 1 },
        }
    }

    /// Says that these steps will get strips, and that none is exported before the last has.
    pub fn expect(&mut self, steps: Range<usize>) {
        self.horizon = steps.end - 1;
        self.steps = match self.steps.is_empty() {
            true => steps,
            false => self.steps.start.min(steps.start)..self.steps.end.max(steps.end),
        };
    }

    fn address(&self, band: Band, remainder: u32) -> Address {
        (band, remainder % self.plan.shapes.third, Reverse(remainder))
    }

    #[inline(always)]
    pub fn put(&self, mut strip: Strip) -> Result<()> {
        let (Some(&first), Some(&last)) = (strip.members.first(), strip.members.last()) else {
            return Ok(());
        };
        strip.seal();

        let mut unread = [0; MAX_OUTER_MOVES];
        for (unread, &Way { hop, band, links }) in unread.iter_mut().zip(&self.ways) {
            if band == strip.band && strip.step + hop.age >= self.next_step {
                let with_parents = strip.places(&(hop.remainder..i64::MAX));
                for link in ones(links) {
                    for lanes in clipped(strip.entries(link), &with_parents, strip.width) {
                        *unread += lanes.count_ones();
                    }
                }
            }
        }

        let strips = &self.by_step[strip.step];
        let address = self.address(strip.band, last.remainder);
        let held = Arc::new(Held { strip: strip.into(), unread: unread.map(AtomicU32::new) });
        self.trim(&held)?;
        strips
            .write()
            .unwrap_or_else(PoisonError::into_inner)
            .insert(address, (first.remainder, held));
        Ok(())
    }

    /// Visits, in order, the strips that span any of these remainders, and have the residue of the highest.
    fn visit(
        &self,
        step: usize,
        band: Band,
        remainders: &Range<i64>,
        mut visit: impl FnMut(&Arc<Held>),
    ) {
        let Ok(highest) = u32::try_from(remainders.end - 1) else { return };
        let start = self.address(band, highest);
        for (&(band, residue, _), (first, held)) in read(&self.by_step[step]).range(start..) {
            if (band, residue) != (start.0, start.1) || i64::from(*first) < remainders.start {
                break;
            }
            visit(held);
        }
    }

    /// Visits the strip that has this band of a group, if one does.
    pub fn with_strip(&self, id: GroupId, band: Band, mut visit: impl FnMut(&Strip)) {
        let remainder = self.plan.group(id).remainder.into();
        self.visit(id.step as usize, band, &(remainder..remainder + 1), |held| {
            visit(&read(&held.strip))
        });
    }

    /// The strips that a strip of these groups reads, way after way.
    pub fn find_children(&self, groups: &[GroupId]) -> Vec<Found> {
        let remainder = |id| i64::from(self.plan.group(id).remainder);
        let own = remainder(groups[groups.len() - 1])..remainder(groups[0]) + 1;
        let mut found = Vec::with_capacity(2 * self.ways.len());
        for (way, &Way { hop, band, .. }) in self.ways.iter().enumerate() {
            let Some(step) = (groups[0].step as usize).checked_sub(hop.age) else { break };
            let remainders = own.start + hop.remainder..own.end + hop.remainder;
            self.visit(step, band, &remainders, |held| {
                found.push(Found { held: held.clone(), way, remainders: remainders.clone() });
            });
        }
        found
    }

    #[inline(always)]
    pub fn open<'f>(&self, simd: impl Simd, found: &'f [Found]) -> Vec<Opened<'f>> {
        let mut opened = Vec::with_capacity(found.len());
        for Found { held, way, remainders } in found {
            let strip = read(&held.strip);
            let links = self.ways[*way].links;
            strip.prefetch(simd, links.trailing_zeros() as usize);
            simd.prefetch(held.unread[*way].as_ptr());
            opened.push(Opened { strip, links, remainders, read: 0.into() });
        }
        opened
    }

    #[inline(always)]
    pub fn close(&self, found: &[Found], opened: Vec<Opened<'_>>) -> Result<()> {
        let counts = opened.into_iter().map(|opened| opened.read.get()).collect_vec();
        for (Found { held, way, .. }, read) in found.iter().zip(counts) {
            if read > 0 && held.unread[*way].fetch_sub(read, Relaxed) == read {
                self.trim(held)?;
            }
        }
        Ok(())
    }

    /// Frees what is older than any way that has yet to read the strip. If a thread is reading it, that is left for
    /// later, so that no thread waits for another to finish a strip.
    #[inline(always)]
    fn trim(&self, held: &Held) -> Result<()> {
        let strip = held.strip.try_write().ok().filter(|strip| strip.step < self.horizon);
        let Some(mut strip) = strip else { return Ok(()) };
        let mut ways = self.ways.iter().zip(&held.unread);
        let next = ways.find(|(_, unread)| unread.load(Relaxed) > 0);
        let next_read = next.map_or(usize::MAX, |(way, _)| strip.step + way.hop.age);
        require_intact(strip.trim(next_read.min(self.horizon + 1), &self.pool))
    }

    /// Frees all that no step after `step` reads.
    pub fn retire(&mut self, step: usize) -> Result<()> {
        let Self { ref pool, per_thread, .. } = *self;
        let next = step.saturating_add(1);
        let steps = self.by_step[self.steps.clone()].par_iter_mut().with_min_len(per_thread);
        steps.try_for_each(|strips| {
            let strips = strips.get_mut().unwrap_or_else(PoisonError::into_inner);
            let due = all(strips).filter(|strip| strip.due().is_some_and(|due| due < next));
            let due = due.collect_vec().into_par_iter().with_min_len(per_thread);
            require_intact(due.all(|strip| strip.trim(next, pool)))?;
            strips.retain(|_, (_, held)| read(&held.strip).due().is_some());
            Ok(())
        })?;

        // After a clearing, any step may come next.
        self.next_step = step.wrapping_add(1);
        let oldest = next.saturating_sub(self.plan.links.depth());
        self.steps.start = oldest.clamp(self.steps.start, self.steps.end);
        Ok(())
    }

    fn all_strips(&mut self) -> impl Iterator<Item = &mut Strip> {
        let steps = self.by_step[self.steps.clone()].iter_mut();
        steps.flat_map(|strips| all(strips.get_mut().unwrap_or_else(PoisonError::into_inner)))
    }

    /// Checks all that has not expired.
    pub fn audit(&mut self) -> Result<()> {
        let per_thread = self.per_thread;
        let all = self.all_strips().collect_vec().into_par_iter().with_min_len(per_thread);
        require_intact(all.all(|strip| strip.is_intact()))
    }

    #[cfg(test)]
    pub fn bytes(&mut self) -> usize {
        self.all_strips().flat_map(Strip::stretches).map(|bytes| bytes.len()).sum()
    }

    #[cfg(test)]
    pub fn flip(&mut self, place: u64) {
        let mut all = self.all_strips().flat_map(Strip::stretches).collect_vec();
        let nth = place as usize % all.len().max(1);
        if let Some(bytes) = all.get_mut(nth) {
            bytes[(place >> 16) as usize % bytes.len()] ^= 1 << (place >> 61);
        }
    }
}

fn all(strips: &mut Strips) -> impl Iterator<Item = &mut Strip> {
    strips.values_mut().map(|(_, held)| {
        let held = Arc::get_mut(held).expect("nobody reads between steps");
        held.strip.get_mut().unwrap_or_else(PoisonError::into_inner)
    })
}

fn require_intact(is_intact: bool) -> Result<()> {
    if !is_intact {
        bail!(Corrupted, "host memory");
    }
    Ok(())
}
