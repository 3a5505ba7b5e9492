//! Data on its way to the device, and back.

use super::{Slice, Stream, flight::Cargo};
use crate::{error::Result, gpu::Buffer};
use bytemuck::Pod;

/// Words that a stream was asked for, and will hand over.
#[must_use]
pub struct Download {
    /// The number of the submission that brings the last of them, if there are any.
    last: Option<u64>,
}

impl Stream<'_> {
    /// Writes from the byte `at` on: after all that is submitted, and before all that is merely
    /// recorded.
    pub async fn write<T: Pod>(&mut self, buffer: &Buffer, mut at: u64, items: &[T]) -> Result<()> {
        for bytes in bytemuck::cast_slice::<T, u8>(items).chunks(self.piece as usize) {
            self.stage(bytes.len() as u64).await?;
            self.gpu.guarded(|| self.gpu.queue().write_buffer(buffer, at, bytes))?;
            at += bytes.len() as u64;
        }
        Ok(())
    }

    /// Waits and submits as a write of so many bytes would.
    pub async fn rehearse_write(&mut self, bytes: u64) -> Result<()> {
        for at in (0..bytes).step_by(self.piece as usize) {
            self.stage(self.piece.min(bytes - at)).await?;
        }
        Ok(())
    }

    /// Waits until so many more bytes may be on their way. Past its memory, a device is lost. With
    /// two pieces, it can take in one while the host fills the other.
    async fn stage(&mut self, bytes: u64) -> Result<()> {
        if self.staged + bytes > self.piece {
            self.launch(Vec::new(), None).await?;
        }
        while self.on_the_way() + bytes > 2 * self.piece {
            self.land().await?;
        }

        self.staged += bytes;
        let mut traffic = self.gpu.traffic();
        traffic.bytes_sent += bytes;
        traffic.most_staged = traffic.most_staged.max(self.on_the_way());
        Ok(())
    }

    fn on_the_way(&self) -> u64 {
        self.staged + self.flights.iter().map(|flight| flight.staged).sum::<u64>()
    }

    /// A new storage buffer that holds these items.
    pub async fn upload<T: Pod>(&mut self, items: &[T]) -> Result<Buffer> {
        let buffer = self.gpu.storage(size_of_val(items).max(size_of::<T>()) as u64)?;
        self.write(&buffer, 0, items).await.map(|()| buffer)
    }

    /// Asks for these slices, one after another, as all the work so far leaves them. Later work may
    /// overwrite them at once.
    pub async fn download(&mut self, slices: &[Slice<'_>]) -> Result<Download> {
        self.submit().await?;
        let pieces = in_pieces(slices, self.piece);
        if pieces.is_empty() {
            return Ok(Download { last: None });
        }

        let last = self.launched + pieces.len() as u64;
        let bytes: u64 = slices.iter().map(|(_, bytes)| bytes.end - bytes.start).sum();
        let words = if self.is_rehearsal { 0 } else { bytes as usize / size_of::<u32>() };
        self.arrivals.insert(last, Vec::with_capacity(words));
        for slices in pieces {
            self.launch(Vec::new(), Some(Cargo { slices, download: last })).await?;
        }
        Ok(Download { last: Some(last) })
    }

    /// Waits for a download, but for no work that came after it.
    pub async fn receive(&mut self, download: Download) -> Result<Vec<u32>> {
        let Some(last) = download.last else { return Ok(Vec::new()) };
        self.land_up_to(last).await?;
        Ok(self.arrivals.remove(&last).expect("a download is received from its own stream"))
    }

    /// Waits for all work, and returns these slices, one after another.
    pub async fn read<T: Pod>(&mut self, slices: &[Slice<'_>]) -> Result<Vec<T>> {
        let download = self.download(slices).await?;
        self.land_up_to(self.launched).await?;
        let items = bytemuck::try_cast_vec(self.receive(download).await?);
        Ok(items.unwrap_or_else(|(_, words)| bytemuck::pod_collect_to_vec(&words)))
    }
}

/// Cuts slices into lists of exactly `piece` bytes, but for the last.
fn in_pieces<'a>(slices: &[Slice<'a>], piece: u64) -> Vec<Vec<Slice<'a>>> {
    let mut pieces = Vec::<Vec<_>>::new();
    let mut before = 0;
    for (buffer, mut rest) in slices.iter().cloned() {
        while !rest.is_empty() {
            let end = rest.end.min(rest.start + piece - before % piece);
            pieces.resize_with((before / piece) as usize + 1, Vec::new);
            pieces[(before / piece) as usize].push((buffer, rest.start..end));
            before += end - rest.start;
            rest.start = end;
        }
    }
    pieces
}
