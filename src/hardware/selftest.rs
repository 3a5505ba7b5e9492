//! The full comparison of a GPU with the CPU.

use crate::{
    error::Result,
    game::Solution,
    router::{
        Engine,
        selftest::{CASES, Case},
    },
    solver::Solver,
};

/// A small game that takes some path through the kernels.
#[derive(Clone, Copy)]
pub struct SelfTest(&'static Case);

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

    /// What the solver's GPU finds, and whether the CPU agrees.
    pub fn run(self, solver: &Solver) -> Result<(Solution, bool)> {
        solver.router.call(|router| {
            let found = self.0.solve(Some(&*router.gpu()?))?;
            Ok((found, found == self.0.solve(None)?))
        })
    }
}
