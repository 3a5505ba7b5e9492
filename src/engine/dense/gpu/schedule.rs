//! Cuts groups into batches, and batches into dispatches that keep within every device's limits.
//! Pure, so that it can be checked at sizes that no test can run.

use super::{arenas::Arenas, tables::Tables};
use crate::{
    bytes::Bytes,
    engine::dense::{
        plan::{GroupId, MAX_TERMS, Plan},
        prefixes::FIRST,
    },
    error::{Result, bail},
    gpu::{MAX_ITERATIONS, MAX_WORKGROUPS, WORKGROUP},
};

pub const NONE: u32 = u32::MAX;
/// How many arenas a gather binds besides its own.
pub const SOURCES: usize = 3;
/// The words that `locate` writes for a slab, besides one for each link.
pub const LOCATED_FIELDS: u64 = 3;
const JOB_FIELDS: usize = 7;

/// How finely the work is cut. Results do not depend on any of it.
#[derive(Clone, Copy, Debug)]
pub struct Grain {
    /// The most words in any buffer, and in an arena unless one group needs more.
    pub binding: u64,
    pub arena: u64,
    /// The most words labelled by one batch, and about as many by one submission. The default is
    /// 1.5e9 positions: tens of milliseconds on a card, and within 32-bit counters.
    pub batch: u64,
    /// The words of the buffers `located` and `jobs`.
    pub located: u64,
    pub jobs: u64,
    /// The words of a slab that one invocation takes. The first is a multiple of 8.
    pub gather_span: u32,
    pub sweep_span: u32,
}

impl Grain {
    pub fn new(binding_bytes: u64, budget_bytes: u64) -> Self {
        let arena = binding_bytes / 4;
        let buffer = |most: u64| (budget_bytes / 64).clamp(1 << 10, most).min(arena);
        Self {
            binding: arena,
            arena,
            batch: 1 << 26,
            located: buffer(1 << 24),
            jobs: buffer(1 << 18),
            gather_span: 384,
            sweep_span: 8192,
        }
    }

    /// The most rounds of all loops together in one invocation of any kernel.
    pub fn iterations(&self, plan: &Plan) -> u64 {
        let (rules, links) = (&plan.rules, plan.links.outer.len() as u64);
        // A walk takes one node for each term, and one for each copy beyond the lowest two terms.
        let walk =
            rules.terms.len() as u64 + rules.terms.get(FIRST + 2).map_or(0, |term| rules.n / term);
        let locate = (links + 1) * (walk + 2) + MAX_TERMS as u64;
        let gather = u64::from(self.gather_span / 8) * (4 * links + 12);
        // Two binary searches come on top.
        locate.max(gather).max(self.sweep_span.into()) + 2 * 33
    }

    /// Refuses a plan that cannot be cut this finely.
    pub fn check(&self, plan: &Plan, largest_group: u64) -> Result<()> {
        let slab = plan.all_groups().map(|id| plan.shape(id).words() as u64).max().unwrap_or(0);
        let piece = largest_group.max(Tables::new(plan).words());
        if piece > self.binding {
            let (n, piece, limit) = (plan.rules.n, Bytes(4 * piece), Bytes(4 * self.binding));
            bail!(
                TooLarge,
                "n = {n} needs {piece} in one buffer, but this GPU binds {limit}; use --device cpu"
            );
        }
        if slab > u64::from(self.gather_span * MAX_WORKGROUPS)
            || self.iterations(plan) > MAX_ITERATIONS
        {
            bail!(
                TooLarge,
                "the slabs of n = {} are too long for the GPU; use --device cpu",
                plan.rules.n
            );
        }
        Ok(())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Locate,
    Gather { sources: [u32; SOURCES] },
    Sweep,
}

#[derive(Clone, Copy, Debug)]
pub struct Pass {
    pub stage: Stage,
    pub span: u32,
    /// Slabs of up to this many words are settled by a gather: by this pass, if it is one.
    pub short: u32,
    pub round: u32,
    pub workgroups: u32,
    pub work: u64,
}

/// Jobs of one step that write to one arena.
#[derive(Default)]
pub struct Batch {
    pub arena: u32,
    /// As `job_of` in `shaders/dense_common.wgsl` reads them.
    pub jobs: Vec<u32>,
    /// Each job's slabs, and the words in each.
    sizes: Vec<(u64, u64)>,
    sources: Vec<u32>,
    pub words: u64,
    pub located: u64,
    tiles: u32,
    spans: u32,
}

pub fn job_size(plan: &Plan) -> usize {
    JOB_FIELDS + 3 * plan.links.hops.len()
}

/// The batches that label some groups of one step, all of which have their homes.
pub fn batches(
    plan: &Plan,
    tables: &Tables,
    arenas: &Arenas,
    grain: Grain,
    groups: &[GroupId],
) -> Vec<Batch> {
    let located_per_slab = LOCATED_FIELDS + plan.links.outer.len() as u64;
    let (mut batches, mut batch) = (Vec::new(), Batch::default());
    for &id in groups {
        let (home, slabs, words) =
            (arenas.home(id), plan.group(id).slabs, plan.shape(id).words() as u64);
        let spans = words.div_ceil(grain.gather_span.into()) as u32;
        let mut first = 0;
        while first < slabs {
            let room = (grain.batch.saturating_sub(batch.words) / words)
                .min((grain.located - batch.located) / located_per_slab)
                .min(u64::from((MAX_WORKGROUPS - batch.spans) / spans * WORKGROUP));
            let listed = (batch.jobs.len() + job_size(plan)) as u64;
            if !batch.jobs.is_empty()
                && (room == 0 || batch.arena != home.arena || listed > grain.jobs)
            {
                batches.push(std::mem::take(&mut batch));
                continue;
            }
            let count = room.clamp(1, (slabs - first).into()) as u32;
            batch.arena = home.arena;
            batch.jobs.extend([batch.tiles, batch.spans, tables.number(id), first, count]);
            batch.jobs.extend([home.words.start, batch.located as u32]);
            for &hop in &plan.links.hops {
                batch.add_child(plan.child(id, hop).and_then(|child| {
                    let Some(home) = arenas.find(child) else {
                        assert!(
                            plan.part(child, hop.age).is_none(),
                            "children are held before their parents"
                        );
                        return None;
                    };
                    Some([tables.number(child), home.arena, home.words.start])
                }));
            }
            batch.sizes.push((count.into(), words));
            batch.words += u64::from(count) * words;
            batch.located += u64::from(count) * located_per_slab;
            batch.tiles += count.div_ceil(WORKGROUP);
            batch.spans += count.div_ceil(WORKGROUP) * spans;
            first += count;
        }
    }
    batches.extend((!batch.jobs.is_empty()).then_some(batch));
    batches
}

impl Batch {
    fn add_child(&mut self, child: Option<[u32; 3]>) {
        let record @ [_, arena, _] = child.unwrap_or([NONE; 3]);
        self.jobs.extend(record);
        if arena != NONE && arena != self.arena && !self.sources.contains(&arena) {
            self.sources.push(arena);
        }
    }

    pub fn job_count(&self) -> u32 {
        self.sizes.len() as u32
    }

    pub fn passes(&self, grain: Grain) -> impl Iterator<Item = Pass> {
        let (slabs, short) = (self.sizes.iter().map(|&(slabs, _)| slabs).sum(), grain.gather_span);
        let locate = Pass {
            stage: Stage::Locate,
            span: 0,
            short,
            round: 0,
            workgroups: self.tiles,
            work: slabs,
        };
        let rounds = self.sources.len().div_ceil(SOURCES).max(1);
        let gathers = (0..rounds).map(move |round| Pass {
            stage: Stage::Gather {
                sources: std::array::from_fn(|i| {
                    *self.sources.get(SOURCES * round + i).unwrap_or(&NONE)
                }),
            },
            span: grain.gather_span,
            short: if round + 1 == rounds { short } else { 0 },
            round: round as u32,
            workgroups: self.spans,
            work: self.words,
        });
        let sweeps = (0..).map(move |round| {
            let span = u64::from(grain.sweep_span);
            let left = |words: u64| words.saturating_sub(u64::from(round) * span).min(span);
            let long = self.sizes.iter().filter(|&&(_, words)| words > short.into());
            let work = long.map(|&(slabs, words)| slabs * left(words)).sum();
            Pass { stage: Stage::Sweep, span: grain.sweep_span, round, work, ..locate }
        });
        [locate].into_iter().chain(gathers).chain(sweeps.take_while(|pass| pass.work > 0))
    }
}
