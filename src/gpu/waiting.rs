//! Waits for a submission, and leaves the caller's thread free meanwhile.

use std::thread;
use wgpu::{Device, PollError, SubmissionIndex};

/// wgpu may panic, or report a fault.
type Waited = thread::Result<Result<(), PollError>>;

/// A driver can only be asked to block, so it is asked on another thread.
#[cfg(not(target_family = "wasm"))]
pub async fn until_done(device: &Device, index: SubmissionIndex) -> Waited {
    use super::panics::quietly;
    use std::time::Duration;

    /// No submission is meant to take a second. This ends the wait for a device that hangs.
    const PATIENCE: Duration = Duration::from_secs(600);

    let device = device.clone();
    let wait = wgpu::PollType::Wait { submission_index: Some(index), timeout: Some(PATIENCE) };
    blocking::unblock(move || quietly(|| device.poll(wait).map(drop))).await
}

/// A browser needs no asking: it maps a submission's results once they are there.
#[cfg(target_family = "wasm")]
pub async fn until_done(_: &Device, _: SubmissionIndex) -> Waited {
    Ok(Ok(()))
}
