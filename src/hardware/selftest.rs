//! The full comparison of a GPU with the CPU.

use crate::{
    error::Result,
    game::Fingerprint,
    router::{
        Engine,
        selftest::{CASES, Drill},
    },
    solver::Solver,
};

/// A small game that takes some path through the kernels.
#[derive(Clone, Copy)]
pub struct SelfTest(&'static Drill);

impl SelfTest {
    /// Between them, these take every path.
    pub fn all() -> impl ExactSizeIterator<Item = Self> {
        CASES.iter().map(Self)
    }

    /// What it tests.
    pub fn name(self) -> &'static str {
        self.0.name
    }

    /// Whose kernels those are.
    pub fn engine(self) -> Engine {
        self.0.engine
    }

    /// Runs it on the solver's GPU and on the CPU.
    pub fn run(self, solver: &Solver) -> Result<Verdict> {
        let (found, passed) = solver.router.call(|router| self.0.run(&*router.gpu()?))?;
        Ok(Verdict { n: self.0.n, states: found.states, fingerprint: found.fingerprint, passed })
    }
}

/// What a GPU made of a [`SelfTest`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Verdict {
    /// The game's n.
    pub n: u64,
    /// Its positions.
    pub states: u64,
    /// Teams have none.
    pub fingerprint: Option<Fingerprint>,
    /// Whether the CPU agrees.
    pub passed: bool,
}
