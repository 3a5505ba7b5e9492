//! The test of the very kernels that a job is about to run. A driver compiles each shader on its own,
//! and may get any one of them wrong.

use super::{
    selftest::{Cutting, Drill},
    survey::Work,
};
use crate::{
    engine::dense::{gpu::Layout, plan::Plan, sweep::Specimen},
    error::{Error, Result},
    game::Variant::{Reversed, Standard},
    gpu::{Gpu, Identity},
    runtime::block_on,
};
use rustc_hash::FxBuildHasher;
use std::{
    collections::HashMap,
    hash::BuildHasher,
    sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError},
};

/// What a job runs on one GPU.
#[derive(Clone, Copy)]
pub enum Trial<'a> {
    Dense { plan: &'a Plan, layout: &'a Layout },
    Frontier,
    Ordered,
}

impl<'a> Trial<'a> {
    /// One for each GPU that would have something to do.
    pub fn all_of(work: &'a Work) -> Vec<Self> {
        match work {
            Work::Dense { plan, fit } => {
                fit.layouts.iter().map(|layout| Self::Dense { plan, layout }).collect()
            }
            Work::Frontier => vec![Self::Frontier],
            Work::Ordered { .. } => vec![Self::Ordered],
            Work::Reference => Vec::new(),
        }
    }
}

/// What a trial speaks for.
#[derive(PartialEq, Eq, Hash)]
enum Tried {
    /// With a digest of its shaders. A larger n with the same ones may reach more of their code.
    Dense {
        digest: u64,
        n: u64,
    },
    Frontier,
    Ordered,
}

/// These games take every path through their engines' kernels, and a moment each.
const FRONTIER: [Drill; 2] = [
    Drill::frontier("stored keys", Standard, 30, Cutting::Usual),
    Drill::frontier("stored keys, reversed", Reversed, 24, Cutting::Fine),
];
const ORDERED: [Drill; 2] = [
    Drill::ordered("lists", 21, Cutting::Usual),
    Drill::ordered("lists, in small steps", 16, Cutting::Fine),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Right,
    /// The GPU disagrees with the CPU on the case of this name.
    Wrong {
        case: &'static str,
    },
}

impl Verdict {
    fn of_cases(cases: &[Drill], gpu: &Gpu) -> Result<Self> {
        for case in cases {
            let verdict = Self::of(case.name, case.run(gpu).map(|(_, agrees)| agrees))?;
            if verdict != Self::Right {
                return Ok(verdict);
            }
        }
        Ok(Self::Right)
    }

    fn of(case: &'static str, agrees: Result<bool>) -> Result<Self> {
        match agrees {
            Ok(true) => Ok(Self::Right),
            // A wrong kernel may also make up positions without end, or lose some.
            Ok(false) | Err(Error::TooLarge(_) | Error::Check(_) | Error::Corrupted(_)) => {
                Ok(Self::Wrong { case })
            }
            Err(error) => Err(error),
        }
    }
}

/// What the trials so far have found. A device that broke down has no verdict: it may do better later.
#[derive(Default)]
pub struct Verdicts {
    known: Mutex<HashMap<(Identity, Tried), Verdict>>,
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

    fn known(&self) -> MutexGuard<'_, HashMap<(Identity, Tried), Verdict>> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Runs a trial, unless it has been run.
    pub fn judge(&self, gpu: &Gpu, trial: Trial<'_>) -> Result<Verdict> {
        #[cfg(test)]
        if self.trusts_all {
            return Ok(Verdict::Right);
        }
        match trial {
            Trial::Dense { plan, layout } => {
                let specimen = Specimen::of(plan, *layout);
                let digest = FxBuildHasher.hash_one(&specimen.shaders);
                self.once(gpu, Tried::Dense { digest, n: specimen.n() }, || {
                    Verdict::of("planted labels", block_on(specimen.is_labelled_rightly(gpu)))
                })
            }
            Trial::Frontier => {
                self.once(gpu, Tried::Frontier, || Verdict::of_cases(&FRONTIER, gpu))
            }
            Trial::Ordered => self.once(gpu, Tried::Ordered, || Verdict::of_cases(&ORDERED, gpu)),
        }
    }

    fn once(
        &self,
        gpu: &Gpu,
        tried: Tried,
        run: impl FnOnce() -> Result<Verdict>,
    ) -> Result<Verdict> {
        let key = (gpu.adapter.identity(), tried);
        if let Some(&verdict) = self.known().get(&key) {
            return Ok(verdict);
        }

        let verdict = run()?;
        self.known().insert(key, verdict);
        Ok(verdict)
    }

    pub fn forget_passes(&self, adapters: &[Identity]) {
        self.known().retain(|(adapter, _), verdict| {
            *verdict != Verdict::Right || !adapters.contains(adapter)
        });
    }
}
