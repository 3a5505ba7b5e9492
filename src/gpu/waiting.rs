//! Waits for a submission, and leaves the caller's thread free meanwhile.

use std::thread;
use wgpu::{Device, PollError, SubmissionIndex};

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
