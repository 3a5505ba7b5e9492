//! Tries a run again if its GPU fails, from the last checkpoint or from the start.

use crate::{
    engine::journal::Journal,
    error::{Error, Result, bail},
    router::Router,
};

const RETRIES: usize = 2;

pub fn retrying<T>(
    router: &Router,
    mut journal: Option<&mut Journal>,
    attempt: impl Fn(Option<&mut Journal>) -> Result<T>,
) -> Result<T> {
    // Ranks cannot go back alone.
    let mut retries = if router.peers.ranks() > 1 { 0 } else { RETRIES };
    loop {
        let fault = match attempt(journal.as_deref_mut()) {
            Err(Error::Gpu(fault)) => fault,
            outcome => return outcome,
        };
        router.gpus.close_after_job();
        match (retries, &journal) {
            (0, Some(journal)) => bail!(
                Gpu,
                "{fault}. The same job will resume from {}; `device = cpu` can take over",
                journal.path.display()
            ),
            (0, None) => {
                bail!(Gpu, "{fault}. With `checkpoint`, a run resumes when it is started again")
            }
            _ => retries -= 1,
        }
        router
            .monitor
            .warn(&format!("the GPU failed: {fault}; trying again from the last good state"));
    }
}
