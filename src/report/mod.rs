//! What is shown: tables in every format, plots and drawings.

#[cfg(feature = "cli")]
pub mod bfile;
pub mod drawing;
mod escape;
#[cfg(feature = "plot")]
pub mod plot;
#[cfg(feature = "cli")]
pub mod row;
#[cfg(feature = "cli")]
pub mod table;

/// Okabe and Ito's colours, which readers with any common colour blindness can tell apart.
const ORANGE: [u8; 3] = [230, 159, 0];
const SKY_BLUE: [u8; 3] = [86, 180, 233];
#[cfg(feature = "plot")]
const BLUE: [u8; 3] = [0, 114, 178];
#[cfg(feature = "plot")]
const BLACK: [u8; 3] = [0, 0, 0];
