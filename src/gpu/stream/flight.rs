//! One submission, from its launch to the check of what it did.
//!
//! It ends by copying all that the host wants of it to one buffer, its *landing*: a seal, the
//! counters of its dispatches, their timestamps, and a piece of some download. The seal is its own
//! number. Metal may drop a submission and report it as done, and if it only copied, no counter
//! would tell.

use super::{Slice, Stream};
use crate::{
    error::{Error, Result, bail},
    gpu::{
        Buffer,
        kernel::Kernel,
        mirror,
        timer::{Stamps, Timer},
        waiting::{self, Ticket},
    },
};
use futures_channel::oneshot;
use std::mem;
use web_time::Instant;
use wgpu::{BufferUsages as Usage, CommandEncoder};

pub const MAX_DISPATCHES: usize = 64;
/// Enough to keep the device busy while the host prepares more.
pub const IN_FLIGHT: usize = 3;
/// The bytes between two dispatches' parameters: the alignment that every device accepts.
pub const PARAMS: usize = 256;
/// Workgroups add to this many sets of counters in turn, so that they seldom wait for each other.
pub const COUNTER_SETS: usize = 32;
pub const COUNTERS: usize = COUNTER_SETS * size_of::<Counters>();
const SEAL: usize = size_of::<u64>();
/// The most bytes in a landing, apart from a download's.
pub const REPORT: u64 = (SEAL + MAX_DISPATCHES * (COUNTERS + size_of::<Stamps>())) as u64;

mirror! {
    struct Counters {
        sums: [u64; 2],
        work: u32,
        checksum: u32,
        _padding: [u32; 2],
    }
}

pub struct Recorded {
    pub kernel: Kernel,
    pub bindings: wgpu::BindGroup,
    /// They must last until it has been submitted.
    pub _buffers: Vec<Buffer>,
    pub grid: [u32; 2],
    pub work: u32,
}

/// A piece of a download.
pub struct Cargo<'a> {
    pub slices: Vec<Slice<'a>>,
    /// Its key in [`Stream::arrivals`].
    pub download: u64,
}

pub struct Flight {
    number: u64,
    ticket: Ticket,
    landing: Buffer,
    /// Tells whether that could be mapped.
    mapped: oneshot::Receiver<bool>,
    /// The bytes that it fills of its landing.
    length: u64,
    dispatches: Vec<Recorded>,
    download: Option<u64>,
    /// The bytes of the writes that it carries out. wgpu holds a copy of them until it ends.
    pub staged: u64,
}

impl Stream<'_> {
    /// Submits the writes so far, then these dispatches, and then the copies for this cargo.
    pub(super) async fn launch(
        &mut self,
        dispatches: Vec<Recorded>,
        cargo: Option<Cargo<'_>>,
    ) -> Result<()> {
        if self.flights.len() == IN_FLIGHT {
            self.land().await?;
        }
        self.launched += 1;
        let landing = self.landing(if cargo.is_some() { REPORT + self.piece } else { REPORT })?;
        let slices = cargo.iter().flat_map(|cargo| &cargo.slices).filter(|_| !self.is_rehearsal);

        let mut length = SEAL as u64;
        let commands = self.gpu.guarded(|| {
            self.gpu.queue().write_buffer(&self.seal, 0, bytemuck::bytes_of(&self.launched));
            let mut encoder = self.gpu.device().create_command_encoder(&Default::default());
            if !dispatches.is_empty() {
                length += self.encode(&mut encoder, &dispatches, &landing);
            }

            for (buffer, bytes) in slices {
                let count = bytes.end - bytes.start;
                encoder.copy_buffer_to_buffer(buffer, bytes.start, &landing, length, count);
                length += count;
            }
            encoder.copy_buffer_to_buffer(&self.seal, 0, &landing, 0, SEAL as u64);
            encoder.finish()
        })?;

        let ticket = self.gpu.submit((!self.is_rehearsal).then_some(commands))?;

        // A browser may take long over each answer, so it is asked for all of them early.
        let (notify, mapped) = oneshot::channel();
        let on_mapped = move |outcome: Result<(), _>| _ = notify.send(outcome.is_ok());
        self.gpu.guarded(|| landing.map_async(wgpu::MapMode::Read, ..length, on_mapped))?;

        self.flights.push_back(Flight {
            number: self.launched,
            ticket,
            landing,
            mapped,
            length,
            dispatches,
            download: cargo.map(|cargo| cargo.download),
            staged: mem::take(&mut self.staged),
        });
        Ok(())
    }

    fn landing(&mut self, bytes: u64) -> Result<Buffer> {
        match self.spare_landings.iter().position(|spare| spare.size() == bytes) {
            Some(index) => Ok(self.spare_landings.swap_remove(index)),
            None => self.gpu.buffer(bytes, Usage::MAP_READ | Usage::COPY_DST),
        }
    }

    /// Returns the bytes that their counters and timestamps take in the landing.
    fn encode(&self, encoder: &mut CommandEncoder, all: &[Recorded], landing: &Buffer) -> u64 {
        let counted = (all.len() * COUNTERS) as u64;
        encoder.clear_buffer(&self.counters, 0, Some(counted));

        // Timestamps are taken only at the ends of a pass.
        let per_pass = if self.timer.is_some() { 1 } else { all.len() };
        for (first, dispatches) in (0..).step_by(per_pass).zip(all.chunks(per_pass)) {
            let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor {
                label: None,
                timestamp_writes: self.timer.as_ref().map(|timer| timer.around(first)),
            });
            for (slot, dispatch) in (first..).zip(dispatches) {
                let offsets = [PARAMS, COUNTERS].map(|bytes| (slot * bytes) as u32);
                pass.set_pipeline(&dispatch.kernel.pipeline);
                pass.set_bind_group(0, &dispatch.bindings, &offsets);
                pass.dispatch_workgroups(dispatch.grid[0], dispatch.grid[1], 1);
            }
        }

        encoder.copy_buffer_to_buffer(&self.counters, 0, landing, SEAL as u64, counted);
        if let Some(timer) = &self.timer {
            timer.copy(encoder, all.len(), landing, SEAL as u64 + counted);
        }
        counted + self.stamp_bytes(all) as u64
    }

    fn stamp_bytes(&self, dispatches: &[Recorded]) -> usize {
        if self.timer.is_some() { dispatches.len() * size_of::<Stamps>() } else { 0 }
    }

    /// Waits for the submission with this number.
    pub(super) async fn land_up_to(&mut self, number: u64) -> Result<()> {
        while self.flights.front().is_some_and(|oldest| oldest.number <= number) {
            self.land().await?;
        }
        Ok(())
    }

    /// Waits for the oldest submission, and checks it.
    pub(super) async fn land(&mut self) -> Result<()> {
        let Some(mut flight) = self.flights.pop_front() else { return Ok(()) };
        self.gpu.traffic().drains += u64::from(self.flights.is_empty());
        self.gpu.wait_for(flight.ticket.clone()).await?;

        let view = self.map(&mut flight).await?;
        let outcome = if self.is_rehearsal { Ok(()) } else { self.unload(&flight, &view) };
        self.gpu.guarded(|| {
            drop(view);
            flight.landing.unmap();
        })?;
        self.spare_landings.push(flight.landing);
        outcome
    }

    async fn map(&self, flight: &mut Flight) -> Result<wgpu::BufferView> {
        self.gpu.guarded(|| drop(self.gpu.device().poll(wgpu::PollType::Poll)))?;

        // In a browser, this is where the host waits.
        let began = Instant::now();
        let is_mapped = waiting::until_told(self.gpu.queue(), &mut flight.mapped).await == Ok(true);
        self.gpu.traffic().waiting += began.elapsed();
        if !is_mapped {
            bail!(Gpu, "its results could not be read");
        }

        self.gpu.traffic().bytes_read += flight.length;
        let view = self.gpu.guarded(|| flight.landing.get_mapped_range(..flight.length))?;
        view.map_err(|error| Error::Gpu(error.to_string()))
    }

    fn unload(&mut self, flight: &Flight, landed: &[u8]) -> Result<()> {
        let (seal, rest) = landed.split_at(SEAL);
        let (counters, rest) = rest.split_at(flight.dispatches.len() * COUNTERS);
        let (stamps, cargo) = rest.split_at(self.stamp_bytes(&flight.dispatches));
        if seal != bytemuck::bytes_of(&flight.number) {
            bail!(Gpu, "it reported a submission as done that did not run to its end");
        }

        for (dispatch, sets) in flight.dispatches.iter().zip(counters.chunks(COUNTERS)) {
            self.add_up(dispatch, bytemuck::cast_slice(sets))?;
        }

        for (dispatch, &stamps) in flight.dispatches.iter().zip(bytemuck::cast_slice(stamps)) {
            Timer::record(self.gpu, dispatch.kernel.name, stamps);
        }
        if let Some(words) = flight.download.and_then(|key| self.arrivals.get_mut(&key)) {
            words.extend_from_slice(bytemuck::cast_slice(cargo));
        }
        Ok(())
    }

    fn add_up(
        &mut self,
        Recorded { kernel, work, .. }: &Recorded,
        sets: &[Counters],
    ) -> Result<()> {
        let done = sets.iter().fold(0, |done, counted| counted.work.wrapping_add(done));
        if done != *work {
            let name = kernel.name;
            bail!(Gpu, "a dispatch of {name} did not finish: it counted {done} of {work}");
        }
        for counted in sets {
            self.sums = [0, 1].map(|which| self.sums[which].wrapping_add(counted.sums[which]));
            self.checksum += counted.checksum;
        }
        Ok(())
    }
}
