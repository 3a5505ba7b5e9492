//! An exhaustive solver for the Zeckendorf game, on the GPU or on every CPU core.
//!
//! ```
//! use zeckgame::{Game, Options, Player, Position, Problem, Solver, Variant};
//!
//! let solver = Solver::new(Options::default())?;
//!
//! let from_ones = Problem::new(Game::FIBONACCI, Variant::Standard, 100)?;
//! let solution = solver.solve(&from_ones)?;
//! assert_eq!((solution.winner, solution.states), (Player::Two, 97_075));
//!
//! let start = Position::parse(Game::FIBONACCI, "1^2+3^4")?;
//! let midgame = Problem::starting_at(&start, Variant::Standard);
//! assert_eq!(solver.solve(&midgame)?.winner, Player::One);
//!
//! let teams = solver.teams(&from_ones, &["AAAABB".parse()?])?;
//! assert_eq!(teams, [Some("A".into())]);
//! # Ok::<(), zeckgame::Error>(())
//! ```
//!
//! Players start from n ones and merge them by the Fibonacci recurrence, or by that of a (c,k)
//! [`Game`]; whoever moves last wins. A [`Problem`] names a game and a start, and a [`Solver`]
//! answers questions about it: [who wins](Solver::solve), [which team](Solver::teams), how many
//! positions lie [at each depth](Solver::layers), and how many games have
//! [each length](Solver::lengths).

#![forbid(unsafe_code)]

// Each module imports only from those above it.
mod error;

mod bytes;

mod game;

mod gpu;

mod store;

mod engine;

mod analysis;

mod report;

mod cli;

#[cfg(test)]
mod testing;

pub use analysis::{
    layers::Layer,
    lengths::{Length, Probability},
};
pub use bytes::Bytes;
#[doc(hidden)]
pub use cli::main;
pub use engine::{
    Solution, Solver,
    options::{Device, Engine, Options},
};
pub use error::{Error, Result};
pub use game::{Fingerprint, Game, Player, Position, Problem, Seating, Variant};
pub use num_bigint::BigUint;

/// What files record as their maker.
const PROGRAM: &str = concat!("zeckgame ", env!("CARGO_PKG_VERSION"));
