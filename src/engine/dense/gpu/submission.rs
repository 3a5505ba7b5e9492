//! The lists that tell the kernel what to label, and the dispatches that go through them.
//! Pure, so that it can be checked at sizes that no test can run.

use super::{
    blocks::UNIT,
    ladders::Ladders,
    layout::{GROUPS_PER_JOB, Layout},
    pool::{Home, Listing, Pool},
    records::{Extent, Group, GroupJob, LANES, MAX_LINKS},
};
use crate::{
    engine::dense::plan::{GroupId, Plan},
    gpu::NONE,
};
use itertools::Itertools;
use std::ops::Range;

/// The jobs of some steps, with all the groups that they write or read. A group is read for many steps, so
/// it stays listed for later submissions, until the list is half full and starts again.
pub struct Submission<'a> {
    plan: &'a Plan,
    layout: Layout,
    /// Without its rungs, which only the device needs.
    ladders: Ladders,
    /// How often the list has started again.
    edition: u64,
    pub jobs: Vec<GroupJob>,
    pub groups: Vec<Group>,
    pub extents: Vec<Extent>,
    /// So many of those are on the device already.
    pub sent_groups: usize,
    pub sent_extents: usize,
    /// Runs of jobs that do not depend on each other, each with its longest slabs first.
    batches: Vec<Range<usize>>,
    words: u64,
}

/// One dispatch. A batch takes several only if its slabs are very long.
pub struct Launch {
    /// Whether it counts what the launches before it have labelled.
    pub is_census: bool,
    pub jobs: Range<u32>,
    /// The units of each slab that are done, and the most that any slab gets now.
    pub swept: u32,
    pub span: u32,
    pub grid: [u32; 2],
    /// The units to be stored.
    pub work: u64,
}

impl<'a> Submission<'a> {
    pub fn new(plan: &'a Plan, layout: Layout, mut ladders: Ladders) -> Self {
        ladders.rungs = Vec::new();
        Self {
            plan,
            layout,
            ladders,
            edition: 0,
            jobs: Vec::new(),
            groups: Vec::new(),
            extents: Vec::new(),
            sent_groups: 0,
            sent_extents: 0,
            batches: Vec::new(),
            words: 0,
        }
    }

    /// Once it has been sent.
    pub fn clear(&mut self) {
        self.jobs.clear();
        self.batches.clear();
        self.words = 0;

        if !self.lists_hold(2 * self.groups.len(), 2 * self.extents.len()) {
            self.groups.clear();
            self.extents.clear();
            self.edition += 1;
        }
        self.sent_groups = self.groups.len();
        self.sent_extents = self.extents.len();
    }

    /// Whether so many leave room for those of one more job.
    fn lists_hold(&self, groups: usize, extents: usize) -> bool {
        let lists = self.layout.lists;
        groups + GROUPS_PER_JOB <= lists.groups
            && extents + GROUPS_PER_JOB * lists.extents_per_group <= lists.extents
    }

    fn has_room(&self, groups: &[GroupId]) -> bool {
        let words = groups.iter().map(|&id| self.plan.words(id));
        self.jobs.is_empty()
            || self.words + words.sum::<u64>() <= self.layout.cuts.words
                && self.jobs.len() + groups.len() <= self.layout.lists.jobs
                && self.lists_hold(self.groups.len(), self.extents.len())
    }

    /// Adds a batch of one step's groups, which must be placed and sorted by falling remainder.
    /// Returns those that must wait until the submission has been sent and cleared.
    pub fn add<'g>(&mut self, pool: &Pool<'_>, mut groups: &'g [GroupId]) -> &'g [GroupId] {
        // A step is split only if it is too large for a submission of its own.
        if groups.is_empty() || !self.has_room(groups) {
            return groups;
        }

        let first = self.jobs.len();
        let mut workgroups = 0;
        while let [id, rest @ ..] = groups
            && self.has_room(&[*id])
        {
            let job = self.job(pool, *id, workgroups);
            self.jobs.push(job);
            self.words += self.plan.words(*id);
            workgroups += self.plan.group(*id).slabs.div_ceil(LANES);
            groups = rest;
        }
        self.batches.push(first..self.jobs.len());
        groups
    }

    fn job(&mut self, pool: &Pool<'_>, id: GroupId, first_workgroup: u32) -> GroupJob {
        let plan = self.plan;
        let mut by_hop = [NONE; MAX_LINKS];
        for (index, &hop) in by_hop.iter_mut().zip(&plan.links.hops) {
            let Some(child) = plan.child(id, hop) else { continue };
            match pool.home(child) {
                Some(home) => *index = self.list(child, home),
                None => assert!(plan.part(child, hop.age).is_none(), "children are held"),
            }
        }

        let group = self.list(id, pool.home(id).expect("a group is placed before it is labelled"));
        let mut job = GroupJob { first_workgroup, group, links: 0, children: [NONE; MAX_LINKS] };
        for (index, link) in plan.links.outer.iter().enumerate() {
            job.children[index] = by_hop[link.hop];
            job.links |= u32::from(by_hop[link.hop] != NONE) << index;
        }
        job
    }

    /// A group's index in the list, which gets one if need be.
    #[inline(always)]
    fn list(&mut self, id: GroupId, home: &Home) -> u32 {
        match home.listed.get() {
            Some(Listing { edition, index }) if edition == self.edition => index,
            _ => self.list_anew(id, home),
        }
    }

    fn list_anew(&mut self, id: GroupId, home: &Home) -> u32 {
        let plan = self.plan;
        let group = plan.group(id);
        let index = self.groups.len() as u32;
        self.groups.push(Group {
            root: self.ladders.set(group.root),
            slabs: group.slabs,
            words: plan.shape(id).words() as u32,
            remainder: group.remainder,
            shape: self.layout.rows.shape(plan, id),
            first_extent: self.extents.len() as u32,
        });
        self.extents.extend_from_slice(&home.extents);
        home.listed.set(Some(Listing { edition: self.edition, index }));
        index
    }

    pub fn launches(&self) -> impl Iterator<Item = Launch> {
        let Layout { span, census_span, .. } = self.layout;
        let kinds =
            [Some((false, span)), census_span.map(|span| (true, span))].into_iter().flatten();
        self.batches.iter().cartesian_product(kinds).flat_map(move |(jobs, (is_census, span))| {
            let sweeps = (0..).step_by(span as usize);
            sweeps
                .map_while(move |swept| self.launch(jobs, swept, span))
                .map(move |launch| Launch { is_census, ..launch })
        })
    }

    fn launch(&self, batch: &Range<usize>, swept: u32, span: u32) -> Option<Launch> {
        let first = batch.start as u32;
        let cuts = self.layout.cuts;
        let mut launch =
            Launch { is_census: false, jobs: first..first, swept, span: 0, grid: [0; 2], work: 0 };
        let mut workgroups = 0;
        for job in &self.jobs[batch.clone()] {
            let Group { slabs, words, .. } = self.groups[job.group as usize];
            let units = words.div_ceil(UNIT as u32).saturating_sub(swept).min(span);
            if units == 0 {
                break;
            }
            launch.jobs.end += 1;
            launch.span = launch.span.max(units);
            launch.work += u64::from(slabs) * u64::from(units);
            workgroups += slabs.div_ceil(LANES);
        }
        let rows = workgroups.div_ceil(cuts.row);
        (rows > 0).then(|| Launch { grid: [workgroups.div_ceil(rows), rows], ..launch })
    }
}
