//! Carries out a route, for every question. A run whose GPU fails or whose bit flips is tried again,
//! and one that outgrows the dense engine goes to the frontier engine.

use crate::{
    engine::journal::Journal,
    error::{Error, Result, bail},
    router::{Engine, Route},
};

const RETRIES: usize = 2;

/// Why an attempt has no answer.
pub enum Setback {
    Failed(Error),
    /// The dense engine met what it cannot hold. That is the error if it was asked for by name.
    Outgrown(Error),
    /// The dense engine has a part of the answer, and the rest takes stored positions.
    NeedsPositions,
}

impl From<Error> for Setback {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

pub type Attempt<T> = Result<T, Setback>;

/// A later attempt goes on from the last checkpoint, or else from the start.
pub fn carry_out<T>(
    mut route: Route,
    mut journal: Option<&mut Journal>,
    mut attempt: impl FnMut(&mut Route, Option<&mut Journal>) -> Attempt<T>,
) -> Result<T> {
    // Ranks cannot go back alone.
    let mut retries = if route.budget.ranks > 1 { 0 } else { RETRIES };
    loop {
        if let Some(midway) = journal.as_ref().and_then(|journal| journal.midway()) {
            route.resume(&midway)?;
        }
        let begun = route.begin().map_err(Setback::Failed);
        let setback = match begun.and_then(|()| attempt(&mut route, journal.as_deref_mut())) {
            Ok(answer) => return Ok(answer),
            Err(setback) => setback,
        };

        let router = &route.router.clone();
        route = match setback {
            Setback::Failed(fault @ (Error::Gpu(_) | Error::Corrupted(_))) => {
                if let Error::Gpu(_) = fault {
                    router.gpus.close_after_job();
                }
                // A page has no checkpoint, and turns to the CPU by itself.
                if cfg!(target_family = "wasm") {
                    return Err(fault);
                }
                if retries == 0 {
                    return give_up(fault, journal.as_deref());
                }
                retries -= 1;

                router.monitor.warn(&format!("{fault}; trying again from the last good state"));
                if let Some(journal) = &journal {
                    journal.check_again()?;
                }
                if let Error::Corrupted(_) = fault {
                    route.forget_plan();
                }
                route.again()?
            }
            Setback::Failed(error) => return Err(error),
            Setback::Outgrown(error) if router.options.engine == Engine::Dense => {
                return Err(error);
            }
            Setback::Outgrown(error) => {
                router.monitor.warn(&format!("{error}; using the frontier engine"));
                route.again_with(Engine::Frontier)?
            }
            Setback::NeedsPositions => route.again_with(Engine::Frontier)?,
        };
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
