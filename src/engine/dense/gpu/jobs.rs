//! The list that tells the kernels what to label, and the dispatches that go through it. Pure, so
//! that it can be checked at sizes that no test can run.

use super::{
    blocks::units,
    ladders::Ladders,
    layout::Layout,
    records::{Group, LANES},
    ring::Ring,
    stencil::{Arm, Stencil},
};
use crate::{
    engine::dense::plan::{GroupId, Plan},
    gpu::MAX_WORKGROUPS,
};
use bytemuck::Zeroable;
use std::iter;

/// Some groups of one step that are labelled together, by falling remainder. The longest slabs thus
/// start first, so that the dispatch does not end by waiting for them.
#[derive(Clone, Copy)]
pub struct Batch<'a> {
    plan: &'a Plan,
    layout: &'a Layout,
    groups: &'a [GroupId],
}

/// One dispatch of a kernel. A batch takes several only if its slabs are very long.
#[derive(Clone, Copy)]
pub struct Launch {
    /// It has the first so many of the batch.
    pub jobs: u32,
    /// The units of each slab that are done, and the most that any slab gets now.
    pub swept: u32,
    pub span: u32,
    pub grid: [u32; 2],
    /// Those that it goes through in each plane, and the same with any room in blocks that it labels.
    pub units: u64,
    pub padded_units: u64,
}

impl<'a> Batch<'a> {
    /// A step is split only if it is too large for one submission.
    pub fn all(
        plan: &'a Plan,
        layout: &'a Layout,
        mut groups: &'a [GroupId],
    ) -> impl Iterator<Item = Self> {
        iter::from_fn(move || {
            let mut words = 0;
            let fits = |&&id: &&GroupId| {
                words += plan.words(id);
                words <= layout.cuts.words
            };
            let count = groups.iter().take(layout.jobs).take_while(fits).count();
            groups.split_off(..count.max(1)).map(|groups| Self { plan, layout, groups })
        })
    }

    pub fn step(self) -> u32 {
        self.groups[0].step
    }

    /// Each group with its children. All of them must have their places.
    pub fn jobs(self, ring: &Ring<'_>, ladders: &Ladders, stencil: &Stencil) -> Vec<Group> {
        let Self { plan, layout, groups } = self;
        let record = |id: GroupId| {
            let group = plan.group(id);
            Some(Group {
                root: ladders.set(group.root),
                slabs: group.slabs,
                end: plan.stored(id),
                base: ring.base(id)?,
                words: plan.shape(id).words() as u32,
                shape: layout.rows.shape(plan, id),
                remainder: group.remainder,
                first_workgroup: 0,
            })
        };
        let rays_among = |id, link: usize, whole: Group| {
            let Some(rays) = &plan.rays else { return Some(whole) };
            let group = plan.group(plan.without(id, &plan.links.outer[link].gives)?);
            let end = rays.of(id, link).end;
            Some(Group { root: ladders.set(group.root), slabs: group.slabs, end, ..whole })
        };
        let child = |id, arm: &Arm| {
            let (hop, link) = arm.hop.zip(arm.own)?;
            let child = plan.child(id, hop)?;
            let held = record(child);
            assert!(held.is_some() || plan.part(child, hop.age).is_none(), "children are held");
            rays_among(child, link, held?)
        };

        let mut jobs = Vec::with_capacity(groups.len() * layout.job_length);
        let mut first_workgroup = 0;
        for &id in groups {
            let own = record(id).expect("a group is placed before it is labelled");
            jobs.push(Group { first_workgroup, ..own });
            let children = stencil.arms.iter().map(|arm| child(id, arm));
            let with_rays = stencil.arms.iter().filter(|_| plan.rays.is_some());
            let rays = with_rays.map(|arm| rays_among(id, arm.own?, own));
            jobs.extend(children.chain(rays).map(|group| group.unwrap_or(Group::zeroed())));
            first_workgroup += own.slabs.div_ceil(LANES);
        }
        jobs
    }

    /// Each takes up to `span` units of a slab.
    pub fn launches(self, span: u32) -> impl Iterator<Item = Launch> {
        (0..units(self.plan, self.groups[0]))
            .step_by(span as usize)
            .map(move |swept| self.launch(swept, span))
    }

    fn launch(self, swept: u32, span: u32) -> Launch {
        let Self { plan, layout, groups } = self;
        let mut launch =
            Launch { jobs: 0, swept, span: 0, grid: [0; 2], units: 0, padded_units: 0 };
        let mut workgroups = 0;
        let grain = if plan.rays.is_some() { 1 } else { layout.blocks.width };
        for &id in groups.iter().take_while(|&&id| units(plan, id) > swept) {
            let slabs = plan.group(id).slabs;
            let units = span.min(units(plan, id) - swept);
            launch.jobs += 1;
            launch.span = launch.span.max(units);
            launch.units += u64::from(slabs) * u64::from(units);
            launch.padded_units += u64::from(slabs.next_multiple_of(grain)) * u64::from(units);
            workgroups += slabs.div_ceil(LANES);
        }

        let rows = layout.cuts.rows.clamp(workgroups.div_ceil(MAX_WORKGROUPS), workgroups);
        Launch { grid: [workgroups.div_ceil(rows), rows], ..launch }
    }
}
