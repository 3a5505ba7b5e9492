//! The games, stated once: terms, moves, positions and seats. No I/O, threads or GPU.

pub(crate) mod contest;
pub(crate) mod count;
pub(crate) mod fingerprint;
mod notation;
mod position;
mod problem;
mod rules;
mod seats;
mod strategy;
mod terms;

pub use fingerprint::Fingerprint;
pub use position::Position;
pub use problem::{Player, Problem};
pub(crate) use rules::{Kind, Move, Pile, Rules, Turn};
pub use seats::Seating;
pub(crate) use strategy::Strategy;
pub(crate) use terms::MAX_TOTAL;
pub use terms::{Game, Variant};
