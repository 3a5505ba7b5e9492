//! The device memory that a run takes, worked out before it starts.

use super::{
    Cuts, Kernels,
    blocks::{Blocks, UNIT, UNIT_BYTES},
    ladders::Ladders,
    records::{
        Address, Extent, Group, GroupJob, MAX_DEMANDS, MAX_LINKS, PREFIX_TERMS, Page, Rung, Tables,
    },
    tables::{Rows, census_bytes, shifted_taps},
};
use crate::{
    bytes::Bytes,
    engine::dense::plan::Plan,
    error::{Result, bail},
    gpu::{MAX_ITERATIONS, MAX_WORKGROUPS, Stream},
};

/// The largest power of two that every backend binds. Arenas are larger only if bindings run out.
const USUAL_ARENA: u64 = 1 << 30;
/// A job lists its own group, and one for each link.
pub const GROUPS_PER_JOB: usize = 1 + MAX_LINKS;

#[derive(Clone, Copy)]
pub struct Layout {
    pub cuts: Cuts,
    pub blocks: Blocks,
    pub rows: Rows,
    pub pages: Pages,
    pub lists: Lists,
    /// The most units of a slab in one dispatch. 0 if even one would take too many loops.
    pub span: u32,
    /// The same for the census, if there is one.
    pub census_span: Option<u32>,
    /// The bytes of the plan's tables, of what [`Rows`] uploads, and of the census's counts.
    tables: [u64; 3],
}

/// The pages of labels, and the arenas that hold them.
#[derive(Clone, Copy)]
pub struct Pages {
    /// In units.
    pub size: u64,
    pub count: u64,
    /// The pages are dealt among them in turn.
    arenas: u64,
}

/// The room in the lists of one submission.
#[derive(Clone, Copy)]
pub struct Lists {
    pub jobs: usize,
    pub groups: usize,
    pub extents: usize,
    /// The most that any group can have.
    pub extents_per_group: usize,
    /// To be audited.
    pub pages: usize,
}

impl Pages {
    /// Enough for `peak` units in blocks of up to `block`, that expire at up to `ages` steps.
    fn new(peak: u64, block: u64, ages: u64, arena: u64, least_arenas: u64) -> Self {
        // Each age has one page that is part full, and every other page wastes less than a block.
        // This size makes the two losses equal.
        let ideal = (peak as f64 * block as f64 / ages as f64).sqrt() as u64;
        let per_arena = (arena / ideal.max(block)).max(1);
        let size = (arena / per_arena).min(ideal + ideal / 2).max(block);

        // Also, two pages in a row hold more than one could.
        let count = (peak / (size - block + 1)).min(2 * peak / size) + ages;
        let arenas = count.div_ceil((arena / size).max(1));
        if arenas >= least_arenas {
            return Self { size, count, arenas };
        }
        // Only tests ask for more arenas than are needed, and they should meet unequal ones.
        Self { size, count: count.next_multiple_of(least_arenas) + 1, arenas: least_arenas }
    }

    /// The bytes of each.
    pub fn arenas(self) -> impl Iterator<Item = u64> {
        let pages = move |arena: u64| (self.count - arena).div_ceil(self.arenas);
        (0..self.arenas).map(move |arena| pages(arena) * self.size * UNIT_BYTES)
    }

    pub fn arena_bits(self) -> u32 {
        (self.count.div_ceil(self.arenas) * self.size).next_power_of_two().ilog2()
    }

    pub fn address(self, page: u64) -> Address {
        ((page % self.arenas) << self.arena_bits() | (page / self.arenas * self.size)) as Address
    }

    /// The arena of an address, and the byte within it.
    pub fn locate(self, address: Address) -> (usize, u64) {
        let address = u64::from(address);
        let bits = self.arena_bits();
        ((address >> bits) as usize, address % (1 << bits) * UNIT_BYTES)
    }

    fn can_be_bound(self, cuts: &Cuts) -> bool {
        self.arenas <= cuts.most_arenas().into()
            && self.arenas << self.arena_bits() <= 1 << Address::BITS
    }
}

impl Lists {
    pub fn bytes(self) -> [u64; 4] {
        let bytes = [
            self.jobs * size_of::<GroupJob>(),
            self.groups * size_of::<Group>(),
            // The kernel reads one extent past the one that it needs.
            (self.extents + 1) * size_of::<Extent>(),
            self.pages * size_of::<Page>(),
        ];
        // No buffer is smaller than a unit.
        bytes.map(|bytes| UNIT_BYTES.max(bytes as u64))
    }
}

impl Layout {
    /// For a run that holds up to `peak` bytes of labels, whether or not the device can take it.
    pub fn new(plan: &Plan, mut cuts: Cuts, blocks: Blocks, peak: u64) -> Self {
        let mut group_count = 0;
        let mut block = 0;
        let mut group = 0;
        for id in plan.all_groups() {
            let size = blocks.size(plan, id);
            let count = blocks.covering(plan, id.into()).len();
            group_count += 1;
            block = size.max(block);
            group = group.max(size * count as u64);
        }

        let ages = plan.links.depth() as u64 + 1;
        let binding = cuts.limits.binding;
        let in_arenas_of = |bytes: u64| {
            Pages::new(peak / UNIT_BYTES, block, ages, bytes / UNIT_BYTES, cuts.arenas.into())
        };
        let pages = match in_arenas_of(binding.min(USUAL_ARENA)) {
            usual if usual.can_be_bound(&cuts) => usual,
            _ => in_arenas_of(binding),
        };

        // A band starts in a page that is part full, and ends in one.
        let extents_per_group = (2 * (PREFIX_TERMS as u64 + 1 + group / pages.size)) as usize;
        let jobs = cuts.jobs.min(group_count);
        let groups = group_count.min(4 * jobs) + GROUPS_PER_JOB;
        let extents = 8 * groups + GROUPS_PER_JOB * extents_per_group;
        let rows = Rows::new(plan, cuts.programs.min(binding));
        let moves = size_of::<Tables>() + Ladders::rung_count(&plan.prefixes) * size_of::<Rung>();
        let tables = [moves as u64, rows.bytes(plan), census_bytes(plan).max(UNIT_BYTES)];

        // A small run needs no large transfers.
        cuts.piece = cuts.piece.min(Stream::piece_for(16 * (peak + tables[0])));
        let [span, census_span] =
            longest_spans(plan, rows, extents_per_group as u64).map(|span| span.min(cuts.span));
        let census_span = (!plan.gauges.is_empty()).then_some(census_span);
        let audited = (cuts.words / (pages.size * UNIT as u64)).min(pages.count);
        let audited = audited.clamp(1, MAX_WORKGROUPS.into()) as usize;
        let lists = Lists { jobs, groups, extents, extents_per_group, pages: audited };
        Self { cuts, blocks, rows, pages, lists, span, census_span, tables }
    }

    /// On the device.
    pub fn bytes(&self) -> u64 {
        let others = self.tables.into_iter().chain(self.lists.bytes()).sum::<u64>() + Stream::BYTES;
        self.pages.count * self.pages.size * UNIT_BYTES + others
    }

    /// On the host: the lists, the ladders, the programs, and what is on its way to or from the device.
    pub fn host_bytes(&self) -> u64 {
        let [making, uploading] = Ladders::host_bytes(self.tables[0]);
        let running =
            self.lists.bytes().iter().sum::<u64>() + Stream::mapped_bytes(self.cuts.piece);
        making.max(uploading + running) + self.tables[1] + self.tables[2]
    }

    /// Whether the kernel can reach all the arenas at once. If not, fewer labels must be held.
    pub fn can_be_bound(&self) -> bool {
        self.pages.can_be_bound(&self.cuts)
    }

    /// About the most bytes of labels that can be bound.
    pub fn reach(cuts: &Cuts) -> u64 {
        (u64::from(cuts.most_arenas()) * cuts.limits.binding).min(UNIT_BYTES << Address::BITS)
    }

    pub fn kernels(&self) -> Kernels {
        Kernels {
            labelling: self.rows.labelling(),
            census: self.census_span.is_some(),
            form: self.cuts.form(self.pages.arenas as u32),
        }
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
        let buffers = self.tables.into_iter().chain(self.lists.bytes());
        let largest = Bytes(buffers.fold(self.pages.size * UNIT_BYTES, u64::max));
        if largest > limit {
            bail!(
                TooLarge,
                "n = {n} needs {largest} in one buffer, but this GPU binds {limit}; use `device = cpu`"
            );
        }
        if self.span == 0 || self.census_span == Some(0) {
            bail!(TooLarge, "the prefixes of n = {n} are too long for the GPU; use `device = cpu`");
        }
        Ok(())
    }
}

/// The most units that keep all the loops of an invocation within [`MAX_ITERATIONS`], to label and
/// to count. Leaving a loop counts as one more round of it.
fn longest_spans(plan: &Plan, rows: Rows, extents: u64) -> [u32; 2] {
    const BINARY_SEARCH: u64 = 33;
    // Each load of a window serves at least one word of a unit.
    const TAP: u64 = UNIT as u64 + 2;
    let Plan { rules, links, .. } = plan;
    let in_fours = |count: usize| count.div_ceil(4) as u64 + 1;

    // Finding a prefix takes two rounds for each term, and at most one more for each copy of a term
    // that leaves a choice.
    let first_fork = plan.prefixes.nodes.iter().find(|node| node.skipped > 0);
    let copies = first_fork.map_or(0, |node| rules.n / rules.terms[node.term()]);
    let unrank = 2 * rules.terms.len() as u64 + copies;
    let locate = BINARY_SEARCH
        + (2 * PREFIX_TERMS + MAX_DEMANDS + 4) as u64
        + unrank
        + extents
        + in_fours(links.outer.len()) * (PREFIX_TERMS as u64 + extents + 3);

    let planes = plan.planes.count;
    let search = if matches!(rows, Rows::Short(_)) { 0 } else { BINARY_SEARCH };
    let gather = 2 + in_fours(links.aligned) + TAP * shifted_taps(plan).count() as u64;
    let settle = match rows {
        Rows::Planes => (2 + UNIT * (2 + planes.div_ceil(UNIT))) as u64,
        Rows::Short(_) | Rows::Any => 2 * TAP,
    };
    // In each plane, a unit is also read back for its checksum, and its neighbours may be padded.
    let each_unit = search + (gather + 3) * planes as u64 + settle;
    let label = MAX_ITERATIONS.saturating_sub(locate) / each_unit;

    // The census passes over the rows before its span, clears and empties its counters, and takes
    // each word's bits one at a time.
    let skipped = 2 * (rules.n / u64::from(plan.shapes.third) + 1);
    let count = MAX_ITERATIONS.saturating_sub(locate + skipped + 256) / (UNIT as u64 * 36);
    [label as u32, count as u32]
}
