//! A game's layers as SVG, DOT or TikZ. A row is a depth, and both colour and shape say who wins.

mod dot;
mod layout;
mod svg;
mod tikz;

pub use dot::dot;
pub use svg::svg;
pub use tikz::{tex, tikz};
