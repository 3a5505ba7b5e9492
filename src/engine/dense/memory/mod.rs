//! How much memory a sweep takes, and how it is cut to fit a budget.

pub mod fit;
pub mod narrowing;
pub mod shares;
pub mod sizes;
pub mod tiles;
