//! The sides as the page names them, which stay the same as the turn goes round. The library names them anew from
//! the seat that is to move.

use itertools::Itertools;
use zeckgame::{Result, Seating};

/// The side of each seat, from the one that is to move.
pub struct Sides(pub Vec<String>);

impl Sides {
    pub fn after(seats: &[String], turns: usize) -> Self {
        Self(seats.iter().cycle().skip(turns % seats.len()).take(seats.len()).cloned().collect())
    }

    /// The same sides under the library's names. It has none for the usual two players.
    pub fn seating(&self) -> Result<Option<Seating>> {
        let seats_of =
            |side| self.0.iter().positions(|own| own == side).map(|seat| seat + 1).join(",");
        (self.0.len() > 2)
            .then(|| self.0.iter().unique().map(seats_of).join("|").parse())
            .transpose()
    }

    /// Our name for a side, given the library's name for each seat's.
    pub fn side(&self, theirs: &[String], name: &str) -> Option<String> {
        theirs.iter().position(|own| own == name).map(|seat| self.0[seat].clone())
    }
}
