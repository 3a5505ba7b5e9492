//! The test of the very kernels that a job is about to run. A driver compiles each form of each
//! shader on its own, and may get any one of them wrong.

use super::selftest::{Case, Cutting};
use crate::{
    engine::dense::{
        gpu::{Kernels, Labelling},
        plan::{Purpose, census::Counting},
    },
    error::{Error, Result},
    game::{
        Variant::{Reversed, Standard},
        contest::Contest,
    },
    gpu::{Gpu, Identity},
};
use std::{
    collections::HashMap,
    fmt,
    sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError},
};

/// What a job runs on one GPU.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Trial {
    Dense(Kernels),
    Frontier,
    Ordered,
}

impl Trial {
    /// Games that take every path through those kernels, and a moment each.
    fn cases(self) -> Vec<Case> {
        match self {
            Self::Dense(kernels) => Self::dense_cases(kernels),
            Self::Frontier => vec![
                Case::frontier("stored keys", Standard, 30, Cutting::Usual),
                Case::frontier("stored keys, reversed", Reversed, 24, Cutting::Fine),
            ],
            Self::Ordered => vec![
                Case::ordered("lists", 21, Cutting::Usual),
                Case::ordered("lists, in small steps", 16, Cutting::Fine),
            ],
        }
    }

    fn dense_cases(kernels: Kernels) -> Vec<Case> {
        let mut cases = vec![
            Case::dense("Fibonacci", (1, 1), Standard, 100, Cutting::Usual),
            Case::dense("reversed, in small batches", (1, 1), Reversed, 70, Cutting::Fine),
            Case::dense("long rows", (3, 1), Standard, 1300, Cutting::Usual),
        ];
        if kernels.labelling != Labelling::ShortRows {
            cases.push(Case::dense("long shifts", (40, 1), Reversed, 8000, Cutting::Usual));
        }

        for (nth, case) in cases.iter_mut().enumerate() {
            // More seats than the kernel settles at once, and fewer.
            let teams = Contest::single(if nth == 1 { 11 } else { 3 }, 0b1);
            // Only Fibonacci's game in its usual direction has depths to count.
            let counting = if nth == 0 { Counting::Depths } else { Counting::Pieces };
            case.purpose = match kernels.labelling {
                Labelling::Planes => Purpose { contest: teams, counting: None },
                _ => Purpose { counting: kernels.census.then_some(counting), ..Purpose::WINNER },
            };
            case.kernels = Some(kernels);
        }
        cases
    }

    fn run(self, gpu: &Gpu) -> Result<Verdict> {
        for case in self.cases() {
            match case.run(gpu) {
                Ok((_, true)) => {}
                // A wrong kernel may also make up positions without end, or lose some.
                Ok((_, false))
                | Err(Error::TooLarge(_) | Error::Check(_) | Error::Corrupted(_)) => {
                    return Ok(Verdict::Wrong { case: case.name });
                }
                Err(error) => return Err(error),
            }
        }
        Ok(Verdict::Right)
    }
}

impl fmt::Display for Trial {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Dense(kernels) => write!(f, "with its labels in {}", kernels.form),
            Self::Frontier => f.write_str("with stored keys"),
            Self::Ordered => f.write_str("with lists"),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Right,
    /// The GPU disagrees with the CPU on the case of this name.
    Wrong {
        case: &'static str,
    },
}

/// What the trials so far have found. A device that broke down has no verdict: it may do better later.
#[derive(Default)]
pub struct Verdicts {
    known: Mutex<HashMap<(Identity, Trial), Verdict>>,
    /// Lets a test stage a failure that only the job itself meets.
    #[cfg(test)]
    pub trusts_all: bool,
}

impl Verdicts {
    pub fn of_this_process() -> Arc<Self> {
        static SHARED: LazyLock<Arc<Verdicts>> = LazyLock::new(Arc::default);
        SHARED.clone()
    }

    #[cfg(test)]
    pub fn trusting() -> Arc<Self> {
        Arc::new(Self { trusts_all: true, ..Self::default() })
    }

    fn known(&self) -> MutexGuard<'_, HashMap<(Identity, Trial), Verdict>> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Runs a trial, unless it has been run.
    pub fn judge(&self, gpu: &Gpu, trial: Trial) -> Result<Verdict> {
        #[cfg(test)]
        if self.trusts_all {
            return Ok(Verdict::Right);
        }
        let key = (gpu.adapter.identity(), trial);
        if let Some(&verdict) = self.known().get(&key) {
            return Ok(verdict);
        }

        let verdict = trial.run(gpu)?;
        self.known().insert(key, verdict);
        Ok(verdict)
    }

    pub fn forget_passes(&self, adapters: &[Identity]) {
        self.known().retain(|(adapter, _), verdict| {
            *verdict != Verdict::Right || !adapters.contains(adapter)
        });
    }
}
