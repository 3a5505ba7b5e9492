//! Every format that rows are printed in.

pub mod bfile;
mod heading;
pub mod report;
