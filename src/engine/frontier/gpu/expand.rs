//! Forwards: the successors of a level's positions.

use super::{
    GpuShare, Growing, KeyMoves,
    records::{BUNDLE, Note, Params, WORKGROUP},
};
use crate::{
    engine::frontier::moves::KeyMove,
    error::Result,
    gpu::{Buffer, Dispatch, MAX_WORKGROUPS, Shader, Stream, shader},
};
use bytemuck::Zeroable;

pub static EXPAND: Shader =
    shader!(["frontier_common"], "frontier_expand", [Read, Read, Read, Read, Write, Write, Write]);

pub struct Expander<'a> {
    device: GpuShare<'a>,
    stream: Stream<'a>,
    width: usize,
    move_count: usize,
    moves: KeyMoves,
    reserved: Buffer,
    keys: Growing<u32>,
    notes: Growing<Note>,
    successors: Growing<u32>,
    /// How many batches were run again for want of room.
    pub overflows: usize,
}

impl<'a> Expander<'a> {
    pub async fn new(device: GpuShare<'a>, all: &[KeyMove], width: usize) -> Result<Self> {
        let mut stream = device.stream()?;
        let mut moves = KeyMoves::new(device)?;
        moves.fill(device, &mut stream, all.iter().map(|key_move| (key_move, 0..0))).await?;
        Ok(Self {
            device,
            width,
            move_count: all.len(),
            moves,
            reserved: stream.upload(&[0u32]).await?,
            stream,
            keys: Growing::new(device)?,
            notes: Growing::new(device)?,
            successors: Growing::new(device)?,
            overflows: 0,
        })
    }

    /// The successors by each key move, in the order of their parents.
    pub async fn expand(&mut self, parents: &[u32]) -> Result<Vec<Vec<u32>>> {
        let mut runs = vec![Vec::new(); self.move_count];
        if self.move_count == 0 {
            return Ok(runs);
        }

        let words = self.device.words();
        let bundles = (words / 2).min((MAX_WORKGROUPS * WORKGROUP) as usize) / self.move_count;
        let batch = (bundles * BUNDLE).min(words / self.width).max(1);
        for parents in parents.chunks(batch * self.width) {
            self.expand_batch(parents, &mut runs).await?;
        }
        Ok(runs)
    }

    async fn expand_batch(&mut self, parents: &[u32], runs: &mut [Vec<u32>]) -> Result<()> {
        let Self { device, ref mut stream, width, move_count, .. } = *self;
        let count = parents.len() / width;
        let bundles = count.div_ceil(BUNDLE);
        let invocations = bundles * move_count;
        let capacity = self.successors.capacity() / width;
        self.keys.fill(device, stream, parents).await?;
        self.notes.reserve(device, stream, invocations)?;
        stream.write(&self.reserved, 0, &[0u32]).await?;

        let [moves, guards, deltas] = self.moves.buffers();
        let keys = &self.keys.buffer;
        let notes = &self.notes.buffer;
        let successors = &self.successors.buffer;
        let dispatch = Dispatch {
            shader: &EXPAND,
            buffers: &[keys, moves, guards, deltas, &self.reserved, notes, successors],
            params: Params {
                width: width as u32,
                count: count as u32,
                move_count: move_count as u32,
                capacity: capacity as u32,
                ..Params::zeroed()
            },
            grid: [(invocations as u32).div_ceil(WORKGROUP), 1],
            work: invocations as u32,
        };
        stream.dispatch(dispatch).await?;

        let notes = self.notes.read(stream, invocations).await?;
        let needed = notes.iter().map(|note| note.length as usize).sum::<usize>() * width;
        if needed > capacity * width {
            self.overflows += 1;
            let mut batch = count.div_ceil(2);
            if needed <= device.words() || count == 1 {
                self.successors.reserve(device, stream, needed)?;
                batch = count;
            }
            for parents in parents.chunks(batch * width) {
                Box::pin(self.expand_batch(parents, runs)).await?;
            }
            return Ok(());
        }

        let successors = self.successors.read(stream, needed).await?;
        for (run, notes) in runs.iter_mut().zip(notes.chunks(bundles)) {
            for &Note { start, length } in notes {
                run.extend(&successors[start as usize * width..][..length as usize * width]);
            }
        }
        Ok(())
    }
}
