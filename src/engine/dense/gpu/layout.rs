//! The device memory that a run takes, worked out before it starts.

use super::{
    Cuts,
    blocks::{Blocks, UNIT, UNIT_BYTES, units},
    ladders::Ladders,
    records::{Group, HEAD_BYTES, OTHER_BUFFERS, RECENT_RAYS, Rung, Tables},
    ring::buffers_in_ring,
    stencil::Stencil,
    tables::{Rows, census_bytes},
};
use crate::{
    bytes::Bytes,
    engine::dense::plan::{MAX_TERMS, Plan, prefixes::FIRST},
    error::{Result, bail},
    game::Rules,
    gpu::{LEAST_BUFFER, MAX_ITERATIONS, Stream},
};

#[derive(Clone, Copy)]
pub struct Layout {
    pub cuts: Cuts,
    pub blocks: Blocks,
    pub rows: Rows,
    /// The buffers in the ring, and the bytes of each.
    pub levels: usize,
    pub level_bytes: u64,
    /// The jobs that the device has room for, and the groups in each.
    pub jobs: usize,
    pub job_length: usize,
    /// In units, as are the spans.
    pub longest_slab: u32,
    /// The most of a slab in one dispatch. 0 if even the least would take too many loops.
    pub span: u32,
    /// The same for the census, if there is one.
    pub census_span: Option<u32>,
    /// The bytes of the plan's tables, of what [`Rows`] uploads, and of the census's counts.
    tables: [u64; 3],
}

impl Layout {
    /// For a ring that holds so many bytes of labels, whether or not the device can take it.
    pub fn new(plan: &Plan, mut cuts: Cuts, blocks: Blocks, ring: u64) -> Self {
        let stencil = Stencil::new(plan);
        // No slab is longer than the one with no prefix, which is alone on level 0.
        let longest = plan.groups(plan.step_of(0)).map(|id| units(plan, id));
        let longest_slab = longest.max().expect("every n has that slab");
        let programs = cuts.programs.min(cuts.limits.binding);
        let rows = Rows::new(plan, &stencil, longest_slab, programs);

        let rungs = Ladders::rung_count(&plan.prefixes) * size_of::<Rung>();
        let tables = [(size_of::<Tables>() + rungs) as u64, rows.bytes(plan), census_bytes(plan)];
        // A small run needs no large transfers.
        cuts.piece = cuts.piece.min(Stream::piece_for(16 * (ring + tables[0])));

        let groups: usize = (0..plan.steps()).map(|step| plan.groups(step).len()).sum();
        let [most, census_most] = longest_spans(plan, rows);
        let span = match plan.rays {
            None => most.min(cuts.span),
            // The inner rays would not outlast a dispatch.
            Some(_) if most >= longest_slab => longest_slab,
            Some(_) => 0,
        };
        let empty = Self {
            cuts,
            blocks,
            rows,
            levels: buffers_in_ring(plan),
            level_bytes: 0,
            jobs: cuts.jobs.min(groups),
            job_length: 1 + stencil.arms.len() * (1 + usize::from(plan.rays.is_some())),
            longest_slab,
            span,
            census_span: (!plan.gauges.is_empty()).then_some(census_most.min(cuts.span)),
            tables,
        };
        empty.with_ring(ring)
    }

    /// The same but for its ring, which holds so many bytes of labels.
    pub fn with_ring(self, bytes: u64) -> Self {
        let labels = bytes / self.levels as u64 / UNIT_BYTES * UNIT_BYTES;
        Self { level_bytes: HEAD_BYTES + labels, ..self }
    }

    pub fn job_bytes(&self) -> u64 {
        (self.jobs * self.job_length * size_of::<Group>()) as u64
    }

    /// Those of every buffer but the ring's.
    fn others(&self) -> impl Iterator<Item = u64> {
        let zeros = 0;
        self.tables
            .into_iter()
            .chain([self.job_bytes(), zeros])
            .map(|bytes| bytes.max(LEAST_BUFFER))
    }

    pub fn ring_bytes(&self) -> u64 {
        self.levels as u64 * self.level_bytes
    }

    /// On the device.
    pub fn bytes(&self) -> u64 {
        self.ring_bytes() + self.others().sum::<u64>() + Stream::BYTES
    }

    /// On the host: the jobs, the ladders, the programs, and what is on its way to or from the device.
    pub fn host_bytes(&self) -> u64 {
        let [making, uploading] = Ladders::host_bytes(self.tables[0]);
        let running = self.job_bytes() + Stream::mapped_bytes(self.cuts.piece);
        making.max(uploading + running) + self.tables[1] + self.tables[2]
    }

    /// Whether a level fits one binding. If not, it takes narrower weights, or tiles.
    pub fn can_be_bound(&self) -> bool {
        self.level_bytes <= self.cuts.limits.binding
    }

    /// Lets a step's halo of so many bytes travel in one piece, as far as the card's budget allows.
    /// The host would otherwise wait for its pieces before it could give the card more work.
    pub fn with_room_for_halo(mut self, halo: u64, budget: u64) -> Self {
        let piece = halo.min(budget / 64).min(256 << 20) / UNIT_BYTES * UNIT_BYTES;
        self.cuts.piece = self.cuts.piece.max(piece);
        self
    }

    /// Refuses a plan that the device cannot take however few labels it holds.
    pub fn check(&self, plan: &Plan) -> Result<()> {
        let n = plan.rules.n;
        let limit = Bytes(self.cuts.limits.binding);
        let largest = Bytes(self.others().fold(0, u64::max));
        if largest > limit {
            bail!(
                TooLarge,
                "n = {n} needs {largest} in one buffer, but this GPU binds {limit}; use `device = cpu`"
            );
        }
        if self.cuts.limits.storage_buffers <= OTHER_BUFFERS {
            bail!(TooLarge, "this GPU binds too few buffers at once; use `device = cpu`");
        }
        if plan.rays.is_some() && !holds_inner_rays(&plan.rules) {
            bail!(TooLarge, "the rows of n = {n} are too long for the GPU; use `device = cpu`");
        }
        if self.span == 0 || self.census_span == Some(0) {
            bail!(TooLarge, "the prefixes of n = {n} are too long for the GPU; use `device = cpu`");
        }
        Ok(())
    }
}

/// Whether all that an inner move of the accelerated game reads is still in workgroup memory.
pub fn holds_inner_rays(rules: &Rules) -> bool {
    let mut inner = rules.moves.iter().filter(|one| one.top() + 1 == FIRST);
    inner.all(|one| {
        let longest_row = rules.n / rules.terms[1] / 32 + 1;
        let columns = one.change(1).unsigned_abs() / 32 + 1;
        one.change(2).unsigned_abs() * longest_row + columns <= RECENT_RAYS as u64
    })
}

/// The most units that keep all the loops of an invocation within [`MAX_ITERATIONS`], to label and
/// to count. Leaving a loop counts as one more round of it.
fn longest_spans(plan: &Plan, rows: Rows) -> [u32; 2] {
    const BINARY_SEARCH: u64 = 33;
    let rules = &plan.rules;

    // Finding a prefix takes three rounds for each term, and at most one more for each copy of a term
    // that leaves a choice.
    let first_fork = plan.prefixes.nodes.iter().find(|node| node.skipped > 0);
    let choices = first_fork.map_or(&[][..], |node| &rules.terms[node.term()..]);
    let copies: u64 = choices.iter().map(|term| rules.n / term).sum();
    let locate = BINARY_SEARCH + 3 * MAX_TERMS as u64 + copies;

    // A unit goes through the planes to gather, through a quarter of them for each word, and through
    // them all again for its checksum.
    let search = if rows == Rows::Any { BINARY_SEARCH } else { 0 };
    let each_unit = search + 3 * plan.planes.count as u64 + 4 * UNIT as u64;
    let label = MAX_ITERATIONS.saturating_sub(locate) / each_unit;

    // The census passes over the rows before its span, and clears and empties its windows. A word may
    // then run two tapes empty, and have a column to itself.
    let skipped = rules.n / u64::from(plan.shapes.third) + 1;
    let count = MAX_ITERATIONS.saturating_sub(locate + skipped + 256) / (UNIT as u64 * 48);
    [label as u32, count as u32]
}
