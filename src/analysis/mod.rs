//! The questions, one to a file: who wins, which team, the layers, the lengths, random play.
//!
//! Each is given a route, and has `attempts` carry it out on whichever engine that names.

pub mod among;
pub mod attempts;
pub mod extremes;
pub mod labels;
pub mod layers;
pub mod lengths;
pub mod map;
pub mod moments;
pub mod queries;
pub mod simulate;
pub mod strategy;
pub mod teams;
pub mod tree;
pub mod unfolding;
pub mod values;
pub mod winner;
