//! Tries a run again if its GPU fails or a bit flips, from the last checkpoint or from the start.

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
            Err(fault @ (Error::Gpu(_) | Error::Corrupted(_))) => fault,
            outcome => return outcome,
        };
        if let Error::Gpu(_) = fault {
            router.gpus.close_after_job();
        }
        if retries == 0 {
            return give_up(fault, journal.as_deref());
        }

        retries -= 1;
        router.monitor.warn(&format!("{fault}; trying again from the last good state"));
        if let Some(journal) = &journal {
            journal.check_again()?;
        }
    }
}

fn give_up<T>(fault: Error, journal: Option<&Journal>) -> Result<T> {
    let advice = match journal {
        Some(journal) => format!("The same job will resume from {}", journal.path.display()),
        None => "With `checkpoint`, a run resumes when it is started again".into(),
    };
    match fault {
        Error::Gpu(fault) => bail!(Gpu, "{fault}. {advice}; `device = cpu` can take over"),
        flipped => bail!(Check, "{flipped}. This machine's memory may be failing. {advice}"),
    }
}
