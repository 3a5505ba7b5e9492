//! The terms of a two-sided game: an a(i) for every whole i, such as the powers of φ.
//!
//! They are numbered in the order a(0), a(1), a(−1), a(2), … So, as in any game, play starts from copies
//! of the first term, and the counts of a position come to an end.
//!
//! They have no whole values. But no move adds pieces, so where another game is bounded by its total, a
//! two-sided one is bounded by its pieces: each counts as worth 1.

use crate::error::{Result, bail};

/// No move takes a piece that lies further out. So one that gets there stays, and shows that the game has
/// been cut short.
pub const MAX_INDEX: i64 = 100;
/// How far apart the pieces of one move may lie.
pub const MAX_SPAN: i64 = 25;
pub const TERMS: usize = 2 * (MAX_INDEX + MAX_SPAN) as usize + 1;

/// The number of a(index), unless that is past the limit.
pub fn term(index: i64) -> Option<usize> {
    let term = index.unsigned_abs().checked_mul(2)? - u64::from(index > 0);
    usize::try_from(term).ok().filter(|&term| term < TERMS)
}

pub fn index(term: usize) -> i64 {
    let distance = term.div_ceil(2) as i64;
    if term % 2 == 1 { distance } else { -distance }
}

/// Refuses a position that may have more moves than the rules know.
pub fn check_spread(counts: &[u64]) -> Result<()> {
    let last = counts.iter().rposition(|&count| count > 0).map_or(0, index);
    if last.abs() > MAX_INDEX {
        bail!(
            TooLarge,
            "play spreads to a({last}), and the limit is from a(-{MAX_INDEX}) to a({MAX_INDEX})"
        );
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_terms_go_outwards_from_the_middle() {
        assert_eq!([0, 1, 2, 3, 4].map(index), [0, 1, -1, 2, -2]);
        assert!((0..TERMS).all(|number| term(index(number)) == Some(number)));
        assert_eq!([126, -126, i64::MIN, i64::MAX].map(term), [None; 4]);
    }
}
