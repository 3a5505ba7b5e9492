//! The solvers, and the [`Solver`] that picks one and gives it a device and a budget.

mod budget;
pub mod crosscheck;
pub mod dense;
pub mod frontier;
pub mod host;
pub mod journal;
#[cfg(feature = "mpi")]
pub mod mpi;
pub mod options;
mod pace;
pub mod peers;
pub mod profile;
pub mod ranked;
pub mod reference;
pub mod refusal;
pub mod route;
pub mod selftest;
mod solution;
mod solver;
pub mod watch;

pub use solution::Solution;
pub use solver::{Extras, Solver};
