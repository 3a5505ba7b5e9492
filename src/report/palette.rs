//! The colours of all figures. Each has one meaning.
//!
//! Those that can meet in one figure differ in lightness, so they stay apart in greyscale and for a reader
//! with any kind of colour blindness. Black text can be read on all of them.

pub type Colour = [u8; 3];

/// Whoever moves first wins: Player 1 in a game, and the player to move in a position. This and the next
/// are the colours of arXiv:1809.04883.
pub const FIRST: Colour = [228, 96, 76];
/// Whoever moves second wins.
pub const SECOND: Colour = [140, 195, 240];
/// There is no winner to name: no side can force a win, or no game gets there.
pub const NO_WINNER: Colour = [236, 236, 236];
/// In a proof, both sides win, which is a contradiction.
pub const CONTRADICTION: Colour = [255, 240, 120];
/// Nothing is said of who wins.
pub const WHITE: Colour = [255; 3];
/// Data that is not about who wins: bars, and lines.
#[cfg(feature = "plot")]
pub const GREY: Colour = [170; 3];
#[cfg(feature = "plot")]
pub const BLACK: Colour = [0; 3];

const SIDES: [Colour; 5] = [FIRST, SECOND, [205, 155, 40], [170, 226, 190], [135, 90, 175]];

/// That of the nth player or team. Beyond the palette, colours come back paler.
pub fn of_side(nth: usize) -> Colour {
    let pale = |part: u8| 255 - (usize::from(255 - part) / (1 + nth / SIDES.len())) as u8;
    SIDES[nth % SIDES.len()].map(pale)
}

pub fn hex([red, green, blue]: Colour) -> String {
    format!("{red:02X}{green:02X}{blue:02X}")
}

#[cfg(test)]
mod tests {
    use super::*;
    use itertools::Itertools;

    /// CIE L*, from 0 for black to 100 for white.
    fn lightness(colour: Colour) -> f64 {
        let [red, green, blue] =
            colour.map(|part| ((f64::from(part) / 255.0 + 0.055) / 1.055).powf(2.4));
        116.0 * (0.2126 * red + 0.7152 * green + 0.0722 * blue).cbrt() - 16.0
    }

    #[test]
    fn colours_that_meet_differ_in_greyscale() {
        let least_gap = |colours: &[Colour]| {
            let all = colours.iter().map(|&colour| lightness(colour)).sorted_by(f64::total_cmp);
            all.tuple_windows().map(|(dark, light)| light - dark).fold(100.0, f64::min)
        };
        assert!(least_gap(&[FIRST, SECOND, NO_WINNER]) > 15.0);
        assert!(least_gap(&[FIRST, SECOND, CONTRADICTION]) > 15.0);
        assert!(least_gap(&[&SIDES[..], &[NO_WINNER]].concat()) > 7.0);
    }
}
