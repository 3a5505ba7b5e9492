//! What is shown: tables in every format, plots and drawings.

mod bfile;
pub mod drawing;
mod escape;
pub mod plot;
pub mod table;

pub use bfile::{BFile, Filter};

/// Okabe and Ito's colours, which readers with any common colour blindness can tell apart.
const ORANGE: [u8; 3] = [230, 159, 0];
const SKY_BLUE: [u8; 3] = [86, 180, 233];
const BLUE: [u8; 3] = [0, 114, 178];
const BLACK: [u8; 3] = [0, 0, 0];
