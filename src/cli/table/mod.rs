//! Rows of results: their columns, the filters on them, and every format that they are printed in.

pub mod bfile;
pub mod filter;
mod heading;
pub mod positions;
pub mod report;
pub mod row;
