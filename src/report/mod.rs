//! What is shown: plots, drawings and proofs in words, and the files that they go to.

#[cfg(feature = "plot")]
pub mod convert;
pub mod dimacs;
pub mod drawing;
pub mod escape;
pub mod explain;
pub mod figure;
#[cfg(feature = "plot")]
pub mod file;
pub mod grid;
mod outline;
#[cfg(feature = "plot")]
pub mod plot;
mod sides;
mod stamp;

/// Okabe and Ito's colours, which readers with any common colour blindness can tell apart.
const ORANGE: [u8; 3] = [230, 159, 0];
const SKY_BLUE: [u8; 3] = [86, 180, 233];
const BLUE: [u8; 3] = [0, 114, 178];
#[cfg(feature = "plot")]
const BLACK: [u8; 3] = [0, 0, 0];
const GREY: [u8; 3] = [221, 221, 221];

/// That of the nth player or team. Beyond the palette, colours come back paler.
fn side_colour(nth: usize) -> [u8; 3] {
    const MORE: [[u8; 3]; 4] = [[0, 158, 115], [240, 228, 66], [204, 121, 167], [213, 94, 0]];
    let palette = [&[ORANGE, SKY_BLUE][..], &MORE, &[BLUE]].concat();
    let pale = |part: u8| 255 - (usize::from(255 - part) / (1 + nth / palette.len())) as u8;
    palette[nth % palette.len()].map(pale)
}

fn hex([red, green, blue]: [u8; 3]) -> String {
    format!("{red:02X}{green:02X}{blue:02X}")
}
