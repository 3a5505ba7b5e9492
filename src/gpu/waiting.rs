//! Waits for a submission, and leaves the caller's thread free meanwhile.

use std::thread;
use wgpu::{Device, PollError, Queue, SubmissionIndex};

/// wgpu may panic, or report a fault.
type Waited = thread::Result<Result<(), PollError>>;

/// Names a submission. A browser gives them no names.
#[derive(Clone)]
pub struct Ticket(#[cfg_attr(target_family = "wasm", expect(dead_code))] Option<SubmissionIndex>);

/// `None` if the submission was refused.
pub fn ticket(index: Option<SubmissionIndex>) -> Option<Ticket> {
    (index.is_some() || cfg!(target_family = "wasm")).then_some(Ticket(index))
}

/// A driver can only be asked to block, so it is asked on another thread.
#[cfg(not(target_family = "wasm"))]
pub async fn until_done(device: &Device, Ticket(index): Ticket) -> Waited {
    use super::panics::quietly;
    use std::time::Duration;

    /// No submission is meant to take a second. This ends the wait for a device that hangs.
    const PATIENCE: Duration = Duration::from_secs(600);

    let device = device.clone();
    let wait = wgpu::PollType::Wait { submission_index: index, timeout: Some(PATIENCE) };
    blocking::unblock(move || quietly(|| device.poll(wait).map(drop))).await
}

/// A browser needs no asking: it maps a submission's results once they are there.
#[cfg(target_family = "wasm")]
pub async fn until_done(_: &Device, _: Ticket) -> Waited {
    Ok(Ok(()))
}

/// Waits for one of the device's callbacks, which natively has come once its submission is done.
#[cfg(not(target_family = "wasm"))]
pub async fn until_told<T>(_: &Queue, told: impl Future<Output = T>) -> T {
    told.await
}

/// By itself Firefox looks for finished work only ten times a second. It also does at every submission.
#[cfg(target_family = "wasm")]
pub async fn until_told<T>(queue: &Queue, told: impl Future<Output = T>) -> T {
    const BETWEEN_LOOKS_MS: u32 = 4;
    let queue = queue.clone();
    let _looking =
        gloo_timers::callback::Interval::new(BETWEEN_LOOKS_MS, move || _ = queue.submit([]));
    told.await
}
