//! The games, stated once: terms, moves, positions and seats. No I/O, threads or GPU.

pub mod contest;
pub mod count;
pub mod depths;
mod family;
mod file;
pub mod fingerprint;
mod notation;
mod numbers;
mod playbook;
mod position;
mod problem;
mod problems;
mod reach;
mod rule;
mod rules;
mod seats;
pub mod slabs;
mod solution;
mod strategy;
mod terms;
mod weights;

pub use file::MAX_BYTES as MAX_RULES_BYTES;
pub use fingerprint::Fingerprint;
pub use numbers::Numbers;
pub use playbook::{Playbook, Preferences};
pub use position::{Move, Position};
pub use problem::{Player, Problem};
pub use problems::Problems;
pub use rule::{Kind, MAX_TOTAL, Pile, Rule};
pub use rules::{Rules, Turn};
pub use seats::{Seating, Seatings};
pub use solution::{Layer, LayersBy, Solution};
pub use strategy::Strategy;
pub use terms::{Game, Variant};
pub use weights::Weights;
