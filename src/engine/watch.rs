//! How a run tells of its progress, and learns that it should stop.

use crate::{
    error::{Error, Result},
    game::Problem,
};

pub trait Observer: Send + Sync {
    /// A pass over about this many positions begins.
    fn begin(&self, _problem: &Problem, _positions: Option<u64>) {}

    fn advance(&self, _positions: u64) {}

    fn note(&self, _message: &str) {}

    fn warn(&self, _message: &str) {}

    fn is_stopping(&self) -> bool {
        false
    }

    /// Advances, at a point where the run can be abandoned.
    fn tick(&self, positions: u64) -> Result<()> {
        self.advance(positions);
        if self.is_stopping() { Err(Error::Interrupted) } else { Ok(()) }
    }
}

pub struct Unobserved;

impl Observer for Unobserved {}
