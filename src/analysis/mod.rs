//! The questions, one to a file: who wins, which team, the layers, the lengths, random play.
//!
//! Each asks the router for an assignment, and then runs whichever engine that names.

pub mod extremes;
pub mod labels;
pub mod layers;
pub mod lengths;
pub mod moments;
mod retry;
pub mod simulate;
pub mod teams;
pub mod tree;
pub mod winner;
