//! How terms are written.

use super::two_sided;

#[derive(Clone, Copy)]
pub enum Symbols<'a> {
    /// By their values: 1, 2, 3, 5, …
    Values(&'a [u64]),
    /// By their indices, in a [two-sided](two_sided) game: a(0), a(1), a(-1), …
    Indices,
}

impl<'a> Symbols<'a> {
    pub fn new(terms: &'a [u64], is_two_sided: bool) -> Self {
        if is_two_sided { Self::Indices } else { Self::Values(terms) }
    }

    /// The i of the term's a(i). Pieces are written in its order.
    pub fn index(self, term: usize) -> i64 {
        match self {
            Self::Values(_) => term as i64 + 1,
            Self::Indices => two_sided::index(term),
        }
    }

    pub fn of(self, term: usize) -> String {
        match self {
            Self::Values(values) => values[term].to_string(),
            Self::Indices => format!("a({})", self.index(term)),
        }
    }
}
