//! The games, stated once: terms, moves, positions and seats. No I/O, threads or GPU.

pub mod contest;
pub mod count;
pub mod depths;
pub mod fingerprint;
mod notation;
mod numbers;
mod position;
mod problem;
mod problems;
mod rules;
mod seats;
mod solution;
mod strategy;
mod terms;

pub use fingerprint::Fingerprint;
pub use numbers::Numbers;
pub use position::{Move, Position};
pub use problem::{Player, Problem};
pub use problems::Problems;
pub use rules::{Kind, Pile, Rule, Rules, Turn};
pub use seats::{Seating, Seatings};
pub use solution::{Layer, Solution};
pub use strategy::Strategy;
pub use terms::{Game, MAX_TOTAL, Variant};
