//! The questions, one to a file: who wins, which team, the layers, the lengths, random play.
//!
//! Each asks the router for an assignment, and then runs whichever engine that names.

pub mod among;
pub mod extremes;
pub mod labels;
pub mod layers;
pub mod lengths;
pub mod map;
pub mod moments;
pub mod queries;
mod retry;
pub mod simulate;
pub mod strategy;
pub mod teams;
pub mod tree;
pub mod values;
pub mod winner;
