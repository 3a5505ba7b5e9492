//! Forwards: the successors of a level's positions.

use super::{
    Device, Growing, Steps,
    records::{Note, Params, TILE, WORKGROUP},
};
use crate::{
    engine::frontier::keys::Step,
    error::Result,
    gpu::{Buffer, Dispatch, MAX_WORKGROUPS, Shader, Stream, shader},
};
use bytemuck::Zeroable;

pub static EXPAND: Shader =
    shader!(["frontier_common"], "frontier_expand", [Read, Read, Read, Read, Write, Write, Write]);

pub struct Expander<'a> {
    device: Device<'a>,
    stream: Stream<'a>,
    width: usize,
    step_count: usize,
    steps: Steps,
    reserved: Buffer,
    keys: Growing<u32>,
    notes: Growing<Note>,
    successors: Growing<u32>,
    /// How many batches were run again for want of room.
    pub overflows: usize,
}

impl<'a> Expander<'a> {
    pub fn new(device: Device<'a>, all: &[Step], width: usize) -> Result<Self> {
        let (mut stream, mut steps) = (device.stream()?, Steps::new(device)?);
        steps.fill(device, &mut stream, all.iter().map(|step| (step, 0..0)))?;
        Ok(Self {
            device,
            width,
            step_count: all.len(),
            steps,
            reserved: stream.upload(&[0u32])?,
            stream,
            keys: Growing::new(device)?,
            notes: Growing::new(device)?,
            successors: Growing::new(device)?,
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
        let (invocations, capacity) = (tiles * step_count, self.successors.capacity() / width);
        self.keys.fill(device, stream, parents)?;
        self.notes.reserve(device, stream, invocations)?;
        stream.write(&self.reserved, 0, &[0u32])?;
        let [steps, guards, deltas] = self.steps.buffers();
        let (keys, notes, successors) =
            (&self.keys.buffer, &self.notes.buffer, &self.successors.buffer);
        stream.dispatch(Dispatch {
            shader: &EXPAND,
            buffers: &[keys, steps, guards, deltas, &self.reserved, notes, successors],
            arenas: None,
            params: Params {
                width: width as u32,
                count: count as u32,
                step_count: step_count as u32,
                capacity: capacity as u32,
                ..Params::zeroed()
            },
            grid: [(invocations as u32).div_ceil(WORKGROUP), 1],
            work: invocations as u32,
        })?;
        let notes = self.notes.read(stream, invocations)?;
        let needed = notes.iter().map(|note| note.length as usize).sum::<usize>() * width;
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
        let successors = self.successors.read(stream, needed)?;
        for (run, notes) in runs.iter_mut().zip(notes.chunks(tiles)) {
            for &Note { start, length } in notes {
                run.extend(&successors[start as usize * width..][..length as usize * width]);
            }
        }
        Ok(())
    }
}
