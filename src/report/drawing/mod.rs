//! A game's layers as SVG, DOT or TikZ. A row is a depth, and both colour and shape say who wins.

mod dot;
mod layout;
mod svg;
mod tikz;

pub use dot::dot;
pub use svg::svg;
pub use tikz::{tex, tikz};

/// How each kind of file begins.
#[cfg(feature = "cli")]
pub(super) const OPENINGS: [(&str, &str); 3] =
    [("dot", dot::OPENING), ("tex", tikz::DOCUMENT), ("tikz", tikz::PICTURE)];
