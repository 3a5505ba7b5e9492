//! The dense engine: one bit for each position, a word of them at a time, and no stored keys.
//!
//! The counts from the fourth term up are a position's *prefix*, and what they leave of n is its
//! *remainder*. The positions with one prefix form a *slab*. Weights give each prefix a *level*,
//! which every move that changes the prefix advances, by a dozen at most. So the slabs of a level
//! are independent, and only a *window* of levels is kept. docs/architecture.md has the details.

pub mod cells;
pub mod cpu;
pub mod fit;
pub mod gpu;
pub mod labels;
mod links;
mod mail;
pub mod plan;
mod prefixes;
mod program;
pub mod run;
mod shapes;
mod simd;
pub mod sizes;
pub mod stripes;
mod summaries;
mod survey;
mod sweep;
#[cfg(test)]
mod tests;
mod tiles;
pub mod window;
