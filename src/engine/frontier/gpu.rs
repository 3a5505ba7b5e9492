//! The frontier engine on a GPU. The kernels are `shaders/frontier_*.wgsl`; the host cuts the
//! batches and merges their successors.

use super::{
    fold::{Direction, Neighbours},
    graph::Graph,
    keys::Step,
};
use crate::{
    engine::watch::Observer,
    error::Result,
    game::contest::Contest,
    gpu::{
        Buffer, Dispatch, Gpu, MAX_ITERATIONS, MAX_WORKGROUPS, Shader, Stream, WORKGROUP, shader,
    },
};
use itertools::Itertools;
use rayon::prelude::*;
use std::{collections::BTreeMap, ops::Range};

pub static EXPAND: Shader =
    shader!(["frontier_common"], "frontier_expand", [Read, Read, Write, Write, Write]);
pub static LABEL: Shader =
    shader!(["frontier_common"], "frontier_label", [Read, Read, Read, Read, Write]);
pub static SETTLE: Shader =
    shader!(["frontier_common"], "frontier_settle", [Read, Read, Write, Write]);

/// The parents for one invocation of `EXPAND`.
const TILE: usize = 32;
/// The most buffers of the largest size that are in use at once.
const BUFFERS: u64 = 16;

/// A GPU, and the bytes of it that may be used.
#[derive(Clone, Copy)]
pub struct Device<'a> {
    pub gpu: &'a Gpu,
    pub bytes: u64,
}

impl Device<'_> {
    /// The most words in one buffer. 64 MiB of keys is a dispatch of some milliseconds.
    fn words(self) -> usize {
        (self.gpu.binding.min((self.bytes / BUFFERS).clamp(1 << 10, 64 << 20)) / 4) as usize
    }
}

/// Lays out steps as `shaders/frontier_common.wgsl` reads them, each with its range of children.
fn encode<'a>(steps: impl ExactSizeIterator<Item = (&'a Step, Range<usize>)>) -> Vec<u32> {
    let mut words = vec![0; 4 * steps.len()];
    for (index, (step, children)) in steps.enumerate() {
        let guards = words.len();
        for guard in &step.guards {
            words.extend([
                guard.field.word as u32,
                guard.field.shift,
                guard.field.mask,
                guard.least,
                guard.most,
            ]);
        }
        let entry = [guards, words.len(), children.start, children.end];
        words[4 * index..][..4].copy_from_slice(&entry.map(|number| number as u32));
        words.extend(&step.delta);
    }
    words
}

/// A storage buffer that is replaced by a larger one when need be.
struct Growing(Buffer);

impl Growing {
    fn new(gpu: &Gpu) -> Result<Self> {
        gpu.storage(0).map(Self)
    }

    fn words(&self) -> usize {
        self.0.size() as usize / 4
    }

    fn reserve(&mut self, device: Device<'_>, stream: &mut Stream<'_>, words: usize) -> Result<()> {
        if self.words() < words {
            self.0 = device.gpu.storage((2 * words).min(device.words()).max(words) as u64)?;
            stream.forget_bindings();
        }
        Ok(())
    }

    fn fill(&mut self, device: Device<'_>, stream: &mut Stream<'_>, words: &[u32]) -> Result<()> {
        self.reserve(device, stream, words.len())?;
        stream.write(&self.0, 0, words)
    }
}

pub struct Expander<'a> {
    device: Device<'a>,
    stream: Stream<'a>,
    width: usize,
    step_count: usize,
    steps: Buffer,
    reserved: Buffer,
    keys: Growing,
    notes: Growing,
    successors: Growing,
    /// How many batches were run again for want of room.
    pub overflows: usize,
}

impl<'a> Expander<'a> {
    pub fn new(device: Device<'a>, steps: &[Step], width: usize) -> Result<Self> {
        let (gpu, stream) = (device.gpu, Stream::new(device.gpu)?);
        let (step_count, steps) =
            (steps.len(), stream.upload(&encode(steps.iter().map(|step| (step, 0..0))))?);
        let (keys, notes, successors) =
            (Growing::new(gpu)?, Growing::new(gpu)?, Growing::new(gpu)?);
        Ok(Self {
            device,
            stream,
            width,
            step_count,
            steps,
            reserved: gpu.storage(1)?,
            keys,
            notes,
            successors,
            overflows: 0,
        })
    }

    /// The successors by each step, in the order of their parents.
    pub fn expand(&mut self, parents: &[u32]) -> Result<Vec<Vec<u32>>> {
        let (words, mut runs) = (self.device.words(), vec![Vec::new(); self.step_count]);
        let tiles = (words / 2).min((MAX_WORKGROUPS * WORKGROUP) as usize) / self.step_count.max(1);
        let batch = (tiles * TILE).min(words / self.width).max(1);
        if self.step_count > 0 {
            parents
                .chunks(batch * self.width)
                .try_for_each(|parents| self.expand_batch(parents, &mut runs))?;
        }
        Ok(runs)
    }

    fn expand_batch(&mut self, parents: &[u32], runs: &mut [Vec<u32>]) -> Result<()> {
        let Self { device, ref mut stream, width, step_count, .. } = *self;
        let count = parents.len() / width;
        let tiles = count.div_ceil(TILE);
        let (invocations, capacity) =
            ((tiles * step_count) as u32, self.successors.words() / width);
        self.keys.fill(device, stream, parents)?;
        self.notes.reserve(device, stream, 2 * invocations as usize)?;
        stream.write(&self.reserved, 0, &[0])?;
        stream.dispatch(Dispatch {
            shader: &EXPAND,
            buffers: &[
                &self.keys.0,
                &self.steps,
                &self.reserved,
                &self.notes.0,
                &self.successors.0,
            ],
            params: &[width, count, step_count, capacity].map(|number| number as u32),
            workgroups: invocations.div_ceil(WORKGROUP),
            work: invocations,
        })?;
        let notes = stream
            .read(&[(&self.reserved, 0..1), (&self.notes.0, 0..2 * u64::from(invocations))])?;
        let needed = notes[0] as usize * width;
        if needed > capacity * width {
            self.overflows += 1;
            if needed <= device.words() || count == 1 {
                self.successors.reserve(device, stream, needed)?;
                return self.expand_batch(parents, runs);
            }
            return parents
                .chunks(count.div_ceil(2) * width)
                .try_for_each(|half| self.expand_batch(half, runs));
        }
        let successors = stream.read(&[(&self.successors.0, 0..needed as u64)])?;
        for (run, notes) in runs.iter_mut().zip(notes[1..].as_chunks::<2>().0.chunks(tiles)) {
            for &[start, length] in notes {
                run.extend(&successors[start as usize * width..][..length as usize * width]);
            }
        }
        Ok(())
    }
}

/// The keys and labels of consecutive positions.
struct Page {
    keys: Buffer,
    labels: Buffer,
}

struct Labeller<'a> {
    graph: &'a Graph,
    device: Device<'a>,
    stream: Stream<'a>,
    /// The positions in a page, and the most in a batch.
    page_size: usize,
    pages: BTreeMap<usize, Page>,
    keys: Growing,
    steps: Growing,
    found: Growing,
    settled: Growing,
    labels: Vec<u64>,
}

/// The label of every position.
pub fn label(
    graph: &Graph,
    contest: Contest,
    device: Device<'_>,
    observer: &dyn Observer,
) -> Result<Vec<u64>> {
    let (gpu, neighbours) = (device.gpu, Neighbours::new(graph, Direction::FromChildren));
    let page_size = (device.words() / graph.packing.width.max(4)).clamp(1, 1 << 20);
    let mut labeller = Labeller {
        graph,
        device,
        stream: Stream::new(gpu)?,
        page_size,
        pages: BTreeMap::new(),
        keys: Growing::new(gpu)?,
        steps: Growing::new(gpu)?,
        found: Growing::new(gpu)?,
        settled: Growing::new(gpu)?,
        labels: vec![0; graph.len()],
    };
    for (index, level) in graph.levels.iter().enumerate().rev() {
        let steps = neighbours.rays(index).into_iter().flatten();
        let steps =
            steps.map(|(step, level)| (step, graph.levels[level].indices.clone())).collect_vec();
        for first in level.indices.clone().step_by(page_size) {
            labeller.label_batch(
                first..level.indices.end.min(first + page_size),
                &steps,
                contest,
            )?;
        }
        observer.tick(level.indices.len() as u64)?;
    }
    Ok(labeller.labels)
}

fn overlap(a: &Range<usize>, b: &Range<usize>) -> Range<usize> {
    a.start.max(b.start)..a.end.min(b.end)
}

fn halves(labels: &[u64]) -> Vec<u32> {
    labels.iter().flat_map(|&label| [label as u32, (label >> 32) as u32]).collect()
}

impl Labeller<'_> {
    fn page_range(&self, page: usize) -> Range<usize> {
        page * self.page_size..self.graph.len().min((page + 1) * self.page_size)
    }

    fn load_page(&mut self, page: usize) -> Result<()> {
        if !self.pages.contains_key(&page) {
            // Half the budget holds pages. The furthest is the least likely to be needed again.
            let page_bytes = 4 * self.page_size * (self.graph.packing.width + 2);
            if (self.pages.len() * page_bytes) as u64 > self.device.bytes / 2 {
                self.pages.pop_last();
                self.stream.forget_bindings();
            }
            let indices = self.page_range(page);
            let keys = self.stream.upload(self.graph.keys_of(indices.clone()))?;
            self.pages.insert(
                page,
                Page { keys, labels: self.stream.upload(&halves(&self.labels[indices]))? },
            );
        }
        Ok(())
    }

    fn label_batch(
        &mut self,
        parents: Range<usize>,
        steps: &[(&Step, Range<usize>)],
        contest: Contest,
    ) -> Result<()> {
        let (graph, device, count) = (self.graph, self.device, parents.len());
        self.keys.fill(device, &mut self.stream, graph.keys_of(parents.clone()))?;
        self.found.reserve(device, &mut self.stream, 4 * count)?;
        self.settled.reserve(device, &mut self.stream, 2 * count)?;
        let pages = steps.iter().flat_map(|(_, children)| {
            children.start / self.page_size..children.end.div_ceil(self.page_size)
        });
        for page in pages.sorted().dedup() {
            self.search_page(page, count, steps)?;
        }

        let degree = |counts: &mut Vec<u64>, index| {
            graph.unpack(index, counts);
            graph.problem.rules.degree(counts)
        };
        let edges: u64 =
            parents.clone().into_par_iter().with_min_len(1 << 12).map_init(Vec::new, degree).sum();
        let masks = halves(&[contest.last_seats, contest.changes, contest.terminal()]);
        self.stream.dispatch(Dispatch {
            shader: &SETTLE,
            buffers: &[&self.keys.0, &self.steps.0, &self.found.0, &self.settled.0],
            params: &[&[0, count as u32, 0, 0, contest.seats], &masks[..]].concat(),
            workgroups: (count as u32).div_ceil(WORKGROUP),
            // The counter wraps, and so does this.
            work: (count as u64 + edges) as u32,
        })?;
        let settled = self.stream.read(&[(&self.settled.0, 0..2 * count as u64)])?;
        for (label, &[low, high]) in
            self.labels[parents.clone()].iter_mut().zip(settled.as_chunks().0)
        {
            *label = u64::from(high) << 32 | u64::from(low);
        }
        for (&page, held) in
            self.pages.range(parents.start / self.page_size..parents.end.div_ceil(self.page_size))
        {
            let changed = overlap(&parents, &self.page_range(page));
            let at = 2 * (changed.start % self.page_size) as u64;
            self.stream.write(&held.labels, at, &halves(&self.labels[changed]))?;
        }
        Ok(())
    }

    fn search_page(
        &mut self,
        page: usize,
        count: usize,
        steps: &[(&Step, Range<usize>)],
    ) -> Result<()> {
        self.load_page(page)?;
        let (width, indices) = (self.graph.packing.width, self.page_range(page));
        let here = steps
            .iter()
            .map(|(step, children)| (*step, overlap(children, &indices)))
            .filter(|(_, children)| !children.is_empty());
        let here = here
            .map(|(step, children)| {
                (step, children.start - indices.start..children.end - indices.start)
            })
            .collect_vec();
        // A step is a loop over its guards, and a binary search that compares word by word.
        let guards = here.iter().map(|(step, _)| step.guards.len()).max().unwrap_or(0);
        let by_loops = MAX_ITERATIONS as usize / 2 / (guards + 22 * (width + 2));
        let by_size = self.device.words() / (4 + 5 * guards + width);
        for steps in here.chunks(by_loops.min(by_size).clamp(1, 64)) {
            self.steps.fill(self.device, &mut self.stream, &encode(steps.iter().cloned()))?;
            let Page { keys, labels } = &self.pages[&page];
            self.stream.dispatch(Dispatch {
                shader: &LABEL,
                buffers: &[&self.keys.0, &self.steps.0, keys, labels, &self.found.0],
                params: &[width, count, steps.len()].map(|number| number as u32),
                workgroups: (count as u32).div_ceil(WORKGROUP),
                work: (count * steps.len()) as u32,
            })?;
            // The next steps will take the place of these.
            self.stream.submit()?;
        }
        Ok(())
    }
}
