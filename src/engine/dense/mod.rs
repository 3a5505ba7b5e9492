//! The dense engine: one bit for each position, a word of them at a time, and no stored keys.
//!
//! The counts from the fourth term up are a position's *prefix*, and what they leave of n is its
//! *remainder*. The positions with one prefix form a *slab*. Weights give each prefix a *level*,
//! which every move that changes the prefix advances, by a dozen at most. So the slabs of a level
//! are independent, and only a *window* of levels is kept. docs/architecture.md has the details.

// Each module imports only from those above it.
pub mod plan;

pub mod labeller;

pub mod cpu;

mod ranks;

pub mod gpu;

pub mod memory;

pub mod sweep;

#[cfg(test)]
mod tests;
