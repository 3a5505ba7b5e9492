//! The shaders that a run takes.
//!
//! One dispatch labels a level, if the device can bind all the older levels that it reads. Otherwise
//! there are several *rounds*, of which all but the last only gather the wins by some of the links. In the accelerated
//! game those rounds then come again, to write the rays of their links.

use super::{
    blocks::UNIT,
    layout::Layout,
    records::{OTHER_BUFFERS, OWN_BUFFERS, RECENT},
    stencil::{Port, Stencil},
    tables::Rows,
    wgsl::Script,
};
use crate::{
    engine::dense::plan::{Plan, links::Tap},
    gpu::{Access, Shader, shader, wgsl},
};
use std::iter;

pub static CENSUS: Shader =
    shader!(["dense_common", "dense_slabs"], "dense_census", [Write, Read, Read, Write]);
pub static AUDIT: Shader = shader!(["dense_common"], "dense_audit", [Write]);

pub struct Round {
    pub shader: Shader,
    /// Of the level at each port. `None` where this n has no link to read it.
    pub ages: Vec<Option<usize>>,
}

pub fn rounds(plan: &Plan, layout: &Layout, stencil: &Stencil) -> Vec<Round> {
    let ports = stencil.ports();
    let at_once = (layout.cuts.limits.storage_buffers - OTHER_BUFFERS) as usize;
    let mut shares: Vec<&[Port]> = ports.chunks(at_once).rev().collect();
    if shares.is_empty() {
        shares.push(&[]);
    }

    let (for_two, rows) = match layout.rows {
        Rows::Short { .. } => ("dense_short_rows", wgsl!("dense_short_rows")),
        Rows::Any => ("dense_any_rows", wgsl!("dense_any_rows")),
    };
    let gather = ("dense_gather", wgsl!("dense_gather"));
    let label = match (&plan.rays, plan.planes.are_two_players()) {
        (Some(_), _) => ("dense_rays", wgsl!("dense_two_players", "dense_rays")),
        (None, true) => (for_two, wgsl!("dense_two_players", "dense_label")),
        (None, false) => ("dense_planes", wgsl!("dense_planes")),
    };
    let spread = ("dense_spread", wgsl!("dense_spread"));

    let (&last, earlier) = shares.split_last().expect("there is one at least");
    let gathering = earlier.iter().map(|&ports| (gather, ports));
    let spreading = earlier.iter().filter(|_| plan.rays.is_some()).map(|&ports| (spread, ports));
    let round = |(nth, ((name, sweep), ports)): (usize, ((&'static str, &str), &[Port]))| {
        let reads_back = name == for_two && reads_back(plan, layout, stencil);
        let stores_rays = plan.rays.is_some() && nth >= earlier.len();
        let script = Script { plan, stencil, ports, is_gathered: nth > 0, reads_back, stores_rays };

        let shared = wgsl!("common", "dense_common", "dense_slabs", "dense_children");
        let source = format!("{shared}{rows}{sweep}{script}").into();
        let buffers = OWN_BUFFERS.into_iter().chain(iter::repeat_n(Access::Read, ports.len()));
        Round {
            shader: Shader { name, source, buffers: buffers.collect() },
            ages: ports.iter().map(|&port| stencil.ages(port).next()).collect(),
        }
    };
    gathering.chain([(label, last)]).chain(spreading).enumerate().map(round).collect()
}

/// Whether combine 2 or split 2 may lead to a word that is no longer in workgroup memory.
fn reads_back(plan: &Plan, layout: &Layout, stencil: &Stencil) -> bool {
    let longest_row = plan.rules.n / u64::from(plan.shapes.second) / 32 + 1;
    let is_far = |tap: &Tap| {
        let columns = tap.left.unsigned_abs().max(tap.right.unsigned_abs());
        tap.third.unsigned_abs() * longest_row + columns > (RECENT - UNIT) as u64
    };
    layout.rows == Rows::Any
        || layout.span < layout.longest_slab
        || stencil.inner.iter().any(is_far)
}

/// All that a driver compiles for a run.
pub fn shaders(plan: &Plan, layout: &Layout) -> Vec<Shader> {
    let rounds = rounds(plan, layout, &Stencil::new(plan)).into_iter().map(|round| round.shader);
    let census = layout.census_span.map(|_| CENSUS.clone());
    rounds.chain(census).chain([AUDIT.clone()]).collect()
}
